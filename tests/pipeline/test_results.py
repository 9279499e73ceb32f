"""From committed scores to results, verdicts and the report."""

import shutil
from pathlib import Path

import polars as pl
import pytest
from sklearn.metrics import confusion_matrix, f1_score

from lexrel.errors import LexrelError
from lexrel.files import write_json
from pipeline.check import check
from pipeline.evaluation.audit import audit
from pipeline.evaluation.claims import evaluate_claims
from pipeline.evaluation.evaluate import evaluate
from pipeline.evaluation.plots import plots
from pipeline.evaluation.scored import probe_key
from pipeline.params import load_params
from pipeline.report.write import report
from pipeline.tables import read_gold
from pipeline.training.records import read_records
from pipeline.training.train import train
from tests import toy
from tests.pipeline.project import BEST, editing_params, prepare


def add_claim(params, group, model=BEST, rival="cosine"):
    claim = {"group": group, "split": "random", "compare": {model: rival}}
    params["evaluation"]["claims"][f"{group} claim"] = claim


def table(name):
    return Path(f"reports/tables/{name}.md").read_text()


def test_one_group_after_another_gives_the_reports_of_all_at_once(prepared):
    def score(groups=None):
        for stage in (evaluate, evaluate_claims, audit):
            stage(groups)
        return {path: path.read_bytes() for path in Path("reports").rglob("*.*")}

    with editing_params() as params:
        params["datasets"]["dictionary"] = {"twin": params["datasets"]["antonymy"]["toy"]}
        params["groups"]["dictionary"] = params["groups"]["antonymy"] | {"seeds": [2]}
        params["models"]["dictionary"] = params["models"]["antonymy"]
        for group in params["groups"]:
            add_claim(params, group)
    prepare("dictionary")
    for group in params["groups"]:
        for name in params["models"][group]:
            train(group, name)
    shutil.rmtree("data/models")
    together = score()
    for facts in ("audit", "verdicts"):
        Path(f"reports/data/{facts}.json").unlink()

    score(["dictionary"])
    shutil.rmtree("data/gold/dictionary")
    assert score(["antonymy"]) == together
    with pytest.raises(LexrelError, match="did you mean 'antonymy'"):
        score(["antonimy"])


def test_rows_and_verdicts_that_params_no_longer_describe_are_marked(prepared, capsys):
    with editing_params() as params:
        add_claim(params, "antonymy")
    for name in (BEST, "cosine"):
        train("antonymy", name)
    evaluate_claims()
    for folder in ("models", "features", "splits", "gold", "raw", "pairs"):
        shutil.rmtree(f"data/{folder}")
    written = Path("params.yaml").read_text()

    def stale_after(section, change):
        Path("params.yaml").write_text(written)
        with editing_params() as params:
            for key in section.split("."):
                params = params[key]
            params |= change
        evaluate()
        return {model for model in pl.read_csv("reports/results.csv")["model"] if "stale" in model}

    both = {f"{BEST} (stale)", "cosine (stale)"}
    assert stale_after("execution", {"jobs": 2}) == set()
    report()
    assert "stale" not in Path("reports/README.md").read_text()
    assert stale_after("vectors", {"words": "spacy-lg"}) == both
    assert stale_after("groups.antonymy", {"seeds": [0]}) == both
    assert stale_after("datasets.antonymy.toy", {"sample": 99}) == both
    assert stale_after("families.parasiamese", {"patience": 1}) == {f"{BEST} (stale)"}
    assert f"train-antonymy@{BEST}: stale: its settings changed" in capsys.readouterr().err
    report()
    marked = [line.split()[1] for line in table("overview").splitlines() if "(stale)" in line]
    assert marked == [BEST]
    assert "(stale)" in table("verdicts") and BEST in table("stale")


def test_the_plots_mark_what_an_experiment_leaves_behind(prepared, capsys):
    def plotted(name, column):
        plots()
        return set(pl.read_csv(f"reports/plots/{name}.csv")[column])

    for name in (BEST, "cosine"):
        train("antonymy", name)
    plots()
    params = load_params()
    write_json(
        Path("reports/data/gates.json"), {"basis": probe_key(params, params.evaluation.gates)}
    )
    sweep, swept = Path("reports/plots/thresholds.csv"), "dataset,threshold\ntoy,0.10\n"
    sweep.write_text(swept)
    written = Path("params.yaml").read_text()

    with editing_params() as params:
        params["families"]["parasiamese"]["patience"] = 1
    assert plotted("scores", "model") == {f"{BEST} (stale)", "cosine"}
    assert plotted("learning", "model") == {f"{BEST} (stale)"}
    assert plotted("thresholds", "dataset") == {"toy (stale)"}

    Path("params.yaml").write_text(written)
    Path("reports/scores/antonymy/cosine.runs.jsonl").write_text("<<<<<<< a merge conflict")
    assert plotted("scores", "model") == {BEST} and sweep.read_text() == swept
    assert "not plotted: reports/scores/antonymy/cosine" in capsys.readouterr().err


def test_a_new_group_of_three_labels_goes_all_the_way_to_the_report(prepared):
    toy.directed_pairs().write_csv("data/own/kinds.csv")
    labels = ["hypernym", "hyponym", "other"]
    with editing_params() as params:
        dataset = params["datasets"]["antonymy"]["toy"] | {"file": "data/own/kinds.csv"}
        params["datasets"]["kinds"] = {"mine": dataset}
        params["groups"]["kinds"] = {"task": {"labels": labels}, "seeds": [0], "splits": ["random"]}
        params["models"]["kinds"] = {
            "majority": {"family": "yardsticks", "inputs": "words"},
            "fusion-lite": {"family": "fusion", "inputs": "words", "spaces": ["words"]},
        }
        add_claim(params, "kinds", "fusion-lite", "majority")
    with pytest.raises(LexrelError, match="no stage trains kinds") as refusal:
        check()
    lines = str(refusal.value).partition("\n")[2]
    graph = Path("dvc.yaml")
    graph.write_text(graph.read_text().replace("\n  evaluate:", f"{lines}\n\n  evaluate:"))
    check()

    prepare("kinds")
    for name in params["models"]["kinds"]:
        train("kinds", name)
    for stage in (evaluate, evaluate_claims, audit, report):
        stage()
    record = read_records("kinds", "fusion-lite")["mine", "random"]
    truth = read_gold("kinds", "mine", "random")["label"]
    said = [labels[number] for number in record.decisions()[0]]
    assert record.confusion == confusion_matrix(truth, said).tolist()
    assert record.mean("test") == pytest.approx(f1_score(truth, said, average="macro"), abs=1e-6)
    assert "| other | mine | random | .571 |" in table("labels")
    assert "| majority | .190 ‡ |" in table("scores-kinds")
    assert "| kinds claim | holds on one seed |" in table("verdicts")
    assert "†" not in Path("reports/README.md").read_text()
