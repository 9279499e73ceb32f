"""A published benchmark with no validation part, through fine-tuning and a blend to the report."""

import json
import re
from pathlib import Path

import polars as pl
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import f1_score

import lexrel
from lexrel.errors import LexrelError
from lexrel.pairs.audit import unseen
from lexrel.pairs.table import sides
from pipeline.costs import read_costs
from pipeline.evaluation.analyses.ceiling import errors, evaluate_ceiling
from pipeline.evaluation.evaluate import evaluate
from pipeline.params import load_params
from pipeline.report.write import report
from pipeline.tables import read_facts, read_gold, read_split
from pipeline.training.records import read_records
from pipeline.training.train import train
from pipeline.workflows.finetune import finetune
from tests import toy
from tests.pipeline.project import editing_params, new_project, prepare, tiny_params

GROUP, LABELS = "cogalex-v", ["random", "hypernym", "hyponym"]
PAIRS = toy.directed_pairs().with_columns(pl.col("label").replace("other", "random"))
# As published files do, the test repeats a row and shares some with train.
TRAIN, TEST = PAIRS[:270], pl.concat([PAIRS[260:], PAIRS[-1:]])


@pytest.fixture
def benchmark(tmp_path, monkeypatch, tiny_cross_encoder):
    params = tiny_params()
    published = {"files": "data/own/kinds.{part}.csv", "cut": "left-word", "validation": 0.2}
    task = {"labels": LABELS, "objective": "weighted_f1_no_random"}
    params["datasets"][GROUP] = {"kinds": {"splits": {"random": published}}}
    params["groups"][GROUP] = {"task": task, "seeds": [0, 1], "splits": ["random"]}
    params["models"][GROUP] = {"lookup": {"family": "yardsticks", "inputs": "words"}}
    params["families"]["finetuned"] |= {"model": str(tiny_cross_encoder), "max_epochs": 1}
    params["finetune"][GROUP] = {
        "finetuned": {"family": "finetuned", "inputs": "words"},
        "best": {"family": "blend", "inputs": "words", "blends": ["lookup", "finetuned"]},
    }
    project = new_project(tmp_path / "project", params)
    monkeypatch.chdir(project.folder)
    for part, pairs in {"train": TRAIN, "test": TEST}.items():
        pairs.write_csv(f"data/own/kinds.{part}.csv")
    prepare(GROUP)
    return project


def test_validation_is_cut_from_train_and_the_rows_stay_as_published(benchmark):
    rest, validation, _ = read_split(GROUP, "kinds", "random")
    assert sorted(rest.rows() + validation.rows()) == sorted(TRAIN.rows())
    assert len(validation) == pytest.approx(54, abs=3)
    assert not set(rest["left"]) & set(validation["left"])
    assert read_gold(GROUP, "kinds", "random").rows() == TEST.rows()
    with editing_params() as params:
        published = params["datasets"][GROUP]["kinds"]["splits"]["random"]
        del published["cut"], published["validation"]
    with pytest.raises(LexrelError, match="no validation part, give it `cut: random`"):
        prepare(GROUP)


def test_faults_in_the_blocks_are_named_before_any_training(benchmark):
    with pytest.raises(LexrelError, match="blends lookup; first run dvc repro train-cogalex-v@"):
        train(GROUP, "best")
    with editing_params() as params:
        params["families"]["finetuned"]["model"] = "./nowhere"
    with pytest.raises(LexrelError, match="nowhere"):
        finetune()
    with editing_params() as params:
        params["finetune"][GROUP]["lookup"] = params["models"][GROUP]["lookup"]
    with pytest.raises(LexrelError, match="under both models and finetune"):
        load_params()


def test_finetune_is_outside_the_graph_and_its_scores_join_the_report(benchmark, capsys):
    benchmark.run("dvc", "init", "--no-scm", "--quiet")
    assert not re.search("@(finetuned|best)", benchmark.run("dvc", "stage", "list"))
    benchmark.run("python", "-m", "pipeline", "finetune")

    record = read_records(GROUP, "best")["kinds", "random"]
    said = pl.Series([LABELS[number] for number in record.decisions()[0]])
    new = unseen(read_split(GROUP, "kinds", "random").train, TEST)
    for metric, rows in {record.metric: new | True, "f1_unseen": new}.items():
        both = TEST["label"].filter(rows), said.filter(rows)
        expected = f1_score(*both, labels=LABELS[1:], average="weighted", zero_division=0)
        assert record.seeds[0].test[metric] == pytest.approx(expected, abs=1e-6)
    assert [*record.seeds[0].weights] == ["lookup", "finetuned"]

    # What the pipeline put together from its members' answers is a model that gives the same.
    folder = Path("data/models", GROUP, "best/kinds/random/1")
    answers = lexrel.load(folder).predict_many(sides(TEST))
    stored = pl.read_parquet(folder / "test.parquet")["probabilities"].to_numpy()
    assert_allclose([[*answer.probabilities.values()] for answer in answers], stored, atol=1e-4)

    with Path("data/published/scores.csv").open("a") as published:
        published.write(f"kinds,random,Rival,{record.metric},0.5,Somebody\n")
    evaluate()
    report()
    text, costs = Path("reports/README.md").read_text(), read_costs()
    seconds = sum(
        costs[f"train-{GROUP}@{m}"]["cpu_seconds"] for m in ("lookup", "finetuned", "best")
    )
    # The time is measured, and one such as 0.125 may be rounded either way.
    shown = re.search(r"\| best † \|.*\| ([\d.]+) \|$", text, re.MULTILINE)[1]
    assert float(shown) == pytest.approx(seconds / 2 / 60, abs=0.00501)
    assert "| Rival, as published by Somebody | .500 |" in text

    capsys.readouterr()
    errors(GROUP, "best")
    listed, notes = capsys.readouterr()
    wrong = [line.split("\t") for line in listed.splitlines()[1:]]
    judged = {"model": "best", "key": notes.split()[-1]}
    for cause, ceiling in {
        "model": 1,
        "dataset": record.seeds[0].validation[record.metric],
    }.items():
        judged["errors"] = {row[2]: [row[-1], cause] for row in wrong}
        Path("data/judged/errors.json").write_text(json.dumps({f"{GROUP}/kinds/random": judged}))
        evaluate_ceiling()
        assert read_facts("ceiling")[0]["ceiling"] == pytest.approx(ceiling, abs=1e-4) and wrong
