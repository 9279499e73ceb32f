"""What may tune a model, and the audit that holds the records to it."""

import json
from pathlib import Path

import polars as pl
import pytest

from lexrel.errors import LexrelError
from lexrel.pairs.audit import unseen
from lexrel.pairs.table import reverse
from pipeline.check import check
from pipeline.evaluation.audit import audit
from pipeline.params import load_params
from pipeline.tables import read_facts, read_split
from pipeline.training.fit import parts_to_fit
from pipeline.training.settings import given_settings
from pipeline.training.train import train
from pipeline.tuning.choose import choose
from pipeline.tuning.compare import compare
from pipeline.tuning.search import describe_search, search
from tests import toy
from tests.pipeline.project import BEST, editing_params, prepare, stage_keys

SEARCH = f"antonymy/{BEST}"
RECORD = Path(f"reports/search/{SEARCH}.json")


@pytest.fixture
def two_splits(prepared):
    """The pairs of one split's test stand in the other's train and validation."""
    with editing_params() as params:
        splits = params["datasets"]["antonymy"]["toy"]["splits"]
        splits["other"] = splits["random"] | {"seed": 1}
        params["groups"]["antonymy"] |= {"splits": ["random", "other"], "seeds": [0]}
        params["models"]["antonymy"][BEST]["preset"] = "search"
    prepare("antonymy")


def shared(name, split):
    used = pl.concat(describe_search(load_params(), name).datasets[0])
    return (~unseen(used, read_split("antonymy", "toy", split).test)).sum()


def test_a_search_leaves_out_the_tests_that_its_winner_meets(two_splits):
    assert [shared(SEARCH, split) for split in ("random", "other")] == [0, 0]
    with editing_params() as params:
        params["search"]["trials"][f"{SEARCH}/other"] = 1
    assert shared(SEARCH, "other") > 0 and shared(f"{SEARCH}/other", "other") == 0
    search()
    assert list(json.loads(RECORD.read_text())["data"]["without"]) == ["antonymy/toy/random"]
    train("antonymy", BEST)
    for split, file in (("random", RECORD), ("other", RECORD.with_suffix("") / "other.json")):
        used = Path(f"data/models/antonymy/{BEST}/toy/{split}/0/model.json").read_text()
        winner = json.loads(file.read_text())["best"]["settings"]
        assert winner.items() <= json.loads(used)["settings"].items()
    audit()
    assert [(row["meets"], row["shared"]) for row in read_facts("overlap")] == [
        (["random"], 0),
        (["other"], 0),
    ]


@pytest.mark.parametrize("names_its_data", [True, False])
def test_the_audit_fails_when_a_winner_meets_a_test_that_tuned_it(two_splits, names_its_data):
    with editing_params() as params:
        params["groups"]["antonymy"]["splits"] = ["random"]
    search()
    if not names_its_data:
        RECORD.write_text(json.dumps(json.loads(RECORD.read_text()) | {"data": None}))
    audit()
    with editing_params() as params:
        params["groups"]["antonymy"]["splits"] = ["random", "other"]
    count = shared(SEARCH, "other") or len(read_split("antonymy", "toy", "other").test)
    with pytest.raises(LexrelError, match=f"pairs of antonymy/toy/other .* search {SEARCH}"):
        audit()
    with editing_params() as params:
        params["evaluation"]["overlap_allowed"] = ["toy"]
    audit()
    assert 0 < read_facts("overlap")[0]["shared"] <= count


def test_the_audit_sees_a_reversed_pair_in_a_new_dataset_and_a_changed_split(two_splits):
    search()
    [(learnt, _)] = describe_search(load_params(), SEARCH).datasets
    for part, pairs in zip(
        ("train", "val", "test"), (learnt, learnt, reverse(learnt)), strict=True
    ):
        pairs.write_csv(f"data/own/more.{part}.tsv", separator="\t")
    with editing_params() as params:
        splits = {"random": {"files": "data/own/more.{part}.tsv"}}
        params["datasets"]["antonymy"]["more"] = {"splits": splits}
    prepare("antonymy")
    with pytest.raises(LexrelError, match=f"{len(learnt)} test pairs of antonymy/more/random"):
        audit()
    with editing_params() as params:
        params["datasets"]["antonymy"]["toy"]["splits"]["random"]["seed"] = 2
    prepare("antonymy")
    with pytest.raises(LexrelError, match="made on other pairs than antonymy/toy/random"):
        audit()


def test_a_fit_validates_on_no_pair_of_its_test(prepared):
    learnt, validation, test = toy.split()
    parts = learnt, pl.concat([validation, test[:3], reverse(test[3:6])]), test
    for part, pairs in zip(("train", "val", "test"), parts, strict=True):
        pairs.write_csv(f"data/own/toy.{part}.tsv", separator="\t")
    with editing_params() as params:
        splits = {"random": {"files": "data/own/toy.{part}.tsv"}}
        params["datasets"]["antonymy"]["toy"] = {"splits": splits}
    prepare("antonymy")
    assert parts_to_fit("antonymy", "toy", "random").validation.equals(validation)
    audit()
    assert read_facts("audit")[0]["validation_in_test"] == 6


def test_compare_and_choose_report_each_split_and_agree(two_splits, capsys):
    with editing_params() as params:
        del params["models"]["antonymy"][BEST]["preset"]
        choice = {"group": "antonymy", "models": [BEST], "splits": ["random", "other"]}
        options = {"learning_rate": [1e-9, 0.05], "max_epochs": [10]}
        params["search"]["choices"] = {"rate": choice | {"options": options}}
    choose()
    record = json.loads(Path("reports/choices/rate.json").read_text())
    assert record["best"]["settings"] == {"learning_rate": 0.05, "max_epochs": 10}
    assert list(record["data"]["without"]) == ["antonymy/toy/random", "antonymy/toy/other"]
    capsys.readouterr()
    compare("antonymy", BEST, [json.dumps(record["best"]["settings"])])
    lines = [line.split("\t") for line in capsys.readouterr().out.splitlines()]
    assert [(line[-1], line[2]) for line in lines] == [
        (f"split {split}", f"f1 {f1:.4f}") for split, f1 in record["best"]["validation"].items()
    ]
    audit()
    assert [(row["tuning"], row["shared"]) for row in read_facts("overlap")] == [("choose rate", 0)]


def test_a_block_that_is_like_another_changes_only_what_it_says(two_splits):
    with editing_params() as params:
        child = {"family": "parasiamese", "inputs": "words", "like": BEST, "patience": 9}
        params["models"]["antonymy"]["child"] = child
    search()
    ours, theirs = (given_settings(load_params(), "antonymy", n, "random") for n in ("child", BEST))
    assert ours == theirs | {"patience": 9} != theirs

    before = stage_keys("antonymy")
    with editing_params() as params:
        params["models"]["antonymy"][BEST]["batch_size"] = 7
    assert {n for n, key in stage_keys("antonymy").items() if key != before[n]} == {BEST, "child"}
    with editing_params() as params:
        params["models"]["antonymy"][BEST]["like"] = "child"
    with pytest.raises(LexrelError, match="goes one level deep"):
        check()


def test_a_blocks_own_key_holds_in_its_search_and_in_training(two_splits):
    # The family's positive margin is too large for this one, so only the search makes it valid.
    own = {"learning_rate": 0.005, "negative_margin": 1.8}
    with editing_params() as params:
        params["models"]["antonymy"][BEST] |= own
    search()
    trials = json.loads(RECORD.read_text())["trials"]
    assert [trial["settings"].items() >= own.items() for trial in trials] == [True, True]
    with editing_params() as params:
        params["models"]["antonymy"][BEST]["learning_rate"] = 0.02
    train("antonymy", BEST, split=["random"])
    used = json.loads(Path(f"data/models/antonymy/{BEST}/toy/random/0/model.json").read_text())
    assert (used["settings"]["learning_rate"], used["settings"]["negative_margin"]) == (0.02, 1.8)


def test_a_childs_search_starts_from_its_parents_winner(two_splits):
    RECORD.parent.mkdir()
    RECORD.write_text(json.dumps({"best": {"settings": {"batch_size": 7}}}))
    with editing_params() as params:
        params["models"]["antonymy"]["child"] = {
            "family": "parasiamese",
            "inputs": "words",
            "like": BEST,
            "preset": "search",
        }
        params["search"]["trials"]["antonymy/child"] = 1
    assert describe_search(load_params(), "antonymy/child").create({}).settings.batch_size == 7


@pytest.fixture
def two_groups(prepared):
    """`dictionary` has the pairs of `antonymy`, split otherwise, and starts from its winner."""
    with editing_params() as params:
        toy_pairs = params["datasets"]["antonymy"]["toy"]
        splits = {"random": toy_pairs["splits"]["random"] | {"seed": 1}}
        params["datasets"]["dictionary"] = {"book": toy_pairs | {"splits": splits}}
        params["groups"]["dictionary"] = params["groups"]["antonymy"]
        block = params["models"]["antonymy"][BEST] | {"preset": "search"}
        params["models"]["dictionary"] = {BEST: block}
        params["search"]["splits"]["dictionary"] = "random"
        params["search"]["trials"][f"dictionary/{BEST}"] = 3
    prepare("dictionary")


def test_a_search_starts_from_another_groups_winner_which_saw_none_of_its_test(two_groups):
    with pytest.raises(LexrelError, match=f"run python -m pipeline search {SEARCH}"):
        search([f"dictionary/{BEST}"])
    search()
    first = json.loads(RECORD.read_text())
    assert list(first["data"]["without"]) == ["antonymy/toy/random", "dictionary/book/random"]
    trials = json.loads(Path(f"reports/search/dictionary/{BEST}.json").read_text())["trials"]
    winner, *published = (trial["settings"] for trial in trials)
    assert winner == first["best"]["settings"]
    shown = ("activation", "hidden", "negative_margin", "acceptance_factor")
    assert [[each[key] for key in shown] for each in published] == [
        [activation, [600], 3.0, 0.75] for activation in ("tanh", "relu")
    ]
    audit()
    del first["data"]["without"]["dictionary/book/random"]
    RECORD.write_text(json.dumps(first))
    with pytest.raises(LexrelError, match=f"pairs of dictionary/book/random .* search {SEARCH}"):
        audit()


def test_a_grid_that_is_smaller_than_the_budget_is_run_once_and_whole(prepared):
    with editing_params() as params:
        params["search"]["spaces"]["parasiamese"] = {
            "learning_rate": [0.01, 0.1],
            "patience": [1, 2],
        }
        params["search"]["trials"][SEARCH] = 100
    search()
    tried = [tuple(t["settings"].values()) for t in json.loads(RECORD.read_text())["trials"]]
    assert tried == [(0.01, 1), (0.01, 2), (0.1, 1), (0.1, 2)]


def test_a_search_on_one_dataset_leaves_out_the_tests_of_all(prepared):
    with editing_params() as params:
        datasets = params["datasets"]["antonymy"]
        splits = {"random": datasets["toy"]["splits"]["random"] | {"seed": 1}}
        datasets["more"] = datasets["toy"] | {"splits": splits}
        params["search"]["datasets"] = {"antonymy": ["more"]}
    prepare("antonymy")
    search()
    data = json.loads(RECORD.read_text())["data"]
    assert (list(data["sources"]), len(data["without"])) == (["antonymy/more/random"], 2)
    assert shared(SEARCH, "random") == 0


def test_compare_refuses_a_setting_that_the_model_ignores(prepared):
    with pytest.raises(LexrelError, match=f"pulls has no effect on {BEST}"):
        compare("antonymy", BEST, ["{pulls: synonyms}", "{patience: 1}"])
