"""The ready model's card, from its recorded scores."""

import json
from collections.abc import Mapping
from pathlib import Path
from string import Template
from typing import Any

import polars as pl

from lexrel.api.loading import load
from lexrel.files import write_text
from pipeline.ready.judging.sets import BENCHMARKS, Part, listed
from pipeline.ready.pack import FOLDER
from pipeline.ready.settings import CHOICE, RIVAL, SCORES
from pipeline.report.results import decimal
from pipeline.report.table import Table

CARD = Path("docs/model-card.md")
_TITLES = {"cogalex-v": "CogALex-V", "evalution": "EVALution", "root09": "ROOT09"}
_MODELS = ("distilled", "without its lexicon", "fusion")


def _row(title: str, models: list[Mapping[str, Any]], *path: str) -> list[str]:
    def cell(found: Any) -> str:
        for key in path:
            found = found.get(key, {})
        return "" if found == {} else decimal(found)

    return [title, *map(cell, models)]


def _headline(models: list[Mapping[str, Any]]) -> str:
    rows = [
        *(_row(f"{_TITLES[name]}, mean F1", models, name, "f1", "mean") for name in BENCHMARKS),
        _row("catalogue, precision", models, "catalogue", "precision"),
        _row("catalogue, recall", models, "catalogue", "recall"),
        _row("usual opposite first", models, "opposites", "first"),
        _row("usual opposite in the first three", models, "opposites", "among_first"),
    ]
    return Table("", ["", *_MODELS], rows).grid()


def _by_label(models: list[Mapping[str, Any]]) -> str:
    rows = []
    for name, benchmark in BENCHMARKS.items():
        for label in benchmark.fine:
            kind = "f1" if label in benchmark.coarse else "fine_f1"
            rows.append(_row(f"{_TITLES[name]}, {label}", models, name, kind, label))
        rows.append(_row(f"{_TITLES[name]}, calibration error", models, name, "calibration_error"))
    return Table("", ["", *_MODELS], rows).grid()


def _probes() -> str:
    probes = pl.read_csv(Path(__file__).parents[1] / "probes.tsv", separator="\t")
    answers = load(FOLDER).predict_many(probes.select("left", "right").rows(), fine=True)
    rows = [
        [kind, f"{left} / {right}", label, f"{said.relation} {said.probability:.2f}", said.source]
        for (kind, left, right, label), said in zip(probes.rows(), answers, strict=True)
    ]
    header = ["Kind", "Pair", "Expected", "With --fine", "Source"]
    return Table("", header, rows, text_columns=5).grid()


def card_text() -> str:
    scores, rival, choice = (json.loads(file.read_bytes()) for file in (SCORES, RIVAL, CHOICE))

    def models(part: Part) -> list[Mapping[str, Any]]:
        return [scores[part]["lexicon"], scores[part]["network"], rival[part]]

    merging = [[decimal(value) for value in row.values()] for row in choice["merging"]]
    return Template(Path(__file__).with_name("card.md").read_text(encoding="utf-8")).substitute(
        megabytes=f"{sum(path.stat().st_size for path in FOLDER.iterdir()) / 1e6:.0f}",
        test=_headline(models("test")),
        validation=_headline(models("validation")),
        by_label=_by_label(models("test")),
        terms=sum(map(len, listed("catalogue", "test"))),
        opposites=len(listed("opposites", "test")),
        merge_probability=choice["settings"]["merge_probability"],
        merging=Table("", ["--min-probability", "Precision", "Recall"], merging).grid(),
        probes=_probes(),
    )


def ready_card() -> None:
    """Write the ready model's card."""
    write_text(CARD, card_text())
