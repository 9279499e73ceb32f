"""Confidence intervals and paired significance tests for the scores of models on word pairs.

A score varies for two reasons, and both are counted. The first is the sample of words in the test
set. To first order a metric is a sum of the pairs' influences, and two pairs may be correlated if
they share a word, so this variance is estimated as for dyadic data. The second is the luck of
training: the variance of each model's mean over its seeds or, on a repeated split, of the mean over
the repeats. Welch's t test combines the two, since either may rest on few values.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexrel.evaluation.metrics import NO_RANDOM, linearised
from lexrel.evaluation.ranking import RANKING_METRICS, SPEARMAN
from lexrel.evaluation.student import critical_value, two_sided_p

# The significance level, and the verdict on a difference that does not reach it.
LEVEL = 0.05
UNCLEAR = "too close to tell"
# The square of the normal distribution's critical value, as in Wilson's interval.
_Z_SQUARED = 1.96**2
# `interval` raises the degrees of freedom of the test set's variance to this many.
_MIN_DF = 5


class Contest(NamedTuple):
    """The predictions of the models that are compared on one test set, and its true labels.

    The quantity under test is a weighted sum of the models' scores. For the lead of one model over
    a rival, the weights are 1 and -1.
    """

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
    """A difference between scores, with the ends of its confidence interval and its p-value."""

    difference: float
    low: float
    high: float
    p_value: float


class _Variance(NamedTuple):
    """One component of a score's variance, with the degrees of freedom of its estimate."""

    variance: float
    df: float


class _PairGraph(NamedTuple):
    """The distinct pairs of a test. A pair, its reverse and its repeats are one observation."""

    # The numbers of each distinct pair's two words.
    first: np.ndarray
    second: np.ndarray
    # The number of each row's pair.
    of_row: np.ndarray


def _pair_graph(words: np.ndarray) -> _PairGraph:
    """Number the words and the distinct unordered pairs in an array with two words a row."""
    ends = np.sort(np.unique(words, return_inverse=True)[1].reshape(-1, 2), axis=1)
    pairs, of_row = np.unique(ends @ [ends.max() + 1, 1], return_inverse=True)
    first, second = np.divmod(pairs, ends.max() + 1)
    return _PairGraph(first, second, of_row)


def _dyadic_variance(graph: _PairGraph, influences: np.ndarray) -> _Variance:
    """Variance of the score, allowing pairs that share a word to be correlated."""
    first, second, of_row = graph
    by_pair = np.bincount(of_row, influences)
    # The sum over words counts the square of each pair twice, so one count is subtracted.
    twice = by_pair * (first != second)
    by_word = np.bincount(np.r_[first, second], np.r_[by_pair, twice])
    variance = float(max(by_word @ by_word - twice @ twice, by_pair @ by_pair))
    # A variance that rests on a few pairs or words is uncertain: it has few degrees of freedom.
    # NumPy squares twice far quicker than it takes a fourth power.
    of_words, of_twice, of_pairs = (((x**2) ** 2).sum() for x in (by_word, twice, by_pair))
    fourth = max(of_words - of_twice, of_pairs, 1e-300)
    return _Variance(variance, max(variance**2 / fourth, 1))


def _combined_df(components: Sequence[_Variance]) -> float:
    """Combine the components' degrees of freedom, as Satterthwaite does but more cautiously.

    Each variance is weighted by its critical value, which is large if it has few degrees of
    freedom. Two or three seeds often agree by luck, and the usual weights would then overlook them.
    """
    variances, dfs = np.transpose(components)
    weights = variances * [critical_value(LEVEL, df) for df in dfs]
    return float(weights.sum() ** 2 / (weights**2 / dfs).sum())


def _strata(targets: np.ndarray, metric: str) -> np.ndarray:
    """Give each pair the number of its stratum: a set of pairs with a fixed share of the metric.

    Macro-F1 has a stratum for each label, however few pairs the label has. Pairs that can only
    count as false positives, such as the negatives under F1, get the number 0.
    """
    if metric == "macro_f1":
        return targets + 1
    if metric in ("f1", "average_precision"):
        return (targets == 1).astype(int)
    return (targets > 0).astype(int) if metric == NO_RANDOM else np.ones(len(targets), int)


class _Score(NamedTuple):
    """The value of a metric, broken down by pair in two ways."""

    value: float
    # How much one more copy of each pair would move the value.
    influences: np.ndarray
    # The value, shared out among the pairs that it rests on.
    credits: np.ndarray


def _score(targets: np.ndarray, predicted: np.ndarray, metric: str, labels: int) -> _Score:
    """Score one run's predictions on one test set. `labels` is the number of labels."""
    strata = _strata(targets, metric)
    sizes = np.bincount(strata)
    if metric in RANKING_METRICS:
        value, influences = RANKING_METRICS[metric](targets, predicted)
    else:
        cells = targets * labels + predicted
        confusion = np.bincount(cells, minlength=labels**2).reshape(labels, labels)
        value, by_cell = linearised(confusion, metric)
        influences = by_cell.ravel()[cells]
    if metric == "macro_f1":
        f1 = 2 * confusion.diagonal() / np.maximum(confusion.sum(0) + confusion.sum(1), 1)
        return _Score(value, influences, f1[targets] / np.count_nonzero(sizes) / sizes[strata])
    return _Score(value, influences, value * (strata > 0) / sizes[strata])


def _variance_of_mean(values: np.ndarray) -> _Variance:
    return _Variance(float(np.var(values, ddof=1)) / len(values), len(values) - 1)


def _weighted_sum(
    contest: Contest, share: float, metric: str, labels: int
) -> tuple[_Score, list[_Variance]]:
    """Return the contest's weighted sum of scores, times `share`, and its training variances."""
    targets, _, models, repeats = contest
    influences, credits = np.zeros((2, len(targets)))
    tests = [slice(None)] if repeats is None else [repeats == n for n in np.unique(repeats)]
    # For each model: its weighted scores, with a row for each seed and a column for each repeat.
    values = [np.empty((len(predictions), len(tests))) for _, predictions in models]
    for (weight, predictions), table in zip(models, values, strict=True):
        for seed, test in np.ndindex(table.shape):
            rows = tests[test]
            score = _score(targets[rows], predictions[seed, rows], metric, labels)
            table[seed, test] = share * weight * score.value
            influences[rows] += share * weight / table.size * score.influences
            credits[rows] += share * weight / table.size * score.credits
    # The models of one repeat share its split, so there it is their sum that varies.
    samples = [t[:, 0] for t in values] if repeats is None else [np.vstack(values).sum(axis=0)]
    total = float(sum(table.mean() for table in values))
    components = [_variance_of_mean(sample) for sample in samples if len(sample) > 1]
    return _Score(total, influences, credits), components


def paired_test(
    contests: Sequence[Contest], metric: str, labels: int, level: float = LEVEL
) -> Effect:
    """Estimate the mean lead over the contests, and test whether it differs from zero.

    `labels` is the number of labels, and the interval has a confidence of 1 - `level`.
    """
    sums = [_weighted_sum(each, 1 / len(contests), metric, labels) for each in contests]
    total = sum(score.value for score, _ in sums)
    influences = np.concatenate([score.influences for score, _ in sums])
    credits = np.concatenate([score.credits for score, _ in sums])
    # If one system finds a label's only pair and the other misses it, another copy of the pair
    # would change neither F1, so its influence is 0. But between equal systems it could have gone
    # the other way. Adding the credits gives the variance under that hypothesis, as McNemar's does.
    graph = _pair_graph(np.concatenate([contest.words for contest in contests]))
    observed = _dyadic_variance(graph, influences)
    under_null = max(observed, _dyadic_variance(graph, influences + credits))
    components = [under_null, *(component for _, of_training in sums for component in of_training)]
    standard_error = sum(component.variance for component in components) ** 0.5
    if standard_error < 1e-10:
        return Effect(total, total, total, 1.0)
    df = _combined_df(components)
    margin = critical_value(level, df) * standard_error
    if margin < abs(total):
        # The further the interval is from zero, the less plausible it is that the systems are
        # equal. So its width moves from the variance under that hypothesis to the observed one.
        spare = (under_null.variance - observed.variance) * (1 - margin / abs(total))
        margin *= (1 - spare / standard_error**2) ** 0.5
    return Effect(total, total - margin, total + margin, two_sided_p(total / standard_error, df))


def interval(
    targets: np.ndarray,
    words: np.ndarray,
    predictions: np.ndarray,
    metric: str,
    labels: int,
    repeats: np.ndarray | None = None,
) -> tuple[float, float, float]:
    """Return one model's mean score over its seeds or repeats, and its 95% interval's ends.

    The arguments are those of a `Contest`, and `labels` is the number of labels.
    """
    contest = Contest(targets, words, [(1, predictions)], repeats)
    (mean, influences, credits), components = _weighted_sum(contest, 1, metric, labels)
    graph = _pair_graph(words)
    variance, df = _dyadic_variance(graph, influences)
    # If a model makes only one or two errors, the variance has about one degree of freedom, and the
    # margin would be twelve standard errors. Wilson's term below already allows for that case. So
    # the degrees of freedom are raised, unless the test set itself rests on so few words.
    test_df = _dyadic_variance(graph, np.ones(len(targets))).df
    components.append(_Variance(variance, max(df, min(test_df, _MIN_DF))))
    standard_error = sum(component.variance for component in components) ** 0.5
    margin = 0.0
    if standard_error > 1e-10:
        margin = critical_value(LEVEL, _combined_df(components)) * standard_error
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
    wilson_share = (sizes > 0) * _Z_SQUARED / (sizes + _Z_SQUARED)
    missed = 1 / max(int(np.count_nonzero(sizes)), 1) - scored
    below = float(np.hypot(margin, np.linalg.norm(wilson_share * scored)))
    above = float(np.hypot(margin, np.linalg.norm(wilson_share * missed)))
    return mean, max(mean - below, 0.0), min(mean + above, 1.0)


def holm(p_values: Sequence[float]) -> list[float]:
    """Correct p-values for multiple comparisons by the Holm-Bonferroni method, in their order."""
    order = np.argsort(p_values)
    scaled = np.maximum.accumulate(np.sort(p_values) * np.arange(len(p_values), 0, -1))
    return np.minimum(scaled, 1)[np.argsort(order)].tolist()


def verdict(difference: float, corrected_p: float, ahead: str, behind: str) -> str:
    """Return `ahead` or `behind` by the sign of a significant difference, or else `UNCLEAR`."""
    if corrected_p >= LEVEL:
        return UNCLEAR
    return ahead if difference > 0 else behind
