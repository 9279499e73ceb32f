"""Intervals and paired tests that count both the test's words and the seeds as noise.

The words' share of the variance is that of dyadic data: to first order a metric is a sum over
pairs, and two pairs may be correlated if they share a word. The seeds' share is the variance of
each model's mean. Welch's t test joins the two, since either may rest on few values.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexrel.evaluation.metrics import linearised
from lexrel.evaluation.ranking import RANKING_METRICS, SPEARMAN
from lexrel.evaluation.student import critical_value, two_tails

LEVEL = 0.05


class Contest(NamedTuple):
    """A weighted sum of models' scores on one test set."""

    targets: np.ndarray
    # One row for each pair, with its two words as text or as numbers.
    words: np.ndarray
    # For each model: its weight, which is negative for a rival, and its predicted labels, with a
    # row for each seed and a column for each pair. A ranking metric takes scores instead.
    models: Sequence[tuple[float, np.ndarray]]


class Effect(NamedTuple):
    difference: float
    low: float
    high: float
    p_value: float


class _Noise(NamedTuple):
    variance: float
    freedom: float


def _word_noise(influences: np.ndarray, words: np.ndarray) -> _Noise:
    """Variance of the score, allowing pairs that share a word to be correlated."""
    ends = np.sort(np.unique(words, return_inverse=True)[1].reshape(-1, 2), axis=1)
    # A pair, its reverse and its repeats are counted as one observation.
    pairs, of_row = np.unique(ends @ [ends.max() + 1, 1], return_inverse=True)
    by_pair, (first, second) = np.bincount(of_row, influences), np.divmod(pairs, ends.max() + 1)
    by_word = np.bincount(np.r_[first, second], np.r_[by_pair, by_pair * (first != second)])
    independent = by_pair @ by_pair
    dyadic = by_word @ by_word - by_pair @ (by_pair * (first != second))
    variance = float(max(dyadic, independent))
    # A few words with many pairs make the variance uncertain, so they lower its degrees of freedom.
    return _Noise(variance, max(variance**2 / max((by_word**4).sum(), 1e-300), 1))


def _freedom(noises: Sequence[_Noise]) -> float:
    """Satterthwaite's degrees of freedom, with more weight on the noises that are least sure.

    Two or three seeds often agree by luck, and his own weights would then overlook them.
    """
    variances, freedoms = np.transpose(noises)
    weights = variances * [critical_value(LEVEL, freedom) for freedom in freedoms]
    return float(weights.sum() ** 2 / (weights**2 / freedoms).sum())


def _influences(
    targets: np.ndarray, said: np.ndarray, metric: str, labels: int
) -> tuple[float, np.ndarray]:
    """The score of one seed, and how much one more copy of each pair would move it."""
    if metric in RANKING_METRICS:
        return RANKING_METRICS[metric](targets, said)
    cells = targets * labels + said
    confusion = np.bincount(cells, minlength=labels**2).reshape(labels, labels)
    value, by_cell = linearised(confusion, metric)
    return value, by_cell.ravel()[cells]


def estimate(contests: Sequence[Contest], metric: str, labels: int) -> Effect:
    """The mean over the contests, its 95% interval, and the p-value of its being zero."""
    total, influences, noises = 0.0, [], []
    for targets, _, models in contests:
        influences.append(np.zeros(len(targets)))
        for weight, decisions in models:
            share, values = weight / len(contests) / len(decisions), []
            for said in decisions:
                value, influence = _influences(targets, said, metric, labels)
                influences[-1] += share * influence
                values.append(share * value)
            total += sum(values)
            if (seeds := len(values)) > 1:
                noises.append(_Noise(seeds * float(np.var(values, ddof=1)), seeds - 1))
    words = np.concatenate([contest.words for contest in contests])
    noises.append(_word_noise(np.concatenate(influences), words))
    error = sum(noise.variance for noise in noises) ** 0.5
    if error < 1e-10:
        return Effect(total, total, total, float(abs(total) < 1e-12))
    freedom = _freedom(noises)
    margin = critical_value(LEVEL, freedom) * error
    return Effect(total, total - margin, total + margin, two_tails(total / error, freedom))


def interval(
    targets: np.ndarray, words: np.ndarray, decisions: np.ndarray, metric: str, labels: int
) -> tuple[float, float, float]:
    """One model's mean score over its seeds, and the ends of its 95% interval."""
    mean, low, high, _ = estimate([Contest(targets, words, [(1, decisions)])], metric, labels)
    if metric != SPEARMAN:
        return mean, max(low, 0.0), min(high, 1.0)
    # A correlation's error shrinks towards 1 and -1. It is nearly even on Fisher's scale.
    inner = np.clip(mean, -1 + 1e-12, 1 - 1e-12)
    low, high = np.tanh(np.arctanh(inner) + np.array([low - mean, high - mean]) / (1 - inner**2))
    return mean, float(low), float(high)


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values)
    scaled = np.maximum.accumulate(np.sort(p_values) * np.arange(len(p_values), 0, -1))
    return np.minimum(scaled, 1)[np.argsort(order)].tolist()


def verdict(
    difference: float, corrected_p: float, ahead: str = "holds", behind: str = "does not hold"
) -> str:
    if corrected_p >= LEVEL:
        return "too close to tell"
    return ahead if difference > 0 else behind
