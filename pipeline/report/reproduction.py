"""Whether a paper's numbers come back: our score for each row, against the published one."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from scipy.stats import spearmanr

from lexrel.evaluation.simulation import GAP
from pipeline.params import Params
from pipeline.report.papers import Paper, read_papers
from pipeline.report.results import Column, Results, decimal, signed
from pipeline.report.table import Table
from pipeline.training.records import STALE

# With a lower rank correlation than this, the rows do not count as being in the paper's order.
LEAST_CORRELATION = 0.7
RULE = (
    f"Numbers come back if, on each benchmark, the mean distance is at most {decimal(GAP, 2)} and "
    f"the rank correlation at least {decimal(LEAST_CORRELATION, 1)}. They partly do if any of "
    "these holds."
)


class Row(NamedTuple):
    model: str
    kind: str
    # Both are means over the benchmark's datasets.
    published: float
    ours: float
    # How far apart the two are on each dataset.
    distances: list[float]


class Agreement(NamedTuple):
    """A paper's rows on one of its benchmarks."""

    benchmark: str
    metric: str
    vectors: str
    rows: list[Row]
    stale: str

    @property
    def distance(self) -> float:
        """It is taken on each dataset, so that one's gain cannot hide another's loss."""
        return fmean(each for row in self.rows for each in row.distances)

    @property
    def correlation(self) -> float:
        """Spearman's, between the rows' means. Rows that all score the same have no order."""
        published, ours = zip(*((row.published, row.ours) for row in self.rows), strict=True)
        return float(spearmanr(published, ours).statistic) if len(set(ours)) > 1 else 0.0


def _rows(results: Results, paper: Paper, mean: Column) -> Iterator[Row]:
    columns = [mean, *(mean._replace(datasets=(dataset,)) for dataset in mean.datasets)]
    for kind, models in paper.rows.items():
        for model in models:
            both = [(results.published_mean(model, c), results.mean(model, c)) for c in columns]
            known = [(a, b) for a, b in both if a is not None and b is not None]
            if len(known) == len(columns):
                yield Row(model, kind, *known[0], [abs(a - b) for a, b in known[1:]])


def agreements(params: Params, results: Results, paper: Paper) -> list[Agreement]:
    """One for each benchmark that has enough of the paper's rows to put in order."""
    found = []
    for name, benchmark in paper.benchmarks.items():
        if datasets := tuple(params.datasets.get(benchmark.group, ())):
            metric = params.groups[benchmark.group].task.metric
            mean = Column(name, datasets, benchmark.split, metric)
            if len(rows := list(_rows(results, paper, mean))) > 2:
                sources = (
                    s for r in rows for s in results.vectors(r.model, datasets[0]).split("+")
                )
                stale = STALE * any(results.is_stale(row.model, mean) for row in rows)
                found.append(Agreement(name, metric, "+".join(dict.fromkeys(sources)), rows, stale))
    return found


def outcome(found: Sequence[Agreement]) -> str:
    """To follow "its numbers"."""
    met = [
        c for each in found for c in (each.distance <= GAP, each.correlation >= LEAST_CORRELATION)
    ]
    return "come back" if all(met) else "partly come back" if any(met) else "do not come back"


def reproduction_table(params: Params, results: Results) -> Table:
    found = [(a, each) for a, p in read_papers().items() for each in agreements(params, results, p)]
    rows = [
        [
            about,
            each.benchmark + each.stale,
            each.vectors,
            str(len(each.rows)),
            decimal(each.distance),
            signed(fmean(row.ours - row.published for row in each.rows)),
            decimal(max(max(row.distances) for row in each.rows)),
            decimal(each.correlation, 2),
        ]
        for about, each in found
    ]
    header = ["Paper", "Benchmark", "Our vectors", "Rows", "Mean distance", "Ours less published"]
    note = (
        "Over the rows that each paper measured itself, in its own metric. Distances are taken on "
        f"each dataset, and Spearman's correlation between the rows' means. {RULE}"
    )
    header += ["Largest distance", "Rank correlation"]
    return Table("Do the papers' numbers come back?", header, rows, note, 3)
