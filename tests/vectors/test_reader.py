import bz2
import gzip
import io
import lzma
import struct
import tracemalloc
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import save_file

from lexrel.errors import LexrelError
from lexrel.sources import compression
from lexrel.vectors.reader import read_vectors
from lexrel.vectors.sources import open_source
from lexrel.vectors.table import Vectors

ROWS = {"up": [0.75, -2.0], "nan": [1.0, 8.0], "007": [-0.25, 0.0], "thé\xa0vert": [3.5, 1.5]}
GLOVE = "".join(f"{word} {x} {y}\n" for word, (x, y) in ROWS.items()).encode()
VEC = b"4 2\n" + GLOVE


def binary(rows=ROWS, end=b"\n"):
    records = [word.encode() + b" " + struct.pack("<2f", *row) + end for word, row in rows.items()]
    return b"%d 2\n" % len(rows) + b"".join(records)


def text(rows):
    return "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in rows.items()).encode()


def zipped(*contents):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, content in enumerate(contents):
            archive.writestr(zipfile.ZipInfo(f"folder/{number}.vec"), content)
    return buffer.getvalue()


def as_dict(vectors):
    assert vectors.matrix.dtype == np.float32
    return dict(zip(vectors.words, vectors.matrix.tolist(), strict=True))


@pytest.fixture
def saved(tmp_path):
    def save(content):
        # The suffix is wrong for most contents, and must not matter.
        path = tmp_path / "vectors.gz"
        path.write_bytes(content)
        return path

    return save


SOUND = {
    "vec": VEC,
    "glove": GLOVE,
    "bom": b"\xef\xbb\xbf" + VEC,
    "bom without header": b"\xef\xbb\xbf" + GLOVE,
    "crlf": VEC.replace(b"\n", b"\r\n"),
    "tabs": VEC.replace(b" ", b"\t"),
    "tab after the word": b"".join(x.replace(b" ", b"\t", 1) for x in GLOVE.splitlines(True)),
    "aligned": b"  " + VEC.replace(b" ", b"   ").replace(b"\n", b"\n  "),
    "blank lines": b"\n" + VEC.replace(b"\n", b"\n \n\n"),
    "trailing spaces": VEC.replace(b"\n", b" \n"),
    "no final newline": VEC.rstrip(),
    "exponents": VEC.replace(b"0.75", b"+7.5E-1"),
    "binary": binary(),
    "binary without newlines": binary(end=b""),
    "gzip": gzip.compress(VEC, mtime=0),
    "gzip of binary": gzip.compress(binary(), mtime=0),
    "bzip2": bz2.compress(GLOVE),
    "xz": lzma.compress(VEC),
    "zip": zipped(VEC),
}


@pytest.mark.parametrize("kind", SOUND)
def test_every_way_of_saving_gives_the_same_rows(saved, kind):
    path = saved(SOUND[kind])
    assert as_dict(read_vectors(path)) == ROWS
    asked = read_vectors(path, ["007", "absent", "up", "007"])
    assert list(as_dict(asked).items()) == [("007", ROWS["007"]), ("up", ROWS["up"])]
    assert as_dict(open_source(str(path)).embed(list(ROWS))) == ROWS


@pytest.mark.parametrize("write", [binary, text])
def test_rows_may_straddle_blocks(saved, monkeypatch, write):
    monkeypatch.setattr(compression, "BLOCK_BYTES", 67)
    rows = {f"word{number}": [number + 0.5, -number] for number in range(200)}
    path = saved(write(rows))
    assert as_dict(read_vectors(path)) == rows
    assert as_dict(open_source(str(path)).embed(list(rows))) == rows


@pytest.mark.parametrize(
    ("line", "word"),
    [
        (b". . . 5 6", ". . ."),
        (b"look up 5 6", "look up"),
        (b"route 66\t5\t6", "route 66"),
        (b"th\xc3 5 6", "th\ufffd"),
        ("a\u2028b\x85 5 6".encode(), "a\u2028b\x85"),
    ],
)
def test_odd_tokens_are_read_wherever_they_stand(saved, line, word):
    for content in (line + b"\n" + GLOVE, GLOVE + line, b"5 2\n" + line + b"\n" + GLOVE):
        assert as_dict(read_vectors(saved(content))) == ROWS | {word: [5, 6]}


def test_the_first_of_two_equal_words_counts(saved):
    path = saved(GLOVE + b"up 9 9\n")
    assert as_dict(read_vectors(path)) == ROWS
    assert as_dict(open_source(str(path)).embed(["up"])) == {"up": ROWS["up"]}


def test_a_limit_keeps_the_first_rows(saved):
    assert read_vectors(saved(VEC), limit=2).words == ["up", "nan"]
    assert read_vectors(saved(VEC), ["007", "nan"], limit=2).words == ["nan"]
    assert read_vectors(saved(VEC), []).matrix.shape == (0, 2)


FAULTY = {
    "is empty": b" \n",
    "line 1: this is a web page": b"<html>\n<p>Not found</p>\n",
    "line 1: expected a word and numbers": b"up\tdown\t1\n",
    "line 1: the rows hold only numbers": b"0.5\t1.5\t2.0\n-1.0e-03\t0.5\t1.0\n",
    "line 1: neither UTF-8 text": GLOVE.decode().encode("utf-16"),
    "line 1: lines end in a bare carriage return": GLOVE.replace(b"\n", b"\r"),
    "line 1: the header announces no rows": b"0 2\n",
    "line 1: 20,000 dimensions; the limit": b"1 20000\n",
    "line 1: 17,000 dimensions; the limit": b"up" + b" 1" * 17_000,
    "line 1: longer than the limit": b"a" * 3_000_000,
    "line 5: longer than the limit": GLOVE + b"a" * 3_000_000,
    "line 2: the row is cut off or ragged: expected 3 values, found 2": b"4 3\n" + GLOVE,
    "line 5: the row is cut off or ragged: expected 2 values, found 1": VEC[:-5],
    "line 5: the row is cut off or ragged: expected 2 values, found 0": GLOVE + b"down",
    "line 5: the row is ragged: expected 2 values, found 3": GLOVE + b"down 1 2 3\n",
    "line 5: a value is NaN": GLOVE + b"down -nan 1\n",
    "line 6: a value is NaN or infinite": GLOVE + b"\ndown 1 Inf\n",
    "line 1: a value is NaN, infinite or too large": b"up 1e60 1\n",
    "line 2: expected 2 numbers, but found '1.2.3'": VEC.replace(b"0.75", b"1.2.3"),
    "line 3: expected 2 numbers, but found '1,5'": VEC.replace(b"8.0", b"1,5"),
    "line 5: expected one word": GLOVE + b"up\tdown\t1\t2\n",
    "line 5: more rows than the 3": b"3 2\n" + GLOVE,
    "is cut off: it ends after 4 of the 5 rows": b"5 2\n" + GLOVE,
    "row 4: the file is cut off": binary()[:-3],
    "row 5: a value is NaN": binary(ROWS | {"down": [float("nan"), 1]}),
    "row 5: expected a word of at most": binary() + b"a" * 20_000,
    "dimensions are wrong": binary().replace(b"4 2", b"4 1"),
    "is cut off or damaged": gzip.compress(VEC, mtime=0)[:-4],
    "holds 2 files": zipped(VEC, VEC),
}


@pytest.mark.parametrize("cause", FAULTY)
def test_a_fault_is_named_even_when_the_wanted_row_came_first(saved, cause):
    path = saved(FAULTY[cause])
    for read in (
        lambda: read_vectors(path, ["up"], limit=1),
        lambda: open_source(str(path)).embed(["up"]),
    ):
        with pytest.raises(LexrelError, match=cause) as caught:
            read()
        assert str(caught.value).startswith(str(path))


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    with pytest.raises(LexrelError, match="absent does not exist"):
        read_vectors(tmp_path / "absent")
    with pytest.raises(LexrelError, match="is not a regular file"):
        read_vectors(tmp_path)


def test_lexrels_own_tables_keep_their_unknown_words(tmp_path, saved):
    table = Vectors(list(ROWS), np.array(list(ROWS.values()), "f4"), unknown=frozenset({"nan"}))
    table.save(tmp_path / "table")
    content = (tmp_path / "table").read_bytes()
    for path in (tmp_path / "table", saved(gzip.compress(content))):
        assert as_dict(read_vectors(path)) == ROWS
        assert read_vectors(path, ["007", "nan", "up"], limit=2).words == ["nan", "up"]
        assert read_vectors(path, ["nan"]).unknown == {"nan"}
        assert open_source(str(path)).embed(["up", "nan"]).unknown == {"nan"}
    with pytest.raises(LexrelError, match="not a whole lexrel vector table"):
        read_vectors(saved(content[:-1]))


def test_other_safetensors_files_are_refused(tmp_path):
    save_file({"weight": np.ones(2)}, tmp_path / "model")
    Vectors(["up"], np.ones((2, 2), "f4")).save(tmp_path / "uneven")
    Vectors(["up"], np.full((1, 2), np.inf, "f4")).save(tmp_path / "infinite")
    for name, cause in ("model", "not a whole"), ("uneven", "row a word"), ("infinite", "row 1"):
        with pytest.raises(LexrelError, match=cause):
            read_vectors(tmp_path / name)


def test_unwanted_rows_are_not_held_in_memory(saved):
    values = b" 0.125" * 1000 + b"\n"
    path = saved(b"".join(b"word%d" % number + values for number in range(4000)))
    tracemalloc.start()
    try:
        found = read_vectors(path, ["word3999"])
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert found.matrix.sum() == 125
    assert peak < 4000 * 1000 * 4 / 2


@pytest.mark.parametrize("kind", ["binary without newlines", "gzip", "bzip2", "zip"])
def test_a_cut_at_any_byte_is_an_error(saved, kind):
    for length in range(len(SOUND[kind])):
        with pytest.raises(LexrelError):
            read_vectors(saved(SOUND[kind][:length]), ["up"])


@pytest.mark.parametrize("kind", ["vec", "glove", "tabs", "binary", "gzip", "zip"])
@given(at=st.integers(0, 200), removed=st.integers(0, 3), added=st.binary(max_size=3))
def test_damage_gives_sound_rows_or_a_message(tmp_path_factory, kind, at, removed, added):
    at %= len(SOUND[kind])
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(SOUND[kind][:at] + added + SOUND[kind][at + removed :])
    try:
        vectors = read_vectors(path)
    except LexrelError as error:
        assert str(path) in str(error)
    else:
        assert np.isfinite(vectors.matrix).all()
        assert len(vectors.words) == len(vectors.matrix) > 0


@pytest.mark.parametrize("header", ["", "3 2\n"])
@pytest.mark.parametrize("place", range(3))
def test_a_token_may_be_a_space(tmp_path, header, place):
    rows = ["up 1 2\n", "7 3 4\n"]
    rows.insert(place, "  0.5 9\n")
    (tmp_path / "text").write_text(header + "".join(rows))
    binary = (r[:-1].rsplit(" ", 2) for r in rows)
    packed = (f"{w} ".encode() + np.array(values, "<f4").tobytes() + b"\n" for w, *values in binary)
    (tmp_path / "binary").write_bytes(b"3 2\n" + b"".join(packed))
    for name in ("text", "binary"):
        found = read_vectors(tmp_path / name, ["up", "7", " "])
        assert found.matrix.tolist() == [[1, 2], [3, 4], [0.5, 9]]
