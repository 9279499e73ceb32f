"""The report's first screen follows the verdicts."""

from functools import cache

import pytest

from pipeline.report.answer import answers
from pipeline.report.glossary import Glossary
from pipeline.report.verdicts import FAILS, HOLDS, UNCLEAR, Verdicts
from pipeline.report.write import score_tables


@pytest.fixture(scope="module")
def scores():
    return score_tables()


@cache
def verdicts_of(scores):
    return Verdicts(scores.params).pooled


def answered(scores, outcomes, stale=""):
    """With every other claim too close to tell."""
    verdicts = [
        each._replace(facts=each.facts | {"verdict": outcomes.get(each.name, UNCLEAR)}, stale=stale)
        for each in verdicts_of(scores)
    ]
    return answers(scores, verdicts)


@pytest.mark.parametrize(
    ("outcome", "said"),
    [(HOLDS, "reproduces"), (FAILS, "does not reproduce"), (UNCLEAR, "is not confirmed")],
)
def test_a_paper_stands_or_falls_by_its_main_claim(scores, outcome, said):
    antonyms, entailment = answered(scores, {"CENN beats sCENN": outcome, "Symmetry helps": HOLDS})
    assert entailment.outcome == f"The entailment paper {said} here."
    assert antonyms.outcome == "The antonym paper is not confirmed here."
    assert "1 came out for it, 0 against" in antonyms.rest and "loses" not in antonyms.grounds


def test_only_a_verdict_says_what_beats_a_paper_and_in_which_track(scores):
    outcomes = {
        "Repelling beats Distiller": FAILS,
        "Repelling beats MoE-ASD": HOLDS,
        "Fusion beats the tuned repelling network on new words": HOLDS,
        "Fusion beats CENN": FAILS,
        "CENN beats plain cosine": FAILS,
    }
    antonyms, entailment = answered(scores, outcomes)
    assert antonyms.grounds.endswith("loses to Distiller and, even tuned, to our fusion †.")
    assert entailment.grounds.endswith("loses to cosine.")
    assert list(entailment.scores) == ["run here, as written", "cosine"]
    assert answered(scores, outcomes, " (stale)")[1].outcome.endswith("here (stale).")


@pytest.mark.parametrize(
    ("vectors", "antonyms", "entailment"),
    [
        ("spacy-lg", "On spaCy's vectors (not the paper's fastText)", "(not the paper's"),
        ("fasttext-cc", "On fasttext-cc (as in the paper)", "(not the paper's"),
        ("levy-deps+corpus-domain", "(not the", "and ours from a small corpus (partly as in the"),
    ],
)
def test_it_names_the_vectors_that_were_used(scores, monkeypatch, vectors, antonyms, entailment):
    monkeypatch.setattr(scores.results, "vectors", lambda *_: vectors)
    first, second = answered(scores, {})
    assert antonyms in first.grounds and entailment in second.grounds


def test_a_term_that_is_folded_away_is_explained_again():
    glossary = Glossary()
    met = [glossary.new_in("It leaks", folded) for folded in (True, False, False)]
    assert [[term.name for term in terms] for terms in met] == [["Leak"], ["Leak"], []]
