"""Whether a paper's scores are reproduced: our score for each of its rows, against its own."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from lexrel.evaluation.ranking import spearman
from lexrel.evaluation.simulation import GAP
from pipeline.papers import Paper
from pipeline.params import Params
from pipeline.report.results import Column, Results, decimal, group_column

# With a lower rank correlation than this, the rows do not count as being in the paper's order.
LEAST_CORRELATION = 0.7
RULE = (
    "A paper's scores count as reproduced if, on each benchmark, the mean distance is at most "
    f"{decimal(GAP, 2)} and the rank correlation is at least {decimal(LEAST_CORRELATION, 1)}. They "
    "are partly reproduced if only some of these conditions are met."
)


class Row(NamedTuple):
    """One model of a paper's table. Both scores are means over the benchmark's datasets."""

    model: str
    kind: str
    published: float
    ours: float
    # How far our score is from the published one on each dataset.
    distances: list[float]


class Agreement(NamedTuple):
    """A paper's rows on one of its benchmarks."""

    benchmark: str
    metric: str
    vectors: list[str]
    rows: list[Row]
    stale: str

    @property
    def distance(self) -> float:
        """The mean absolute difference. A gain on one dataset cannot hide a loss on another."""
        return fmean(each for row in self.rows for each in row.distances)

    @property
    def correlation(self) -> float:
        """Spearman's correlation of our scores with the published; 0 if ours are all equal."""
        published, ours = np.transpose([(row.published, row.ours) for row in self.rows])
        return spearman(published, ours)[0]


def _rows(results: Results, paper: Paper, mean: Column) -> Iterator[Row]:
    columns = [mean, *mean.by_dataset()]
    for kind, models in paper.rows.items():
        for model in models:
            both = [(results.published_mean(model, c), results.mean(model, c)) for c in columns]
            known = [(a, b) for a, b in both if a is not None and b is not None]
            if len(known) == len(columns):
                yield Row(model, kind, *known[0], [abs(a - b) for a, b in known[1:]])


def agreements(params: Params, results: Results, paper: Paper) -> Iterator[Agreement]:
    """Compare with the paper on each benchmark where we ran enough of its rows to rank them.

    A benchmark whose scores are set against a range of repeats is left to `ranges`.
    """
    for name, benchmark in paper.benchmarks.items():
        if benchmark.group in params.datasets and not benchmark.within:
            mean = group_column(params, benchmark.group, benchmark.split)
            if len(rows := list(_rows(results, paper, mean))) > 2:
                models = [row.model for row in rows]
                vectors = results.vectors(models, [mean])
                yield Agreement(name, mean.metric, vectors, rows, results.stale(models, mean))


def outcome(found: Sequence[Agreement]) -> str:
    """The words that complete "its scores are", by RULE."""
    met = [
        c for each in found for c in (each.distance <= GAP, each.correlation >= LEAST_CORRELATION)
    ]
    return "reproduced" if all(met) else "partly reproduced" if any(met) else "not reproduced"
