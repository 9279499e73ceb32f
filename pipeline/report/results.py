"""Measured results, averaged over seeds, beside the published ones."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from statistics import fmean, stdev
from typing import NamedTuple

import polars as pl

from pipeline.evaluation.scored import Scored, results_table
from pipeline.report.marks import COLLAPSED, PRETRAINED, with_pretrained_marks
from pipeline.report.papers import starred
from pipeline.report.table import Table
from pipeline.training.records import STALE


class Column(NamedTuple):
    heading: str
    # Several datasets give their mean.
    datasets: tuple[str, ...]
    split: str
    metric: str


def decimal(value: float, digits: int = 3) -> str:
    return re.sub(r"^(-?)0", r"\1", f"{value:.{digits}f}")


def signed(value: float) -> str:
    return f"{value:+.3f}".replace("0.", ".", 1)


class Results:
    def __init__(self, scored: list[Scored], published: pl.DataFrame) -> None:
        self._pretrained = {each.run[1:4] for each in scored if each.record.origin.pretrained}
        self._collapsed = {each.run[1:4] for each in scored if each.collapsed}
        self._measured: dict[tuple[str, ...], list[float]] = defaultdict(list)
        self._vectors: dict[tuple[str, str], str] = {}
        self._stale: set[tuple[str, str, str]] = set()
        for dataset, split, name, vectors, _, metric, value in results_table(scored).rows():
            model = name.removesuffix(STALE)
            if model != name:
                self._stale.add((model, dataset, split))
            self._measured[model, dataset, split, metric].append(value)
            self._vectors[model, dataset] = vectors
        self._published = {
            (m, d, s, metric): (value, paper) for d, s, m, metric, value, paper in published.rows()
        }

    def _by_seed(self, model: str, column: Column) -> list[float]:
        runs = [self._measured[model, d, column.split, column.metric] for d in column.datasets]
        return [fmean(seed) for seed in zip(*runs, strict=False)]

    def ours(self, model: str, column: Column, spread: bool = True) -> str:
        values = self._by_seed(model, column)
        if not values:
            return ""
        varies = spread and len(values) > 1 and stdev(values) >= 0.0005
        collapsed = any((model, each, column.split) in self._collapsed for each in column.datasets)
        marks = COLLAPSED * collapsed + STALE * self.is_stale(model, column)
        deviation = f" ±{decimal(stdev(values))}" if varies else ""
        return decimal(fmean(values)) + deviation + marks

    def is_stale(self, model: str, column: Column) -> bool:
        return any((model, dataset, column.split) in self._stale for dataset in column.datasets)

    def is_pretrained(self, model: str, column: Column) -> bool:
        """Whether a run behind this figure used a transformer, as its record says."""
        return any((model, each, column.split) in self._pretrained for each in column.datasets)

    def vectors(self, model: str, dataset: str) -> str:
        return self._vectors.get((model, dataset), "none")

    def mean(self, model: str, column: Column) -> float | None:
        return fmean(values) if (values := self._by_seed(model, column)) else None

    def _figures(self, model: str, column: Column) -> list[tuple[float, str | None]]:
        keys = [(model, dataset, column.split, column.metric) for dataset in column.datasets]
        return [self._published[key] for key in keys] if self._published.keys() >= {*keys} else []

    def published_mean(self, model: str, column: Column) -> float | None:
        figures = self._figures(model, column)
        return fmean(value for value, _ in figures) if figures else None

    def published(self, model: str, column: Column) -> str:
        return "" if (mean := self.published_mean(model, column)) is None else decimal(mean)

    def published_models(self, column: Column) -> list[str]:
        """Those with a published figure, from the highest down."""
        means = {m: mean for m, *_ in self._published if (mean := self.published_mean(m, column))}
        return sorted(means, key=lambda model: -means[model])

    def paper(self, model: str, column: Column) -> str:
        """Where the published figure is from."""
        papers = (paper or "an unnamed paper" for _, paper in self._figures(model, column))
        return ", ".join(dict.fromkeys(papers))

    def _credits(self, models: Sequence[str], columns: Sequence[Column]) -> str:
        by_paper: dict[str, dict[str, None]] = defaultdict(dict)
        for model, column in product(models, columns):
            if self._by_seed(model, column) and (paper := self.paper(model, column)):
                by_paper[paper][model] = None
        if not by_paper:
            return ""
        commonest = max(by_paper, key=lambda paper: len(by_paper[paper]))
        others = "".join(
            f"; {paper} for {', '.join(rows)}"
            for paper, rows in by_paper.items()
            if paper != commonest
        )
        return f"Published figures are in parentheses, from {commonest}{others}".rstrip(".") + "."

    def name(self, model: str, column: Column) -> str:
        return starred(model) + PRETRAINED * self.is_pretrained(model, column)

    def row(self, model: str, columns: Sequence[Column], texts: Sequence[str]) -> list[str]:
        """The model's name and its text for each column, with the marks that they need."""
        pretrained = (self.is_pretrained(model, column) for column in columns)
        return with_pretrained_marks(starred(model), list(zip(texts, pretrained, strict=True)))

    def table(
        self,
        title: str,
        models: Sequence[str],
        columns: Sequence[Column],
        note: str = "",
        rivals: Sequence[str] = (),
    ) -> Table:
        """Models and columns without a measured value are left out, but for published `rivals`."""
        columns = [c for c in columns if any(self._by_seed(model, c) for model in models)]
        shown = [m for m in models if any(self._by_seed(m, column) for column in columns)]
        rows = []
        by_vectors: dict[str, dict[str, None]] = defaultdict(dict)
        for model in shown:
            cells = [(self.ours(model, c), self.published(model, c)) for c in columns]
            texts = [f"{ours} ({theirs})" if ours and theirs else ours for ours, theirs in cells]
            rows.append(self.row(model, columns, texts))
            for dataset in (d for c in columns if self._by_seed(model, c) for d in c.datasets):
                by_vectors[self._vectors[model, dataset]][model] = None
        for model in rivals if shown else ():
            paper = next(filter(None, (self.paper(model, column) for column in columns)), "")
            figures = [self.published(model, column) for column in columns]
            rows += [[f"{model}, as published by {paper}", *figures]] if paper else []
        by_vectors.pop("none", None)
        commonest = max(by_vectors, key=lambda vectors: len(by_vectors[vectors]), default="none")
        others = [f"; {v} for {', '.join(m)}" for v, m in by_vectors.items() if v != commonest]
        notes = [note, self._credits(shown, columns), f"Our vectors: {commonest}{''.join(others)}."]
        return Table(
            title, ["Model", *(c.heading for c in columns)], rows, " ".join(filter(None, notes))
        )
