"""Repeated splits: how they are drawn, trained, audited and tested."""

import re
import shutil
from pathlib import Path

import polars as pl
import pytest
from sklearn.metrics import f1_score

from lexrel.errors import LexrelError
from lexrel.pairs.audit import unseen
from lexrel.pairs.table import reverse, vocabulary
from pipeline.check import check
from pipeline.data.split import split
from pipeline.evaluation.audit import audit
from pipeline.evaluation.claims import evaluate_claims
from pipeline.evaluation.comparison.common import workspace_gold
from pipeline.evaluation.comparison.versus import versus
from pipeline.evaluation.copies import evaluate_copies
from pipeline.evaluation.evaluate import evaluate
from pipeline.params import load_params
from pipeline.report.write import report
from pipeline.tables import read_facts, read_gold, read_split
from pipeline.training import score
from pipeline.training.records import read_records
from pipeline.training.settings import given_settings
from pipeline.training.train import train
from pipeline.tuning.choose import choose
from pipeline.tuning.search import search
from tests import toy
from tests.pipeline.project import BEST, editing_params, prepare, stage_keys
from tests.pipeline.test_results import table

FOLDS = {"build": "random", "repeats": 3, "validation": 0.15, "test": 0.33}
BOTH = ["random", "repeated"]


def use_split(spec):
    with editing_params() as params:
        params["datasets"]["antonymy"]["toy"]["splits"]["repeated"] = spec
    prepare("antonymy")


def repeats(count):
    place = "antonymy", "toy", "repeated"
    return [read_split(*place, n)._replace(test=read_gold(*place, n)) for n in range(count)]


@pytest.fixture
def folded(prepared, monkeypatch):
    use_split(FOLDS)
    with editing_params() as params:
        for block in params["models"]["antonymy"].values():
            block["splits"] = BOTH
        params["search"]["shortlists"] = {"parasiamese": {"learning_rate": [1e-9, 0.05]}}
    workspace_gold.cache_clear()


def test_folds_test_each_pair_once_a_draw_and_keep_it_with_its_reverse(prepared):
    pairs = toy.antonym_pairs()
    shouted = reverse(pairs[:100]).with_columns(pl.col("left").str.to_uppercase())
    whole = pl.concat([pairs, reverse(pairs[100:200]), shouted])
    whole.write_csv("data/own/pairs.tsv", separator="\t")
    use_split(FOLDS | {"repeats": 6})
    drawn = repeats(6)
    for draw in (drawn[:3], drawn[3:]):
        assert sorted(pl.concat(parts.test for parts in draw).rows()) == sorted(whole.rows())
    assert not drawn[0].test.equals(drawn[3].test)
    for train_pairs, validation, test in drawn:
        assert len(train_pairs) + len(validation) + len(test) == len(whole)
        assert len(validation) / len(whole) == pytest.approx(0.15, abs=0.02)
        assert unseen(pl.concat([train_pairs, validation]), test).all()
        assert unseen(train_pairs, validation).all()
    assert "label" not in read_split("antonymy", "toy", "repeated").test


def test_word_partitions_differ_share_no_word_and_stay_when_more_are_drawn(prepared):
    spec = {"build": "lexical", "repeats": 4, "validation": 0.25, "test": 0.3}
    use_split(spec)
    drawn = repeats(4)
    assert len({parts.test.write_csv() for parts in drawn}) == 4
    for parts in drawn:
        assert sum(len(vocabulary(part)) for part in parts) == len(vocabulary(*parts))
    use_split(spec | {"repeats": 6})
    assert all(a.test.equals(b.test) for a, b in zip(drawn, repeats(4), strict=True))
    with pytest.raises(LexrelError, match=r"too few pairs: .*splits\.repeated leaves 0"):
        use_split(spec | {"validation": 0.01})


def test_a_dataset_with_no_file_of_its_own_is_drawn_from_its_published_split(prepared):
    for part, pairs in zip(("train", "val", "test"), toy.split(), strict=True):
        pairs.write_csv(f"data/own/toy.{part}.tsv", separator="\t")
    with editing_params() as params:
        splits = {"random": {"files": "data/own/toy.{part}.tsv"}}
        params["datasets"]["antonymy"]["toy"] = {"splits": splits}
    use_split(FOLDS)
    tested = pl.concat(parts.test for parts in repeats(3))
    assert sorted(tested.rows()) == sorted(pl.concat(toy.split()).rows())


def test_each_repeat_picks_its_settings_and_keeps_its_decisions_but_no_model(folded, capsys):
    train("antonymy", BEST)
    record = read_records("antonymy", BEST)["toy", "repeated"]
    assert [each.picked for each in record.seeds.values()] == [{"learning_rate": 0.05}] * 3
    assert {each.device for each in record.seeds.values()} == {"cpu"}
    gold = read_gold("antonymy", "toy", "repeated").with_columns(said=record.decisions()[0])
    for repeat, scores in record.seeds.items():
        own = gold.filter(repeat=repeat)
        assert scores.test["f1"] == pytest.approx(f1_score(own["label"] == "antonym", own["said"]))
    assert record.interval[0] == pytest.approx(record.mean("test"))
    assert not list(Path("data").glob("**/repeated/**/*.safetensors"))

    shutil.rmtree(f"data/repeats/antonymy/{BEST}/toy/repeated/1")
    capsys.readouterr()
    train("antonymy", BEST)
    assert "1 of 5 runs to train" in capsys.readouterr().err
    assert read_records("antonymy", BEST)["toy", "repeated"] == record
    with pytest.raises(LexrelError, match="--seed has no effect on repeated"):
        train("antonymy", BEST, split=["repeated"], seed=[1])


def test_a_block_may_run_the_first_repeats_alone_and_more_can_be_added(folded, capsys):
    def trained_with(repeats):
        with editing_params() as params:
            params["models"]["antonymy"][BEST] |= {"splits": "repeated", "repeats": repeats}
        capsys.readouterr()
        train("antonymy", BEST)
        return capsys.readouterr().err

    train("antonymy", "cosine")
    assert "2 of 2 runs to train" in trained_with(2)
    versus("antonymy", BEST, "cosine")
    ours, theirs = (read_records("antonymy", m)["toy", "repeated"] for m in (BEST, "cosine"))
    lead = sum(ours.seeds[n].test["f1"] - theirs.seeds[n].test["f1"] for n in range(2)) / 2
    assert re.search(rf"2 repeats .* {re.escape(f'{lead:+.3f}')}  ", capsys.readouterr().out)
    use_split(FOLDS | {"repeats": 6})
    assert "2 of 4 runs to train" in trained_with(4)


def test_the_repeats_train_without_any_test_label(folded):
    shutil.rmtree("data/gold")
    with pytest.raises(SystemExit):  # the scoring, which is another process
        train("antonymy", BEST, split=["repeated"])
    split("antonymy")
    score.score("antonymy", BEST, split=["repeated"])
    assert len(read_records("antonymy", BEST)["toy", "repeated"].seeds) == 3


def test_a_short_list_yields_to_a_blocks_own_key_and_is_part_of_the_runs_key(folded):
    before = stage_keys("antonymy")
    with editing_params() as params:
        params["search"]["shortlists"]["parasiamese"]["learning_rate"].append(0.1)
    assert [name for name, key in stage_keys("antonymy").items() if key != before[name]] == [BEST]
    with editing_params() as params:
        params["models"]["antonymy"][BEST]["learning_rate"] = 0.02
    assert given_settings(load_params(), "antonymy", BEST, "repeated")["learning_rate"] == 0.02


def test_no_search_or_choice_that_saw_a_repeats_test_pairs_sets_its_model(folded):
    with editing_params() as params:
        params["models"]["antonymy"][BEST]["preset"] = "search"
        choice = {"group": "antonymy", "models": [BEST], "splits": ["random"]}
        params["search"]["choices"] = {"size": choice | {"options": {"centre": [True, False]}}}
    search()
    choose()
    used = given_settings(load_params(), "antonymy", BEST, "repeated")
    assert (used["hidden"], used["negative_margin"]) == ([600], 4.0)  # The paper's Table 5.
    with pytest.raises(LexrelError, match=r"toy/repeated stand in .*size.json; list the settings"):
        audit()
    with editing_params() as params:
        params["search"]["shortlists"]["parasiamese"]["centre"] = [True, False]
    audit()
    assert [(row["tuning"], row["meets"], row["shared"]) for row in read_facts("overlap")] == [
        (f"search antonymy/{BEST}", ["random"], 0),
        ("choose size", ["random"], 0),
        ("repeats of toy", ["repeated"], 0),
    ]


def test_the_audit_finds_a_test_pair_in_one_repeats_validation(folded):
    file = Path("data/splits/antonymy/toy/repeated/validation.parquet")
    leaked = reverse(read_gold("antonymy", "toy", "repeated").tail(1))
    pl.concat([pl.read_parquet(file), leaked]).write_parquet(file)
    with pytest.raises(LexrelError, match="1 test pairs of antonymy/toy/repeated, repeat 2"):
        audit()


@pytest.mark.parametrize(
    ("section", "change", "message"),
    [
        ("datasets.antonymy.toy.splits.repeated", {"test": 0.3}, "are folds"),
        ("datasets.antonymy.toy.splits.repeated", {"repeats": 1}, "greater than or equal to 2"),
        ("models.antonymy.cosine", {"splits": "random", "repeats": 2}, "repeats has no effect"),
        ("search.splits", {"antonymy": "repeated"}, "cannot be searched on repeated"),
        ("search.shortlists", {"parasiamse": {}}, "did you mean 'parasiamese'"),
        ("search.shortlists.parasiamese", {"pulls": "synonyms"}, "pulls has no effect"),
        ("search.shortlists.parasiamese", {"batch_size": "8, 0"}, "batch_size"),
        ("evaluation", {"copies": {"antonymy": [BEST, "none"]}}, "unknown model"),
        (
            "outside",
            {"llm": {"group": "antonymy", "files": "data/own/a.tsv", "splits": "repeated"}},
            "cannot be scored on repeated",
        ),
    ],
)
def test_a_bad_setting_of_the_repeats_is_refused(folded, section, change, message):
    with editing_params() as params:
        for key in section.split("."):
            params = params[key]
        params |= change
    with pytest.raises(LexrelError, match=message):
        check()


def test_repeats_go_all_the_way_to_the_verdicts_the_report_and_versus(folded, capsys):
    with editing_params() as params:
        params["models"]["antonymy"]["majority"] = {"inputs": "words", "splits": BOTH}
        params["search"]["shortlists"]["parasiamese"]["learning_rate"] = [0.003, 0.01]
        copy = {"inputs": "words", "like": BEST, "seeds": [7], "splits": ["repeated"]}
        params["models"]["antonymy"]["copy"] = copy
        claim = {"group": "antonymy", "split": "repeated", "published_split": "random"}
        params["evaluation"]["claims"] = {"Mine": claim | {"compare": {BEST: "majority"}}}
        params["evaluation"] |= {"copies": {"antonymy": [BEST, "copy"]}, "resamples": 100}
    check()
    with pytest.raises(
        LexrelError, match=f"has no scores yet; run dvc repro train-antonymy@{BEST}"
    ):
        versus("antonymy", BEST, "majority")
    for name in (BEST, "majority", "copy"):
        train("antonymy", name)
    for stage in (evaluate, evaluate_claims, evaluate_copies, audit, report):
        stage()
    results = pl.read_csv("reports/results.csv").filter(metric="f1", split="repeated")
    ours, theirs, copied = (results.filter(model=m)["value"] for m in (BEST, "majority", "copy"))
    [row], leads = read_facts("verdicts"), ours - theirs
    assert (row["split"], row["seeds"], row["verdict"]) == ("repeated", 3, "holds")
    assert row["difference"] == pytest.approx(leads.mean())
    assert [*row["repeats"].values()] == pytest.approx([leads.min(), leads.max()])
    assert "[antonymy, repeated ‡](table3-repeated.md)" in table("verdicts")
    assert BEST in table("table3-repeated") and not ours.equals(copied)
    [copies] = read_facts("copies")
    assert copies["low"] < 0 < copies["high"] and copies["false_alarms"] <= 0.05

    for folder in ("raw", "pairs", "splits", "gold", "models", "repeats", "features"):
        shutil.rmtree(f"data/{folder}")
    capsys.readouterr()
    versus("antonymy", BEST, "majority")
    _, first, second, *_ = (" ".join(line.split()) for line in capsys.readouterr().out.split("\n"))
    shown = "{difference:+.3f} {low:+.3f} to {high:+.3f}".format
    assert first.startswith("repeated toy 3 repeats") and first.endswith(f"{shown(**row)} better")
    assert second.startswith("random toy 2 seeds") and shown(**row["on_published_split"]) in second
    with pytest.raises(LexrelError, match="two different models"):
        versus("antonymy", BEST, BEST)
