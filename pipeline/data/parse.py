"""The `parse` stage, which reads the fetched files into tables of labelled pairs."""

from typing import Any

import polars as pl

from lexrel.errors import LexrelError
from lexrel.files import atomic
from lexrel.pairs.audit import describe
from lexrel.pairs.fallows import read_fallows
from lexrel.pairs.label_names import rename_labels
from lexrel.pairs.ratings import ratings
from lexrel.pairs.reader import Columns, read_pairs
from lexrel.pairs.table import Pairs
from lexrel.progress import notify
from pipeline import paths
from pipeline.datasets import Dataset
from pipeline.params import GroupName, load_params, pick
from pipeline.tables import write_facts, write_table


def _read_file(group: str, dataset: Dataset, file: str) -> tuple[Pairs, dict[str, Any]]:
    """Read one of a dataset's files, and return its pairs and the counts for the report."""
    path = paths.made_by(f"fetch@{group}", paths.RAW / group / paths.raw_name(file))
    notes: dict[str, Any] = {}
    if dataset.format == "fallows":
        pairs, notes["entries"], notes["dropped"] = read_fallows(path)
    else:
        pairs = read_pairs(path, Columns(label=str(dataset.label or "") or None))
    if dataset.format == "underscored":
        pairs = pairs.with_columns(pl.col("left", "right").str.replace_all("_", " "))
    kept = rename_labels(pairs, dataset.rename)
    if len(kept) < len(pairs):
        notify(f"{file}: rename dropped {len(pairs) - len(kept):,} of {len(pairs):,} pairs")
    return kept, describe(kept) | notes


def parse(group: GroupName) -> None:
    """Read a group's files into pair tables, and count what was kept and dropped."""
    params = load_params()
    task = pick(params.groups, group, "group").task
    facts: dict[str, Any] = {}
    with atomic(paths.PAIRS / group) as folder:
        for name, dataset in pick(params.datasets, group, "group").items():
            by_file = {file: _read_file(group, dataset, file) for file in dataset.files()}
            for file, (pairs, counts) in by_file.items():
                if task.graded:
                    ratings(pairs, file)  # This refuses a label that is not a number.
                    counts["labels"] = {}
                elif unexpected := sorted(counts["labels"].keys() - set(task.labels)):
                    raise LexrelError(
                        f"{file} has the labels {unexpected[:20]}, which are not among "
                        f"{list(task.labels)}; map them in datasets.{group}.{name}.rename"
                    )
                write_table(pairs, folder / name / f"{paths.raw_name(file)}.parquet")
            if dataset.file:
                whole, facts[name] = by_file[dataset.file]
                if dataset.same_as and not whole.equals(by_file[dataset.same_as][0]):
                    raise LexrelError(f"{dataset.file} and {dataset.same_as} give different pairs")
    write_facts(f"pairs/{group}", {"datasets": facts})
