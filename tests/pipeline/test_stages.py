"""Stages run alone."""

import bz2
import os
import re
import shutil
import signal
import time
from itertools import combinations
from pathlib import Path

import pytest
from dvc.utils.hydra import apply_overrides
from numpy.testing import assert_allclose, assert_array_equal
from typer.testing import CliRunner

import lexrel
from lexrel.errors import LexrelError
from lexrel.models.core.registry import family
from lexrel.vectors.table import Vectors
from pipeline.__main__ import COMMANDS, build_app
from pipeline.check import check
from pipeline.data import fetch, parse, split
from pipeline.features import embed
from pipeline.features.corpus import corpus
from pipeline.params import Params, load_params, read_yaml
from pipeline.tables import read_split
from pipeline.training.keys import source_name
from pipeline.training.models import create_model
from pipeline.training.train import train
from pipeline.tuning.search import describe_search
from pipeline.workflows.paper import PAPERS_VECTORS, changes_for
from tests import toy, toy_corpus
from tests.loopback import serve
from tests.pipeline.project import BEST, editing_params, new_project, tiny_params


@pytest.fixture
def enter(tmp_path, monkeypatch):
    """Makes a project with these params the current folder, and splits its pairs."""
    monkeypatch.delenv("LEXREL_MIRROR", raising=False)
    monkeypatch.setenv("LEXREL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "*")

    def enter(params):
        project = new_project(tmp_path / "project", params)
        monkeypatch.chdir(project.folder)
        for stage in (fetch.fetch, parse.parse, split.split):
            stage("antonymy")
        return project

    return enter


@pytest.mark.parametrize("command", COMMANDS)
def test_every_stage_has_help(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(build_app([command]), [command, "--help"])
    assert result.exit_code == 0 and re.search(r"[A-Z][^\n]+ [a-z]+.*\.", result.output)


def test_the_shipped_settings_are_their_classes_defaults():
    params = load_params()
    for name, settings in params.families.items():
        kind = next(iter(family(name).values())).model.settings_type
        # Which spaces there are is for the pipeline to say, and the rest is the antonym paper's.
        own = {"contexts", "score", "triplet_margin"} | (
            {"input_norm"} if name != "cenn" else set()
        )
        shared = {key: value for key, value in settings.items() if key not in own}
        assert kind(**shared) == kind(), name
    for space in (*params.contexts.skipgram.values(), *params.contexts.counted.values()):
        assert space.model_dump(exclude_defaults=True).keys() <= {"extractor"}


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("vectors.wrods", "x", "did you mean 'words'"),
        ("vectors.words", "spacy-lrg", "did you mean 'spacy-lg'"),
        ("datasets.antonymy.toy.splits.random.test", 2, "splits.random.test"),
        ("families.parasiamese.batch_size", 0, "batch_size"),
        ("models.antonymy.cosine.splits", ["lexcal"], "unknown split .*lexcal"),
        ("search.spaces.parasiamese.hiden", [1], "did you mean 'hidden'"),
        ("models.antonymy.cosine.inputs", "word", "did you mean 'words'"),
        ("execution.jobs", 0, "execution.jobs"),
    ],
)
def test_a_bad_parameter_is_named(path, value, message, tmp_path, monkeypatch):
    section = params = tiny_params()
    *parents, key = path.split(".")
    for parent in parents:
        section = section[parent]
    section[key] = value
    monkeypatch.chdir(new_project(tmp_path, params).folder)
    with pytest.raises(LexrelError, match=message):
        check()


def test_models_and_the_search_get_no_test_label(enter):
    enter(tiny_params())
    embed.embed("antonymy")
    parts = read_split("antonymy", "toy", "random")
    assert parts.test.columns == ["left", "right"]
    [(learnt, validation)] = describe_search(load_params(), f"antonymy/{BEST}").datasets
    assert learnt.equals(parts.train) and validation.equals(parts.validation)


@pytest.mark.parametrize(
    "sources",
    [some for n in (1, 2, 3) for some in combinations(PAPERS_VECTORS.values(), n)],
    ids=str,
)
def test_make_paper_moves_cenn_with_its_rivals_and_leaves_the_corpus_only_model(sources, tmp_path):
    changed = Path(shutil.copy("params.yaml", tmp_path))
    apply_overrides(changed, changes_for(load_params(), sources))
    params = Params.parse(read_yaml(changed.read_text()), "")

    def read_by(group, model):
        return [source_name(params, group, s) for s in create_model(params, group, model).spaces]

    antonyms, cenn = read_by("antonymy", "siamese"), read_by("entailment", "cenn")
    assert read_by("entailment", "svm-diff") == read_by("entailment", "cosine") == cenn[:1]
    assert all(name.startswith("corpus-") for name in read_by("entailment", "cenn-corpus-only"))
    assert {*antonyms, *cenn} >= set(sources) and "levy-bow5" not in antonyms


def test_a_group_may_have_word_vectors_of_its_own(enter):
    params = tiny_params()
    params["vectors"] |= {"words": "spacy-lg", "by_group": {"antonymy": params["vectors"]["words"]}}
    enter(params)
    embed.embed("antonymy")
    train("antonymy", "cosine")
    assert '"vectors":"toy.vec"' in Path("reports/scores/antonymy/cosine.runs.jsonl").read_text()


def test_make_paper_fetches_levy_and_goldbergs_contexts(enter, tmp_path, monkeypatch):
    changes = " ".join(changes_for(load_params(), PAPERS_VECTORS.values()))
    spaces = dict(re.findall(r"contexts\.spaces\.(\S+)=(\S+)", changes))
    params = tiny_params()
    params["contexts"]["spaces"] = spaces
    enter(params)
    (tmp_path / "served/levy-goldberg").mkdir(parents=True)
    for seed, name in enumerate(["bow5", "deps"]):
        rows = zip(toy.WORDS, toy.vectors(seed).matrix, strict=True)
        text = "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in rows)
        (tmp_path / f"served/levy-goldberg/{name}.words.bz2").write_bytes(
            bz2.compress(text.encode())
        )
    with serve(tmp_path / "served") as server:
        (tmp_path / "catalog.toml").write_text(server.catalog(hashes=False))
        monkeypatch.setenv("LEXREL_CATALOG", str(tmp_path / "catalog.toml"))
        for seed, space in enumerate(["bag-of-words", "dependency"]):
            embed.embed_context(space, "antonymy")
            assert len(server.requests) == seed + 1
            table = Vectors.load(
                Path(f"data/features/antonymy/contexts/{space}/vectors.safetensors")
            )
            assert_allclose(table.rows(toy.WORDS), toy.vectors(seed).matrix)


def test_the_corpus_skipgram_repeats_and_serves_as_word_vectors(enter):
    params = tiny_params()
    params["vectors"]["words"] = "corpus-small"
    params["contexts"]["corpus"]["folder"] = "texts"
    params["contexts"]["skipgram"] = {
        "small": {"dimensions": 32, "subword_buckets": 2**19, "min_count": 1, "subsampling": 1}
    }
    project = enter(params)
    Path("texts").mkdir()
    Path("texts/a.txt").write_text(toy_corpus.text(2000))
    corpus()
    tables = []
    for _ in range(2):
        # fastText leaves most of its matrix as malloc gives it. That is zero in a new process, as
        # DVC starts one, but in this process it may hold what earlier tests left there.
        project.run("python", "-m", "pipeline", "skipgram", "small")
        embed.embed("antonymy")
        tables.append(Vectors.load(Path("data/features/antonymy/words/vectors.safetensors")))
    assert (tables[0].source, tables[0].coverage(toy.WORDS)) == ("corpus-small", 1)
    assert_array_equal(tables[0].matrix, tables[1].matrix)
    train("antonymy", "cosine")
    relator = lexrel.load("data/models/antonymy/cosine/toy/random/0")
    assert_array_equal(relator.judge.word_vectors.embed(tables[0].words).matrix, tables[0].matrix)


def test_a_group_may_leave_the_split_that_its_search_uses(tmp_path, monkeypatch):
    params = tiny_params()
    params["datasets"]["antonymy"]["toy"]["splits"]["lexical"] = {"build": "lexical"}
    params["groups"]["antonymy"]["splits"] = ["lexical"]
    monkeypatch.chdir(new_project(tmp_path, params).folder)
    check()
    assert Path("reports/keys/params").exists()


def test_a_split_says_what_it_drops_and_refuses_a_label_left_too_rare(enter, capsys):
    params = tiny_params()
    shares = {"build": "lexical", "validation": 0.3, "test": 0.3}
    params["datasets"]["antonymy"]["toy"]["splits"]["lexical"] = shares
    enter(params)
    kept = sum(map(len, read_split("antonymy", "toy", "lexical")))
    assert f"dropped {360 - kept} of 360 pairs" in capsys.readouterr().err
    with editing_params() as params:
        params["datasets"]["antonymy"]["toy"]["splits"]["lexical"] |= {"test": 0.6}
    with pytest.raises(LexrelError, match=r"splits.lexical leaves \d of '\w+' in train"):
        split.split("antonymy")


@pytest.mark.parametrize(
    ("command", "lost", "stage"),
    [
        (lambda: parse.parse("antonymy"), "raw", "fetch@antonymy"),
        (lambda: split.split("antonymy"), "pairs", "parse@antonymy"),
        (lambda: embed.embed("antonymy"), "words", "split@antonymy"),
        (lambda: train("antonymy", "cosine"), "features", "embed@antonymy"),
    ],
)
def test_a_missing_input_names_the_stage_that_makes_it(enter, command, lost, stage):
    enter(tiny_params())
    shutil.rmtree(f"data/{lost}", ignore_errors=True)
    with pytest.raises(LexrelError, match=f"is missing; make it with: dvc repro {stage}"):
        command()


def test_a_killed_fetch_leaves_no_output_and_resumes(tmp_path):
    params = tiny_params()
    params["datasets"]["antonymy"]["toy"]["file"] = "toy/pairs.tsv"
    project = new_project(tmp_path / "project", params)
    content = b"hot\tcold\tantonym\n" * 200_000
    (tmp_path / "served/toy").mkdir(parents=True)
    (tmp_path / "served/toy/pairs.tsv").write_bytes(content)
    command = ["python", "-m", "pipeline", "fetch", "antonymy"]
    with serve(tmp_path / "served") as server:
        (tmp_path / "catalog.toml").write_text(server.catalog())
        project.environment["LEXREL_CATALOG"] = str(tmp_path / "catalog.toml")
        server.faults += ["cut", "stall"]
        with project.start(*command) as process:
            while server.faults:
                assert process.poll() is None
                time.sleep(0.01)
            os.killpg(process.pid, signal.SIGKILL)
        assert not (project.folder / "data/raw/antonymy").exists()
        project.run(*command)
    assert server.requests[-1][1].startswith("bytes=")
    assert (project.folder / "data/raw/antonymy/toy--pairs.tsv").read_bytes() == content
