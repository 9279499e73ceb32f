import re
import shutil
import subprocess
from itertools import permutations, product
from pathlib import Path

import numpy as np
import pandas
import polars as pl
import pytest

import lexrel
from lexrel.pairs.formats.solr import write_synonyms

TERMS = (
    "Sofa\n\nlamp\ncouch\nsofa\nsofas\n  \nsize 4\nsize 6\nred\nblue\nwet\ndry\nflavour\nflavor\n"
)
GROUPS = "Sofa, couch, sofas\nflavour, flavor\n"
LUCENE = [
    str(jar)
    for name in ("core", "analyzers-common")
    for jar in Path("/usr/share/java").glob(f"lucene-{name}-8*.jar")
]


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
    assert ready.predict("coach", "train").relation == "synonym"
    assert ready.synonyms(["coach", "train", "flashlight", "torch"]) == [["flashlight", "torch"]]
    corrected = ready.corrected([("coach", "train", "synonym")])
    assert corrected.synonyms(["coach", "train"], 1) == [["coach", "train"]]


@pytest.mark.parametrize("name", ["review.tsv", "review.csv", "review.xlsx"])
def test_a_review_lists_the_doubtful_first_and_read_back_changes_nothing(command, terms, name):
    command("synonyms", terms, "--review", name)
    rows = command("predict", "--input", name).rows[1:]
    probabilities = [float(row[-1]) for row in rows]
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
    odd = ready.corrected([("# of pins", "=pins, count", "synonym")])
    odd.synonyms(["# of pins", "=pins, count"], review=tmp_path / "odd.csv")
    assert ready.corrected(tmp_path / "odd.csv").corrections == odd.corrections


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--min-probability", "0"], "above 0"),
        (["--min-probability", "nan"], "above 0"),
        (["--review", "terms.txt"], "also an input"),
        (["--review", "r.tsv", "--corrections", "r.tsv"], "also an input"),
        (["--review", "x.tsv", "--output", "x.tsv"], "two outputs"),
        (["--review", "-"], "two outputs"),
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


@pytest.mark.skipif(not (LUCENE and shutil.which("javac")), reason="needs liblucene8-java, a JDK")
def test_lucene_reads_every_term_as_it_was_written(tmp_path):
    signs = ["#", ",", "=>", "\\", "=", ">", " é "]
    groups = [[f"{a}{b}x", f"y{a}{b}".strip(), f"p{a}q{b}r"] for a, b in product(signs, repeat=2)]
    groups = [[term.strip() for term in group] for group in groups]
    write_synonyms(tmp_path / "synonyms.txt", groups)
    java = ["java", "-cp", ":".join(LUCENE), Path(__file__).with_name("ReadSynonyms.java")]
    read = subprocess.check_output(java, input=(tmp_path / "synonyms.txt").read_bytes()).decode()
    expected = ["\t".join(pair) for group in groups for pair in permutations(group, 2)]
    assert sorted(read.splitlines()) == sorted(expected)


def test_the_query_expansion_recipe(capsys):
    page = Path("docs/query-expansion.md").read_text()
    examples = re.findall(r"```python\n(.*?)```\s+```text\n(.*?)```", page, re.S)
    assert len(examples) == 2
    names = {}
    for code, output in examples:
        exec(code, names)
        assert capsys.readouterr().out == output
