"""Intervals and paired comparisons of models, by a bootstrap."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

LEVEL = 0.05
_DRAWS_AT_ONCE = 500


class Contest(NamedTuple):
    """Models against their rivals on one test set. Predictions are seeds by pairs."""

    targets: np.ndarray
    matches: Sequence[tuple[np.ndarray, np.ndarray]]


class Effect(NamedTuple):
    difference: float
    low: float
    high: float
    p_value: float


def _scores(counts: np.ndarray, one_hot: np.ndarray, metric: str) -> np.ndarray:
    """Draws by seeds. `one_hot` is the truth and then each seed, by kinds of pair, by labels."""
    weights, truth, said = counts.astype(np.float32), one_hot[0], one_hot[1:]
    support = (weights @ truth).astype(np.float64)
    f1 = 2 * (weights @ (said * truth)) / np.maximum(support + weights @ said, 1)
    if metric == "weighted_f1":
        return ((f1 * support).sum(axis=-1) / support.sum(axis=-1)).T
    return (f1.mean(axis=-1) if metric == "macro_f1" else f1[..., 1]).T


def _resampled(
    targets: np.ndarray,
    models: Sequence[np.ndarray],
    metric: str,
    resamples: int,
    random: np.random.Generator,
) -> np.ndarray:
    """Models by draws: the mean metric over seeds, first as observed and then resampled.

    Every model meets the same draws of test pairs. Its seeds are drawn anew each time.
    """
    # Pairs that every seed treats alike are interchangeable, so only their numbers are drawn.
    kinds, sizes = np.unique(np.vstack([targets, *models]), axis=1, return_counts=True)
    one_hot = np.eye(max(2, kinds.max() + 1), dtype=np.float32)[kinds]
    scores = [_scores(sizes[None], one_hot, metric)]
    for done in range(0, resamples, _DRAWS_AT_ONCE):
        draws = min(_DRAWS_AT_ONCE, resamples - done)
        counts = random.multinomial(len(targets), sizes / len(targets), draws)
        scores.append(_scores(counts, one_hot, metric))
    values = np.concatenate(scores)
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
    targets: np.ndarray, models: Sequence[np.ndarray], metric: str, resamples: int
) -> list[tuple[float, float, float]]:
    """Each model's mean metric and its 95% interval. A model is seeds by pairs."""
    random = np.random.default_rng(0)
    return [_interval(row) for row in _resampled(targets, models, metric, resamples, random)]


def paired_bootstrap(contests: Sequence[Contest], metric: str, resamples: int) -> Effect:
    """The mean lead of the models over their rivals, with its 95% interval."""
    random = np.random.default_rng(0)
    leads = []
    for targets, matches in contests:
        models = [model for match in matches for model in match]
        values = _resampled(targets, models, metric, resamples, random)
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
