"""The validation pairs as examples for a layer: their features, and the labels that are right."""

from collections.abc import Callable, Collection, Iterable
from typing import TypeAlias

import numpy as np

from lexrel.ready.labels import FINE
from lexrel.ready.model import Distilled
from pipeline.ready.judging import measures
from pipeline.ready.judging.fitting import Examples
from pipeline.ready.judging.sets import BENCHMARKS, TERM_LISTS, asked_rows, pairs_of, rare_questions

# Pairs, each with the fine labels that its set's label allows.
Labelled: TypeAlias = dict[tuple[str, str], Collection[str]]
RARE = "rare"
_ALIKE = ("synonym", "form")


def _all_but(*labels: str) -> list[str]:
    return [label for label in FINE if label not in labels]


def _benchmark(name: str, most: int) -> Labelled:
    # A benchmark's other also covers the siblings and the parts, unless it has a label for them.
    unnamed = {"other", "sibling", "meronym", "holonym"} - set(BENCHMARKS[name].fine)
    allowed: dict[str, Collection[str]] = {"synonym": _ALIKE, "other": unnamed}
    return {
        (a, b): allowed.get(label, [label]) for a, b, label in asked_rows(name, "validation", most)
    }


def validation_sets(finder: Distilled, most: int) -> dict[str, Labelled]:
    """Return the pairs of each validation set, less any pair that a test set holds."""
    sets = {name: _benchmark(name, most) for name in BENCHMARKS}
    for name in TERM_LISTS:
        pairs = measures.proposed_pairs(name, "validation", finder).items()
        sets[name] = {pair: _ALIKE if alike else _all_but(*_ALIKE) for pair, alike in pairs}
    sets[RARE] = {
        (word, choice): _all_but("antonym") if place else ["antonym"]
        for word, choices in rare_questions("validation")
        for place, choice in enumerate(choices)
    }
    tested = pairs_of("test")
    return {
        name: {pair: labels for pair, labels in pairs.items() if frozenset(pair) not in tested}
        for name, pairs in sets.items()
    }


def examples(judge_of: Callable[[str], Distilled], sets: dict[str, Labelled]) -> Examples:
    """Ask each set's judge about its pairs. Every set gets the same weight in all."""
    parts = []
    for name, labelled in sets.items():
        features, findings = judge_of(name).hear(list(labelled))
        right = np.array([[label in allowed for label in FINE] for allowed in labelled.values()])
        # The layer has no say where a rule settles the pair, or excludes its label.
        open_ = ~findings.settled.any(axis=1) & (right & ~findings.ruled_out).any(axis=1)
        parts.append(Examples(features, right, findings.ruled_out, open_ / open_.sum() / len(sets)))
    used = np.concatenate([part.weights > 0 for part in parts])

    def joined(arrays: Iterable[np.ndarray]) -> np.ndarray:
        return np.concatenate(list(arrays))[used]

    features = {name: joined(part.features[name] for part in parts) for name in parts[0].features}
    return Examples(features, *map(joined, zip(*(part[1:] for part in parts), strict=True)))
