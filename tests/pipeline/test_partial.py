"""Groups scored one at a time."""

import shutil
from pathlib import Path

import polars as pl
import pytest

from lexrel.errors import LexrelError
from pipeline import embed, fetch, parse, split
from pipeline.evaluation.audit import audit
from pipeline.evaluation.claims import evaluate_claims
from pipeline.evaluation.evaluate import evaluate
from pipeline.training.train import train
from tests.pipeline.project import BEST, new_project, tiny_params

GROUPS = ("antonymy", "dictionary")


def score(groups=None):
    for stage in (evaluate, evaluate_claims, audit):
        stage(groups)
    return {path: path.read_bytes() for path in Path("reports").rglob("*.*")}


@pytest.fixture
def trained(tmp_path, monkeypatch):
    params = tiny_params()
    params["datasets"]["dictionary"] = {"twin": params["datasets"]["antonymy"]["toy"]}
    params["groups"]["dictionary"] = params["groups"]["antonymy"] | {"seeds": [2]}
    params["models"]["dictionary"] = params["models"]["antonymy"]
    params["evaluation"]["claims"] = {
        group: {"group": group, "split": "random", "compare": {BEST: "cosine"}} for group in GROUPS
    }
    monkeypatch.setenv("LEXREL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("LEXREL_JOBS", "1")
    monkeypatch.chdir(new_project(tmp_path / "project", params).folder)
    for group in GROUPS:
        for stage in (fetch.fetch, parse.parse, split.split, embed.embed):
            stage(group)
        for name in params["models"][group]:
            train(group, name)
    shutil.rmtree("reports")


def test_one_group_after_another_gives_the_reports_of_all_at_once(trained):
    together = score()
    shutil.rmtree("reports")

    score(["dictionary"])
    assert set(pl.read_csv("reports/results.csv")["dataset"]) == {"twin"}
    shutil.rmtree("data/models/dictionary")
    assert score(["antonymy"]) == together
    assert score(["antonymy"]) == together

    with pytest.raises(LexrelError, match="did you mean 'antonymy'"):
        score(["antonimy"])
