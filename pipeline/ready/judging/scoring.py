"""Scores the ready model, with its lexicon and without, and the shipped fusion for comparison."""

from typing import Any

import numpy as np

from lexrel.api.trained_judge import TrainedJudge
from lexrel.api.vector_sources import read_sources
from lexrel.evaluation.metrics import calibration_error
from lexrel.files import write_json
from lexrel.models.core.storage import load_model
from lexrel.progress import notify
from lexrel.ready.model import Distilled
from lexrel.ready.shipped import FUSION, READY
from lexrel.uses.answers import Answerer
from lexrel.uses.synonyms import find_synonyms
from pipeline.ready.judging import measures
from pipeline.ready.judging.sets import BENCHMARKS, PARTS, TERM_LISTS, Part, asked_rows
from pipeline.ready.judging.settings import RIVAL, SCORES, choice_settings
from pipeline.ready.judging.term_lists import grouping_scores, listed_terms
from pipeline.ready.judging.trades import synonyms_by_link, trade_grouping
from pipeline.ready.pack import FOLDER, holding_out

# Fusion has no chosen probability for `synonyms`, so it merges what it would call synonyms.
LIKELY = 0.5


def _benchmark(answerer: Answerer, name: str, part: Part) -> dict[str, Any]:
    rows, benchmark = asked_rows(name, part, choice_settings().pairs), BENCHMARKS[name]
    truth, pairs = [row[2] for row in rows], [row[:2] for row in rows]
    answers = list(answerer.answers(iter(pairs)))
    said = [answer.relation for answer in answers]
    targets = np.array([answerer.relations.index(label) for label in measures.coarse(truth)])
    probabilities = np.array([[*answer.probabilities.values()] for answer in answers])
    scores = {
        "pairs": len(rows),
        "f1": measures.with_mean(
            measures.f1_by_label(measures.coarse(truth), said, benchmark.coarse)
        ),
        "calibration_error": calibration_error(targets, probabilities),
    }
    if answerer.judge.fine_labels:
        finely = answerer.answers(iter(pairs), fine=True)
        said = [answer.relation.replace("form", "synonym") for answer in finely]
        scores["fine_f1"] = measures.with_mean(measures.f1_by_label(truth, said, benchmark.fine))
    return scores


def _scores(
    answerer: Answerer,
    part: Part,
    merge_probability: float | None = None,
    asked: Answerer | None = None,
) -> dict[str, Any]:
    """Score a model. `asked` answers the questions on rare words in its place."""
    notify(f"scoring on the {part} part")
    scores: dict[str, Any] = {name: _benchmark(answerer, name, part) for name in BENCHMARKS}
    for name in TERM_LISTS:
        found = find_synonyms(answerer, listed_terms(name, part), merge_probability)
        scores[name] = grouping_scores(found.groups, name, part)
    return scores | {"rare": measures.rare_opposites_chosen(asked or answerer, part)}


def _related(answerer: Answerer, part: Part) -> dict[str, Any]:
    return {
        "opposites": measures.opposites_found(answerer, part),
        "senses": measures.usual_senses_found(answerer, part),
    }


def ready_rival() -> None:
    """Score the shipped fusion on the ready model's test sets."""
    answerer = Answerer(TrainedJudge(load_model(READY / FUSION), read_sources(READY / FUSION)))
    write_json(RIVAL, {"test": _scores(answerer, "test", LIKELY) | _related(answerer, "test")})


def ready_score() -> None:
    """Score the packed ready model, with its lexicon and without."""
    scores: dict[Part, dict[str, Any]] = {part: {} for part in PARTS}
    for name, lexicon in ("lexicon", True), ("network", False):
        model = Distilled.load(FOLDER, lexicon)
        answerer, twin = Answerer(model), Answerer(holding_out(model))
        for part in PARTS:
            scores[part][name] = _scores(answerer, part, asked=twin) | _related(answerer, part)
            scores[part][name] |= {
                "trades": trade_grouping(answerer, part),
                "by_link": synonyms_by_link(model, part),
            }
    write_json(SCORES, scores)
