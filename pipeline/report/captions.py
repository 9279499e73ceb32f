"""What to see in each figure, read off the data that it shows."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import polars as pl

from pipeline.report.answer import listed
from pipeline.report.figures import PUBLISHED, Point
from pipeline.report.reproduction import Agreement
from pipeline.report.tables.scores import RUN_HERE

_LOW_THRESHOLD, _HIGH_THRESHOLD = 0.25, 0.75


def _highest(scores: Mapping[str, float]) -> str:
    return max(scores, key=scores.__getitem__)


def _share(count: int, total: int, things: str) -> str:
    if count == total > 1:
        return f"both {things}" if total == 2 else f"all {total} {things}"
    return f"{count} of the {total} {things}"


def _tally(winners: Iterable[str], things: str) -> str:
    counts = Counter(winners)
    (first, most), *others = counts.most_common()
    shares = [f"{name} on {count}" for name, count in others]
    return listed([f"{first} on {_share(most, counts.total(), things)}", *shares])


def answer(found: Sequence[Agreement]) -> str:
    rows = [row for each in found for row in each.rows]
    below = sum(row.ours < row.published for row in rows)
    return (
        "Each point is a row of a paper's table, as a mean over the datasets. On the line, ours "
        f"equals the published score; {_share(below, len(rows), 'points')} lie below it. The "
        "published ones are on the papers' own vectors and, but for Nguyen, on their own splits."
    )


def intervals(scores: Mapping[str, Mapping[str, Sequence[float]]]) -> str:
    best = (_highest({name: found[0] for name, found in row.items()}) for row in scores.values())
    covered = sum(
        name.startswith(RUN_HERE.lower()) and found[1] <= row[PUBLISHED][0] <= found[2]
        for row in scores.values()
        for name, found in row.items()
    )
    return (
        f"Furthest right is {_tally(best, 'test sets')}. The published figure lies within the "
        f"interval of the paper's model on {_share(covered, len(scores), 'test sets')}. The "
        "intervals are wide, which is why the verdicts pair the models and pool the datasets."
    )


def cost(panels: Mapping[str, Sequence[Point]]) -> str:
    best = (max(points, key=lambda point: point.score).model for points in panels.values())
    return (
        "Higher and further left is better, so pick from the line: no cheaper model beats those on "
        f"it. At the top is {_tally(best, 'benchmarks')}. The yardsticks show the floor."
    )


def thresholds(sweep: pl.DataFrame) -> str:
    middle = sweep.filter(pl.col("threshold").is_between(_LOW_THRESHOLD, _HIGH_THRESHOLD))
    metrics = pl.col("weighted_f1", "f1")
    moves = middle.group_by("dataset").agg(metrics.max() - metrics.min())
    steadier = len(moves.filter(pl.col("weighted_f1") < pl.col("f1")))
    return (
        f"Compare the two solid lines. Between thresholds {_LOW_THRESHOLD} and {_HIGH_THRESHOLD}, "
        "weighted F1 moves less than positive-class F1 on "
        f"{_share(steadier, len(moves), 'datasets')}; "
        "there it hides what the threshold does to the pairs that entail."
    )


def mean_weights(weights: Mapping[str, Mapping[str, float]]) -> str:
    favoured = _tally(map(_highest, weights.values()), "datasets")
    return f"The tallest bar is the context that the gates trust most: {favoured}."


def case_weights(weights: Mapping[str, Mapping[str, float]]) -> str:
    [(pair, by_context)] = weights.items()
    least = min(by_context, key=by_context.__getitem__)
    return f"For {pair} the gates trust {_highest(by_context)} most, and {least} least."
