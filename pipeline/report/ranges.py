"""Sets published scores against the range that our own repeats give.

This is for a paper whose split is not published. Its scores come from one draw of the same kind as
ours, so they should look like one more repeat.
"""

from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from pipeline.papers import Paper
from pipeline.params import Params
from pipeline.report.results import Results, group_column

MEAN = "mean"
WITHIN, BELOW, ABOVE = "within our range", "below our range", "above our range"


class Placed(NamedTuple):
    """One published score, on a dataset or as the mean over them, and ours in each repeat."""

    model: str
    kind: str
    dataset: str
    published: float
    repeats: list[float]

    @property
    def ours(self) -> float:
        return fmean(self.repeats)

    @property
    def position(self) -> str:
        if self.published < min(self.repeats):
            return BELOW
        return ABOVE if self.published > max(self.repeats) else WITHIN


class Ranges(NamedTuple):
    benchmark: str
    metric: str
    vectors: list[str]
    scores: list[Placed]
    stale: str


def ranges(params: Params, results: Results, paper: Paper) -> Iterator[Ranges]:
    for name, benchmark in paper.benchmarks.items():
        if benchmark.within and benchmark.group in params.datasets:
            mean = group_column(params, benchmark.group, benchmark.within)._replace(heading=MEAN)
            scores = [
                Placed(model, kind, column.heading, published, repeats)
                for kind, models in paper.rows.items()
                for model in models
                for column in (*mean.by_dataset(), mean)
                if (repeats := results.by_seed(model, column))
                and (
                    published := results.published_mean(
                        model, column._replace(split=benchmark.split)
                    )
                )
            ]
            if models := list(dict.fromkeys(each.model for each in scores)):
                vectors = results.vectors(models, [mean])
                yield Ranges(name, mean.metric, vectors, scores, results.stale(models, mean))
