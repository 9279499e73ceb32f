import pickle
import random
import re
from itertools import combinations, product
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


def test_a_correction_covers_the_plurals_of_its_terms(ready):
    corrected = ready.corrected([("sofa", "couch", "other"), ("tote", "carrier bag", "synonym")])
    for pair in product(["sofa", "sofas"], ["couch", "couches"]):
        assert (
            corrected.predict(*pair).relation == corrected.predict(*pair[::-1]).relation == "other"
        )
    corrected = corrected.corrected([("tv", "television", "other")])
    terms = ["sofas", "couches", "totes", "carrier bags", "tvs", "televisions"]
    assert corrected.synonyms(terms) == [["totes", "carrier bags"]]
    assert "couches" not in [answer.right for answer in corrected.related("sofas", "synonym")]
    assert corrected.related("totes", "synonym")[0].right == "carrier bags"


def test_a_plural_with_a_correction_or_a_meaning_of_its_own_is_not_covered(ready):
    rows = [("short", "zorb", "synonym"), ("lamp", "zorb", "synonym"), ("lamps", "zorb", "other")]
    corrected = ready.corrected([*rows, ("nut", "bolt", "synonym"), ("nut", "nuts", "other")])
    assert corrected.predict("lamps", "zorb").relation == "other"
    corrected = corrected.corrected([("good", "fine", "synonym")])
    for pair in [("shorts", "zorb"), ("nuts", "bolt"), ("goods", "fines")]:
        assert corrected.predict(*pair).source != "correction"


def test_corrections_that_contradict_each_other_are_reported(command):
    rows = "lamp,zorb,synonym\nzorb,torch,synonym\nlamp,torch,other\n"
    Path("fix.csv").write_text(f"left,right,relation\n{rows}")
    outcome = command("synonyms", "-", "--corrections", "fix.csv", stdin="lamp\nzorb\ntorch\n")
    assert outcome.out == "lamp, zorb\n"
    assert "contradict each other: 'torch' and 'zorb' are not merged" in outcome.notes
    assert "join 'lamp' and 'torch'" in outcome.notes


def test_a_correction_for_a_term_that_is_not_in_the_list_is_reported(command):
    Path("fix.csv").write_text("left,right,relation\nsofa,setee,synonym\nlamp,sofa,other\n")
    notes = command("synonyms", "-", "--corrections", "fix.csv", stdin="sofa\nlamps\n").notes
    [note] = [line for line in notes.splitlines() if "not in the list" in line]
    assert note.endswith(": 'setee'")


@pytest.mark.parametrize(
    "arguments", ["predict thé tisane", "related thé --top 1", "synonyms terms.txt"]
)
def test_the_encoding_holds_for_the_corrections(command, arguments):
    Path("terms.txt").write_bytes("thé\ntisane\n".encode("cp1252"))
    Path("fix.csv").write_bytes("left,right,relation\nthé,tisane,synonym\n".encode("cp1252"))
    arguments = [*arguments.split(), "--corrections", "fix.csv"]
    assert "--encoding" in command(*arguments).error
    assert re.search(
        r"thé(, |\t)tisane(\tsynonym|\n)", command(*arguments, "--encoding", "cp1252").out
    )


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_review_comes_back_whatever_the_encoding_of_its_list(command, encoding):
    Path("terms.txt").write_bytes("café\ncafe\n".encode(encoding))
    arguments = ["synonyms", "terms.txt", "--encoding", encoding]
    assert command(*arguments, "--review", "review.csv").out == "café, cafe\n"
    edited = Path("review.csv").read_text("utf-8").replace("synonym", "other")
    Path("review.csv").write_text(edited, "utf-8")
    outcome = command(*arguments, "--corrections", "review.csv")
    assert (outcome.out, outcome.error) == ("", "")


@pytest.mark.parametrize(
    "text",
    [
        "Sofa,Couch,Maybe\nlamp,torch,no idea\n",
        "a,b,c,d\nsofa,couch,lamp,torch\nred,blue,green,pink\n",
        "left,right,relation\nsofa,couch,other\nword1,word2,label\n",
    ],
)
def test_an_error_in_the_file_suggests_no_option_that_misses_it(command, text):
    Path("fix.csv").write_text(text)
    error = command("predict", "a", "b", "--corrections", "fix.csv").error
    assert "fix.csv" in error and "--" not in error


def test_a_review_settles_since_no_rejection_or_confirmation_causes_a_merge(ready):
    words = (
        "big large huge great enormous vast giant massive small little tiny minute fast quick "
        "rapid speedy swift hasty car auto automobile machine begin start commence initiate launch "
        "open end finish stop halt cease close shut happy glad cheerful joyful merry hapy finnish "
        "sofa sofas couch couches lawyer attorney"
    )

    def merged(rows):
        groups = ready.corrected(rows).synonyms(words.split())
        return {frozenset(pair) for group in groups for pair in combinations(group, 2)}

    draw, rows, pairs = random.Random(0), [], merged([])
    first = sorted(map(sorted, pairs))
    assert merged([(*pair, "synonym") for pair in first]) == pairs and len(pairs) > 20
    while pairs:
        rejected = draw.sample(sorted(map(sorted, pairs)), min(3, len(pairs)))
        rows += [(*pair, "other") for pair in rejected]
        before, pairs = pairs, merged(rows)
        assert pairs <= before - set(map(frozenset, rejected))


def test_a_term_that_the_user_bound_joins_its_partners_whole_group(ready):
    terms = ["sofa", "couch", "zorb"]
    assert ready.corrected([("couch", "zorb", "synonym")]).synonyms(terms) == [terms]


def test_a_rejected_near_miss_does_not_come_back_through_another_pair(ready, tmp_path):
    corrected = ready.corrected([("sofas", "couch", "other")])
    groups = corrected.synonyms(["sofa", "sofas", "couch"], review=tmp_path / "review.tsv")
    assert groups == [["sofa", "sofas"]] and "couch" not in (tmp_path / "review.tsv").read_text()
