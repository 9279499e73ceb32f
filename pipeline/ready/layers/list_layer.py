"""Fits the list layer, a logistic regression on the validation lists' candidate pairs."""

import random
from collections.abc import Iterator

import numpy as np
from sklearn.linear_model import LogisticRegression

from lexrel.ready.model import Distilled
from lexrel.uses.answers import Answerer
from pipeline.ready.evaluation.sets import TERM_LISTS, gold_groups
from pipeline.ready.evaluation.term_lists import Groups, is_counted, proposed_pairs, trade_lists
from pipeline.ready.taxonomy.trees import shopify_trees

# In a thinned list, this share of the groups keeps its synonyms.
_SHARE_KEPT = 0.3
# From each list, short ones of these numbers of groups are drawn, each this many times.
_SHORT_SIZES, _SHORT_LISTS = (2, 2, 4, 12), 6
_SHOPIFY_TERMS = 50


def _variants(groups: Groups, rng: random.Random) -> Iterator[Groups]:
    """Yield the list, and versions that are like users' lists: with few synonyms, or short."""
    thinned = [group if rng.random() < _SHARE_KEPT else [rng.choice(group)] for group in groups]
    yield from [groups] if thinned == groups else [groups, thinned]
    for size in _SHORT_SIZES * _SHORT_LISTS:
        # Neighbouring lines are on one subject, so a slice holds terms that are easily confused.
        start = rng.randrange(len(thinned) - size)
        yield thinned[start : start + size]


def fit_list_layer(model: Distilled) -> dict[str, float]:
    """Return the weight of each of the list layer's features."""
    lists = list(trade_lists("validation").values())
    lists += [gold_groups(name, "validation") for name in TERM_LISTS]
    rng, inputs, targets, names = random.Random(0), [], [], list[str]()
    # A real shop's categories are near each other, and no two are meant to be synonyms.
    lists += [[[term] for term in tree] for tree in shopify_trees(_SHOPIFY_TERMS, rng)]
    for groups in (each for whole in lists for each in _variants(whole, rng)):
        terms, is_synonym = proposed_pairs(groups, model)
        if not (pairs := [pair for pair in is_synonym if is_counted(pair, "validation")]):
            continue
        answers = Answerer(model).answers(iter(pairs), warn=False)
        alone = np.array([answer.probabilities["synonym"] for answer in answers])
        rows, features = model.list_features(model.neighbourhoods(terms), pairs, alone)
        if rows:
            names = list(features)
            inputs.append(np.column_stack(list(features.values())))
            targets += [is_synonym[pairs[row]] for row in rows]
    fitted = LogisticRegression(C=10, fit_intercept=False, solver="newton-cholesky")
    weights = fitted.fit(np.vstack(inputs), targets).coef_[0]
    return dict(zip(names, weights.round(4).tolist(), strict=True))
