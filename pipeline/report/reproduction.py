"""Whether a paper's scores are reproduced: our score for each of its models, against its own."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from lexrel.evaluation.ranking import spearman
from lexrel.evaluation.simulation import GAP
from pipeline.papers import Paper
from pipeline.params import Params
from pipeline.report.results import Column, Results, group_column

# With a lower rank correlation than this, the models do not count as being in the paper's order.
MIN_CORRELATION = 0.7


class Row(NamedTuple):
    """One model of a paper's table. Both scores are means over the benchmark's datasets."""

    model: str
    # The heading that papers.yaml lists the model under, such as "pair loss".
    kind: str
    published: float
    ours: float
    # How far our score is from the published one on each dataset.
    distances: list[float]


class Agreement(NamedTuple):
    """How well our scores agree with a paper's on one of its benchmarks."""

    benchmark: str
    metric: str
    vectors: list[str]
    rows: list[Row]
    stale: str

    @property
    def distance(self) -> float:
        """The mean absolute difference, so that a gain on one dataset cannot hide a loss."""
        return fmean(each for row in self.rows for each in row.distances)

    @property
    def correlation(self) -> float:
        """Spearman's correlation of our scores with the published; 0 if ours are all equal."""
        published, ours = np.transpose([(row.published, row.ours) for row in self.rows])
        return spearman(published, ours)[0]


def paper_models(paper: Paper) -> list[tuple[str, str]]:
    """List the models that a paper ran itself, each as its kind and its name."""
    return [(kind, model) for kind, models in paper.rows.items() for model in models]


def _rows(results: Results, paper: Paper, mean: Column) -> Iterator[Row]:
    """Yield the paper's models for which both sides have a score on every dataset."""
    columns = [mean, *mean.by_dataset()]
    for kind, model in paper_models(paper):
        pairs = [(results.published_mean(model, c), results.mean(model, c)) for c in columns]
        known = [(a, b) for a, b in pairs if a is not None and b is not None]
        if len(known) == len(columns):
            means, *by_dataset = known
            yield Row(model, kind, *means, [abs(a - b) for a, b in by_dataset])


def agreements(params: Params, results: Results, paper: Paper) -> Iterator[Agreement]:
    """Compare with the paper on each benchmark where we ran enough of its models to rank them.

    A benchmark whose scores are compared with a range of repeats is left to `ranges`.
    """
    for name, benchmark in paper.benchmarks.items():
        if benchmark.group in params.datasets and not benchmark.within:
            mean = group_column(params, benchmark.group, benchmark.split)
            rows = list(_rows(results, paper, mean))
            if len(rows) > 2:
                models = [row.model for row in rows]
                vectors = results.vectors(models, [mean])
                yield Agreement(name, mean.metric, vectors, rows, results.stale(models, mean))


def outcome(found: Sequence[Agreement]) -> str:
    """Say whether the scores are reproduced: near the paper's and in its order, everywhere."""
    met = [each.distance <= GAP for each in found]
    met += [each.correlation >= MIN_CORRELATION for each in found]
    if all(met):
        return "reproduced"
    return "partly reproduced" if any(met) else "not reproduced"
