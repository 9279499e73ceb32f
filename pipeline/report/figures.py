"""The report's figures."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lexrel.files import atomic
from pipeline.report.marks import MEANINGS, PRETRAINED
from pipeline.report.reproduction import Agreement
from pipeline.report.results import decimal

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")
PUBLISHED = "published by its paper"
_CURVES = {
    "precision": ("weighted precision", ":"),
    "recall": ("weighted recall", "--"),
    "weighted_f1": ("weighted F1", "-"),
    "f1": ("positive-class F1", "-"),
}


class Point(NamedTuple):
    model: str
    family: str
    cpu_minutes: float
    score: float

    @property
    def kind(self) -> str:
        return self.family + PRETRAINED * (PRETRAINED in self.model)


def _save(figure: Figure, title: str, path: Path, dpi: int = 130, columns: int = 5) -> None:
    figure.suptitle(title)
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    entries = (zip(*axes.get_legend_handles_labels(), strict=True) for axes in figure.axes)
    handles = {label: handle for pairs in entries for handle, label in pairs}
    ticks = (tick.get_text() for axes in figure.axes for tick in axes.get_yticklabels())
    key = MEANINGS[PRETRAINED] if PRETRAINED in " ".join([*handles, *ticks]) else None
    figure.legend(
        handles.values(),
        handles,
        title=key,
        loc="outside lower center",
        ncols=min(len(handles), columns),
        frameon=False,
    )
    with atomic(path) as draft:
        figure.savefig(draft, dpi=dpi, metadata={"Software": None})


def ours_against_published(found: Sequence[Agreement], title: str, path: Path) -> None:
    """A panel for each benchmark, and a point for each row. It is small, to be read on a phone."""
    kinds = dict.fromkeys(row.kind for each in found for row in each.rows)
    styles = dict(zip(kinds, zip(cycle(COLOURS), cycle("osD^v")), strict=False))
    figure = Figure(figsize=(max(4.5, 2.15 * len(found)), 3.3), layout="constrained")
    panels = figure.subplots(1, len(found), squeeze=False)[0]
    for axes, each in zip(panels, found, strict=True):
        scores = [score for row in each.rows for score in (row.published, row.ours)]
        ends = (min(scores) - 0.015, max(scores) + 0.015)
        axes.plot(ends, ends, color="0.75", linewidth=1)
        for row in each.rows:
            colour, marker = styles[row.kind]
            axes.plot(
                row.published, row.ours, marker, color=colour, label=row.kind, ms=4, alpha=0.8
            )
        axes.set(xlim=ends, ylim=ends, aspect="equal", xlabel="published")
        found_here = f"distance {decimal(each.distance)}, rank corr. {decimal(each.correlation, 2)}"
        axes.set_title(f"{each.benchmark}{each.stale}\n{found_here}", size=8)
        axes.locator_params(nbins=4)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(lambda value, _: decimal(value, 2))
    panels[0].set(ylabel="ours")
    _save(figure, title, path, dpi=160, columns=3)


def threshold_sweep(sweep: pl.DataFrame, title: str, path: Path) -> None:
    datasets = sweep.partition_by("dataset", maintain_order=True)
    figure = Figure(figsize=(max(7.5, 2.4 * len(datasets)), 3.4), layout="constrained")
    panels = figure.subplots(1, len(datasets), sharey=True, squeeze=False)[0]
    for axes, rows in zip(panels, datasets, strict=True):
        for colour, (column, (label, style)) in zip(COLOURS, _CURVES.items(), strict=False):
            axes.plot(rows["threshold"], rows[column], style, color=colour, label=label)
        axes.set(title=rows["dataset"][0], xlabel="threshold", xlim=(0, 1), ylim=(0, 1))
    _save(figure, title, path)


def context_weights(weights: Mapping[str, Mapping[str, float]], title: str, path: Path) -> None:
    """One cluster of bars for each key of `weights`, and one bar for each context."""
    contexts = list(next(iter(weights.values())))
    figure = Figure(figsize=(max(6.5, 2.0 * len(weights)), 3.6), layout="constrained")
    axes, width = figure.subplots(), 0.8 / len(contexts)
    for number, context in enumerate(contexts):
        places = np.arange(len(weights)) - 0.4 + (number + 0.5) * width
        heights = [cluster[context] for cluster in weights.values()]
        colour = COLOURS[number % len(COLOURS)]
        axes.bar_label(
            axes.bar(places, heights, width, color=colour, label=context), fmt="%.2f", size=8
        )
    axes.set_xticks(range(len(weights)), list(weights))
    axes.set(ylabel="gate weight", ylim=(0, 1.05))
    _save(figure, title, path)


def score_intervals(
    scores: Mapping[str, Mapping[str, Sequence[float]]], title: str, path: Path
) -> None:
    """By test set and then by series: a score, with the ends of its interval if it has one."""
    series = list(dict.fromkeys(name for by_series in scores.values() for name in by_series))
    figure = Figure(figsize=(8, 1.4 + 0.5 * len(scores)), layout="constrained")
    axes = figure.subplots()
    styles = zip(series, cycle(COLOURS), cycle("xsDo^vPX*<>"), strict=False)
    for number, (name, colour, marker) in enumerate(styles):
        points = [(row, found[name]) for row, found in enumerate(scores.values()) if name in found]
        places = [row + 0.6 * (number + 0.5) / len(series) - 0.3 for row, _ in points]
        values = [point for _, point in points]
        axes.hlines(places, list(map(min, values)), list(map(max, values)), color=colour)
        axes.plot([value[0] for value in values], places, marker, color=colour, label=name, ms=5)
    for row in range(0, len(scores), 2):
        axes.axhspan(row - 0.5, row + 0.5, color="0.95", zorder=0)
    axes.set_yticks(range(len(scores)), list(scores))
    axes.set(ylim=(len(scores) - 0.5, -0.5), xlim=(None, 1))
    _save(figure, title, path)


def _unbeaten(points: Sequence[Point]) -> list[Point]:
    """By cost, those that score more than every cheaper one."""
    front: list[Point] = []
    for point in sorted(points, key=lambda point: (point.cpu_minutes, -point.score)):
        if not front or point.score > front[-1].score:
            front.append(point)
    return front


def _name(axes: Axes, front: Sequence[Point], spread: float) -> None:
    """From the best down, leaving out a name that would run into the last one."""
    last = None
    for point in reversed(front):
        if (
            not last
            or last.score - point.score > spread / 18
            or last.cpu_minutes > 2.5 * point.cpu_minutes
        ):
            options: dict[str, Any] = {"textcoords": "offset points", "ha": "right", "size": 8}
            axes.annotate(point.model, point[2:], (-4, 4), **options)
            last = point


def score_against_cost(panels: Mapping[str, Sequence[Point]], title: str, path: Path) -> None:
    """Every model is a point. Those that nothing cheaper beats are joined."""
    families = dict.fromkeys(point.kind for points in panels.values() for point in points)
    styles = dict(zip(families, zip(cycle(COLOURS), cycle("osD^vPX*<>h")), strict=False))
    rows = (len(panels) + 1) // 2
    figure = Figure(figsize=(11.5, 0.8 + 3.3 * rows), layout="constrained")
    for number, (name, points) in enumerate(panels.items(), start=1):
        axes, front = figure.add_subplot(rows, 2, number), _unbeaten(points)
        _, _, costs, scores = zip(*front, strict=True)
        axes.step(costs, scores, where="post", color="0.75", linewidth=1)
        for point in points:
            colour, marker = styles[point.kind]
            axes.plot(*point[2:], marker, color=colour, label=point.kind, markersize=5)
        _name(axes, front, max(scores) - min(point.score for point in points))
        axes.set(title=name, xscale="log", xlabel="CPU-minutes")
        axes.margins(0.15, 0.1)
    _save(figure, title, path)
