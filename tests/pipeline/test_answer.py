"""The report's first screen follows the verdicts."""

import re
from functools import cache
from itertools import chain
from pathlib import Path
from statistics import fmean

import polars as pl
import pytest

from lexrel.evaluation.significance import UNCLEAR
from pipeline.evaluation.verdicts import FAILS, HOLDS, NOT_AS_LARGE, SMALLER, claim_verdict
from pipeline.papers import read_papers, read_published_scores
from pipeline.report import facts
from pipeline.report.answer import answer_table, answers
from pipeline.report.glossary import Glossary
from pipeline.report.ranges import ranges
from pipeline.report.reproduction import Agreement, Row, agreements, outcome
from pipeline.report.results import Results
from pipeline.report.tables.scores import ScoreTables
from pipeline.report.tables.verdicts import tally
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
    ("low", "high", "published", "verdict"),
    [
        (0.01, 0.03, 0.02, HOLDS),
        (0.03, 0.05, 0.02, HOLDS),
        (0.01, 0.03, None, HOLDS),
        (0.001, 0.019, 0.02, SMALLER),
        (-0.01, 0.019, 0.02, NOT_AS_LARGE),
        (-0.01, 0.021, 0.02, UNCLEAR),
        (-0.01, 0.01, None, UNCLEAR),
        (-0.03, -0.01, 0.02, FAILS),
    ],
)
def test_a_verdict_is_read_off_the_interval(low, high, published, verdict):
    assert claim_verdict(low, high, published) == verdict


@pytest.mark.parametrize(
    ("verdict", "said"),
    [
        (HOLDS, "that holds"),
        (SMALLER, "that holds, but is smaller than published"),
        (NOT_AS_LARGE, "we find no lead as large as published"),
        (FAILS, "that does not hold"),
        (UNCLEAR, "that is too close to tell"),
    ],
)
def test_a_papers_first_sentence_follows_its_main_claim(scores, verdict, said):
    antonyms, entailment = answered(scores, {"CENN beats sCENN": verdict, "Symmetry helps": HOLDS})
    assert entailment.outcome.endswith(f"; {said}.")
    assert antonyms.outcome.endswith("; that is too close to tell.")


def test_the_benchmarks_are_named_where_they_disagree_on_the_main_claim(scores):
    antonyms, _ = answered(scores, {"Repelling beats not repelling on Fallows": FAILS})
    assert antonyms.outcome.endswith(
        "Nguyen that is too close to tell; on Fallows that does not hold."
    )


def test_the_first_screen_has_the_published_leads_and_three_sentences_a_paper(scores):
    published = {row[0]: row[2] for row in answer_table(scores, verdicts_of(scores)).rows}
    # Table 3 has .894, .876, .894 and .874 for the four, and .853 and .839 for their rivals.
    assert published["Repelling beats not repelling on Fallows"] in ("+.038", "+.039")
    assert published["Repelling beats not repelling"] == "+.022"
    assert published["CENN beats sCENN"] == "+.027" and len(published) <= 6
    antonyms, entailment = answered(scores, {}, " (stale)")
    for each in (antonyms, entailment):
        assert len(re.findall(r"\.(?: |$)", f"{each.outcome} {each.details}")) == 3
        assert each.outcome.endswith("(stale).") and "fusion" not in each.details.lower()
    assert (
        "which leaks 28% of its test pairs" in antonyms.details and "leak" not in entailment.details
    )


def test_the_tally_counts_every_row_of_the_table(scores):
    counted = re.findall(r"(\d+) “", tally(verdicts_of(scores)))
    rows = Path("reports/tables/verdicts.csv").read_text().splitlines()
    assert sum(map(int, counted)) == len(rows) - 1


def test_the_ranges_are_those_of_the_repeats_in_results_csv(scores):
    [found] = ranges(scores.params, scores.results, read_papers()["The entailment paper"])
    results = pl.read_csv("reports/results.csv").filter(split="repeated", metric="weighted_f1")
    assert len(found.scores) == 7 * 6
    for each in found.scores:
        own = results.filter(model=each.model)
        own = own if each.dataset == "mean" else own.filter(dataset=each.dataset)
        values = own.group_by("seed").agg(pl.col("value").mean())["value"]
        assert sorted(each.repeats) == pytest.approx(sorted(values))
        assert ("within" in each.position) == (values.min() <= each.published <= values.max())


def test_a_dataset_added_to_a_papers_group_changes_none_of_its_results(scores):
    params = scores.params.model_copy(deep=True)
    params.datasets["antonymy"]["my-terms"] = params.datasets["antonymy"]["nguyen-verb"]
    mine = [
        each._replace(run=each.run._replace(dataset="my-terms"))
        for each in scores.scored
        if each.run.dataset == "nguyen-verb"
    ]
    scored = scores.scored + mine
    more = ScoreTables(params, Results(scored, read_published_scores()), scored)
    assert facts.verdicts(params) == verdicts_of(scores)
    assert answers(more, verdicts_of(scores)) == answers(scores, verdicts_of(scores))
    assert more.antonymy() == scores.antonymy()
    assert more.beside_published(["fusion"], False) == scores.beside_published(["fusion"], False)
    assert "my-terms, random" in more.other_groups()["scores-antonymy"].header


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
def test_whether_scores_are_reproduced_follows_the_distance_and_the_order(
    ours, distance, correlation, said
):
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


@pytest.mark.parametrize(
    ("vectors", "antonyms", "entailment"),
    [
        (["spacy-lg"], "Without its fastText", "Without its Wikipedia"),
        (["fasttext-cc"], "With its fastText", "Without its"),
        (["levy-deps", "corpus-domain"], "Without its", "With some of its Wikipedia"),
    ],
)
def test_it_says_whose_vectors_were_used(scores, monkeypatch, vectors, antonyms, entailment):
    monkeypatch.setattr(scores.results, "vectors", lambda *_: vectors)
    first, second = answered(scores, {})
    assert antonyms in first.details and entailment in second.details


def test_a_term_that_is_folded_away_is_explained_again():
    glossary = Glossary()
    met = [glossary.new_in("It leaks", folded) for folded in (True, False, False)]
    assert [[term.name for term in terms] for terms in met] == [["Leak"], ["Leak"], []]
