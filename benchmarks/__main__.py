"""Runs the benchmarks, each of which is a module with a function `measure`."""

import importlib
import json
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.measuring import hardware, in_new_process
from lexrel.errors import run_command
from lexrel.files import write_json
from pipeline.params import pick

BENCHMARKS = (
    "training",
    "search",
    "vectors",
    "predicting",
    "scoring",
    "ready",
    "synonyms",
    "commands",
    "taxonomy",
    "trees",
    "growth",
    "shortcuts",
    "graph",
)
OUTPUT = Path("reports/benchmarks.json")


def main(
    names: Annotated[
        list[str] | None, typer.Argument(help=f"Some of {', '.join(BENCHMARKS)}; all if none.")
    ] = None,
) -> None:
    """Run benchmarks on an otherwise idle machine, and update reports/benchmarks.json."""
    figures = json.loads(OUTPUT.read_bytes()) if names and OUTPUT.exists() else {}
    for name in names or BENCHMARKS:
        pick(dict.fromkeys(BENCHMARKS), name, "benchmark")
        measured, _ = in_new_process(importlib.import_module(f"benchmarks.{name}").measure)
        for key, value in measured.items():
            print(f"{key:44}{value:10.3f}", flush=True)
        figures |= measured | {f"{name}_machine": hardware()}
        write_json(OUTPUT, figures, digits=3)


if __name__ == "__main__":
    run_command(lambda: typer.run(main))
