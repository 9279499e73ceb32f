"""Scores the ready model, with its lexicon and without, and the shipped fusion for comparison."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import mean
from typing import Any

import numpy as np

from lexrel.api.trained_judge import TrainedJudge
from lexrel.api.vector_sources import read_sources
from lexrel.evaluation.metrics import calibration_error
from lexrel.evaluation.scores import by_label
from lexrel.files import write_json
from lexrel.models.core.storage import load_model
from lexrel.progress import notify
from lexrel.ready.labels import FINER
from lexrel.ready.model import Distilled
from lexrel.ready.shipped import FUSION, READY
from lexrel.uses.answers import Answerer
from lexrel.uses.related import find_related
from pipeline.ready.evaluation import sets
from pipeline.ready.evaluation.sets import Part
from pipeline.ready.evaluation.settings import choice_settings
from pipeline.ready.evaluation.term_lists import grouping_scores, scores_by_link, trade_scores
from pipeline.ready.pack import MODEL_FOLDER, without_rare_entries
from pipeline.ready.settings import RECORDS

# Fusion has no chosen probability for `synonyms`, so it merges what it would call synonyms.
_FUSION_MERGES_FROM = 0.5
# This many of the first answers of `related` are looked at.
_TOP_OPPOSITES, _TOP_SYNONYMS = 3, 5


def _f1_scores(gold: list[str], predicted: list[str], labels: Sequence[str]) -> dict[str, float]:
    by_name = by_label(gold, predicted)
    scores = {label: by_name[label].f1 for label in labels}
    return scores | {"mean": mean(scores.values())}


def _benchmark_scores(answerer: Answerer, name: str, part: Part) -> dict[str, Any]:
    rows, benchmark = sets.scored_rows(name, part, choice_settings().pairs), sets.BENCHMARKS[name]
    pairs, fine_gold = [row[:2] for row in rows], [row[2] for row in rows]
    gold = [FINER.get(label, label) for label in fine_gold]
    answers = list(answerer.answers(iter(pairs)))
    targets = np.array([answerer.relations.index(label) for label in gold])
    probabilities = np.array([[*answer.probabilities.values()] for answer in answers])
    scores = {
        "pairs": len(rows),
        "f1": _f1_scores(gold, [answer.relation for answer in answers], benchmark.coarse),
        "calibration_error": calibration_error(targets, probabilities),
    }
    if answerer.judge.fine_labels:
        fine_answers = answerer.answers(iter(pairs), fine=True)
        predicted = [answer.relation.replace("form", "synonym") for answer in fine_answers]
        scores["fine_f1"] = _f1_scores(fine_gold, predicted, benchmark.fine)
    return scores


def _picks_the_opposite(answerer: Answerer, word: str, choices: list[str]) -> bool:
    """Whether the first choice, which is the right one, has the highest `p_antonym`."""
    answers = answerer.answers((word, choice) for choice in choices)
    right, *others = (answer.probabilities["antonym"] for answer in answers)
    return right > max(others)


def _related(answerer: Answerer, word: str, relation: str, top: int) -> list[str]:
    return [each.right for each in find_related(answerer, word, relation, top, None, None, False)]


def _opposite_scores(answerer: Answerer, part: Part) -> dict[str, float]:
    """Return how often a word's usual opposite is the first answer, and among the first few."""
    hits = [
        [answer in usual for answer in _related(answerer, word, "antonym", _TOP_OPPOSITES)]
        for word, *usual in sets.read_rows("opposites", part)
    ]
    return {"first": mean(any(row[:1]) for row in hits), "among_first": mean(map(any, hits))}


def _sense_scores(answerer: Answerer, part: Part) -> dict[str, float]:
    """Return how often the first synonyms hold a usual one, and how often one of a rare sense."""
    hits = defaultdict(list)
    for word, synonyms in sets.read_by_kind("senses", part).items():
        answers = _related(answerer, word, "synonym", _TOP_SYNONYMS)
        for kind, terms in synonyms.items():
            hits[kind].append(any(answer in terms for answer in answers))
    return {kind: mean(each) for kind, each in hits.items()}


def _scores(
    answerer: Answerer, for_rare_words: Answerer, part: Part, min_probability: float | None
) -> dict[str, Any]:
    """Return the scores that both the ready model and fusion get."""
    notify(f"scoring on the {part} part")
    questions = sets.rare_questions(part)
    return {
        **{name: _benchmark_scores(answerer, name, part) for name in sets.BENCHMARKS},
        **{n: grouping_scores(answerer, n, part, min_probability) for n in sets.TERM_LISTS},
        "rare": mean(_picks_the_opposite(for_rare_words, *question) for question in questions),
        "opposites": _opposite_scores(answerer, part),
        "senses": _sense_scores(answerer, part),
    }


def ready_rival() -> None:
    """Score the shipped fusion on the ready model's test sets."""
    answerer = Answerer(TrainedJudge(load_model(READY / FUSION), read_sources(READY / FUSION)))
    scores = _scores(answerer, answerer, "test", _FUSION_MERGES_FROM)
    write_json(RECORDS / "fusion.json", {"test": scores})


def ready_score() -> None:
    """Score the packed ready model, with its lexicon and without."""
    scores: dict[Part, dict[str, Any]] = {part: {} for part in sets.PARTS}
    for name, lexicon in ("lexicon", True), ("network", False):
        model = Distilled.load(MODEL_FOLDER, lexicon)
        answerer, for_rare_words = Answerer(model), Answerer(without_rare_entries(model))
        for part in sets.PARTS:
            scores[part][name] = _scores(answerer, for_rare_words, part, None) | {
                "trades": trade_scores(answerer, part, None),
                "by_link": scores_by_link(model, part),
            }
    write_json(RECORDS / "scores.json", scores)
