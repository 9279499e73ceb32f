"""What is measured of a ready model."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from statistics import mean

from lexrel.api.relator import Relator
from lexrel.evaluation.scores import by_label
from lexrel.ready.labels import FINER
from lexrel.uses.judge import Judge
from pipeline.ready.judging.sets import Part, Row, listed

FIRST_ANSWERS = 3


def f1_by_label(
    truth: Sequence[str], said: Sequence[str], labels: Sequence[str]
) -> dict[str, float]:
    found = by_label(truth, said)
    return {label: found[label].f1 for label in labels}


def coarse(labels: Iterable[str]) -> list[str]:
    return [FINER.get(label, label) for label in labels]


def with_mean(scores: dict[str, float]) -> dict[str, float]:
    return scores | {"mean": mean(scores.values())}


def _within(groups: Iterable[Sequence[str]]) -> set[frozenset[str]]:
    return {frozenset(pair) for group in groups for pair in combinations(group, 2)}


def catalogue_terms(part: Part) -> list[str]:
    return sorted(term for group in listed("catalogue", part) for term in group)


def catalogue_rows(part: Part, finder: Judge) -> list[Row]:
    """Return the catalogue's synonyms and, as hard negatives, `finder`'s other candidates."""
    terms, alike = catalogue_terms(part), _within(listed("catalogue", part))
    near = {frozenset((terms[a], terms[b])) for a, b in finder.candidate_pairs(terms)}
    return sorted(
        (min(pair), max(pair), "synonym" if pair in alike else "other") for pair in alike | near
    )


def catalogue_scores(groups: Iterable[Sequence[str]], part: Part) -> dict[str, float]:
    alike, merged = _within(listed("catalogue", part)), _within(groups)
    right = len(alike & merged)
    return {"precision": right / max(len(merged), 1), "recall": right / len(alike)}


def opposites_found(relator: Relator, part: Part) -> dict[str, float]:
    """Return how often a word's usual opposite is the first answer, and among the first few."""
    hits = [
        [answer.right in usual for answer in relator.related(word, "antonym", FIRST_ANSWERS)]
        for word, *usual in listed("opposites", part)
    ]
    return {"first": mean(any(row[:1]) for row in hits), "among_first": mean(map(any, hits))}
