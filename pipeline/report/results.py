"""Measured scores, averaged over seeds, beside the published ones."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from statistics import fmean, stdev
from typing import NamedTuple

from pipeline.evaluation.scored import Scored
from pipeline.papers import PublishedScores, main_datasets
from pipeline.params import Params
from pipeline.report import marks
from pipeline.report.marks import starred
from pipeline.report.table import Table
from pipeline.training.records import NOT_RUN_HERE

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
        return [self._replace(heading=name, datasets=(name,)) for name in self.datasets]


def group_column(params: Params, group: str, split: str, metric: str = "") -> Column:
    """The mean over the group's main datasets on a split, by default in the group's own metric."""
    datasets = tuple(main_datasets(params, group, split))
    return Column(group, datasets, split, metric or params.groups[group].task.metric)


def decimal(value: float, digits: int = 3) -> str:
    return re.sub(r"^(-?)0", r"\1", f"{value:.{digits}f}")


def signed(value: float) -> str:
    return f"{value:+.3f}".replace("0.", ".", 1)


def span(low: float, high: float) -> str:
    return f"{signed(low)} to {signed(high)}"


def listed(items: Iterable[str]) -> str:
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


class Results:
    def __init__(self, scored: list[Scored], published: PublishedScores) -> None:
        self._runs = {(s.run.model, s.run.dataset, s.run.split): s for s in scored}
        self._published = published

    def runs(self, model: str, column: Column) -> list[Scored]:
        """The model's run on each of the column's datasets; none if any is missing."""
        keys = [(model, dataset, column.split) for dataset in column.datasets]
        return [self._runs[key] for key in keys] if self._runs.keys() >= {*keys} else []

    def stale(self, models: Iterable[str], column: Column) -> str:
        """The mark for a figure that rests on these models' scores in the column."""
        return marks.stale(run for model in models for run in self.runs(model, column))

    def vectors(self, models: Iterable[str], columns: Sequence[Column]) -> list[str]:
        """The sources of the vectors that these models read."""
        runs = (run for pair in product(models, columns) for run in self.runs(*pair))
        sources = (name for run in runs for name in run.record.origin.vectors.split("+"))
        return [name for name in dict.fromkeys(sources) if name not in ("none", NOT_RUN_HERE)]

    def by_seed(self, model: str, column: Column) -> list[float]:
        by_dataset = [
            [s.test[column.metric] for s in run.record.seeds.values() if column.metric in s.test]
            for run in self.runs(model, column)
        ]
        return [fmean(seed) for seed in zip(*by_dataset, strict=False)]

    def mean(self, model: str, column: Column) -> float | None:
        return fmean(values) if (values := self.by_seed(model, column)) else None

    def ours(self, model: str, column: Column, spread: bool = True) -> str:
        """The measured score as a table shows it, with its marks; empty if there is none."""
        values = self.by_seed(model, column)
        if not values:
            return ""
        varies = spread and len(values) > 1 and stdev(values) >= 0.0005
        deviation = f" ±{decimal(stdev(values))}" if varies else ""
        collapsed = marks.COLLAPSED * any(run.collapsed for run in self.runs(model, column))
        return decimal(fmean(values)) + deviation + collapsed + self.stale([model], column)

    def _figures(self, model: str, column: Column) -> list[tuple[float, str | None]]:
        return self._published.figures(model, column.datasets, column.split, column.metric)

    def published_mean(self, model: str, column: Column) -> float | None:
        return self._published.mean(model, column.datasets, column.split, column.metric)

    def published(self, model: str, column: Column) -> str:
        return "" if (mean := self.published_mean(model, column)) is None else decimal(mean)

    def published_models(self, column: Column) -> list[str]:
        """The models that have a published score in the column, from the highest down."""
        models = self._published.models
        means = {model: mean for model in models if (mean := self.published_mean(model, column))}
        return sorted(means, key=lambda model: -means[model])

    def paper(self, model: str, *columns: Column) -> str:
        """The papers that published the model's scores in these columns."""
        figures = (figure for column in columns for figure in self._figures(model, column))
        return ", ".join(dict.fromkeys(paper or "an unnamed paper" for _, paper in figures))

    def _row(self, model: str, columns: Sequence[Column]) -> list[str]:
        cells = []
        for column in columns:
            ours, theirs = self.ours(model, column), self.published(model, column)
            text = f"{ours} ({theirs})" if ours and theirs else ours
            cells.append((text, self.runs(model, column)))
        return marks.with_origin_marks(starred(model), cells)

    def table(
        self,
        title: str,
        models: Sequence[str],
        columns: Sequence[Column],
        note: str = "",
        rivals: Sequence[str] = (),
    ) -> Table:
        """A row for each model, leaving out rows and columns in which nothing was measured.

        `rivals` are models that lexrel does not run. Their rows hold published scores alone.
        """
        columns = [c for c in columns if any(self.by_seed(model, c) for model in models)]
        shown = [m for m in models if any(self.by_seed(m, column) for column in columns)]
        rows = [self._row(model, columns) for model in shown]
        for model in rivals:
            if paper := self.paper(model, *columns):
                figures = [self.published(model, column) for column in columns]
                rows.append([f"{model}, as published by {paper}", *figures])
        by_paper = defaultdict(list)
        for model in shown:
            by_paper[self.paper(model, *columns)].append(model)
        if papers := sorted(filter(None, by_paper), key=lambda paper: -len(by_paper[paper])):
            others = "".join(f"; for {listed(by_paper[each])}, from {each}" for each in papers[1:])
            note += (
                f" Published figures are in parentheses, from {papers[0]}{others}".rstrip(".") + "."
            )
        for model in shown:
            runs = {run.run: run for column in columns for run in self.runs(model, column)}
            seeds = (seed for run in runs.values() for seed in run.record.seeds.values())
            if unanswered := sum(seed.unanswered for seed in seeds):
                note += f" {model} left {unanswered:,} unanswered, which count as wrong."
        if vectors := self.vectors(shown, columns):
            note += f" Our vectors: {', '.join(vectors)}."
            note += " results.csv says which model reads which." * (len(vectors) > 1)
        return Table(title, ["Model", *(c.heading for c in columns)], rows, note.strip())
