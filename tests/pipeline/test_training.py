"""What a training stage keeps, trains anew and leaves in git."""

import os
import re
import shutil
import signal
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import lexrel
from lexrel.errors import LexrelError
from lexrel.vectors.writer import write_word2vec
from pipeline.__main__ import _apply_execution_params
from pipeline.tables import read_split
from pipeline.training.records import pack, read_records, unpack
from pipeline.training.train import train
from pipeline.tuning.search import search
from tests import toy
from tests.pipeline.project import BEST, Project, editing_params, environment_for, prepare

MODELS = Path("data/models/antonymy", BEST)


@pytest.fixture
def trains(prepared, capsys):
    """Runs the stage, and gives the number of runs that it had to train."""

    def trains(**options):
        capsys.readouterr()
        train("antonymy", BEST, **options)
        return int(re.search(r"(\d+) of \d+ runs to train", capsys.readouterr().err)[1])

    return trains


def recorded_seeds():
    return {dataset: [*r.seeds] for (dataset, _), r in read_records("antonymy", BEST).items()}


def add_dataset():
    Path("data/own/more.tsv").write_text(Path("data/own/pairs.tsv").read_text().replace("t1", "u1"))
    with editing_params() as params:
        datasets = params["datasets"]["antonymy"]
        datasets["more"] = datasets["toy"] | {"file": "data/own/more.tsv"}
    prepare("antonymy")


def test_a_new_seed_or_dataset_trains_only_its_own_runs(trains):
    assert [trains(), trains()] == [2, 0]
    with editing_params() as params:
        params["groups"]["antonymy"]["seeds"] = [1, 2]
    assert trains() == 1 and not (MODELS / "toy/random/0").exists()
    add_dataset()
    assert trains() == 2
    assert recorded_seeds() == {"toy": [1, 2], "more": [1, 2]}


def test_runs_are_not_kept_for_other_settings_vectors_or_pairs(trains):
    trains(seed=[0])
    with editing_params() as params:
        params["families"]["parasiamese"]["learning_rate"] = 0.01
    assert trains(seed=[0]) == 1
    write_word2vec(toy.vectors(1), Path("data/own/toy.vec"))
    prepare("antonymy")
    assert trains(seed=[0]) == 1
    toy.antonym_pairs()[1:].write_csv("data/own/pairs.tsv", separator="\t")
    prepare("antonymy")
    assert trains(seed=[0]) == 1
    with editing_params() as params:
        params["vectors"]["words"] = "spacy-lg"
    with pytest.raises(LexrelError, match=r"behind params.yaml; run dvc repro embed@antonymy"):
        trains()


def test_a_search_is_not_resumed_with_other_settings_vectors_or_code(prepared, monkeypatch):
    def studies():
        search([f"antonymy/{BEST}"])
        return len(list(Path("data/studies").rglob("*.sqlite")))

    assert [studies(), studies()] == [1, 1]
    with editing_params() as params:
        params["families"]["parasiamese"]["batch_size"] = 32
    assert studies() == 2
    write_word2vec(toy.vectors(1), Path("data/own/toy.vec"))
    prepare("antonymy")
    assert studies() == 3
    monkeypatch.setattr("pipeline.tuning.search.code_digest", lambda *_: "edited")
    assert studies() == 4


def test_runs_trained_a_few_at_a_time_add_up_to_the_whole_stage(trains):
    def scores():
        return {path.name: path.read_text() for path in Path("reports/scores").rglob("*.json*")}

    add_dataset()
    assert trains(dataset=["toy"], seed=[1]) == 1 and recorded_seeds() == {"toy": [1]}
    shutil.rmtree(MODELS)
    assert trains(seed=[0, 7], split=["random"]) == 4
    assert recorded_seeds() == {"toy": [0, 1], "more": [0]}
    trains(dataset=["more"])
    in_pieces = scores()
    trains()
    assert scores() == in_pieces
    assert not set(re.findall(r"\w+", "".join(in_pieces.values()))) & set(toy.WORDS)


def test_the_process_that_trains_needs_no_test_label_and_its_models_open(prepared):
    shutil.rmtree("data/gold")
    with pytest.raises(SystemExit):  # the scoring, which is another process
        train("antonymy", BEST)
    test = read_split("antonymy", "toy", "random").test
    for folder in (MODELS / "toy/random/0", MODELS / "toy/random/1"):
        answers = lexrel.load(folder).predict_many(test.rows())
        stored = pl.read_parquet(folder / "test.parquet")["probabilities"].to_numpy()
        assert_allclose([[*a.probabilities.values()] for a in answers], stored, atol=1e-6)


def test_a_killed_stage_keeps_its_finished_runs_and_ends_with_the_same_files(prepared):
    def files():
        return {path: path.read_bytes() for path in MODELS.rglob("*") if path.is_file()}

    with editing_params() as params:
        params["families"]["parasiamese"] |= {"max_epochs": 100, "patience": 100}
    project = Project(Path.cwd(), environment_for(Path.cwd()))
    command = ["python", "-m", "pipeline", "train", "antonymy", BEST]
    with project.start(*command) as process:
        while not (MODELS / "toy/random/0").exists():
            assert process.poll() is None
            time.sleep(0.005)
        os.killpg(process.pid, signal.SIGKILL)
    assert "1 of 2 runs to train" in project.run(*command)
    resumed = files()
    shutil.rmtree(MODELS)
    project.run(*command, LEXREL_JOBS="2")
    assert files() == resumed


@pytest.mark.parametrize(
    ("variables", "jobs", "workers"),
    [
        ({}, None, ""),
        ({"LEXREL_LANES": "2"}, None, "4"),
        ({"LEXREL_LANES": "16"}, None, "1"),
        ({"LEXREL_LANES": "2"}, 3, "3"),
        ({"LEXREL_LANES": "2", "LEXREL_JOBS": "5"}, 3, "5"),
    ],
)
def test_lanes_share_the_cores_unless_the_user_says_how_many(
    prepared, monkeypatch, variables, jobs, workers
):
    with editing_params() as params:
        params["execution"]["jobs"] = jobs
    monkeypatch.setattr("joblib.cpu_count", lambda: 8)
    monkeypatch.setattr(os, "environ", dict(variables))
    _apply_execution_params(SimpleNamespace(invoked_subcommand="train"))
    assert os.environ["LEXREL_JOBS"] == workers


@given(st.integers(2, 50), st.integers(1, 40))
def test_decisions_survive_packing(labels, pairs):
    decisions = np.random.default_rng(0).integers(labels, size=pairs)
    decisions[-1] = labels - 1
    assert unpack(pack(decisions, labels), pairs).tolist() == decisions.tolist()
