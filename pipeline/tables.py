"""Reads and writes the files that stages pass to one another: tables, and "facts" in JSON."""

import json
from pathlib import Path
from typing import Any

import polars as pl

from lexrel.files import atomic, write_json, write_text
from lexrel.pairs.table import Pairs, Split
from pipeline import paths

# The tables of a repeated split hold one repeat after another, and this column numbers them.
REPEAT = "repeat"


def write_table(table: pl.DataFrame, path: Path) -> None:
    """Write a Parquet file that appears whole or not at all."""
    with atomic(path) as draft:
        table.write_parquet(draft)


def _read_part(group: str, file: Path, repeat: int | None) -> Pairs:
    pairs = pl.read_parquet(paths.made_by(f"split@{group}", file))
    return pairs if repeat is None else pairs.filter(pl.col(REPEAT) == repeat).drop(REPEAT)


def read_split(group: str, dataset: str, split: str, repeat: int | None = None) -> Split:
    """Read a split, or one repeat of it. Its test part has no labels; `read_gold` has those."""
    folder = paths.made_by(f"split@{group}", paths.SPLITS / group / dataset / split)
    return Split(*(_read_part(group, folder / f"{part}.parquet", repeat) for part in Split._fields))


def read_gold(group: str, dataset: str, split: str, repeat: int | None = None) -> Pairs:
    """Read the test pairs of a split, or of one repeat of it, with their labels."""
    return _read_part(group, paths.GOLD / group / dataset / f"{split}.parquet", repeat)


def read_words(group: str) -> list[str]:
    """Read the list of all the words in a group's splits."""
    file = paths.made_by(f"split@{group}", paths.WORDS / f"{group}.txt")
    return file.read_text(encoding="utf-8").split("\n")[:-1]


def write_facts(name: str, facts: object) -> None:
    """Write numbers for the report to a JSON file in git, so that it builds without the data."""
    write_json(paths.FACTS / f"{name}.json", facts)


def read_facts(name: str, stage: str | None = None) -> Any:
    """Read what `write_facts` wrote. `stage` names the stage that writes it, if not `name`."""
    return json.loads(paths.made_by(stage or name, paths.FACTS / f"{name}.json").read_bytes())


def has_facts(name: str) -> bool:
    """Whether `write_facts` has written a file of this name."""
    return (paths.FACTS / f"{name}.json").exists()


def write_csv(table: pl.DataFrame, path: Path) -> None:
    """Write a CSV file that appears whole or not at all."""
    write_text(path, table.write_csv())


def print_aligned(rows: list[list[str]]) -> None:
    """Print rows of text in left-aligned columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
