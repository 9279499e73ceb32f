"""The shipped model. Its encoders are downloaded on first use."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import lexrel
from lexrel.api.relator import READY


def test_it_fits_in_five_megabytes():
    assert 0 < sum(path.stat().st_size for path in READY.rglob("*") if path.is_file()) <= 5e6


@pytest.mark.parametrize(
    ("left", "right", "relation"),
    [
        ("hot", "cold", "antonym"),
        ("Couch", "sofa", "synonym"),
        ("golden retriever", "dog", "hypernym"),
        ("vehicle", "truck", "hyponym"),
        ("spoon", "democracy", "other"),
    ],
)
def test_plain_cases(left, right, relation):
    answer = lexrel.load().predict(left, right)
    assert answer.relation == relation
    assert sum(answer.probabilities.values()) == pytest.approx(1)


def test_related_finds_an_antonym_in_the_built_in_words():
    assert "bad" in [answer.right for answer in lexrel.load().related("good", "antonym")]


def test_after_first_use_it_needs_no_network():
    expected = lexrel.load(fast=True).predict("tall", "short").relation
    command = [sys.executable, "-m", "lexrel", "predict", "tall", "short", "--fast"]
    offline = os.environ | {"HF_HUB_OFFLINE": "1"}
    result = subprocess.run(command, env=offline, capture_output=True, text=True, check=True)
    assert f"tall\tshort\t{expected}" in result.stdout and "fetching" not in result.stderr


def test_the_query_expansion_recipe(capsys):
    code, output = re.findall(
        r"```\w+\n(.*?)```", Path("docs/query-expansion.md").read_text(), re.S
    )[:2]
    exec(code, {})
    assert capsys.readouterr().out == output
