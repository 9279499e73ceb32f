"""Looks up our scores, averaged over seeds, and the published ones that stand beside them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from statistics import fmean, stdev
from typing import NamedTuple

from pipeline.evaluation.scored import Scored
from pipeline.papers import PublishedScores, main_datasets
from pipeline.params import Params
from pipeline.report import marks
from pipeline.report.cells import Cell, decimal, with_marks, with_part
from pipeline.report.rendering import sentence
from pipeline.report.table import Table
from pipeline.training.records import NOT_RUN_HERE

# How the report names each metric.
METRICS = {
    "precision": "P",
    "recall": "R",
    "f1": "F1",
    "f1_unseen": "F1 unseen",
    "weighted_f1": "weighted F1",
    "average_precision": "average precision",
    "macro_f1": "macro-F1",
    "weighted_f1_no_random": "weighted F1 without random",
    "spearman": "Spearman",
}


class Column(NamedTuple):
    """One metric on one split. With several datasets it stands for the mean over them."""

    heading: str
    datasets: tuple[str, ...]
    split: str
    metric: str

    def by_dataset(self) -> list["Column"]:
        """Return a column for each of the datasets, headed by its name."""
        return [self._replace(heading=name, datasets=(name,)) for name in self.datasets]

    def qualified(self, detail: str) -> "Column":
        """Return the column with a detail, such as its split, added to its heading."""
        return self._replace(heading=f"{self.heading}, {detail}")


def group_column(params: Params, group: str, split: str, metric: str = "") -> Column:
    """Return the mean over a group's main datasets on a split, by default in its own metric."""
    datasets = tuple(main_datasets(params, group, split))
    return Column(group, datasets, split, metric or params.groups[group].task.metric)


class Results:
    """Our scores and the published ones, looked up by model and column."""

    def __init__(self, scored: list[Scored], published: PublishedScores) -> None:
        self._runs = {(s.run.model, s.run.dataset, s.run.split): s for s in scored}
        self._published = published

    def runs(self, model: str, column: Column) -> list[Scored]:
        """Return the model's run on each of the column's datasets, or none if any is missing."""
        keys = [(model, dataset, column.split) for dataset in column.datasets]
        return [self._runs[key] for key in keys] if self._runs.keys() >= {*keys} else []

    def stale(self, models: Iterable[str], column: Column) -> str:
        """Return the stale mark if any of these models' scores in the column is out of date."""
        return marks.stale(run for model in models for run in self.runs(model, column))

    def vectors(self, models: Iterable[str], columns: Sequence[Column]) -> list[str]:
        """Name the sources of the vectors that these models read."""
        runs = (run for pair in product(models, columns) for run in self.runs(*pair))
        sources = (name for run in runs for name in run.record.origin.vectors.split("+"))
        return [name for name in dict.fromkeys(sources) if name not in ("none", NOT_RUN_HERE)]

    def by_seed(self, model: str, column: Column) -> list[float]:
        """Return the test score of each seed or repeat, as a mean over the column's datasets."""
        by_dataset = [
            [s.test[column.metric] for s in run.record.seeds.values() if column.metric in s.test]
            for run in self.runs(model, column)
        ]
        return [fmean(seed) for seed in zip(*by_dataset, strict=False)]

    def mean(self, model: str, column: Column) -> float | None:
        """Return our test score as a mean over the seeds, or None if it was not measured."""
        values = self.by_seed(model, column)
        return fmean(values) if values else None

    def cell(self, model: str, column: Column, show_sd: bool = True) -> str:
        """Return our score as a table's cell, with its standard deviation and its marks.

        A deviation that is not shown, or that rounds to zero, still goes to a spreadsheet.
        """
        values = self.by_seed(model, column)
        sd = decimal(stdev(values)) if len(values) > 1 else ""
        pattern = " ±{}" if show_sd and sd != decimal(0) else ""
        cell = with_part(decimal(self.mean(model, column)), "SD", sd, pattern)
        collapsed = marks.COLLAPSED if any(r.collapsed for r in self.runs(model, column)) else ""
        return with_marks(cell, collapsed + self.stale([model], column))

    def published_mean(self, model: str, column: Column) -> float | None:
        """Return the published score, or None if any of the column's datasets lacks one."""
        return self._published.mean(model, column.datasets, column.split, column.metric)

    def published(self, model: str, column: Column) -> str:
        """Return the published score as text, which is empty if there is none."""
        return decimal(self.published_mean(model, column))

    def published_models(self, column: Column) -> list[str]:
        """List the models that have a published score in the column, from the highest down."""
        models = self._published.models
        means = {model: mean for model in models if (mean := self.published_mean(model, column))}
        return sorted(means, key=lambda model: -means[model])

    def paper(self, model: str, *columns: Column) -> str:
        """Name the papers that published the model's scores in these columns."""
        found = (self._published.figures(model, c.datasets, c.split, c.metric) for c in columns)
        papers = (paper or "an unnamed paper" for figures in found for _, paper in figures)
        return ", ".join(dict.fromkeys(papers))

    def _row(self, model: str, columns: Sequence[Column]) -> list[str]:
        cells = []
        for column in columns:
            cell = with_part(self.cell(model, column), "published", self.published(model, column))
            cells.append((cell, self.runs(model, column)))
        return marks.with_origin_marks(marks.starred(model), cells)

    def _sources(self, models: Sequence[str], columns: Sequence[Column]) -> str:
        """Say where a table's published figures and vectors are from, and what went unanswered."""
        by_paper, unanswered = defaultdict(list), {}
        for model in models:
            if paper := self.paper(model, *columns):
                by_paper[paper].append(model)
            records = {run.run: run.record for c in columns for run in self.runs(model, c)}
            seeds = (seed for record in records.values() for seed in record.seeds.values())
            unanswered[model] = sum(seed.unanswered for seed in seeds)
        papers = sorted(by_paper.items(), key=lambda item: -len(item[1]))
        vectors = self.vectors(models, columns)
        return sentence("sources of scores", papers=papers, unanswered=unanswered, vectors=vectors)

    def table(
        self,
        title: str,
        models: Sequence[str],
        columns: Sequence[Column],
        note: str = "",
        rivals: Sequence[str] = (),
    ) -> Table:
        """Make a row for each model, leaving out rows and columns in which nothing was measured.

        `rivals` are models that lexrel does not run. Their rows hold published scores alone.
        """
        columns = [c for c in columns if any(self.by_seed(model, c) for model in models)]
        shown = [m for m in models if any(self.by_seed(m, column) for column in columns)]
        rows = [self._row(model, columns) for model in shown]
        for model in rivals:
            if paper := self.paper(model, *columns):
                figures = (self.published(model, column) for column in columns)
                cells = (Cell(figure, {"published": figure}) for figure in figures)
                rows.append([f"{model}, as published by {paper}", *cells])
        note = f"{note} {self._sources(shown, columns)}".strip()
        return Table(title, ["Model", *(column.heading for column in columns)], rows, note)
