import csv
import re
import subprocess
from pathlib import Path

from pipeline.params import Params
from pipeline.tables import print_aligned
from pipeline.workspace import run_module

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
