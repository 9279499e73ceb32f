"""The report's first screen follows the verdicts."""

import re
from functools import cache
from itertools import chain
from statistics import fmean

import polars as pl
import pytest

from pipeline.papers import read_papers
from pipeline.report import facts
from pipeline.report.answer import FAILS, HOLDS, UNCLEAR, answers
from pipeline.report.glossary import Glossary
from pipeline.report.reproduction import Agreement, Row, agreements, outcome
from pipeline.report.write import score_tables


@pytest.fixture(scope="module")
def scores():
    return score_tables()


@cache
def verdicts_of(scores):
    return facts.verdicts(scores.params)


def answered(scores, outcomes, stale=""):
    """With every other claim too close to tell."""
    verdicts = [
        each._replace(facts=each.facts | {"verdict": outcomes.get(each.name, UNCLEAR)}, stale=stale)
        for each in verdicts_of(scores)
    ]
    return answers(scores, verdicts)


@pytest.mark.parametrize(
    ("verdict", "said"),
    [(HOLDS, "holds"), (FAILS, "does not hold"), (UNCLEAR, "is too close to tell")],
)
def test_the_second_half_of_a_verdict_follows_the_main_claim(scores, verdict, said):
    antonyms, entailment = answered(scores, {"CENN beats sCENN": verdict, "Symmetry helps": HOLDS})
    assert entailment.outcome.endswith(f"its main claim {said}.")
    assert antonyms.outcome.endswith("its main claim is too close to tell.")
    assert "1 came out for it, 0 against" in antonyms.rest and "contradict" not in antonyms.rest


def test_the_benchmarks_are_named_where_they_disagree_on_the_main_claim(scores):
    antonyms, _ = answered(scores, {"Repelling beats not repelling on Fallows": FAILS})
    assert antonyms.outcome.endswith("is too close to tell on Nguyen and does not hold on Fallows.")
    # Table 3 has .894, .876, .894 and .874 for the four, and .853 and .839 for their rivals.
    assert re.search(r"on Fallows \([^)]*published \+\.03[89]\)", antonyms.claim)


def agreement(*scores):
    """Rows whose published scores are .7, .8 and .9, and ours these on each dataset."""
    rows = [
        Row("model", "kind", published, fmean(ours), [abs(each - published) for each in ours])
        for published, ours in zip((0.7, 0.8, 0.9), scores, strict=True)
    ]
    return Agreement("benchmark", "f1", ["toy"], rows, "")


@pytest.mark.parametrize(
    ("ours", "distance", "correlation", "said"),
    [
        (([0.71], [0.79], [0.9]), 0.02 / 3, 1, "reproduced"),
        (([0.6, 0.8], [0.7, 0.9], [0.8, 1.0]), 0.1, 1, "partly reproduced"),
        (([0.9], [0.8], [0.7]), 0.4 / 3, -1, "not reproduced"),
        (([0.5], [0.5], [0.5]), 0.3, 0, "not reproduced"),
    ],
)
def test_the_first_half_follows_the_distance_and_the_order(ours, distance, correlation, said):
    found = agreement(*ours)
    assert (found.distance, found.correlation) == pytest.approx((distance, correlation))
    assert outcome([found]) == said


def test_the_distance_is_that_of_results_csv_from_the_published_file(scores):
    paper = read_papers()["The antonym paper"]
    keys, rows = ["dataset", "split", "model", "metric"], [*chain(*paper.rows.values())]
    ours = pl.read_csv("reports/results.csv").group_by(keys).agg(pl.col("value").mean())
    both = ours.join(pl.read_csv("data/published/scores.csv"), keys)
    both = both.filter(pl.col("model").is_in(rows), split="random", metric="f1")
    nguyen, fallows = agreements(scores.params, scores.results, paper)
    for found in (nguyen, fallows):
        cells = both.filter(pl.col("dataset").str.starts_with(found.benchmark.lower()))
        assert len(found.rows) == 11
        assert found.distance == pytest.approx((cells["value"] - cells["value_right"]).abs().mean())


def test_a_papers_answer_names_the_claims_that_fail_and_leaves_out_our_model(scores):
    outcomes = {
        "Repelling beats Distiller": FAILS,
        "Repelling beats MoE-ASD": HOLDS,
        "Fusion beats the repelling network on new words": HOLDS,
        "CENN beats plain cosine": FAILS,
        "The gates alone help": FAILS,
    }
    antonyms, entailment = answered(scores, outcomes)
    assert antonyms.rest.endswith("contradict “Repelling beats Distiller”.")
    assert "cosine" in entailment.rest and "nothing else differs does not hold" in entailment.claim
    for each in (antonyms, entailment):
        assert "fusion" not in (each.outcome + each.numbers + each.claim + each.rest).lower()
    assert answered(scores, outcomes, " (stale)")[1].outcome.endswith("(stale).")


@pytest.mark.parametrize(
    ("vectors", "antonyms", "entailment"),
    [
        (["spacy-lg"], "We do not use the paper's fastText", "We do not use"),
        (["fasttext-cc"], "We use the paper's fastText", "We do not use"),
        (["levy-deps", "corpus-domain"], "We do not use", "We partly use the paper's Wikipedia"),
    ],
)
def test_it_says_whose_vectors_were_used(scores, monkeypatch, vectors, antonyms, entailment):
    monkeypatch.setattr(scores.results, "vectors", lambda *_: vectors)
    first, second = answered(scores, {})
    assert antonyms in first.numbers and entailment in second.numbers


def test_a_term_that_is_folded_away_is_explained_again():
    glossary = Glossary()
    met = [glossary.new_in("It leaks", folded) for folded in (True, False, False)]
    assert [[term.name for term in terms] for terms in met] == [["Leak"], ["Leak"], []]
