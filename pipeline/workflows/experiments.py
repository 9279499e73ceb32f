"""The `experiments` and `apply` commands, which list DVC's experiments and bring one back."""

import csv
import re
import subprocess
from pathlib import Path
from typing import Annotated

import typer

from lexrel.errors import LexrelError
from lexrel.progress import notify
from pipeline.params import Params
from pipeline.tables import print_aligned
from pipeline.workflows.workspace import run_module

_MEAN_SCORE_COLUMN = re.compile(
    r"reports/scores/[^/]+/(?P<model>.+)\.json:(?P<part>validation|test)\.(?P<split>.+)\.\w+"
)


def _heading(column: str) -> str | None:
    """A short name for a column of `dvc exp show`, or None if it is neither a score nor a param."""
    if mean := _MEAN_SCORE_COLUMN.fullmatch(column):
        return mean.expand(r"\g<model> \g<split> \g<part>")
    setting = column.removeprefix("params.yaml:")
    return setting if setting.partition(".")[0] in Params.model_fields else None


def experiments() -> None:
    """Print `dvc exp show`, cut down to the settings and the mean scores that differ."""
    command = ["dvc", "exp", "show", "--only-changed", "--csv"]
    shown = run_module(Path(), *command, stdout=subprocess.PIPE, text=True).stdout
    rows = list(csv.DictReader(shown.splitlines()))
    names = [row["Experiment"] or row["rev"] for row in rows]
    lines = [
        [heading, *(row[column] for row in rows)]
        for column in rows[0]
        if (heading := _heading(column))
    ]
    print_aligned([["", *names], *lines])


def apply(name: Annotated[str, typer.Argument(help="A DVC experiment.")]) -> None:
    """Bring an experiment into the workspace, as `dvc exp apply` does in a fully built clone.

    `dvc exp apply` checks out every output of the graph, and fails on any that was never made here.
    Only DVC's Python interface can skip those.
    """
    from dvc.exceptions import DvcException
    from dvc.repo import Repo

    try:
        with Repo() as repo:
            repo.experiments.apply(name, allow_missing=True)
    except DvcException as error:
        raise LexrelError(str(error)) from None
    notify(f"applied {name}")
