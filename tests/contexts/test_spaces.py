import gzip
import shutil

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from lexrel.contexts import corpus, parsing, texts
from lexrel.contexts.counting import count_space, positive_pmi
from lexrel.contexts.settings import CountSettings
from lexrel.errors import LexrelError
from lexrel.vectors.table import unit_length
from tests import toy, toy_corpus

TARGETS = set(toy.WORDS)


@pytest.fixture(scope="module")
def parser(tmp_path_factory):
    return toy_corpus.save_parser(tmp_path_factory.mktemp("parser"))


@pytest.fixture
def shards(tmp_path):
    corpus.write_shards(iter(toy_corpus.text(900).splitlines()), tmp_path / "corpus", 8000)
    return corpus.shards(tmp_path / "corpus")


def test_a_folder_of_plain_and_compressed_text_becomes_sentences(tmp_path):
    (tmp_path / "texts/AA").mkdir(parents=True)
    (tmp_path / "texts/AA/wiki_00").write_text(
        '<doc id="1">\nRain fell\nall day. It froze.\n</doc>'
    )
    (tmp_path / "texts/b.txt.gz").write_bytes(gzip.compress("Cafés open.".encode()))
    passages = texts.passages(texts.folder_lines(tmp_path / "texts"))
    assert corpus.write_shards(passages, tmp_path / "corpus") == 11
    found = [" ".join(words) for words in corpus.sentences(*corpus.shards(tmp_path / "corpus"))]
    assert found == ["Rain fell all day .", "It froze .", "Cafés open ."]


def test_a_cut_archive_and_an_empty_folder_are_named(tmp_path):
    with pytest.raises(LexrelError, match="not a folder that holds text"):
        texts.folder_lines(tmp_path)
    (tmp_path / "cut.gz").write_bytes(gzip.compress(toy_corpus.text(50).encode())[:-30])
    with pytest.raises(LexrelError, match=r"cannot read .*cut\.gz"):
        list(texts.folder_lines(tmp_path))


def test_sentences_are_capped_for_each_target(shards):
    selected = [s for shard in parsing.select_sentences(shards, {"t0p0", "t1n1"}, 2) for s in shard]
    assert sorted(sentence[1] for sentence in selected) == ["t0p0", "t0p0", "t1n1", "t1n1"]


def test_an_interrupted_parse_resumes_to_the_same_files(shards, parser, tmp_path, monkeypatch):
    def parse(folder, cap=100):
        parsing.parse_corpus(shards, TARGETS, cap, parser, tmp_path / folder)
        return {path.name: path.read_bytes() for path in (tmp_path / folder).iterdir()}

    whole, language, calls = parse("whole"), parsing._parser(parser), []

    def fails_on_the_third_shard(model):
        calls.append(model)
        if len(calls) == 3:
            raise InterruptedError
        return language

    monkeypatch.setattr(parsing, "_parser", fails_on_the_third_shard)
    with pytest.raises(InterruptedError):
        parse("resumed")
    assert parse("resumed") == whole
    assert len(calls) == len(shards) + 1
    assert parse("resumed", cap=1) == parse("capped", cap=1)


def test_a_parse_is_not_kept_for_other_weights_or_code(shards, parser, tmp_path, monkeypatch):
    model = shutil.copytree(parser, tmp_path / "model")

    def parse():
        parsing.parse_corpus(shards[:1], TARGETS, 1, model, tmp_path / "parsed")
        [file] = (tmp_path / "parsed").iterdir()
        return file.name

    names = [parse(), parse()]
    with (model / "config.cfg").open("a") as stream:
        stream.write("\n")
    names.append(parse())
    monkeypatch.setattr(parsing, "code_digest", lambda module: f"{module}, edited")
    names.append(parse())
    assert names[0] == names[1] and len(set(names)) == 3


def test_domain_finds_topic_and_function_finds_role(shards, parser, tmp_path, monkeypatch):
    parsing.parse_corpus(shards, TARGETS, 100, parser, tmp_path / "parsed")
    # The tiny parser has no lemmatiser.
    monkeypatch.setattr(parsing.Token, "lemma", property(lambda token: token.text))

    def nearer(extractor, dimensions):
        settings = CountSettings(extractor=extractor, dimensions=dimensions, min_count=1)
        space = count_space(sorted((tmp_path / "parsed").iterdir()), TARGETS, settings)
        word, *others = unit_length(space.rows(["t0p0", "t0n0", "t1p0"]))
        return ["same topic", "same role"][np.argmax(others @ word)]

    assert (nearer("domain", 24), nearer("function", 2)) == ("same topic", "same role")
    with pytest.raises(LexrelError, match="too few for 300 dimensions"):
        nearer("dependency", 300)


def test_positive_pmi():
    weights = positive_pmi(sparse.csr_array([[3.0, 1.0], [0.0, 4.0]])).toarray()
    assert_allclose(weights, [[np.log(2), 0], [0, np.log(1.6)]])
