"""Graded groups, outside systems, transfer splits and learning curves, and `diff` on them."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import polars as pl
import pytest
from scipy.stats import spearmanr

from lexrel.errors import LexrelError
from lexrel.evaluation.significance import Contest, paired_test
from lexrel.models.classic import Classic
from lexrel.models.core.registry import create
from pipeline.check import check
from pipeline.evaluation.audit import audit
from pipeline.evaluation.claims import evaluate_claims
from pipeline.evaluation.comparison import diff as diffing
from pipeline.evaluation.comparison.common import workspace_gold
from pipeline.evaluation.evaluate import evaluate
from pipeline.evaluation.level import evaluate_level
from pipeline.inspection.settings import settings
from pipeline.params import load_params
from pipeline.report.mistakes import mistakes
from pipeline.report.write import report
from pipeline.tables import read_facts, read_gold, read_split
from pipeline.training.fit import parts_to_fit
from pipeline.training.models import stored_features
from pipeline.training.outside import score_outside
from pipeline.training.records import read_records
from pipeline.training.train import train
from pipeline.tuning.compare import compare
from tests import toy
from tests.pipeline.project import editing_params, environment_for, prepare
from tests.pipeline.test_results import add_claim, table

LITE = {"inputs": "words", "architecture": "fusion-lite", "spaces": ["words"]}
ANSWERS = Path("data/own/llm.toy.random.tsv")


def add_graded_group():
    toy.rated_pairs().rename({"label": "mean"}).with_columns(type=pl.lit("x")).write_csv(
        "data/own/rated.csv"
    )
    with editing_params() as params:
        own = {"file": "data/own/rated.csv", "label": "mean"}
        params["datasets"]["hyperlex"] = {"rated": params["datasets"]["antonymy"]["toy"] | own}
        task = {"objective": "spearman"}
        params["groups"]["hyperlex"] = {"task": task, "seeds": [0, 1], "splits": ["random"]}
        params["models"]["hyperlex"] = {"cosine": {"inputs": "words"}, "lite": LITE}
        add_claim(params, "hyperlex", "lite")
    prepare("hyperlex")


def add_outside(group="antonymy", **more):
    with editing_params() as params:
        files = "data/own/llm.{dataset}.{split}.tsv"
        params["outside"]["llm"] = {"group": group, "files": files} | more


def test_a_graded_group_goes_all_the_way_to_the_report(prepared, capsys):
    add_graded_group()
    check()
    for name in ("cosine", "lite"):
        train("hyperlex", name)
    for stage in (evaluate, evaluate_claims, evaluate_level, audit, report, mistakes):
        stage()
    gold = read_gold("hyperlex", "rated", "random")
    said = pl.read_parquet("data/models/hyperlex/lite/rated/random/0/test.parquet")["prediction"]
    expected = spearmanr(gold["label"].cast(float), said)[0]
    results = pl.read_csv("reports/results.csv").filter(model="lite", metric="spearman")
    assert len(gold) == 90 and results["value"].to_list() == pytest.approx([expected] * 2)
    mean, low, high = read_records("hyperlex", "lite")["rated", "random"].interval
    assert 0.7 < low < mean < high < 1 and mean == pytest.approx(expected)
    assert f"| lite | {expected:.3f}".replace("0.", ".") in table("scores-hyperlex")
    assert "| hyperlex claim | holds |" in table("verdicts") and "| graded |" in table("level")
    compare("hyperlex", "lite", ["{penalty: 0.1}"], word_disjoint=True)
    assert "spearman 0." in capsys.readouterr().out


def test_a_rating_that_is_no_number_stops_the_parse(prepared):
    add_graded_group()
    with Path("data/own/rated.csv").open("a") as file:
        file.write("up,down,unsure,x\n")
    with pytest.raises(LexrelError, match=r"rated\.csv: up / down has 'unsure' where a number"):
        prepare("hyperlex")


@pytest.mark.parametrize(
    "words", [("synonym", "antonym"), ("SYN", "ANT"), ("False", "True"), ("0", "0.9"), ("1", "0")]
)
def test_an_outside_system_gets_rows_intervals_and_claims(prepared, words):
    asked = pl.read_csv("data/test-pairs/antonymy/toy.random.tsv", separator="\t")
    assert asked.equals(read_gold("antonymy", "toy", "random").drop("label"))
    answers = [words[a[-2] != b[-2]] for a, b in asked.rows()]
    answers[0] = words[answers[0] == words[0]]
    asked.with_columns(said=pl.Series(answers)).reverse().write_csv(ANSWERS, separator="\t")
    add_outside()
    with editing_params() as params:
        params["datasets"]["antonymy"]["toy"]["rename"] = {"1": "synonym", "0": "antonym"}
        params["models"]["antonymy"]["majority"] = {"inputs": "words"}
        add_claim(params, "antonymy", "llm", "majority")
    check()
    train("antonymy", "majority")
    score_outside("llm")
    for stage in (evaluate, evaluate_claims, report):
        stage()
    confusion = read_records("antonymy", "llm")["toy", "random"].confusion
    assert confusion[0][1] + confusion[1][0] == 1
    assert "| llm § | .99" in table("overview") and "was not run here" in table("overview")
    assert "| antonymy claim § | holds on one seed |" in table("verdicts")
    assert "llm,f1,0.99" in Path("reports/intervals.csv").read_text()
    assert "llm,not run here," in Path("reports/results.csv").read_text()


def test_an_outside_score_is_stale_if_its_file_changes_but_not_if_it_is_absent(prepared, capsys):
    def warned():
        evaluate()
        return "score-outside@llm: stale: its predictions changed" in capsys.readouterr().err

    add_outside()
    gold = read_gold("antonymy", "toy", "random")
    gold.write_csv(ANSWERS)
    score_outside("llm")
    assert not warned()
    gold.with_columns(label=pl.lit("antonym")).write_csv(ANSWERS)
    assert warned()
    ANSWERS.unlink()
    assert not warned()
    with pytest.raises(LexrelError, match="is an outside system"):
        train("antonymy", "llm")


def test_a_missing_extra_or_unreadable_answer_is_named(prepared):
    add_outside()
    with pytest.raises(LexrelError, match=r"no file .*data/test-pairs/antonymy/toy\.random\.tsv"):
        score_outside("llm")
    header, first, *rest = read_gold("antonymy", "toy", "random").write_csv().splitlines(True)
    left, right, _ = first.split(",")
    for rows, message in [
        (rest, f"lacks 1 of the pairs, such as {left} / {right}"),
        ([first, *rest, "up,down,antonym\n"], "the test lacks, such as up / down"),
        ([row.replace("antonym", "opposite") for row in (first, *rest)], "has 'opposite'"),
    ]:
        ANSWERS.write_text("".join([header, *rows]))
        with pytest.raises(LexrelError, match=message):
            score_outside("llm")
    assert not read_records("antonymy", "llm")


@pytest.mark.parametrize(
    "doubt", ["I cannot tell", "hypernym", "N/A", "", "Well, it depends. " * 9]
)
@pytest.mark.parametrize("words", [("synonym", "antonym"), ("no", "yes"), ("0.1", "0.9")])
def test_an_answer_that_is_no_label_counts_as_wrong_and_is_counted(prepared, capsys, doubt, words):
    add_outside()
    gold = read_gold("antonymy", "toy", "random")
    said = [words[label == "antonym"] for label in gold["label"]]
    for word in words:
        said[said.index(word)] = doubt
    gold.drop("label").with_columns(prediction=pl.Series(said)).write_csv(ANSWERS, separator="\t")
    score_outside("llm")
    assert f"2 of {len(gold)} answers are no label" in capsys.readouterr().err
    record = read_records("antonymy", "llm")["toy", "random"]
    assert (record.confusion[0][1], record.confusion[1][0], record.seeds[0].unanswered) == (1, 1, 2)
    report()
    assert "llm left 2 unanswered" in table("overview")


def test_a_rating_that_an_outside_system_leaves_out_counts_as_the_worst(prepared):
    add_graded_group()
    add_outside("hyperlex", files="data/own/llm.csv")
    gold = read_gold("hyperlex", "rated", "random")
    ratings = gold["label"].cast(float).to_list()
    said = gold["label"].scatter(highest := ratings.index(max(ratings)), "I cannot tell")
    gold.drop("label").with_columns(prediction=said).write_csv("data/own/llm.csv")
    score_outside("llm")
    worst = [*ratings[:highest], min(ratings) - 1, *ratings[highest + 1 :]]
    record = read_records("hyperlex", "llm")["rated", "random"]
    assert record.mean("test") == pytest.approx(spearmanr(ratings, worst)[0])


def test_an_outside_system_may_rate_pairs_and_have_seeds(prepared):
    add_graded_group()
    add_outside("hyperlex", files="data/own/llm.{seed}.csv", seeds="1, 2")
    gold = read_gold("hyperlex", "rated", "random")
    for seed, sign in ((1, 1), (2, -1)):
        gold.with_columns(pl.col("label").cast(float) * sign).write_csv(f"data/own/llm.{seed}.csv")
    score_outside("llm")
    seeds = read_records("hyperlex", "llm")["rated", "random"].seeds
    assert [each.test["spearman"] for each in seeds.values()] == pytest.approx([1, -1])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"files": "data/own/../llm.tsv"}, "must lie in data/own"),
        ({"seeds": [0, 1]}, r"needs \{seed\}"),
        ({"group": "antonimy"}, "did you mean 'antonymy'"),
        ({"splits": "lexical"}, "unknown split"),
    ],
)
def test_a_bad_outside_block_is_refused(prepared, change, message):
    add_outside(**change)
    with pytest.raises(LexrelError, match=message):
        check()


def test_a_split_of_named_files_is_audited_and_reported(prepared):
    pairs = toy.antonym_pairs()
    parts = {
        "train": pairs[:200],
        "validation": pairs[200:250],
        "test": pairs[190:200].vstack(pairs[250:]),
    }
    for part, some in parts.items():
        some.write_csv(f"data/own/{part}.csv")
    with editing_params() as params:
        files = {part: f"data/own/{part}.csv" for part in parts}
        params["datasets"]["antonymy"]["far"] = {"splits": {"transfer": {"files": files}}}
        params["models"]["antonymy"]["lite"] = LITE | {"splits": "transfer"}
    prepare("antonymy")
    train("antonymy", "lite")
    for stage in (evaluate, audit, report):
        stage()
    assert "| far | transfer | 120 | 10 | 0 | 0 |" in table("leaks")
    assert "antonymy, transfer (F1)" in table("overview")
    with editing_params() as params:
        del params["datasets"]["antonymy"]["far"]["splits"]["transfer"]["files"]["validation"]
    with pytest.raises(LexrelError, match="files must name train, validation, test"):
        load_params()


def test_splits_with_the_same_training_pairs_share_the_audits_fits(prepared, monkeypatch):
    pairs = toy.antonym_pairs()
    for name, some in {"train": pairs[:200], "a": pairs[200:250], "b": pairs[250:]}.items():
        some.write_csv(f"data/own/{name}.csv")
    with editing_params() as params:
        for validation, test in ("ab", "ba"):
            names = {"train": "train", "validation": validation, "test": test}
            files = {part: f"data/own/{name}.csv" for part, name in names.items()}
            params["datasets"]["antonymy"][test] = {"splits": {"random": {"files": files}}}
    prepare("antonymy")
    fit_grid, fits = Classic.fit_grid, []
    monkeypatch.setattr(Classic, "fit_grid", lambda *given: fits.append(1) or fit_grid(*given))
    audit()
    assert len(fits) == 4  # Two baselines, on the toy dataset and on the pairs that a and b share.
    rows = read_facts("audit")
    assert [row["dataset"] for row in rows] == ["toy", "b", "a"]
    for row in rows:
        alone = create("lr-left", load_params().groups["antonymy"].task)
        place, features = ("antonymy", row["dataset"], "random"), stored_features("antonymy", alone)
        alone.fit(*parts_to_fit(*place)[:2], features, 0)
        test = read_gold(*place)
        expected = alone.summary(test, alone.probabilities(test, features))["f1"]
        assert row["baselines"]["lr-left"] == pytest.approx(expected, abs=1e-4)


def test_shares_of_train_are_nested_differ_by_seed_and_leave_the_test_whole(prepared, capsys):
    def learnt(name, seed):
        file = f"data/models/antonymy/{name}/toy/random/{seed}/pairs.parquet"
        return set(pl.read_parquet(file).rows())

    shares = {"tenth": 0.1, "half": 0.5, "none": 0.001}
    with editing_params() as params:
        params["models"]["antonymy"] |= {n: LITE | {"train_share": s} for n, s in shares.items()}
    train("antonymy", "tenth")
    train("antonymy", "half")
    settings("antonymy", "half")
    assert "train_share 0.5, from models.antonymy.half" in capsys.readouterr().out
    whole = read_split("antonymy", "toy", "random")
    assert learnt("tenth", 0) < learnt("half", 0) < set(whole.train.rows())
    assert learnt("tenth", 0) != learnt("tenth", 1)
    assert len(learnt("half", 1)) == pytest.approx(len(whole.train) / 2, abs=1)
    assert read_records("antonymy", "tenth")["toy", "random"].test_pairs == len(whole.test)
    with pytest.raises(LexrelError, match=r"train_share of 0\.001 leaves 0"):
        train("antonymy", "none")
    with editing_params() as params:
        params["models"]["antonymy"]["half"]["train_share"] = 0.4
    evaluate()
    assert "half (stale)" in Path("reports/results.csv").read_text()


@pytest.fixture
def diff(prepared, capsys):
    """Commits a weak model's scores. The function then runs `diff` and returns what it printed."""
    with editing_params() as params:
        params["models"]["antonymy"]["mine"] = {"inputs": "words", "architecture": "majority"}
    train("antonymy", "mine")
    for line in ("init -q", "add params.yaml reports", "commit -qm weak"):
        subprocess.run(["git", *line.split()], check=True, env=environment_for(Path.cwd()))

    def diff(*revisions):
        capsys.readouterr()
        workspace_gold.cache_clear()
        diffing.diff(*revisions)
        return re.sub(" +", " ", capsys.readouterr().out)

    return diff


def test_diff_gives_the_paired_test_even_without_the_data(diff):
    assert diff() == "No param changed.\nNo model's test decisions moved.\n"
    old = read_records("antonymy", "mine")["toy", "random"]
    with editing_params() as params:
        params["models"]["antonymy"]["mine"] = LITE
        params["groups"]["antonymy"]["seeds"] = "0, 1"
    assert "yet to run with the new params: " in diff() and "train-antonymy@mine" in diff()
    for name in ("mine", "cosine"):
        train("antonymy", name)
    new, gold = (
        read_records("antonymy", "mine")["toy", "random"],
        read_gold("antonymy", "toy", "random"),
    )
    sides = [(1, new.decisions()), (-1, old.decisions())]
    contest = Contest(toy.ANTONYMY.targets(gold), gold.drop("label").to_numpy(), sides)
    expected = "{:+.3f} {:+.3f} to {:+.3f} better".format(*paired_test([contest], "f1", 2))
    for folder in ("raw", "pairs", "splits", "gold", "models", "features"):
        shutil.rmtree(f"data/{folder}")
    shown = diff()
    assert "models.antonymy.mine.architecture majority fusion-lite\n" in shown
    assert expected in shown and "groups.antonymy.seeds" not in shown
    assert re.search(r"antonymy/cosine .* no verdict: only in the new revision", shown)
    assert " worse\n" in diff("workspace", "HEAD")


def test_diff_gives_no_verdict_on_other_test_pairs(diff):
    with editing_params() as params:
        params["datasets"]["antonymy"]["toy"]["splits"]["random"]["seed"] = 1
    prepare("antonymy")
    train("antonymy", "mine")
    assert re.search(r"antonymy/mine .*\d no verdict: the test pairs differ\n", diff())
    with pytest.raises(LexrelError, match="'nowhere' is neither a git revision nor"):
        diff("nowhere")
    Path("reports/scores/antonymy/mine.runs.jsonl").write_text(json.dumps({}))
    with pytest.raises(LexrelError, match=r"mine\.runs\.jsonl in workspace is damaged"):
        diff()
