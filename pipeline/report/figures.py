"""The report's figures."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from lexrel.files import atomic

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")
_CURVES = {
    "precision": ("weighted precision", ":"),
    "recall": ("weighted recall", "--"),
    "weighted_f1": ("weighted F1", "-"),
    "f1": ("positive-class F1", "-"),
}


def _save(figure: Figure, title: str, path: Path) -> None:
    figure.suptitle(title)
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=len(labels), frameon=False)
    with atomic(path) as draft:
        figure.savefig(draft, dpi=130, metadata={"Software": None})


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
    for number, (name, colour, marker) in enumerate(zip(series, COLOURS, "xsDo^v", strict=False)):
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
