"""Simulated models with a known score, to check that intervals and tests hold their level.

A model gets a pair wrong where a standard normal variable exceeds a threshold, called its bar. That
variable is a sum of the parts listed below, and each seed also shifts the bar. In a graded task the
variable is the error in the model's score, and the bar stands for the strength of the signal.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtri

from lexrel.evaluation.metrics import linearised
from lexrel.evaluation.ranking import SPEARMAN, quantiles, spearman
from lexrel.evaluation.significance import LEVEL, Contest, interval, paired_test

# Shares of that variable's variance: how hard a word or a pair is for all models, how hard it is
# for one model, and the noise of a single run.
COMMON_WORDS, COMMON_PAIRS = 0.2, 0.35
OWN_WORDS, OWN_PAIRS = 0.1, 0.15
RUN = 0.2
# This moves a score of .85 by about .01 from seed to seed.
SEED_SHIFT = 0.04
SCORE, GAP = 0.85, 0.03
# The long-run correlation of a graded model is measured on about this many pairs.
_LONG_RUN = 400_000


class Sample(NamedTuple):
    """A test set: each pair's true label, and its two words."""

    targets: np.ndarray
    words: np.ndarray


class Rates(NamedTuple):
    # Shares of the draws in which equal models are told apart, a lead of GAP is found, and the
    # first test set's interval holds the true score.
    false_alarms: float
    found: float
    covered: float


def rare_label_sample(pairs: int, rare: int) -> Sample:
    """A test set with two labels, of which the second has only `rare` pairs. No word is shared."""
    return Sample((np.arange(pairs) < rare).astype(int), np.arange(2 * pairs).reshape(-1, 2))


def _graded_scores(ratings: np.ndarray, bar: np.ndarray | float, errors: np.ndarray) -> np.ndarray:
    return np.exp(bar) * ndtri(quantiles(ratings)) + errors


def _bar(targets: np.ndarray, labels: int, metric: str, score: float) -> float:
    """The bar at which a model has this score in the long run."""
    if metric == SPEARMAN:
        many = np.tile(targets, _LONG_RUN // len(targets) + 1)
        errors = np.random.default_rng(0).normal(size=len(many))
        return brentq(
            lambda bar: spearman(many, _graded_scores(many, bar, errors))[0] - score, -3, 3
        )
    counts, right = np.bincount(targets, minlength=labels)[:, None], np.eye(labels)

    def excess(error: float) -> float:
        confusion = counts * (right * (1 - error) + (1 - right) * error / (labels - 1))
        return linearised(confusion, metric)[0] - score

    return float(-ndtri(brentq(excess, 0, 1)) * np.hypot(1, SEED_SHIFT))


def _hardness(
    random: np.random.Generator, ends: np.ndarray, of_words: float, of_pairs: float
) -> np.ndarray:
    words = random.normal(0, (of_words / 2) ** 0.5, ends.max() + 1)
    return words[ends].sum(axis=1) + random.normal(0, of_pairs**0.5, len(ends))


def made_up(
    random: np.random.Generator, sample: Sample, labels: int, seeds: int, bars: Sequence[float]
) -> list[np.ndarray]:
    """Simulate one model for each bar. Each gives a row of predicted labels for each seed.

    The sample's words must be numbers. If its targets are ratings, the rows hold scores.
    """
    targets, ends = sample
    common = _hardness(random, ends, COMMON_WORDS, COMMON_PAIRS)
    wrong = (targets + random.integers(1, labels, len(targets))) % labels
    models = []
    for bar in bars:
        own = _hardness(random, ends, OWN_WORDS, OWN_PAIRS)
        shifts = random.normal(0, SEED_SHIFT, (seeds, 1))
        errors = common + own + random.normal(0, RUN**0.5, (seeds, len(own)))
        if targets.dtype.kind == "f":
            models.append(_graded_scores(targets, bar - shifts, errors))
        else:
            models.append(np.where(errors > bar - shifts, wrong, targets))
    return models


def simulate(samples: Sequence[Sample], labels: int, metric: str, seeds: int, draws: int) -> Rates:
    """How often the test and the interval are right, over `draws` simulated sets of models.

    The test is of the mean lead over the samples, whose words and labels stay as they are.
    """
    random, outcomes = np.random.default_rng(0), []
    numbered = [
        Sample(targets, np.unique(words, return_inverse=True)[1].reshape(-1, 2))
        for targets, words in samples
    ]
    offsets = np.cumsum([0, *(sample.words.max() + 1 for sample in numbered)])
    scores = (SCORE, SCORE, SCORE + GAP)
    bars = [[_bar(each.targets, labels, metric, score) for score in scores] for each in numbered]
    for _ in range(draws):
        equal, ahead = [], []
        for sample, offset, its_bars in zip(numbered, offsets, bars, strict=False):
            rival, twin, better = made_up(random, sample, labels, seeds, its_bars)
            equal.append(Contest(sample.targets, sample.words + offset, [(1, twin), (-1, rival)]))
            ahead.append(equal[-1]._replace(models=[(1, better), (-1, rival)]))
        _, low, high = interval(*numbered[0], equal[0].models[0][1], metric, labels)
        false_alarm = paired_test(equal, metric, labels).p_value < LEVEL
        outcomes.append(
            [false_alarm, paired_test(ahead, metric, labels).low > 0, low < SCORE < high]
        )
    return Rates(*np.mean(outcomes, axis=0).tolist())
