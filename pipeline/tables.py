"""Reads and writes the files that stages pass to one another: tables, and "facts" in JSON."""

import json
from pathlib import Path
from typing import Any

import polars as pl

from lexrel.files import atomic, write_json, write_text
from lexrel.pairs.table import Pairs, Split
from pipeline import paths


def write_table(table: pl.DataFrame, path: Path) -> None:
    with atomic(path) as draft:
        table.write_parquet(draft)


def read_split(group: str, dataset: str, split: str) -> Split:
    """Read a split whose test part has no labels. `read_gold` returns the labelled test pairs."""
    folder = paths.made_by(f"split@{group}", paths.SPLITS / group / dataset / split)
    return Split(*(pl.read_parquet(folder / f"{part}.parquet") for part in Split._fields))


def read_gold(group: str, dataset: str, split: str) -> Pairs:
    file = paths.GOLD / group / dataset / f"{split}.parquet"
    return pl.read_parquet(paths.made_by(f"split@{group}", file))


def read_words(group: str) -> list[str]:
    file = paths.made_by(f"split@{group}", paths.WORDS / f"{group}.txt")
    return file.read_text(encoding="utf-8").split("\n")[:-1]


def write_facts(name: str, facts: object) -> None:
    """Write numbers for the report to a JSON file in git, so that it builds without the data."""
    write_json(paths.FACTS / f"{name}.json", facts)


def read_facts(name: str, stage: str | None = None) -> Any:
    """Read what `write_facts` wrote. `stage` names the stage that writes it, if not `name`."""
    return json.loads(paths.made_by(stage or name, paths.FACTS / f"{name}.json").read_bytes())


def has_facts(name: str) -> bool:
    return (paths.FACTS / f"{name}.json").exists()


def write_csv(table: pl.DataFrame, path: Path) -> None:
    write_text(path, table.write_csv())


def print_aligned(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
