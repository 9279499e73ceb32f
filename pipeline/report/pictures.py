"""Draws the figures whose data are there, each with its caption."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import polars as pl

from pipeline import paths
from pipeline.evaluation.scored import probe_basis, stale_mark
from pipeline.params import Params
from pipeline.receipts import has_facts, read_facts
from pipeline.report import captions, figures
from pipeline.report.answer import Answer
from pipeline.report.tables.costs import CostTables
from pipeline.report.tables.scores import ScoreTables

FIGURES = paths.REPORTS / "figures"
_TITLES = {
    "answer": "Our test scores against the published ones",
    "scores": "Test scores on words never seen in training, with 95% intervals",
    "cost": "Test score against CPU-minutes",
    "figure3": "Figure 3: CENN's test scores at each threshold",
    "figure4": "Figure 4: CENN's mean context weights over the test pairs",
    "figure5": "Figure 5: CENN's context weights for one pair",
}


class Picture(NamedTuple):
    title: str
    caption: str
    path: Path


def _place(name: str, folder: Path) -> tuple[str, Path]:
    return _TITLES[name], folder / f"{name}.png"


def _of_gates(params: Params, folder: Path) -> Iterator[tuple[str, str]]:
    gates = read_facts("gates")
    mark = stale_mark(gates["basis"], probe_basis(params, params.evaluation.gates))
    about = f" From the first seed, on {gates['vectors']}{mark}."
    sweep = pl.read_csv(paths.made_by("evaluate-gates", paths.PLOTS / "thresholds.csv"))
    figures.threshold_sweep(sweep, *_place("figure3", folder))
    yield "figure3", captions.thresholds(sweep) + about
    figures.context_weights(gates["weights"], *_place("figure4", folder))
    yield "figure4", captions.mean_weights(gates["weights"]) + about
    if "case" in gates:
        figures.context_weights(gates["case"], *_place("figure5", folder))
        yield "figure5", captions.case_weights(gates["case"]) + about


def draw(scores: ScoreTables, answers: list[Answer], folder: Path) -> dict[str, Picture]:
    """By name. `folder` is to become FIGURES."""
    drawn = {}
    if found := [agreement for each in answers for agreement in each.agreements]:
        figures.ours_against_published(found, *_place("answer", folder))
        drawn["answer"] = captions.answer(found)
    if points := scores.on_new_words():
        figures.score_intervals(points, *_place("scores", folder))
        drawn["scores"] = captions.intervals(points)
    if panels := CostTables(scores).points():
        figures.score_against_cost(panels, *_place("cost", folder))
        drawn["cost"] = captions.cost(panels)
    if has_facts("gates"):
        drawn |= _of_gates(scores.params, folder)
    return {
        name: Picture(_TITLES[name], caption, FIGURES / f"{name}.png")
        for name, caption in drawn.items()
    }
