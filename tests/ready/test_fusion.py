"""The shipped fusion models. Their encoders are downloaded on first use."""

import os
import subprocess
import sys

import pytest

import lexrel
from lexrel.errors import LexrelError
from lexrel.uses import export
from lexrel.vectors.sources import open_source


@pytest.fixture(scope="module")
def fusion():
    return lexrel.load("fusion")


@pytest.mark.parametrize(
    ("left", "right", "relation"),
    [
        ("Couch", "sofa", "synonym"),
        ("golden retriever", "dog", "hypernym"),
        ("vehicle", "truck", "hyponym"),
        ("spoon", "democracy", "other"),
    ],
)
def test_plain_cases(fusion, left, right, relation):
    answer = fusion.predict(left, right)
    assert answer.relation == relation
    assert sum(answer.probabilities.values()) == pytest.approx(1)


def test_by_name_it_answers_as_it_did_as_the_default(fusion):
    assert fusion.predict("hot", "cold").probability == pytest.approx(0.9949, abs=1e-3)


def test_related_finds_an_antonym_in_the_built_in_words(fusion):
    assert "bad" in [answer.right for answer in fusion.related("good", "antonym")]


def test_after_first_use_it_needs_no_network(fusion):
    expected = fusion.predict("tall", "short").relation
    command = [sys.executable, "-m", "lexrel", "predict", "tall", "short", "--model", "fusion"]
    offline = os.environ | {"HF_HUB_OFFLINE": "1"}
    result = subprocess.run(command, env=offline, capture_output=True, text=True, check=True)
    assert f"tall\tshort\t{expected}" in result.stdout and "fetching" not in result.stderr


@pytest.mark.parametrize("options", [[], ["--model", "fusion", "--near", "Synonym"]])
def test_export_applies_the_shipped_map_and_learns_nothing(command, monkeypatch, options):
    monkeypatch.setattr(export, "learn_specialisation", None)
    words = ["big", "large", "small"]
    outcome = command(
        "export", "--words", "-", "--output", "out.vec", *options, stdin="\n".join(words)
    )
    assert "held-out words" in outcome.out
    big, large, small = open_source("out.vec").embed(words).matrix
    assert big @ large > 0.6 > 0.2 > big @ small


def test_export_learns_a_map_for_other_labels(command, monkeypatch):
    def learn(source, pairs, near, apart):
        raise LexrelError(f"learning {near} against {apart}")

    monkeypatch.setattr(export, "learn_specialisation", learn)
    arguments = "export", "--output", "out.vec", "--apart"
    assert "learning synonym against other" in command(*arguments, "other").error
    for label in ("unheard", "synonym"):
        assert "needs the labels" in command(*arguments, label).error
