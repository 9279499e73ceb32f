"""Metrics that depend only on the order of a system's scores.

Each returns its value, and every pair's influence: how much one more copy of that pair would move
the value, to first order. Intervals and tests are built from the influences.
"""

import numpy as np

SPEARMAN = "spearman"


def _sum_below(values: np.ndarray, weights: np.ndarray, tied: float) -> np.ndarray:
    """For each value, sum the weights of all lower values, and a share `tied` of equal ones'."""
    level = np.unique(values, return_inverse=True)[1]
    by_level = np.bincount(level, weights)
    return (np.cumsum(by_level) - (1 - tied) * by_level)[level]


def quantiles(values: np.ndarray) -> np.ndarray:
    """Each value's rank on a scale from 0 to 1. Equal values share the mean of their ranks."""
    return _sum_below(values, np.ones(len(values)), 0.5) / len(values)


def spearman(ratings: np.ndarray, scores: np.ndarray) -> tuple[float, np.ndarray]:
    """Spearman's rank correlation. It is 0 if either side is constant, and so has no order."""
    pairs = len(ratings)
    # The correlation is the cosine between the two sides' centred ranks.
    u, v = quantiles(ratings) - 0.5, quantiles(scores) - 0.5
    if not (norm := np.sqrt((u @ u) * (v @ v))):
        return 0.0, np.zeros(pairs)

    def through_ranks(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The indirect effect of one more copy of a pair: it raises the ranks above its own."""
        return _sum_below(-values, weights, 0.5) / pairs

    value = float(u @ v / norm)
    influences = (u * v + through_ranks(ratings, v) + through_ranks(scores, u)) / norm
    for values, ranks in ((ratings, u), (scores, v)):
        influences -= value * (ranks**2 / 2 + through_ranks(values, ranks)) / (ranks @ ranks)
    return value, influences - influences.mean()


def average_precision(targets: np.ndarray, scores: np.ndarray) -> tuple[float, np.ndarray]:
    """The mean, over the positive pairs, of the precision among the pairs that score no less."""
    if not (positives := targets.sum()):
        return 0.0, np.zeros(len(targets))
    retrieved = _sum_below(-scores, np.ones(len(scores)), 1)
    precision = _sum_below(-scores, targets, 1) / retrieved
    value = float(precision @ targets / positives)
    # A pair also counts in the precision of every positive pair that it does not score below.
    gain, loss = (_sum_below(scores, targets * each / retrieved, 1) for each in (1, precision))
    return value, (targets * (precision - value + gain) - loss) / positives


RANKING_METRICS = {SPEARMAN: spearman, "average_precision": average_precision}
