"""`lexrel train --arch finetuned` and `--arch best`, on a tiny transformer."""

import json
from pathlib import Path

import pytest

import lexrel
from tests import toy


@pytest.fixture
def tune(command, own, tiny_cross_encoder):
    def tune(*options, file=own / "pairs.csv", arch="finetuned"):
        small = ["--set", f"model={tiny_cross_encoder}", "--set", "max_epochs=1"]
        return command("train", file, "--out", "m", "--arch", arch, *small, *options)

    return tune


def test_says_how_long_it_will_take_and_copies_no_pretrained_weights(tune, command):
    outcome = tune("--seed", "7", "--json")
    assert json.loads(outcome.out)["pairs"] == 72
    assert "at most 1 epochs of" in outcome.notes and "pairs, in about 00:" in outcome.notes
    assert not Path("m/vectors").exists()
    Path("m").rename("moved")
    _, row = command("predict", "t3p0", "never seen", "--model", "moved").rows
    assert row[2] in ("antonym", "synonym") and 0 < float(row[3]) < 1


def test_it_builds_a_taxonomy_though_it_has_no_word_vectors(tune, command):
    toy.directed_pairs().head(60).write_csv("terms.csv")
    assert not tune(file="terms.csv").error
    asked = "taxonomy", "-", "--model", "m", "--min-probability", "0"
    rows = command(*asked, stdin="sofa\nleather sofa\nlamp\n").rows
    assert rows[2][:2] == ["leather sofa", "sofa"]


def test_a_blend_is_saved_whole(command, own, tiny_cross_encoder):
    members = {"fusion-lite": {}, "finetuned": {"model": str(tiny_cross_encoder), "max_epochs": 1}}
    options = ["--vectors", own / "toy.vec", "--set", f"members={json.dumps(members)}", "--json"]
    outcome = command("train", own / "pairs.csv", "--out", "m", "--arch", "best", *options)
    assert json.loads(outcome.out)["accuracy"] > 0.9
    assert command("predict", "t3p0", "t3n0", "--model", "m").rows[1][2] == "antonym"


@pytest.mark.parametrize(
    ("options", "inverses"), [([], {"antonym": "antonym"}), (["--directed"], {})]
)
def test_a_familiar_label_among_strange_ones_keeps_its_inverse(tune, options, inverses):
    names = {"hypernym": "antonym", "hyponym": "made of", "other": "other"}
    rows = (f"{a},{b},{names[label]}\n" for a, b, label in toy.directed_pairs().rows()[:60])
    Path("terms.csv").write_text("left,right,label\n" + "".join(rows))
    assert not tune(*options, file="terms.csv").error
    assert lexrel.load("m").judge.model.task.inverses == inverses


@pytest.mark.parametrize("arch", ["finetuned", "best"])
def test_a_model_that_cannot_be_had_stops_it_before_any_work(tune, arch):
    outcome = tune("--set", "model=./nowhere", arch=arch)
    assert "there is no folder ./nowhere" in outcome.error
    assert not outcome.notes and not Path("m").exists()


def test_vectors_are_refused_since_it_would_not_read_them(tune, own):
    assert "--set model=NAME" in tune("--vectors", own / "toy.vec").error
