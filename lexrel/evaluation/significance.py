"""Intervals and paired tests that count the test's words and the luck of training as noise.

The words' share of the variance is that of dyadic data: to first order a metric is a sum over
pairs, and two pairs may be correlated if they share a word. Training's share is the variance of
each model's mean over its seeds or, on a repeated split, of the mean over the repeats. Welch's t
test joins the two, since either may rest on few values.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexrel.evaluation.metrics import NO_RANDOM, linearised
from lexrel.evaluation.ranking import RANKING_METRICS, SPEARMAN
from lexrel.evaluation.student import critical_value, two_tails

LEVEL = 0.05
UNCLEAR = "too close to tell"
# The square of the normal distribution's critical value, as in Wilson's interval.
_Z_SQUARED = 1.96**2
_ENOUGH_FREEDOM = 5


class Contest(NamedTuple):
    """A weighted sum of models' scores on one test set."""

    targets: np.ndarray
    # One row for each pair, with its two words as text or as numbers.
    words: np.ndarray
    # For each model: its weight, which is negative for a rival, and its predicted labels, with a
    # row for each seed and a column for each pair. A ranking metric takes scores instead.
    models: Sequence[tuple[float, np.ndarray]]
    # On a repeated split the repeats' test pairs follow one another, and this has each one's
    # repeat. Each model then has a single row.
    repeats: np.ndarray | None = None


class Effect(NamedTuple):
    difference: float
    low: float
    high: float
    p_value: float


class _Noise(NamedTuple):
    variance: float
    freedom: float


class _Graph(NamedTuple):
    """The distinct pairs of a test. A pair, its reverse and its repeats are one observation."""

    # The numbers of each distinct pair's two words.
    first: np.ndarray
    second: np.ndarray
    # The number of each row's pair.
    of_row: np.ndarray


def _graph(words: np.ndarray) -> _Graph:
    ends = np.sort(np.unique(words, return_inverse=True)[1].reshape(-1, 2), axis=1)
    pairs, of_row = np.unique(ends @ [ends.max() + 1, 1], return_inverse=True)
    first, second = np.divmod(pairs, ends.max() + 1)
    return _Graph(first, second, of_row)


def _word_noise(graph: _Graph, influences: np.ndarray) -> _Noise:
    """Variance of the score, allowing pairs that share a word to be correlated."""
    first, second, of_row = graph
    by_pair = np.bincount(of_row, influences)
    # A pair stands under both of its words, so it is taken off once.
    twice = by_pair * (first != second)
    by_word = np.bincount(np.r_[first, second], np.r_[by_pair, twice])
    variance = float(max(by_word @ by_word - twice @ twice, by_pair @ by_pair))
    # A variance that rests on a few pairs or words is uncertain: it has few degrees of freedom.
    fourth = max((by_word**4).sum() - (twice**4).sum(), (by_pair**4).sum(), 1e-300)
    return _Noise(variance, max(variance**2 / fourth, 1))


def _freedom(noises: Sequence[_Noise]) -> float:
    """Satterthwaite's degrees of freedom, with more weight on the noises that are least sure.

    Two or three seeds often agree by luck, and his own weights would then overlook them.
    """
    variances, freedoms = np.transpose(noises)
    weights = variances * [critical_value(LEVEL, freedom) for freedom in freedoms]
    return float(weights.sum() ** 2 / (weights**2 / freedoms).sum())


def _strata(targets: np.ndarray, metric: str) -> np.ndarray:
    """Number the sets of pairs that weigh the same in the metric, however few pairs each one has.

    Macro-F1 has such a set for each label. The pairs that only count as false alarms get 0.
    """
    if metric == "macro_f1":
        return targets + 1
    if metric in ("f1", "average_precision"):
        return (targets == 1).astype(int)
    return (targets > 0).astype(int) if metric == NO_RANDOM else np.ones(len(targets), int)


class _Score(NamedTuple):
    value: float
    # How much one more copy of each pair would move the value.
    influences: np.ndarray
    # The value, shared out among the pairs that it rests on.
    credits: np.ndarray


def _score(targets: np.ndarray, said: np.ndarray, metric: str, labels: int) -> _Score:
    strata = _strata(targets, metric)
    sizes = np.bincount(strata)
    if metric in RANKING_METRICS:
        value, influences = RANKING_METRICS[metric](targets, said)
    else:
        cells = targets * labels + said
        confusion = np.bincount(cells, minlength=labels**2).reshape(labels, labels)
        value, by_cell = linearised(confusion, metric)
        influences = by_cell.ravel()[cells]
    if metric == "macro_f1":
        f1 = 2 * confusion.diagonal() / np.maximum(confusion.sum(0) + confusion.sum(1), 1)
        return _Score(value, influences, f1[targets] / np.count_nonzero(sizes) / sizes[strata])
    return _Score(value, influences, value * (strata > 0) / sizes[strata])


def _noise_of_mean(values: np.ndarray) -> _Noise:
    return _Noise(float(np.var(values, ddof=1)) / len(values), len(values) - 1)


def _weighted_sum(
    contest: Contest, share: float, metric: str, labels: int
) -> tuple[_Score, list[_Noise]]:
    """The contest's weighted sum of scores, times `share`, and the noise of its training."""
    targets, _, models, repeats = contest
    influences, credits = np.zeros((2, len(targets)))
    tests = [slice(None)] if repeats is None else [repeats == n for n in np.unique(repeats)]
    # For each model: its weighted scores, with a row for each seed and a column for each repeat.
    values = [np.empty((len(decisions), len(tests))) for _, decisions in models]
    for (weight, decisions), table in zip(models, values, strict=True):
        for seed, test in np.ndindex(table.shape):
            rows = tests[test]
            score = _score(targets[rows], decisions[seed, rows], metric, labels)
            table[seed, test] = share * weight * score.value
            influences[rows] += share * weight / table.size * score.influences
            credits[rows] += share * weight / table.size * score.credits
    # The models of one repeat share its split, so there it is their sum that varies.
    samples = [t[:, 0] for t in values] if repeats is None else [np.vstack(values).sum(axis=0)]
    total = float(sum(table.mean() for table in values))
    noises = [_noise_of_mean(sample) for sample in samples if len(sample) > 1]
    return _Score(total, influences, credits), noises


def paired_test(
    contests: Sequence[Contest], metric: str, labels: int, level: float = LEVEL
) -> Effect:
    """The mean lead over the contests, its interval, and the p-value of its being zero."""
    found = [_weighted_sum(each, 1 / len(contests), metric, labels) for each in contests]
    total = sum(score.value for score, _ in found)
    influences = np.concatenate([score.influences for score, _ in found])
    credits = np.concatenate([score.credits for score, _ in found])
    # If one system finds a label's only pair and the other misses it, another copy of the pair
    # would change neither F1, so its influence is 0. But between equal systems it could have gone
    # the other way. Adding the credits gives the variance under that hypothesis, as McNemar's does.
    graph = _graph(np.concatenate([contest.words for contest in contests]))
    observed = _word_noise(graph, influences)
    if_equal = max(observed, _word_noise(graph, influences + credits))
    noises = [if_equal, *(noise for _, of_training in found for noise in of_training)]
    error = sum(noise.variance for noise in noises) ** 0.5
    if error < 1e-10:
        return Effect(total, total, total, 1.0)
    freedom = _freedom(noises)
    margin = critical_value(level, freedom) * error
    if margin < abs(total):
        # The further the interval stays from zero, the less that hypothesis bears on its width.
        spare = (if_equal.variance - observed.variance) * (1 - margin / abs(total))
        margin *= (1 - spare / error**2) ** 0.5
    return Effect(total, total - margin, total + margin, two_tails(total / error, freedom))


def interval(
    targets: np.ndarray,
    words: np.ndarray,
    decisions: np.ndarray,
    metric: str,
    labels: int,
    repeats: np.ndarray | None = None,
) -> tuple[float, float, float]:
    """One model's mean score over its seeds or repeats, and the ends of its 95% interval."""
    contest = Contest(targets, words, [(1, decisions)], repeats)
    (mean, influences, credits), noises = _weighted_sum(contest, 1, metric, labels)
    variance, freedom = _word_noise(graph := _graph(words), influences)
    # One or two errors leave a single degree of freedom, and so twelve standard errors, although
    # Wilson's term below allows for them. Only a test that itself hangs on few words keeps so few.
    of_test = _word_noise(graph, np.ones(len(targets))).freedom
    noises.append(_Noise(variance, max(freedom, min(of_test, _ENOUGH_FREEDOM))))
    error = sum(noise.variance for noise in noises) ** 0.5
    margin = critical_value(LEVEL, _freedom(noises)) * error if error > 1e-10 else 0.0
    if metric == SPEARMAN:
        # A correlation's error shrinks towards 1 and -1. It is nearly even on Fisher's scale.
        inner = np.clip(mean, -1 + 1e-12, 1 - 1e-12)
        low, high = np.tanh(np.arctanh(inner) + np.array([-margin, margin]) / (1 - inner**2))
        return mean, float(low), float(high)
    # A few pairs that are all right show no variance. So, as in Wilson's interval, each stratum may
    # also lose a share of what it has scored, or gain a share of what it has missed.
    strata = _strata(targets, metric)
    scored = np.bincount(strata, credits)
    distinct = np.unique(graph.of_row * len(scored) + strata)
    sizes, scored = np.bincount(distinct % len(scored))[1:], scored[1:]
    doubt = (sizes > 0) * _Z_SQUARED / (sizes + _Z_SQUARED)
    missed = 1 / max(int(np.count_nonzero(sizes)), 1) - scored
    below, above = (float(np.hypot(margin, np.linalg.norm(doubt * x))) for x in (scored, missed))
    return mean, max(mean - below, 0.0), min(mean + above, 1.0)


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values)
    scaled = np.maximum.accumulate(np.sort(p_values) * np.arange(len(p_values), 0, -1))
    return np.minimum(scaled, 1)[np.argsort(order)].tolist()


def verdict(difference: float, corrected_p: float, ahead: str, behind: str) -> str:
    if corrected_p >= LEVEL:
        return UNCLEAR
    return ahead if difference > 0 else behind
