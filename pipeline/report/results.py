"""Measured results, averaged over seeds, beside the published ones."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from statistics import fmean, stdev
from typing import NamedTuple

import polars as pl

from pipeline.report.table import Table
from pipeline.training.records import STALE


class Column(NamedTuple):
    heading: str
    # Several datasets give their mean.
    datasets: tuple[str, ...]
    split: str
    metric: str


def decimal(value: float) -> str:
    return f"{value:.3f}".removeprefix("0")


class Results:
    def __init__(
        self, measured: pl.DataFrame, published: pl.DataFrame, pretrained: Collection[str]
    ) -> None:
        self._pretrained = pretrained
        self._measured: dict[tuple[str, ...], list[float]] = defaultdict(list)
        self._vectors: dict[tuple[str, str], str] = {}
        self._stale: set[tuple[str, str, str]] = set()
        for dataset, split, name, vectors, _, metric, value in measured.rows():
            model = name.removesuffix(STALE)
            if model != name:
                self._stale.add((model, dataset, split))
            self._measured[model, dataset, split, metric].append(value)
            self._vectors[model, dataset] = vectors
        self._published = {(m, d, s, metric): v for d, s, m, metric, v in published.rows()}

    def _by_seed(self, model: str, column: Column) -> list[float]:
        runs = [self._measured[model, d, column.split, column.metric] for d in column.datasets]
        return [fmean(seed) for seed in zip(*runs, strict=False)]

    def ours(self, model: str, column: Column, spread: bool = True) -> str:
        values = self._by_seed(model, column)
        if not values:
            return ""
        varies = spread and len(values) > 1 and stdev(values) >= 0.0005
        stale = any((model, dataset, column.split) in self._stale for dataset in column.datasets)
        deviation = f" ±{decimal(stdev(values))}" if varies else ""
        return decimal(fmean(values)) + deviation + STALE * stale

    def vectors(self, model: str, dataset: str) -> str:
        return self._vectors.get((model, dataset), "none")

    def published(self, model: str, column: Column) -> str:
        keys = [(model, dataset, column.split, column.metric) for dataset in column.datasets]
        if not all(key in self._published for key in keys):
            return ""
        return decimal(fmean(self._published[key] for key in keys))

    def best_published(self, column: Column) -> str:
        return max(self.published(model, column) for model, *_ in self._published)

    def name(self, model: str) -> str:
        return model + " †" * (model in self._pretrained)

    def table(
        self, title: str, models: Sequence[str], columns: Sequence[Column], note: str = ""
    ) -> Table:
        """Models and columns without a measured value are left out."""
        columns = [c for c in columns if any(self._by_seed(model, c) for model in models)]
        shown = [m for m in models if any(self._by_seed(m, column) for column in columns)]
        rows = []
        by_vectors: dict[str, dict[str, None]] = defaultdict(dict)
        for model in shown:
            cells = [(self.ours(model, c), self.published(model, c)) for c in columns]
            texts = [f"{ours} ({theirs})" if ours and theirs else ours for ours, theirs in cells]
            rows.append([self.name(model), *texts])
            for dataset in (d for c in columns if self._by_seed(model, c) for d in c.datasets):
                by_vectors[self._vectors[model, dataset]][model] = None
        by_vectors.pop("none", None)
        commonest = max(by_vectors, key=lambda vectors: len(by_vectors[vectors]), default="none")
        others = [f"; {v} for {', '.join(m)}" for v, m in by_vectors.items() if v != commonest]
        text = " ".join(cell for row in rows for cell in row)
        legend = {
            "(.": "Published figures are in parentheses.",
            STALE: "A stale figure was measured with other settings than params.yaml now has.",
            "±": "± is the standard deviation over seeds.",
            "†": "† uses a pretrained transformer, which the papers' models did not.",
        }
        notes = [note, *(line for mark, line in legend.items() if mark in text)]
        notes.append(f"Our vectors: {commonest}{''.join(others)}.")
        return Table(title, ["Model", *(c.heading for c in columns)], rows, " ".join(notes).strip())
