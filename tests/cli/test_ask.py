import json
import subprocess
import sys
import tomllib
from pathlib import Path

import openpyxl
import pytest


def test_help_imports_no_torch():
    command = [sys.executable, "-X", "importtime", "-m", "lexrel", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "predict" in result.stdout and "typer" in result.stderr
    assert "torch" not in result.stderr


def test_one_pair_as_tsv_and_as_json(command, own):
    header, row = command("predict", "T0p0", "t0n1", "--model", own / "model").rows
    assert header == ["left", "right", "relation", "probability", "p_synonym", "p_antonym"]
    assert row[:3] == ["T0p0", "t0n1", "antonym"]
    answer = json.loads(command("predict", "t0p0", "t0n1", "--model", own / "model", "--json").out)
    assert answer["probabilities"]["antonym"] == pytest.approx(float(row[3]), abs=1e-4)


def test_standard_input_keeps_its_order_and_other_columns(command, own, monkeypatch):
    monkeypatch.setattr("lexrel.uses.answers.CHUNK", 2)
    given = "id;left;right;probability\n007;t1p0;t1n0;x\n\n2;t1p0;t1p1;\n1;t1p0;t1n0;y\n"
    header, *rows = command("predict", "--input", "-", "--model", own / "model", stdin=given).rows
    assert header[-2:] == ["id", "input_probability"]
    assert [[row[2], *row[-2:]] for row in rows] == [
        ["antonym", "007", "x"],
        ["synonym", "2", ""],
        ["antonym", "1", "y"],
    ]


def test_a_formula_stays_text_in_a_spreadsheet(command, own):
    command("predict", "=1+1", "t0p0", "--model", own / "model", "--output", "out.xlsx")
    cell = openpyxl.load_workbook("out.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_a_bad_row_leaves_the_old_output_whole(command, own):
    Path("in.tsv").write_text("left\tright\n" + "t0p0\tt0n0\n" * 1500 + f"a\t{'x' * 9000}\n")
    Path("out.tsv").write_text("old")
    outcome = command(
        "predict", "--input", "in.tsv", "--output", "out.tsv", "--model", own / "model"
    )
    assert "line 1502" in outcome.error
    assert Path("out.tsv").read_text() == "old"


def test_related_searches_the_users_words(command, own):
    Path("words.txt").write_text("t0p0\nt0p1\nt0n0\nT0N1\n")
    arguments = ["related", "t0p0", "--words", "words.txt", "--model", own / "model", "--relation"]
    assert {row[1] for row in command(*arguments, "antonym").rows[1:]} == {"t0n0", "T0N1"}
    assert [row[1] for row in command(*arguments, "synonym").rows[1:]] == ["t0p1"]
    assert len(command(*arguments, "antonym", "--top", 1).rows) == 2
    assert "did you mean 'antonym'" in command(*arguments, "antonyms").error


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["hot"], "give two terms"),
        (["hot", " "], "empty"),
        (["hot", "x" * 9000], "characters"),
        (["--input", "missing.tsv"], "missing.tsv"),
        (["hot", "cold", "--model", "."], "not a lexrel model folder"),
    ],
)
def test_bad_requests_are_named(command, own, arguments, message):
    assert message in command("predict", "--model", own / "model", *arguments).error


def test_the_version_is_that_of_the_package(command):
    declared = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())
    assert command("--version").out == f"lexrel {declared['project']['version']}\n"
