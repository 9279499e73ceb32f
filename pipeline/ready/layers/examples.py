"""Turns the validation pairs into a layer's training examples: features, and the right labels."""

from collections.abc import Collection
from typing import TypeAlias

import numpy as np

from lexrel.pairs.table import Pairs
from lexrel.ready.labels import FINE, FINER
from lexrel.ready.lexicon.evidence import LINKS
from lexrel.ready.lexicon.meanings import USUAL_SENSE
from lexrel.ready.model import Distilled
from pipeline.ready.evaluation import sets
from pipeline.ready.evaluation.term_lists import is_counted, proposed_pairs
from pipeline.ready.layers.main_layer import LayerExamples

# For each pair, the fine labels that count as right. A coarse label allows several.
AllowedLabels: TypeAlias = dict[tuple[str, str], Collection[str]]
RARE = "rare"
# Two words whose signed vectors have this cosine or less are opposites by the dictionaries too.
_OPPOSITE_COSINE = -0.3


def _fine_labels(label: str) -> list[str]:
    """Return the fine labels that a label covers."""
    return [fine for fine in FINE if label in (fine, FINER.get(fine))]


def _all_but(coarse: str) -> list[str]:
    return [label for label in FINE if label not in _fine_labels(coarse)]


def _benchmark_labels(name: str, model: Distilled) -> AllowedLabels:
    """Translate a benchmark's labels, allowing for where its definitions differ from lexrel's."""
    # A benchmark's `other` covers every relation that it has no label for. In two benchmarks, many
    # such pairs are reversed hypernym pairs.
    others = {"other", "hyponym", "sibling", "meronym", "holonym"} - set(sets.BENCHMARKS[name].fine)

    def allowed(left: str, right: str, label: str) -> Collection[str]:
        labels = {*(others if label == "other" else _fine_labels(label))}
        evidence = model.evidence(left, right)
        links = dict(zip(LINKS, evidence.links, strict=True))
        # The benchmarks call two colours or two numbers antonyms, and lexrel never does.
        if label == "antonym" and links["same_family"] and not links["opposite"]:
            return ["sibling"]
        # They also call two months antonyms, and often call a word's synonym its hypernym. In such
        # cases the lexicon's label counts as right too.
        opposed = links["opposed"] or evidence.signed_cosine <= _OPPOSITE_COSINE
        if label == "antonym" and links["same_parent"] and not opposed:
            labels.add("sibling")
        if max(links["same_sense"], links["alike"]) >= USUAL_SENSE:
            labels.add("synonym")
        return labels

    return {row[:2]: allowed(*row) for row in sets.benchmark_rows(name, "validation")}


def _without_test_pairs(pairs: AllowedLabels) -> AllowedLabels:
    return {pair: labels for pair, labels in pairs.items() if is_counted(pair, "validation")}


def training_sample(pairs: Pairs, count: int) -> AllowedLabels:
    """Return some of the network's training pairs, which hold a layer to lexrel's definitions."""
    rows = pairs.sample(count, seed=0).rows()
    return _without_test_pairs({(left, right): _fine_labels(label) for left, right, label in rows})


def validation_sets(model: Distilled) -> dict[str, AllowedLabels]:
    """Return the pairs of each validation set, less any pair that a test set holds."""
    by_set = {name: _benchmark_labels(name, model) for name in sets.BENCHMARKS}
    for name in sets.TERM_LISTS:
        _, proposed = proposed_pairs(sets.gold_groups(name, "validation"), model)
        by_set[name] = {
            pair: _fine_labels("synonym") if is_synonym else _all_but("synonym")
            for pair, is_synonym in proposed.items()
        }
    by_set[RARE] = {
        (word, choice): ["antonym"] if position == 0 else _all_but("antonym")
        for word, choices in sets.rare_questions("validation")
        for position, choice in enumerate(choices)
    }
    # This set has words with their direct hypernyms, some of which are really synonyms.
    by_set["kin"] = {
        (word, other): _fine_labels(label)
        for word, relatives in sets.read_by_kind("kin", "validation").items()
        for label, others in relatives.items()
        for other in others
    }
    return {name: _without_test_pairs(pairs) for name, pairs in by_set.items()}


def layer_examples(
    model: Distilled, for_rare_words: Distilled, by_set: dict[str, AllowedLabels]
) -> LayerExamples:
    """Compute every pair's features. A pair of a smaller set gets a slightly greater weight.

    The set `RARE` is given to `for_rare_words`, whose signed vectors must not know its answers.
    """
    parts = []
    for name, allowed in by_set.items():
        features, findings = (for_rare_words if name == RARE else model).features(list(allowed))
        right = np.array([[label in labels for label in FINE] for labels in allowed.values()])
        # A pair teaches nothing if a rule decides it, or rules out all of its right labels.
        usable = ~findings.settled.any(axis=1) & (right & ~findings.ruled_out).any(axis=1)
        parts.append((features, right, findings.ruled_out, usable / usable.sum() ** 0.25))
    tables, *arrays = zip(*parts, strict=True)
    features = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
    examples = LayerExamples(features, *map(np.concatenate, arrays))
    return examples.subset(examples.weights > 0)
