"""The committed params, claims and records, against the rules of a fair comparison."""

import json
from math import prod
from pathlib import Path

import pytest

from pipeline.params import load_claims, load_params, read_yaml
from pipeline.training.models import create_model, shortlisted
from pipeline.training.runs import plan, single_runs
from pipeline.training.settings import published_settings, recorded_winner, search_file, search_for

PARAMS = load_params()
CLAIMS = load_claims(PARAMS)
ROWS = ["siamese", "half-twin", "parasiamese"] + [
    f"repelling-{loss}{variant}"
    for loss in ("pair", "triplet")
    for variant in ("", "-twin", "-sym", "-sym-twin")
]
CONTROL, RIVALS = "siamese-pulling-synonyms", ["parasiamese-pretrained", "distiller", "moe-asd"]


def settings(group, model, split="random"):
    return dict(create_model(PARAMS, group, model, split=split).settings)


def trials(group, model, split):
    if not PARAMS.models[group][model].takes_winner:
        return []
    return json.loads(search_file(search_for(PARAMS, group, model, split)).read_text())["trials"]


def test_no_written_claim_is_passed_over():
    assert list(CLAIMS) == list(read_yaml(Path("data/published/claims.yaml").read_text()))


@pytest.mark.parametrize("group", ["antonymy", "dictionary"])
@pytest.mark.parametrize("row", [*ROWS, CONTROL])
def test_each_row_of_table3_is_the_papers_model_with_settings_from_appendix_a(group, row):
    for split in {run.split for run in plan(PARAMS, group, row)}:
        used = settings(group, row, split)
        assert (used["score"], used["triplet_margin"]) == ("repelled", "negative")
        assert (used["batch_size"], used["pulls"] == "synonyms") == (64, row == CONTROL)
        assert split == "repeated" or all(
            json.loads(json.dumps(used[name])) in values
            for name, values in PARAMS.search.spaces["parasiamese"].items()
        )


@pytest.mark.parametrize("model", [*ROWS, CONTROL, *RIVALS])
def test_each_antonym_search_ran_its_budget_and_chose_on_all_three_word_classes(model):
    space = PARAMS.search.spaces[PARAMS.models["antonymy"][model].family]
    for split in {run.split for run in single_runs(PARAMS, "antonymy", model)}:
        ran = trials("antonymy", model, split)
        assert len(ran) == min(100, prod(map(len, space.values())))
        winner = recorded_winner(search_for(PARAMS, "antonymy", model, split), "")
        scores = next(trial["datasets"] for trial in ran if trial["settings"] == winner)
        assert scores.keys() == PARAMS.datasets["antonymy"].keys()
        assert all(trial["datasets"] for trial in ran)


@pytest.mark.parametrize("row", ROWS)
def test_on_the_folds_a_row_has_table5s_settings_and_no_margin_but_its_own(row):
    published = published_settings("antonymy", row)
    for model in shortlisted(PARAMS, "antonymy", row, "repeated"):
        used = model.settings.model_dump(mode="json")
        assert {k for k in published if used[k] != published[k]} <= {
            "activation",
            "acceptance_margin",
        }
        assert model.fixed_threshold is None


@pytest.mark.parametrize("row", ROWS)
def test_on_fallows_a_row_chooses_among_its_nguyen_winner_and_table5_with_each_activation(row):
    winner, *others = (trial["settings"] for trial in trials("dictionary", row, "random"))
    assert winner == recorded_winner(f"antonymy/{row}", "")
    for trial, activation in zip(others, ("tanh", "relu"), strict=True):
        margin = {"acceptance_margin": trial["acceptance_factor"] * trial["negative_margin"]}
        published = published_settings("dictionary", row) | {"activation": activation}
        assert (trial | margin | {"batch_size": 64}).items() >= published.items()


@pytest.mark.parametrize("name", [n for n, c in CLAIMS.items() if c.about != "Our own model"])
def test_both_sides_of_a_claim_share_input_stopping_and_budget(name):
    claim = CLAIMS[name]

    def conditions(model):
        used, block = settings(claim.group, model, claim.split), PARAMS.models[claim.group][model]
        # In entailment the input scale is one of the settings searched.
        shared = ("input_norm", "stop_on", "spaces", "distance") * (claim.group != "entailment")
        found = {key: used[key] for key in shared if key in used}
        if block.family != "yardsticks" and claim.split == "repeated":
            candidates = shortlisted(PARAMS, claim.group, model, claim.split)
            found["candidates"] = len(candidates)
            assert {each.fixed_threshold for each in candidates} == {None}
        elif block.family != "yardsticks":
            search = search_for(PARAMS, claim.group, block.like or model, claim.split)
            found["budget"] = PARAMS.search.trials[search]
            found["pairs"] = json.loads(search_file(search).read_text())["data"]
        return found

    for match in claim.compare.items():
        ours, theirs = map(conditions, match)
        assert all(ours[key] == theirs[key] for key in ours.keys() & theirs.keys()), match


@pytest.mark.parametrize(
    ("group", "model", "other", "key"),
    [
        ("entailment", "cenn", "cenn-without-gates", "merge"),
        ("entailment", "cenn", "cenn-dominant", "dominant_only"),
        ("antonymy", "parasiamese", "parasiamese-encoder", "spaces"),
        ("antonymy", "repelling-pair", "repelling-pair-encoder", "spaces"),
    ],
)
def test_an_ablation_changes_one_setting(group, model, other, key):
    for split in {run.split for run in plan(PARAMS, group, other)}:
        whole, changed = settings(group, model, split), settings(group, other, split)
        assert [name for name in whole if whole[name] != changed[name]] == [key]


@pytest.mark.parametrize("name", PARAMS.search.choices)
def test_the_settings_in_use_are_those_that_validation_chose(name):
    choice = PARAMS.search.choices[name]
    record = json.loads(Path(f"reports/choices/{name}.json").read_text())
    assert [trial["settings"] for trial in record["trials"]] == choice.variants
    if choice.cross_encoder is None:
        # Without a split, no search's winner overrides what was chosen.
        used = settings(choice.group, choice.models[0], None)
    else:
        used = dict(PARAMS.pretrained[choice.group].cross_encoders[choice.cross_encoder])
    winner = {k: v for k, v in record["best"]["settings"].items() if len(choice.options[k]) > 1}
    assert json.loads(json.dumps(used)).items() >= winner.items()
