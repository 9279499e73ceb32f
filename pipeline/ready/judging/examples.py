"""The validation pairs as examples for a layer: their features, and the labels that are right."""

from collections.abc import Callable, Collection
from typing import TypeAlias

import numpy as np

from lexrel.pairs.table import Pairs
from lexrel.ready.labels import FINE, FINER
from lexrel.ready.lexicon.evidence import LINKS
from lexrel.ready.lexicon.meanings import USUAL_SENSE
from lexrel.ready.model import Distilled
from pipeline.ready.judging.fitting import Examples
from pipeline.ready.judging.sets import (
    BENCHMARKS,
    TERM_LISTS,
    benchmark_rows,
    by_kind,
    groups,
    rare_questions,
)
from pipeline.ready.judging.term_lists import proposed_pairs
from pipeline.ready.judging.trades import is_counted

# Pairs, each with the fine labels that its set's label allows.
Labelled: TypeAlias = dict[tuple[str, str], Collection[str]]
RARE = "rare"
# Two words whose signed vectors have this cosine or less are opposites by the dictionaries too.
_OPPOSED = -0.3


def _subdivisions(label: str) -> list[str]:
    return [fine for fine in FINE if label in (fine, FINER.get(fine))]


def _all_but(coarse: str) -> list[str]:
    return [label for label in FINE if label not in _subdivisions(coarse)]


def _benchmark(name: str, finder: Distilled) -> Labelled:
    # A benchmark's other covers what it has no label for. In two of them that is a large share of
    # hypernym pairs turned round.
    unnamed = {"other", "hyponym", "sibling", "meronym", "holonym"} - set(BENCHMARKS[name].fine)

    def allowed(left: str, right: str, label: str) -> Collection[str]:
        labels = {*(unnamed if label == "other" else _subdivisions(label))}
        found = finder.evidence(left, right)
        links = dict(zip(LINKS, found.links, strict=True))
        # The benchmarks call two colours or two numbers antonyms, and lexrel never does.
        if label == "antonym" and links["same_family"] and not links["opposite"]:
            return ["sibling"]
        # They also call two months antonyms, and often a word's synonym its hypernym. Where the
        # lexicon says otherwise, both are right.
        opposed = links["opposed"] or found.signed_cosine <= _OPPOSED
        if label == "antonym" and links["same_parent"] and not opposed:
            labels.add("sibling")
        if max(links["same_sense"], links["alike"]) >= USUAL_SENSE:
            labels.add("synonym")
        return labels

    return {row[:2]: allowed(*row) for row in benchmark_rows(name, "validation")}


def training_sample(pairs: Pairs, count: int) -> Labelled:
    """Return some of the network's own pairs, so that the layer keeps to lexrel's definitions."""
    rows = pairs.sample(count, seed=0).rows()
    return _untested({(left, right): _subdivisions(label) for left, right, label in rows})


def _untested(pairs: Labelled) -> Labelled:
    return {pair: labels for pair, labels in pairs.items() if is_counted(pair, "validation")}


def validation_sets(finder: Distilled) -> dict[str, Labelled]:
    """Return the pairs of each validation set, less any pair that a test set holds."""
    sets = {name: _benchmark(name, finder) for name in BENCHMARKS}
    for name in TERM_LISTS:
        pairs = proposed_pairs(groups(name, "validation"), finder)[1].items()
        sets[name] = {
            pair: (_subdivisions if alike else _all_but)("synonym") for pair, alike in pairs
        }
    sets[RARE] = {
        (word, choice): _all_but("antonym") if place else ["antonym"]
        for word, choices in rare_questions("validation")
        for place, choice in enumerate(choices)
    }
    sets["kin"] = {
        (word, other): _subdivisions(label)
        for word, kinds in by_kind("kin", "validation").items()
        for label, others in kinds.items()
        for other in others
    }
    return {name: _untested(pairs) for name, pairs in sets.items()}


def examples(judge_of: Callable[[str], Distilled], sets: dict[str, Labelled]) -> Examples:
    """Ask each set's judge about its pairs. In a smaller set, each pair weighs a little more."""
    parts = []
    for name, labelled in sets.items():
        features, findings = judge_of(name).features(list(labelled))
        right = np.array([[label in allowed for label in FINE] for allowed in labelled.values()])
        # The layer has no say where a rule settles the pair, or excludes its label.
        open_ = ~findings.settled.any(axis=1) & (right & ~findings.ruled_out).any(axis=1)
        parts.append(Examples(features, right, findings.ruled_out, open_ / open_.sum() ** 0.25))
    features = {
        name: np.concatenate([p.features[name] for p in parts]) for name in parts[0].features
    }
    whole = Examples(features, *map(np.concatenate, zip(*(p[1:] for p in parts), strict=True)))
    return whole.part(whole.weights > 0)
