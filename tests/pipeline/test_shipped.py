"""The committed params, claims and records, against the rules of a fair comparison."""

import json
from itertools import pairwise
from pathlib import Path

import pytest

from pipeline.params import load_claims, load_params, read_yaml
from pipeline.training.models import create_model
from pipeline.training.runs import plan
from pipeline.training.settings import published_settings, search_file, search_for

PARAMS = load_params()
CLAIMS = load_claims(PARAMS)
ROWS = ["siamese", "half-twin", "parasiamese"] + [
    f"repelling-{loss}{variant}"
    for loss in ("pair", "triplet")
    for variant in ("", "-twin", "-sym", "-sym-twin")
]
# Its caveat says that it changes the decision rule too.
TWO_CHANGES = "Repelling helps if both its distances decide"


def settings(group, model, split="random"):
    return dict(create_model(PARAMS, group, model, split=split).settings)


def trials(group, model, split):
    if not PARAMS.models[group][model].takes_winner:
        return []
    return json.loads(search_file(search_for(PARAMS, group, model, split)).read_text())["trials"]


def test_no_written_claim_is_passed_over():
    assert list(CLAIMS) == list(read_yaml(Path("data/published/claims.yaml").read_text()))


@pytest.mark.parametrize("group", ["antonymy", "dictionary"])
@pytest.mark.parametrize("row", ROWS)
def test_each_row_of_table3_runs_as_written_after_a_search_that_tried_table5(group, row):
    published, model = published_settings(group, row), f"{row}-paper"
    for split in {run.split for run in plan(PARAMS, group, model)}:
        used = settings(group, model, split)
        assert (used["activation"], used["score"], used["centre"]) == ("tanh", "parasiamese", False)
        assert all(
            json.loads(json.dumps(used[name])) in values
            for name, values in PARAMS.search.spaces["paper"].items()
        )
        first, *others = (trial["settings"] for trial in trials(group, model, split))
        first["acceptance_margin"] = first["acceptance_factor"] * first["negative_margin"]
        assert (used | first).items() >= published.items() and len(others) >= 23


@pytest.mark.parametrize("name", [n for n, c in CLAIMS.items() if c.about != "Our own model"])
def test_both_sides_of_a_claim_share_rule_activation_input_and_budget(name):
    claim = CLAIMS[name]

    def conditions(model):
        used = settings(claim.group, model, claim.split)
        found = {key: used[key] for key in ("centre", "input_norm") if key in used}
        if "branching" in used:
            rule = "parasiamese" if used["loss"] == "contrastive" else used["score"]
            found |= {key: used[key] for key in ("activation", "spaces", "distance")}
            found |= {"rule": rule != "parasiamese" and name != TWO_CHANGES}
            found |= {"fixed margin": used["acceptance_factor"] is not None}
        block = PARAMS.models[claim.group][model]
        if block.family != "yardsticks":
            found["budget"] = len(trials(claim.group, block.like or model, claim.split))
        # In entailment the input scale is one of the settings searched.
        return {"budget": found.get("budget", 24)} if claim.group == "entailment" else found

    for match in (match for track in claim.tracks.values() for match in track.items()):
        ours, theirs = map(conditions, match)
        assert all(ours[key] == theirs[key] for key in ours.keys() & theirs.keys()), match


def test_each_step_but_the_last_changes_one_setting():
    steps = [settings("antonymy", model) for model in PARAMS.evaluation.steps]
    changed = [{key for key in a if a[key] != b[key]} for a, b in pairwise(steps)]
    assert [len(keys) for keys in changed[:-1]] == [1] * (len(steps) - 2)
    assert changed[-1] <= {"positive_margin", "negative_margin", "hidden", "learning_rate"}


@pytest.mark.parametrize("name", PARAMS.search.choices)
def test_the_settings_in_use_are_those_that_validation_chose(name):
    choice = PARAMS.search.choices[name]
    winner = json.loads(Path(f"reports/choices/{name}.json").read_text())["best"]["settings"]
    if choice.cross_encoder is None:
        used = settings(choice.group, choice.models[0])
    else:
        used = dict(PARAMS.pretrained[choice.group].cross_encoders[choice.cross_encoder])
    assert json.loads(json.dumps(used)).items() >= winner.items()
