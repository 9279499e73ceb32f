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

_MEAN = re.compile(r"reports/scores/[^/]+/(.+)\.json:(validation|test)\.(.+)\.\w+")


def _heading(column: str) -> str | None:
    if mean := _MEAN.fullmatch(column):
        return "{0} {2} {1}".format(*mean.groups())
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

    That command then wants to check out every output of the graph, and fails on any that was never
    made here. Only DVC's Python interface can pass over those.
    """
    from dvc.exceptions import DvcException
    from dvc.repo import Repo

    try:
        with Repo() as repo:
            repo.experiments.apply(name, allow_missing=True)
    except DvcException as error:
        raise LexrelError(str(error)) from None
    notify(f"applied {name}")
