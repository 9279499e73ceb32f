"""Compares published scores with the range that our own repeated splits give.

This is for a paper whose split is not published. Its scores come from one split of the same kind as
ours, so they should look like one more repeat.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from pipeline.papers import Paper
from pipeline.params import Params
from pipeline.report.reproduction import paper_models
from pipeline.report.results import Results, group_column

# This stands in place of a dataset's name for the mean over the datasets.
MEAN = "mean"
WITHIN, BELOW, ABOVE = "within", "below", "above"


class RangeCheck(NamedTuple):
    """One published score, on a dataset or as the mean over them, and ours in each repeat."""

    model: str
    # The heading that papers.yaml lists the model under, such as "its baselines".
    kind: str
    dataset: str
    published: float
    repeats: list[float]

    @property
    def position(self) -> str:
        """Whether the published score is within, below or above the range of our repeats."""
        if self.published < min(self.repeats):
            return BELOW
        return ABOVE if self.published > max(self.repeats) else WITHIN


class Ranges(NamedTuple):
    """The checks of all of a paper's scores on one of its benchmarks."""

    metric: str
    vectors: list[str]
    scores: list[RangeCheck]
    stale: str


def ranges(params: Params, results: Results, paper: Paper) -> Iterator[Ranges]:
    """Check the paper's scores on each benchmark for which papers.yaml names a split `within`."""
    for benchmark in paper.benchmarks.values():
        if not (benchmark.within and benchmark.group in params.datasets):
            continue
        mean = group_column(params, benchmark.group, benchmark.within)._replace(heading=MEAN)
        checks = []
        for (kind, model), column in product(paper_models(paper), [*mean.by_dataset(), mean]):
            repeats = results.by_seed(model, column)
            published = results.published_mean(model, column._replace(split=benchmark.split))
            if repeats and published:
                checks.append(RangeCheck(model, kind, column.heading, published, repeats))
        if models := [each.model for each in checks]:
            vectors = results.vectors(models, [mean])
            yield Ranges(mean.metric, vectors, checks, results.stale(models, mean))
