"""The report's figures. Each caption is computed from the data that its figure shows."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle
from math import ceil
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from pipeline import paths
from pipeline.params import Params
from pipeline.report import facts
from pipeline.report.answer import Answer, any_stale
from pipeline.report.cells import decimal
from pipeline.report.ranges import MEAN, WITHIN, Ranges
from pipeline.report.rendering import sentence
from pipeline.report.reproduction import Agreement
from pipeline.report.results import METRICS

FIGURES = paths.REPORTS / "figures"
# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")
# The label and line style of each metric in the sweep over thresholds.
_CURVES = {
    "precision": ("weighted precision", ":"),
    "recall": ("weighted recall", "--"),
    "weighted_f1": ("weighted F1", "-"),
    "f1": ("positive-class F1", "-"),
}
# The caption of that sweep compares how far two metrics move between these thresholds.
_LOW_THRESHOLD, _HIGH_THRESHOLD = 0.25, 0.75


class Picture(NamedTuple):
    """A figure that has been saved as a PNG file."""

    title: str
    caption: str
    path: Path


def _ours_against_published(found: Sequence[Agreement]) -> tuple[Figure, str]:
    """Draw a panel for each benchmark, with a point for each model. It is small, to fit a phone."""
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
            point = row.published, row.ours
            axes.plot(*point, marker, color=colour, label=row.kind, ms=4, alpha=0.8)
        axes.set(xlim=ends, ylim=ends, aspect="equal", xlabel="published")
        summary = f"distance {decimal(each.distance)}, rank corr. {decimal(each.correlation, 2)}"
        axes.set_title(f"{each.benchmark}{each.stale}\n{summary}", size=8)
        axes.locator_params(nbins=4)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(lambda value, _: decimal(value, 2))
    panels[0].set(ylabel="ours")
    rows = [row for each in found for row in each.rows]
    lower, stale = sum(row.ours < row.published for row in rows), any_stale(found)
    return figure, sentence("scatter caption", lower=lower, models=len(rows), stale=stale)


def _within_ranges(found: Sequence[Ranges]) -> tuple[Figure, str]:
    """Draw a panel for each dataset and for their mean, with a row of repeats for each model."""
    scores = [each for some in found for each in some.scores]
    models = list(dict.fromkeys(each.model for each in scores))
    datasets = list(dict.fromkeys(each.dataset for each in scores))
    figure = Figure(figsize=(8.5, 0.8 + 2.3 * ceil(len(datasets) / 3)), layout="constrained")
    grid = figure.subplots(ceil(len(datasets) / 3), 3, sharey=True, squeeze=False)
    panels = dict(zip(datasets, grid.flat, strict=False))
    for each in scores:
        axes, row = panels[each.dataset], models.index(each.model)
        ends = min(each.repeats), max(each.repeats)
        axes.plot(ends, (row, row), color=COLOURS[4], lw=7, alpha=0.4, solid_capstyle="butt")
        rows = [row] * len(each.repeats)
        axes.plot(each.repeats, rows, "|", color=COLOURS[0], ms=5, label="one of our repeats")
        colour, marker = (COLOURS[2], "D") if each.position == WITHIN else (COLOURS[5], "X")
        where = "within" if each.position == WITHIN else "outside"
        label = f"published, {where} our range"
        axes.plot(each.published, row, marker, color=colour, mec="white", ms=7, label=label)
    for dataset, axes in panels.items():
        axes.set_title(dataset, size=10)
        axes.set_yticks(range(len(models)), models)
        axes.set(ylim=(len(models) - 0.5, -0.5))
        axes.xaxis.set_major_formatter(lambda value, _: decimal(value, 2))
        axes.locator_params("x", nbins=5)
    within = [each.model for each in scores if (each.dataset, each.position) == (MEAN, WITHIN)]
    metric, stale = METRICS[found[0].metric], any_stale(found)
    return figure, sentence("ranges caption", metric=metric, within=within, stale=stale)


def _threshold_sweep(sweep: pl.DataFrame) -> tuple[Figure, str]:
    """Draw a panel for each dataset, with CENN's test scores at each decision threshold."""
    datasets = sweep.partition_by("dataset", maintain_order=True)
    figure = Figure(figsize=(max(7.5, 2.4 * len(datasets)), 3.4), layout="constrained")
    panels = figure.subplots(1, len(datasets), sharey=True, squeeze=False)[0]
    for axes, rows in zip(panels, datasets, strict=True):
        for colour, (column, (label, style)) in zip(COLOURS, _CURVES.items(), strict=False):
            axes.plot(rows["threshold"], rows[column], style, color=colour, label=label)
        axes.set(title=rows["dataset"][0], xlabel="threshold", xlim=(0, 1), ylim=(0, 1))
    middle = sweep.filter(pl.col("threshold").is_between(_LOW_THRESHOLD, _HIGH_THRESHOLD))
    metrics = pl.col("weighted_f1", "f1")
    moves = middle.group_by("dataset").agg(metrics.max() - metrics.min())
    steadier = len(moves.filter(pl.col("weighted_f1") < pl.col("f1")))
    ends = {"low": _LOW_THRESHOLD, "high": _HIGH_THRESHOLD}
    return figure, sentence("thresholds caption", steadier=steadier, datasets=len(moves), **ends)


def _context_weights(weights: Mapping[str, Mapping[str, float]]) -> tuple[Figure, str]:
    """Draw a cluster of bars for each key of `weights`, and one bar for each context."""
    contexts = list(next(iter(weights.values())))
    figure = Figure(figsize=(max(6.5, 2.0 * len(weights)), 3.6), layout="constrained")
    axes, width = figure.subplots(), 0.8 / len(contexts)
    for number, context in enumerate(contexts):
        places = np.arange(len(weights)) - 0.4 + (number + 0.5) * width
        heights = [cluster[context] for cluster in weights.values()]
        colour = COLOURS[number % len(COLOURS)]
        bars = axes.bar(places, heights, width, color=colour, label=context)
        axes.bar_label(bars, fmt="%.2f", size=8)
    axes.set_xticks(range(len(weights)), list(weights))
    axes.set(ylabel="gate weight", ylim=(0, 1.05))
    tallest = [max(cluster, key=cluster.__getitem__) for cluster in weights.values()]
    if len(weights) > 1:
        counts = Counter(tallest).most_common()
        tallest = [f"{name} on {n} of {len(weights)} datasets" for name, n in counts]
    return figure, sentence("weights caption", tallest=tallest)


def _cenn_figures(params: Params) -> Iterator[tuple[str, str, Figure, str]]:
    """Yield the entailment paper's Figures 3 to 5, each as its name, title, drawing and caption."""
    gates = facts.probe(params, "gates")
    if not gates:
        return
    sweep = pl.read_csv(paths.made_by("evaluate-gates", paths.PLOTS / "thresholds.csv"))
    drawn = {
        "test scores at each threshold": _threshold_sweep(sweep),
        "mean context weights over the test pairs": _context_weights(gates["weights"]),
    }
    if "case" in gates:
        drawn["context weights for one pair"] = _context_weights(gates["case"])
    about = f" This is the first seed, trained on {gates['vectors']}{gates['stale']}."
    for number, (subject, (figure, caption)) in enumerate(drawn.items(), start=3):
        title = f"Figure {number}: CENN's {subject}{gates['stale']}"
        yield f"figure{number}", title, figure, caption + about


def _save(figure: Figure, title: str, path: Path) -> None:
    """Add the title and one legend for all the panels, and write the figure as a PNG."""
    figure.suptitle(title)
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    entries = (zip(*axes.get_legend_handles_labels(), strict=True) for axes in figure.axes)
    handles = {label: handle for pairs in entries for handle, label in pairs}
    columns = 3 if len(handles) > 4 else len(handles)
    figure.legend(
        handles.values(), handles, loc="outside lower center", ncols=columns, frameon=False
    )
    figure.savefig(path, dpi=160, metadata={"Software": None})


def draw(params: Params, answers: Sequence[Answer], folder: Path) -> dict[str, Picture]:
    """Draw each figure whose data exist into `folder`, which the caller then renames to FIGURES."""
    drawn = list(_cenn_figures(params))
    if ranges := [some for answer in answers for some in answer.ranges]:
        title = "Published scores against the range of our repeats"
        drawn.append(("ranges", title, *_within_ranges(ranges)))
    if found := [each for answer in answers for each in answer.agreements]:
        title = "Our test scores against the published ones"
        drawn.append(("answer", title, *_ours_against_published(found)))
    for name, title, figure, _ in drawn:
        _save(figure, title, folder / f"{name}.png")
    return {
        name: Picture(title, caption, FIGURES / f"{name}.png") for name, title, _, caption in drawn
    }
