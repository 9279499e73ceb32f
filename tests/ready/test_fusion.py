"""The shipped fusion models. Their encoders are downloaded on first use."""

import os
import subprocess
import sys

import pytest

import lexrel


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
