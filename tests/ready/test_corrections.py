import pickle
from pathlib import Path

import polars as pl
import pytest

import lexrel


def test_a_label_overrules_the_model_in_both_orders_and_any_case(ready):
    rows = [("Wet", "dry", "Sibling"), ("zorb", "lamp", "hypernym")]
    corrected = pickle.loads(pickle.dumps(ready.corrected(pl.DataFrame(rows, orient="row"))))
    answer = corrected.predict("dry", "WET")
    assert (answer.relation, answer.probability, answer.source) == ("other", 1, "correction")
    assert corrected.predict("dry", "wet", fine=True).relation == "sibling"
    assert corrected.predict("lamp", "zorb").relation == "hyponym"
    assert ready.predict("dry", "wet").relation == "antonym"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,b,synonyms\n", "did you mean 'synonym'"),
        ("a,b,synonym\nb,a,other\n", "keep one"),
        ("a,b,hypernym\nb,a,hypernym\n", "keep one"),
        ("a,b,\n", "line 2"),
    ],
)
def test_a_bad_file_is_named(command, rows, message):
    Path("fix.csv").write_text(f"left,right,relation\n{rows}")
    error = command("predict", "a", "b", "--corrections", "fix.csv").error
    assert "fix.csv" in error and message in error


def test_they_serve_a_model_of_ones_own(own):
    relator = lexrel.load(own / "model", corrections=[("t0p0", "t0n0", "synonym")])
    assert relator.predict("t0n0", "t0p0").probabilities == {"synonym": 1, "antonym": 0}


def test_a_stopped_run_does_not_hand_its_answers_to_other_corrections_or_labels(command):
    rows = "left\tright\n" + "mice\tmouse\n" * 1100
    Path("in.tsv").write_text(rows + f"a\t{'x' * 200}\n")
    assert "answers are kept" in command("predict", "--input", "in.tsv").notes
    Path("in.tsv").write_text(rows)
    Path("fix.csv").write_text("left,right,relation\nmouse,mice,other\n")
    assert command("predict", "--input", "in.tsv", "--fine").rows[1][2] == "form"
    assert command("predict", "--input", "in.tsv", "--corrections", "fix.csv").rows[1][2] == "other"
    resumed = command("predict", "--input", "in.tsv", "--explain")
    assert "going on" in resumed.notes and resumed.rows[1][-1] == "lexicon"
