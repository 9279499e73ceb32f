"""Simulates models with a known score, to check that intervals and tests hold their level.

A simulated model gets a pair wrong where a standard normal variable exceeds the model's threshold.
That variable is a sum of the parts listed below, and each seed also shifts the threshold. In a
graded task the variable is the error in the model's score, and the threshold sets the strength of
the signal.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.optimize import brentq
from scipy.special import ndtri

from lexrel.evaluation.metrics import linearised
from lexrel.evaluation.ranking import SPEARMAN, quantiles, spearman
from lexrel.evaluation.significance import LEVEL, Contest, interval, paired_test

# These shares of that variable's variance add up to 1. They are the difficulty of (a pair's words,
# the pair itself) for all models, the same for one model alone, and the noise of a single run.
COMMON_DIFFICULTY = (0.2, 0.35)
OWN_DIFFICULTY = (0.1, 0.15)
RUN_NOISE = 0.2
# This moves a score of .85 by about .01 from seed to seed.
SEED_SHIFT = 0.04
# The true score of the simulated models, and the lead of the better one.
SCORE, GAP = 0.85, 0.03
# The long-run correlation of a graded model is measured on about this many pairs.
_LONG_RUN_PAIRS = 400_000


class Sample(NamedTuple):
    """A test set: each pair's true label, and its two words."""

    targets: np.ndarray
    words: np.ndarray


class Rates(NamedTuple):
    """The share of the simulated draws in which each of three things happened."""

    # Two equal models were told apart. This is the type I error rate.
    false_alarms: float
    # A true lead of `GAP` was found. This is the test's power.
    found: float
    # The interval on the first test set held the true score.
    covered: float


def rare_label_sample(pairs: int, rare: int) -> Sample:
    """A test set with two labels, of which the second has only `rare` pairs. No word is shared."""
    return Sample((np.arange(pairs) < rare).astype(int), np.arange(2 * pairs).reshape(-1, 2))


def _graded_scores(ratings: np.ndarray, gain: np.ndarray | float, errors: np.ndarray) -> np.ndarray:
    """A graded model's scores: the ratings' normal quantiles times e^`gain`, plus the errors."""
    return np.exp(gain) * ndtri(quantiles(ratings)) + errors


def _threshold_for(targets: np.ndarray, labels: int, metric: str, score: float) -> float:
    """Find the threshold at which a simulated model has this score in the long run."""
    if metric == SPEARMAN:
        many = np.tile(targets, _LONG_RUN_PAIRS // len(targets) + 1)
        errors = np.random.default_rng(0).normal(size=len(many))
        return brentq(lambda x: spearman(many, _graded_scores(many, x, errors))[0] - score, -3, 3)
    counts, right = np.bincount(targets, minlength=labels)[:, None], np.eye(labels)

    def excess(error: float) -> float:
        confusion = counts * (right * (1 - error) + (1 - right) * error / (labels - 1))
        return linearised(confusion, metric)[0] - score

    return float(-ndtri(brentq(excess, 0, 1)) * np.hypot(1, SEED_SHIFT))


def _difficulty(rng: Generator, words: np.ndarray, variances: tuple[float, float]) -> np.ndarray:
    """Draw each pair's difficulty, as an effect for each of its words plus one of its own.

    `variances` gives the variance of the two words' effects together, and that of the pair's.
    """
    by_word = rng.normal(0, (variances[0] / 2) ** 0.5, words.max() + 1)
    return by_word[words].sum(axis=1) + rng.normal(0, variances[1] ** 0.5, len(words))


def simulate_models(
    rng: Generator, sample: Sample, labels: int, seeds: int, thresholds: Sequence[float]
) -> list[np.ndarray]:
    """Simulate a model for each threshold, as a row of predicted labels for each seed.

    The sample's words must be numbers. If its targets are ratings, the rows hold scores.
    """
    targets, words = sample
    common = _difficulty(rng, words, COMMON_DIFFICULTY)
    wrong = (targets + rng.integers(1, labels, len(targets))) % labels
    models = []
    for threshold in thresholds:
        own = _difficulty(rng, words, OWN_DIFFICULTY)
        shifts = rng.normal(0, SEED_SHIFT, (seeds, 1))
        errors = common + own + rng.normal(0, RUN_NOISE**0.5, (seeds, len(own)))
        if targets.dtype.kind == "f":
            models.append(_graded_scores(targets, threshold - shifts, errors))
        else:
            models.append(np.where(errors > threshold - shifts, wrong, targets))
    return models


def simulate(samples: Sequence[Sample], labels: int, metric: str, seeds: int, draws: int) -> Rates:
    """Measure how often the test and the interval are right, over `draws` sets of models.

    The test is of the mean lead over the samples. Only the models are simulated: the samples' words
    and labels stay as they are.
    """
    # Each test is a sample whose words are numbered, the thresholds of its three models, and a
    # shift for its words' numbers, so that no two samples share a word.
    tests, shift = [], 0
    for targets, words in samples:
        sample = Sample(targets, np.unique(words, return_inverse=True)[1].reshape(-1, 2))
        plain, better = (_threshold_for(targets, labels, metric, s) for s in (SCORE, SCORE + GAP))
        tests.append((sample, (plain, plain, better), shift))
        shift += sample.words.max() + 1
    rng, outcomes = np.random.default_rng(0), []
    for _ in range(draws):
        equal, ahead = [], []
        for sample, thresholds, shift in tests:
            rival, twin, leader = simulate_models(rng, sample, labels, seeds, thresholds)
            equal.append(Contest(sample.targets, sample.words + shift, [(1, twin), (-1, rival)]))
            ahead.append(equal[-1]._replace(models=[(1, leader), (-1, rival)]))
        # The interval is that of one model on the first sample.
        first = equal[0]
        _, low, high = interval(first.targets, first.words, first.models[0][1], metric, labels)
        false_alarm = paired_test(equal, metric, labels).p_value < LEVEL
        found = paired_test(ahead, metric, labels).low > 0
        outcomes.append([false_alarm, found, low < SCORE < high])
    return Rates(*np.mean(outcomes, axis=0).tolist())
