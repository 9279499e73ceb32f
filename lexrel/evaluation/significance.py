"""Paired comparisons of two-label models, by a bootstrap over test pairs and seeds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexrel.evaluation.metrics import objective_from_counts

LEVEL = 0.05


class Contest(NamedTuple):
    """Models against their rivals on one test set. Predictions are seeds by pairs."""

    targets: np.ndarray
    matches: Sequence[tuple[np.ndarray, np.ndarray]]


class Effect(NamedTuple):
    difference: float
    low: float
    high: float
    p_value: float


def _values(
    weights: np.ndarray, targets: np.ndarray, said: np.ndarray, objective: str
) -> np.ndarray:
    """The objective under each row of pair weights (rows) for each seed (columns)."""
    found, rejected = weights @ (said * targets).T, weights @ ((1 - said) * (1 - targets)).T
    positives, negatives = (weights @ targets)[:, None], (weights @ (1 - targets))[:, None]
    return objective_from_counts(objective, found, rejected, positives, negatives)


def paired_bootstrap(contests: Sequence[Contest], objective: str, resamples: int) -> Effect:
    """The mean lead of the models over their rivals, with its 95% interval."""
    random = np.random.default_rng(0)
    leads = []
    for targets, matches in contests:
        size = len(targets)
        weights = random.multinomial(size, np.full(size, 1 / size), resamples + 1).astype(float)
        weights[0] = 1  # the observed sample
        for match in matches:
            means = []
            for predictions in match:
                seeds = len(predictions)
                drawn = random.multinomial(seeds, np.full(seeds, 1 / seeds), resamples + 1)
                drawn[0] = 1
                values = _values(weights, targets, predictions, objective)
                means.append((values * drawn).sum(axis=1) / seeds)
            leads.append(means[0] - means[1])
    observed, draws = np.split(np.mean(leads, axis=0), [1])
    low, high = np.quantile(draws, [LEVEL / 2, 1 - LEVEL / 2])
    tail = (min((draws <= 1e-12).sum(), (draws >= -1e-12).sum()) + 1) / (resamples + 1)
    return Effect(observed.item(), float(low), float(high), min(1.0, 2 * float(tail)))


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values)
    scaled = np.maximum.accumulate(np.sort(p_values) * np.arange(len(p_values), 0, -1))
    return np.minimum(scaled, 1)[np.argsort(order)].tolist()


def verdict(difference: float, corrected_p: float) -> str:
    if corrected_p >= LEVEL:
        return "too close to tell"
    return "holds" if difference > 0 else "does not hold"
