import gzip
import struct

import fasttext
import pytest
from numpy.testing import assert_array_equal

from lexrel.errors import LexrelError
from lexrel.vectors.reader import read_vectors
from lexrel.vectors.sources import open_source


def test_rows_are_fasttexts_own_with_subwords(fasttext_bin, tmp_path):
    model = fasttext.load_model(str(fasttext_bin))
    (tmp_path / "packed").write_bytes(gzip.compress(fasttext_bin.read_bytes()))
    for path in (fasttext_bin, tmp_path / "packed"):
        vectors = read_vectors(path, ["colder", "hot"])
        assert_array_equal(vectors.matrix, [model["colder"], model["hot"]])
        assert vectors.unknown == {"colder"}
    assert read_vectors(fasttext_bin, limit=3).words == model.words[:3]
    assert list((tmp_path / "cache").iterdir()) == []


def test_a_model_without_subwords_never_gives_zeros(fasttext_bin):
    path = fasttext_bin.with_name("whole-words.bin")
    assert read_vectors(path, ["colder", "cold"]).words == ["cold"]
    assert open_source(str(path)).embed(["colder"]).matrix.any()


def test_a_model_cut_anywhere_is_refused(fasttext_bin, tmp_path):
    content = fasttext_bin.read_bytes()
    for length in [*range(4, len(content), 13), len(content) - 1]:
        (tmp_path / "cut.bin").write_bytes(content[:length])
        with pytest.raises(LexrelError, match=r"cut\.bin is cut off"):
            read_vectors(tmp_path / "cut.bin", ["hot"])


@pytest.mark.parametrize(
    ("offset", "value", "cause"),
    [
        (4, 99, "format 99"),
        (8, 7, "sizes disagree"),
        (8, -1, "the limit"),
        (40, 0, "sizes disagree"),
        (68, 2**31 - 1, "sizes disagree"),
    ],
)
def test_a_damaged_header_is_refused_under_the_files_name(
    fasttext_bin, tmp_path, offset, value, cause
):
    content = bytearray(fasttext_bin.read_bytes())
    struct.pack_into("<i", content, offset, value)
    (tmp_path / "damaged.gz").write_bytes(gzip.compress(content))
    with pytest.raises(LexrelError, match=cause) as caught:
        read_vectors(tmp_path / "damaged.gz", ["hot"])
    assert str(caught.value).startswith(str(tmp_path / "damaged.gz"))
