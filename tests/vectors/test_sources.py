import bz2
import gzip
import sys
from types import SimpleNamespace

import fasttext
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from lexrel.errors import LexrelError
from lexrel.sources.verify import content_digest
from lexrel.vectors.formats.rows import RowFormat
from lexrel.vectors.sources import open_source
from tests.loopback import serve


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Serve files in place of the catalog's own, which like them have no known hash."""
    with serve(tmp_path / "served") as server:

        def put(files):
            for name, content in files.items():
                (server.folder / name).parent.mkdir(parents=True, exist_ok=True)
                (server.folder / name).write_bytes(content)
            (tmp_path / "catalog.toml").write_text(server.catalog(hashes=False))
            monkeypatch.setenv("LEXREL_CATALOG", str(tmp_path / "catalog.toml"))
            return server

        yield put


def test_fasttext_cc_from_download_to_rows(publish, fasttext_bin):
    server = publish({"fasttext/cc.en.300.bin.gz": gzip.compress(fasttext_bin.read_bytes())})
    model = fasttext.load_model(str(fasttext_bin))
    source = open_source("fasttext-cc")
    assert server.requests == []

    vectors = source.embed(["hot", "colder", "ice cream", "hot", "warm tea"])
    assert vectors.words == ["hot", "colder", "ice cream", "warm tea"]
    assert (vectors.source, vectors.unknown) == ("fasttext-cc", {"colder", "warm tea"})
    assert_array_equal(vectors.matrix[:3], [model["hot"], model["colder"], model["ice_cream"]])
    assert_allclose(vectors.matrix[3], (model["warm"] + model["tea"]) / 2)

    assert_array_equal(open_source("fasttext-cc").embed(["hot"]).matrix[0], model["hot"])
    assert len(server.requests) == 1


def test_a_cut_model_in_a_whole_archive_is_refused(publish, fasttext_bin):
    publish({"fasttext/cc.en.300.bin.gz": gzip.compress(fasttext_bin.read_bytes()[:-9])})
    with pytest.raises(LexrelError, match="is cut off"):
        open_source("fasttext-cc").embed(["hot"])


@pytest.mark.parametrize(("contexts", "row"), [("deps", [1, 2]), ("bow5", [3, 4])])
def test_levy_and_goldberg_fetch_only_the_file_in_use(publish, contexts, row):
    server = publish(
        {
            "levy-goldberg/deps.words.bz2": bz2.compress(b"cat 0 1\ndog 1 2\n"),
            "levy-goldberg/bow5.words.bz2": bz2.compress(b"cat 0 1\ndog 3 4\n"),
        }
    )
    vectors = open_source(f"levy-{contexts}").embed(["Dog", "dogs"])
    assert vectors.matrix[0].tolist() == row
    assert vectors.unknown == {"dogs"}
    assert server.requests == [(f"/levy-goldberg/{contexts}.words.bz2", None)]


def test_spacy_lg_gives_spacys_own_rows(tmp_path, monkeypatch):
    import spacy

    nlp = spacy.blank("en")
    # "agent" is one of spaCy's symbols.
    for number, word in enumerate(["hot", "agent", "café"]):
        nlp.vocab.set_vector(word, np.array([number, 1], dtype=np.float32))
    model = tmp_path / "mirror/spacy/en_core_web_lg"
    model.parent.mkdir(parents=True)
    nlp.to_disk(model)
    (tmp_path / "catalog.toml").write_text(
        '[spacy]\nbase = "http://127.0.0.1"\n'
        f'folders.en_core_web_lg.sha256 = "{content_digest(model)}"'
    )
    monkeypatch.setenv("LEXREL_CATALOG", str(tmp_path / "catalog.toml"))
    monkeypatch.setenv("LEXREL_MIRROR", str(tmp_path / "mirror"))

    vectors = open_source("spacy-lg").embed(["café", "agent", "HOT", "agents", "\udc80"])
    assert vectors.matrix[:3].tolist() == [[2, 1], [1, 1], [0, 1]]
    assert vectors.unknown == {"agents", "\udc80"}


def test_a_local_file_is_scanned_once(tmp_path, monkeypatch):
    (tmp_path / "mine.txt").write_text("up 1 2\ndown 3 4\n")
    source = open_source(str(tmp_path / "mine.txt"))
    assert source.embed([]).matrix.shape == (0, 2)
    monkeypatch.delattr(RowFormat, "rows")
    assert source.embed(["down"]).matrix.tolist() == [[3, 4]]


def test_an_encoder_gets_its_whole_name(monkeypatch):
    module = SimpleNamespace(Encoder=lambda name, *_: ("encoder", name))
    monkeypatch.setitem(sys.modules, "lexrel.vectors.pretrained.encoder", module)
    assert open_source("hf:some/model@main") == ("encoder", "hf:some/model@main")


@pytest.mark.parametrize(
    ("name", "hint"),
    [("spacy_lg", "did you mean 'spacy-lg'"), ("x" * 300, "no such file"), ("", "choose from")],
    ids=["misspelt", "overlong", "empty"],
)
def test_an_unknown_source_gets_a_hint(name, hint):
    with pytest.raises(LexrelError, match=hint):
        open_source(name)


@pytest.mark.parametrize(("name", "extra"), [("fasttext-cc", "fasttext"), ("spacy-lg", "spacy")])
def test_a_missing_extra_shows_before_any_download(monkeypatch, name, extra):
    monkeypatch.setitem(sys.modules, extra, None)
    for function in ("fetch", "fetch_decompressed"):
        monkeypatch.delattr(f"lexrel.vectors.sources.{function}")
    with pytest.raises(LexrelError, match=f"'{extra}' extra"):
        open_source(name).embed(["hot"])
