"""Scores the ready model, with its lexicon and without, and the shipped fusion for comparison."""

from typing import Any

import numpy as np

from lexrel.api.loading import load
from lexrel.api.relator import Relator
from lexrel.evaluation.metrics import calibration_error
from lexrel.files import write_json
from lexrel.progress import notify
from lexrel.ready.model import Distilled
from lexrel.ready.shipped import FUSION, READY
from pipeline.ready.judging import measures
from pipeline.ready.judging.sets import BENCHMARKS, PARTS, TERM_LISTS, Part, asked_rows
from pipeline.ready.judging.settings import RIVAL, SCORES, choice_settings
from pipeline.ready.pack import FOLDER, holding_out

# Fusion has no chosen probability for `synonyms`, so it merges what it would call synonyms.
LIKELY = 0.5


def _benchmark(relator: Relator, name: str, part: Part) -> dict[str, Any]:
    rows, benchmark = asked_rows(name, part, choice_settings().pairs), BENCHMARKS[name]
    truth, pairs = [row[2] for row in rows], [row[:2] for row in rows]
    answers = list(relator.predict_many(pairs))
    said = [answer.relation for answer in answers]
    targets = np.array([relator.relations.index(label) for label in measures.coarse(truth)])
    probabilities = np.array([[*answer.probabilities.values()] for answer in answers])
    scores = {
        "pairs": len(rows),
        "f1": measures.with_mean(
            measures.f1_by_label(measures.coarse(truth), said, benchmark.coarse)
        ),
        "calibration_error": calibration_error(targets, probabilities),
    }
    if relator.judge.fine_labels:
        said = [a.relation.replace("form", "synonym") for a in relator.predict_many(pairs, True)]
        scores["fine_f1"] = measures.with_mean(measures.f1_by_label(truth, said, benchmark.fine))
    return scores


def _scores(
    relator: Relator,
    part: Part,
    merge_probability: float | None = None,
    asked: Relator | None = None,
) -> dict[str, Any]:
    """Score a model. `asked` answers the questions on rare words in its place."""
    notify(f"scoring on the {part} part")
    scores: dict[str, Any] = {name: _benchmark(relator, name, part) for name in BENCHMARKS}
    for name in TERM_LISTS:
        groups = relator.synonyms(measures.listed_terms(name, part), merge_probability)
        scores[name] = measures.grouping_scores(groups, name, part)
    return scores | {"rare": measures.rare_opposites_chosen(asked or relator, part)}


def _related(relator: Relator, part: Part) -> dict[str, Any]:
    return {
        "opposites": measures.opposites_found(relator, part),
        "senses": measures.usual_senses_found(relator, part),
    }


def ready_rival() -> None:
    """Score the shipped fusion on the ready model's test sets."""
    relator = load(READY / FUSION)
    write_json(RIVAL, {"test": _scores(relator, "test", LIKELY) | _related(relator, "test")})


def ready_score() -> None:
    """Score the packed ready model, with its lexicon and without."""
    scores: dict[Part, dict[str, Any]] = {part: {} for part in PARTS}
    for name, lexicon in ("lexicon", True), ("network", False):
        model = Distilled.load(FOLDER, lexicon)
        relator, twin = Relator(model, b""), Relator(holding_out(model), b"")
        for part in PARTS:
            scores[part][name] = _scores(relator, part, asked=twin) | _related(relator, part)
    write_json(SCORES, scores)
