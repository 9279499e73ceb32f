"""Fits the synonym layer, on the validation pairs on which WordNet is silent."""

import random
import warnings
from collections.abc import Callable
from itertools import chain

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from lexrel.ready.layers.synonym_layer import SynonymLayer, share_a_word
from lexrel.ready.model import Distilled
from pipeline.ready.judging.examples import Labelled
from pipeline.ready.judging.settings import SynonymSettings
from pipeline.ready.judging.term_lists import proposed_pairs, within
from pipeline.ready.judging.trades import is_counted, labelled_pairs, trade_lists
from pipeline.ready.taxonomy.measures import edges
from pipeline.ready.taxonomy.trees import judged, shopify

_DIGITS = 4
_STEPS = 400
_SHOPIFY_TERMS = 200
# A feature that hardly varies counts as having this standard deviation.
_LEAST_SPREAD = 0.1


def trade_pairs(finder: Distilled) -> dict[tuple[str, str], bool]:
    """Return the trades' synonyms, their other near pairs, and a random pair for each term."""
    draw, alike = random.Random(0), dict[tuple[str, str], bool]()
    for grouped in trade_lists("validation").values():
        terms = list(chain(*grouped))
        far = [(term, other) for term in terms if term != (other := draw.choice(terms))]
        synonyms = within(grouped)
        alike |= {pair: frozenset(pair) in synonyms for pair in far}
        alike |= labelled_pairs(grouped, finder)
    return {pair: alike[pair] for pair in alike if is_counted(pair, "validation")}


def unrelated_pairs() -> dict[tuple[str, str], bool]:
    """Return a pair for each term of the trades' lists, with a random term of any trade."""
    grouped = list(chain(*trade_lists("validation").values()))
    draw, terms, synonyms = random.Random(0), list(chain(*grouped)), within(grouped)
    pairs = zip(terms, draw.sample(terms, len(terms)), strict=True)
    return {p: False for p in pairs if frozenset(p) not in synonyms and is_counted(p, "validation")}


def tree_pairs(finder: Distilled) -> dict[tuple[str, str], bool]:
    """Return trees' edges and near terms that share a word, which makes them look like synonyms."""
    pairs = []
    for tree in shopify(_SHOPIFY_TERMS, random.Random(0)):
        pairs += [*sorted(edges(tree)), *proposed_pairs([[term] for term in tree], finder)[1]]
    pairs += [edge for tree in judged("subjects-validation") for edge in sorted(edges(tree))]
    return {pair: False for pair in pairs if share_a_word(*pair) and is_counted(pair, "validation")}


def fit_synonym_layer(
    judge_of: Callable[[str], Distilled], sets: dict[str, Labelled], settings: SynonymSettings
) -> SynonymLayer:
    """Fit on the trades, and on the pairs of `sets` that surely are synonyms or surely are not."""
    labelled = {
        name: {
            pair: "synonym" in labels
            for pair, labels in pairs.items()
            if "synonym" not in labels or {*labels} <= {"synonym", "form"}
        }
        for name, pairs in sets.items()
    }
    labelled["trades"] = trade_pairs(judge_of("trades"))
    labelled["unrelated"] = unrelated_pairs()
    labelled["trees"] = tree_pairs(judge_of("trees"))
    parts = []
    for name, alike in labelled.items():
        judge, pairs = judge_of(name), list(alike)
        rows, features = judge.synonym_features(pairs, *judge.features(pairs))
        if not rows:
            continue
        targets = np.array([*alike.values()])[rows]
        # Unrelated pairs weigh as much as synonyms, or the weight would lift them too.
        is_heavy = (targets & (name == "trades")) | (name == "unrelated")
        shared = features["words in common"]
        heavy = np.where(shared, settings.with_shared_word, settings.without_shared_word)
        weights = np.where(is_heavy, heavy, 1.0)
        names = [feature for feature in features if feature != "bias"]
        parts.append((np.column_stack([features[n] for n in names]), targets, weights))
    inputs, targets, weights = map(np.concatenate, zip(*parts, strict=True))
    mean, spread = inputs.mean(axis=0), np.hypot(inputs.std(axis=0), _LEAST_SPREAD)
    network = MLPClassifier(
        settings.hidden,
        "tanh",
        solver="lbfgs",
        alpha=settings.penalty,
        max_iter=_STEPS,
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit((inputs - mean) / spread, targets, weights)
    (hidden, output), (bias, offset) = network.coefs_, network.intercepts_
    hidden = hidden / spread[:, None]
    rows = np.vstack([hidden, bias - mean @ hidden]).round(_DIGITS).tolist()
    return SynonymLayer(
        hidden=dict(zip([*names, "bias"], rows, strict=True)),
        output=output[:, 0].round(_DIGITS).tolist(),
        offset=round(float(offset[0]), _DIGITS),
    )
