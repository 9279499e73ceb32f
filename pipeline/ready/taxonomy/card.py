"""The part of the ready model's card that is about `taxonomy`."""

import json
from pathlib import Path

import polars as pl

from pipeline.ready.taxonomy.settings import CHOICE, SCORES
from pipeline.report.results import decimal
from pipeline.report.table import Table

PUBLISHED = Path("data/published/texeval.csv")
_SYSTEMS = {"lexicon": "distilled", "network": "without its lexicon", "rule": "last-word rule"}
_OF_EDGES = {
    "placed": "share of the terms that get a likely parent",
    "edge_f1_of_placed": "edge F1 of those alone",
    "precision": "share of those parents that are right",
    "mean_probability": "their mean probability",
    "calibration_error": "calibration error",
}


def taxonomy_fields() -> dict[str, str]:
    scores, choice = (json.loads(file.read_bytes()) for file in (SCORES, CHOICE))

    def row(title: str, *path: str) -> list[str]:
        cells = (
            tree[path[0]] if len(path) == 1 else tree[path[0]][path[1]] for tree in scores.values()
        )
        return [title, *map(decimal, cells)]

    published = {tree: f1 for _, tree, f1 in pl.read_csv(PUBLISHED).rows()}
    rows = [
        *(row(f"edge F1, {title}", system, "edge_f1") for system, title in _SYSTEMS.items()),
        [
            "edge F1, TaxoLLaMA (published, second-hand)",
            *(f"{published[tree]:.2f}".lstrip("0") if tree in published else "" for tree in scores),
        ],
        *(row(f"ancestor F1, {title}", name, "ancestor_f1") for name, title in _SYSTEMS.items()),
        *(row(f"distilled, {title}", "lexicon", key) for key, title in _OF_EDGES.items()),
        row("share of the right edges that the network trained on", "edges_trained_on"),
    ]
    header = ["", *(f"{name} ({tree['terms']:,})" for name, tree in scores.items())]
    held_out = [
        [_SYSTEMS[judge], str(found["min_probability"]), *map(decimal, found["edge_f1"].values())]
        for judge, found in choice.items()
        if judge in _SYSTEMS
    ]
    sources = ["", "--min-probability", *choice["lexicon"]["edge_f1"]]
    return {
        "taxonomy": Table("", header, rows).grid(),
        "taxonomy_validation": Table("", sources, held_out).grid(),
    }
