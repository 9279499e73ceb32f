"""Which settings matter in a random search."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import rankdata


class Importance(NamedTuple):
    # The share of the variance in the trials' ranks that the setting explains by itself, less
    # what as many values would explain by chance.
    share: float
    best: Any


def importances(
    settings: Sequence[Mapping[str, Any]], outcomes: Sequence[float]
) -> dict[str, Importance]:
    """The importance and the best value of each setting that varies, the most important first."""
    ranks = rankdata(outcomes)
    found = {}
    for name in settings[0]:
        by_value = defaultdict(list)
        for trial, rank in zip(settings, ranks, strict=True):
            by_value[json.dumps(trial[name])].append(rank)
        if not 1 < len(by_value) < len(ranks) or not ranks.var():
            continue
        within = sum(np.var(group) * len(group) for group in by_value.values())
        share = 1 - within / (len(ranks) - len(by_value)) / ranks.var(ddof=1)
        best = max(by_value, key=lambda value: float(np.mean(by_value[value])))
        found[name] = Importance(max(0.0, float(share)), json.loads(best))
    return dict(sorted(found.items(), key=lambda item: -item[1].share))
