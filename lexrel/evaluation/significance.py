"""Intervals and paired comparisons of two-label models, by a bootstrap."""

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


def _resampled(
    targets: np.ndarray,
    models: Sequence[np.ndarray],
    objective: str,
    resamples: int,
    random: np.random.Generator,
) -> np.ndarray:
    """Models by draws: the mean objective over seeds, first as observed and then resampled.

    Every model meets the same draws of test pairs. Its seeds are drawn anew each time.
    """
    said = np.concatenate(models).astype(np.float32)
    outcomes = np.vstack([said * targets, (1 - said) * (1 - targets), targets]).astype(np.float32)
    size, counts = len(targets), [outcomes.sum(axis=1)]
    for _ in range(resamples):
        weights = np.bincount(random.integers(size, size=size), minlength=size)
        counts.append(outcomes @ weights.astype(np.float32))
    found, rejected, positives = np.split(np.array(counts, float), [len(said), -1], axis=1)
    values = objective_from_counts(objective, found, rejected, positives, size - positives)
    means = []
    for by_seed in np.split(values, np.cumsum([len(model) for model in models])[:-1], axis=1):
        seeds = by_seed.shape[1]
        drawn = np.vstack([np.arange(seeds), random.integers(seeds, size=(resamples, seeds))])
        means.append(np.take_along_axis(by_seed, drawn, axis=1).mean(axis=1))
    return np.array(means)


def _interval(values: np.ndarray) -> tuple[float, float, float]:
    low, high = np.quantile(values[1:], [LEVEL / 2, 1 - LEVEL / 2])
    return float(values[0]), float(low), float(high)


def intervals(
    targets: np.ndarray, models: Sequence[np.ndarray], objective: str, resamples: int
) -> list[tuple[float, float, float]]:
    """Each model's mean objective and its 95% interval. A model is seeds by pairs."""
    random = np.random.default_rng(0)
    return [_interval(row) for row in _resampled(targets, models, objective, resamples, random)]


def paired_bootstrap(contests: Sequence[Contest], objective: str, resamples: int) -> Effect:
    """The mean lead of the models over their rivals, with its 95% interval."""
    random = np.random.default_rng(0)
    leads = []
    for targets, matches in contests:
        models = [model for match in matches for model in match]
        values = _resampled(targets, models, objective, resamples, random)
        leads.append((values[::2] - values[1::2]).mean(axis=0))
    lead = np.mean(leads, axis=0)
    draws = lead[1:]
    tail = (min((draws <= 1e-12).sum(), (draws >= -1e-12).sum()) + 1) / (resamples + 1)
    return Effect(*_interval(lead), min(1.0, 2 * float(tail)))


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values)
    scaled = np.maximum.accumulate(np.sort(p_values) * np.arange(len(p_values), 0, -1))
    return np.minimum(scaled, 1)[np.argsort(order)].tolist()


def verdict(difference: float, corrected_p: float) -> str:
    if corrected_p >= LEVEL:
        return "too close to tell"
    return "holds" if difference > 0 else "does not hold"
