import re
from pathlib import Path

import numpy as np
import pandas
import polars as pl
import pytest

import lexrel

TERMS = (
    "Sofa\n\nlamp\ncouch\nsofa\nsofas\n  \nsize 4\nsize 6\nred\nblue\nwet\ndry\nflavour\nflavor\n"
)
GROUPS = "Sofa, couch, sofas\nflavour, flavor\n"


@pytest.fixture
def terms(command):
    Path("terms.txt").write_text(TERMS)
    return "terms.txt"


def test_it_prints_the_groups_in_the_order_and_spelling_of_the_list(command, terms):
    assert command("synonyms", terms).out == command("synonyms", "-", stdin=TERMS).out == GROUPS
    assert command("synonyms", terms, "--output", "out.txt").out == ""
    assert Path("out.txt").read_text() == GROUPS


def test_python_takes_any_column_of_terms(ready):
    terms = ["sofa", " ", "lamp", "couch"]
    for given in (terms, iter(terms), np.array(terms), pl.Series(terms), pandas.Series(terms)):
        assert ready.synonyms(given) == [["sofa", "couch"]]
    assert ready.synonyms([]) == ready.synonyms(["sofa"]) == []
    for bad in ("terms.txt", pl.DataFrame({"a": terms}), ["sofa", None]):
        with pytest.raises(lexrel.LexrelError, match="must be"):
            ready.synonyms(bad)


def test_a_higher_probability_merges_less(command, terms):
    assert (
        command("synonyms", terms, "--min-probability", 1).out == "Sofa, sofas\nflavour, flavor\n"
    )


def test_words_that_are_alike_only_in_a_rare_sense_stay_apart(ready):
    assert ready.predict("pig", "cop").relation == "synonym"
    assert ready.synonyms(["pig", "cop", "flashlight", "torch"]) == [["flashlight", "torch"]]
    corrected = ready.corrected([("pig", "cop", "synonym")])
    assert corrected.synonyms(["pig", "cop"], 1) == [["pig", "cop"]]


@pytest.mark.parametrize("name", ["review.tsv", "review.csv", "review.xlsx"])
def test_a_review_lists_the_doubtful_first_and_read_back_changes_nothing(command, terms, name):
    command("synonyms", terms, "--review", name)
    rows = command("predict", "--input", name).rows[1:]
    probabilities = [float(row[-2]) for row in rows]
    assert len(rows) == 4 and probabilities == sorted(probabilities) and "couch" in rows[0]
    assert command("synonyms", terms, "--corrections", name).out == GROUPS


def test_an_edited_review_splits_and_joins(command, terms):
    command("synonyms", terms, "--review", "review.tsv")
    edited = re.sub(r"(.*couch.*)synonym", r"\1Other", Path("review.tsv").read_text())
    Path("review.tsv").write_text(edited + "LAMP\tred\tsynonym\n")
    out = command("synonyms", terms, "--corrections", "review.tsv").out
    assert out == "Sofa, sofas\nlamp, red\nflavour, flavor\n"


def test_a_review_of_no_links_or_of_odd_terms_can_be_read_back(ready, tmp_path):
    ready.synonyms(["lamp", "wet"], review=tmp_path / "none.tsv")
    assert ready.corrected(tmp_path / "none.tsv").corrections == {}
    odd = ready.corrected([("# pin count", "=pins, all", "synonym")])
    odd.synonyms(["# pin count", "=pins, all"], review=tmp_path / "odd.csv")
    assert ready.corrected(tmp_path / "odd.csv").corrections == odd.corrections


def test_a_review_that_exists_is_replaced_only_on_request(command, terms, ready):
    command("synonyms", terms, "--review", "review.xlsx")
    Path("review.xlsx").write_text("my edits")
    arguments = ["synonyms", terms, "--review", "review.xlsx", "--output", "out.txt"]
    assert "--overwrite" in command(*arguments).error
    with pytest.raises(lexrel.LexrelError, match="may hold your edits"):
        ready.synonyms(["sofa", "couch"], review="review.xlsx")
    assert Path("review.xlsx").read_text() == "my edits" and not Path("out.txt").exists()
    assert not command(*arguments, "--overwrite").error
    assert len(command("convert", "review.xlsx").rows) == 5


def test_a_table_of_terms_gives_the_groups_of_its_column(command):
    Path("log.csv").write_text("typed,clicked,hits\nsofa,wet,3\ncouch,dry,8\nlamp,damp,1\n")
    assert "--column" in command("synonyms", "log.csv").error
    assert command("synonyms", "log.csv", "--column", "typed", "--header").out == "sofa, couch\n"
    related = ["related", "wet", "--relation", "antonym", "--column", "clicked"]
    assert [row[1] for row in command(*related, "--words", "log.csv").rows[1:]] == ["dry"]
    assert "--words" in command(*related).error


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--min-probability", "0"], "above 0"),
        (["--min-probability", "nan"], "above 0"),
        (["--review", "terms.txt"], "also an input"),
        (["--review", "r.tsv", "--corrections", "r.tsv"], "also an input"),
        (["--review", "x.tsv", "--output", "x.tsv"], "two outputs"),
        (["--review", "-"], "two outputs"),
        (["--output", "review.xlsx"], "plain text"),
        (["--review", "x.xls"], "ends in"),
    ],
)
def test_bad_requests_are_named(command, terms, arguments, message):
    Path("r.tsv").write_text("left\tright\trelation\n")
    assert message in command("synonyms", terms, *arguments).error


def test_a_list_past_the_limit_is_refused_before_any_model_is_opened(command):
    Path("long.txt").write_text("".join(f"term {number}\n" for number in range(100_001)))
    assert "more than 100,000" in command("synonyms", "long.txt", "--model", "missing").error


def test_a_model_of_ones_own_groups_too(command, own):
    given = "t0p0\nt0n0\nt0p1\nt0n1\n"
    arguments = ["synonyms", "-", "--model", own / "model", "--min-probability", 0.6]
    assert command(*arguments, stdin=given).out == "t0p0, t0p1\nt0n0, t0n1\n"


def test_the_query_expansion_recipe(capsys):
    page = Path("docs/query-expansion.md").read_text()
    examples = re.findall(r"```python\n(.*?)```\s+```text\n(.*?)```", page, re.S)
    assert len(examples) == 2
    names = {}
    for code, output in examples:
        exec(code, names)
        assert capsys.readouterr().out == output
