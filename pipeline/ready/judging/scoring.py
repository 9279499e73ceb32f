"""Scores the ready model, with its lexicon and without, and the shipped fusion for comparison."""

from typing import Any

import numpy as np

from lexrel.api.loading import load
from lexrel.api.relator import Relator
from lexrel.evaluation.metrics import calibration_error
from lexrel.files import write_json
from lexrel.progress import notify
from lexrel.ready.shipped import FUSION, READY
from pipeline.ready.judging import measures
from pipeline.ready.judging.sets import BENCHMARKS, PARTS, Part, asked_rows
from pipeline.ready.pack import FOLDER
from pipeline.ready.settings import RIVAL, SCORES, load_settings

# Fusion has no chosen probability for `synonyms`, so it merges what it would call synonyms.
LIKELY = 0.5


def _benchmark(relator: Relator, name: str, part: Part, most: int) -> dict[str, Any]:
    rows, benchmark = asked_rows(name, part, most), BENCHMARKS[name]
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
    relator: Relator, part: Part, merge_probability: float | None = None, opposites: bool = True
) -> dict[str, Any]:
    notify(f"scoring on the {part} part")
    most = load_settings().choice.pairs
    scores = {name: _benchmark(relator, name, part, most) for name in BENCHMARKS}
    groups = relator.synonyms(measures.catalogue_terms(part), merge_probability)
    scores["catalogue"] = measures.catalogue_scores(groups, part)
    if opposites:
        scores["opposites"] = measures.opposites_found(relator, part)
    return scores


def ready_rival() -> None:
    """Score the shipped fusion on the ready model's sets."""
    relator = load(READY / FUSION)
    # Finding opposites takes fusion minutes, so it is scored on the test words alone.
    write_json(RIVAL, {part: _scores(relator, part, LIKELY, part == "test") for part in PARTS})


def ready_score() -> None:
    """Score the packed ready model, with its lexicon and without."""
    relators = {"lexicon": load(FOLDER), "network": load(FOLDER, lexicon=False)}
    scores = {
        part: {k: _scores(relator, part) for k, relator in relators.items()} for part in PARTS
    }
    write_json(SCORES, scores)
