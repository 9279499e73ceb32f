"""Scoring some groups alone, so that one paper's results need not wait for the other's models."""

from pathlib import Path
from typing import Annotated, Any

import polars as pl
import typer

from pipeline import paths
from pipeline.params import Params, pick
from pipeline.tables import read_facts, write_csv

Groups = Annotated[
    list[str] | None,
    typer.Argument(help="Only these groups, keeping the others' figures as they are; all if none."),
]


class Scope:
    """The benchmark groups to score now, and the rest, whose figures are kept."""

    def __init__(self, params: Params, named: list[str] | None) -> None:
        self.datasets = {g: d for g, d in params.datasets.items() if params.groups[g].benchmark}
        for group in named or ():
            pick(self.datasets, group, "benchmark group")
        self.groups = [group for group in self.datasets if not named or group in named]
        self.rest = [group for group in self.datasets if group not in self.groups]

    def earlier_facts(self, name: str) -> list[Any]:
        return read_facts(name) if self.rest and (paths.FACTS / f"{name}.json").exists() else []

    def kept_rows(self, name: str) -> list[dict[str, Any]]:
        return [row for row in self.earlier_facts(name) if row["group"] in self.rest]

    def update_csv(self, table: pl.DataFrame, path: Path) -> None:
        """Replace these groups' rows, and leave the groups in the order of params.yaml."""
        if self.rest and path.exists():
            earlier = pl.read_csv(path, schema=table.schema)
            table = pl.concat(
                (earlier if group in self.rest else table).filter(pl.col("dataset").is_in([*names]))
                for group, names in self.datasets.items()
            )
        write_csv(table, path)
