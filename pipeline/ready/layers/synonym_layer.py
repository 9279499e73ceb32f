"""Fits the synonym layer, on the validation pairs about which WordNet says little."""

import random
import warnings
from itertools import chain

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from lexrel.ready.layers.synonym_layer import SynonymLayer, share_a_word
from lexrel.ready.model import Distilled
from pipeline.ready.evaluation import term_lists
from pipeline.ready.evaluation.settings import SynonymSettings
from pipeline.ready.evaluation.term_lists import SynonymLabels, is_counted, pairs_within
from pipeline.ready.layers.examples import RARE, AllowedLabels
from pipeline.ready.taxonomy.trees import edges, labelled_trees, shopify_trees

_DIGITS = 4
_STEPS = 400
_SHOPIFY_TERMS = 200
# A feature that hardly varies counts as having this standard deviation.
_MIN_STD = 0.1


def _trade_pairs(model: Distilled) -> SynonymLabels:
    """Return the trades' synonyms, their other near pairs, and a random pair for each term."""
    rng, is_synonym = random.Random(0), SynonymLabels()
    for groups in term_lists.trade_lists("validation").values():
        terms = list(chain(*groups))
        far = [(term, rng.choice(terms)) for term in terms]
        synonyms = pairs_within(groups)
        is_synonym |= {pair: frozenset(pair) in synonyms for pair in far if pair[0] != pair[1]}
        is_synonym |= term_lists.labelled_pairs(groups, model)
    return {pair: is_synonym[pair] for pair in is_synonym if is_counted(pair, "validation")}


def _unrelated_pairs() -> SynonymLabels:
    """Return a pair for each term of the trades' lists, with a random term of any trade."""
    groups = list(chain(*term_lists.trade_lists("validation").values()))
    rng, terms, synonyms = random.Random(0), list(chain(*groups)), pairs_within(groups)
    pairs = zip(terms, rng.sample(terms, len(terms)), strict=True)
    return {p: False for p in pairs if frozenset(p) not in synonyms and is_counted(p, "validation")}


def _tree_pairs(model: Distilled) -> SynonymLabels:
    """Return hard negatives: trees' edges and near terms, where the two terms share a word."""
    pairs = []
    for tree in shopify_trees(_SHOPIFY_TERMS, random.Random(0)):
        _, near = term_lists.proposed_pairs([[term] for term in tree], model)
        pairs += [*sorted(edges(tree)), *near]
    for tree in labelled_trees("subjects-validation"):
        pairs += sorted(edges(tree))
    return {pair: False for pair in pairs if share_a_word(*pair) and is_counted(pair, "validation")}


def fit_synonym_layer(
    model: Distilled,
    for_rare_words: Distilled,
    sets: dict[str, AllowedLabels],
    settings: SynonymSettings,
) -> SynonymLayer:
    """Fit on the trades, on trees, and on the pairs of `sets` that surely are or aren't synonyms.

    The set `RARE` is given to `for_rare_words`, whose signed vectors must not know its answers.
    """
    labelled = {
        name: {
            pair: "synonym" in labels
            for pair, labels in pairs.items()
            if "synonym" not in labels or {*labels} <= {"synonym", "form"}
        }
        for name, pairs in sets.items()
    }
    labelled["trades"] = _trade_pairs(model)
    labelled["unrelated"] = _unrelated_pairs()
    labelled["trees"] = _tree_pairs(model)
    parts = []
    for name, is_synonym in labelled.items():
        judge, pairs = for_rare_words if name == RARE else model, list(is_synonym)
        rows, features = judge.synonym_features(pairs, *judge.features(pairs))
        if not rows:
            continue
        targets = np.array([*is_synonym.values()])[rows]
        # The trades' synonyms are upweighted. So are the unrelated pairs, or that would raise the
        # probability of every pair.
        is_heavy = (targets & (name == "trades")) | (name == "unrelated")
        shared = features["words in common"]
        heavy = np.where(shared, settings.with_shared_word, settings.without_shared_word)
        weights = np.where(is_heavy, heavy, 1.0)
        names = [feature for feature in features if feature != "bias"]
        parts.append((np.column_stack([features[n] for n in names]), targets, weights))
    inputs, targets, weights = map(np.concatenate, zip(*parts, strict=True))
    mean, std = inputs.mean(axis=0), np.hypot(inputs.std(axis=0), _MIN_STD)
    network = MLPClassifier(
        settings.hidden,
        "tanh",
        solver="lbfgs",
        alpha=settings.penalty,
        max_iter=_STEPS,
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit((inputs - mean) / std, targets, weights)
    (hidden, output), (bias, offset) = network.coefs_, network.intercepts_
    hidden = hidden / std[:, None]
    rows = np.vstack([hidden, bias - mean @ hidden]).round(_DIGITS).tolist()
    return SynonymLayer(
        hidden=dict(zip([*names, "bias"], rows, strict=True)),
        output=output[:, 0].round(_DIGITS).tolist(),
        offset=round(float(offset[0]), _DIGITS),
    )
