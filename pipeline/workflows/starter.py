"""The `starter` command behind `make run`, which tries the whole pipeline on a little data."""

import contextlib
import os
import subprocess
from pathlib import Path
from typing import Annotated

import typer

from lexrel.errors import LexrelError
from pipeline import paths
from pipeline.workflows.workspace import lay_out, run_module, starter_params

_FOLDER = Path("runs/starter")


def starter(
    folder: Annotated[Path, typer.Option(help="Where the run keeps everything.")] = _FOLDER,
) -> None:
    """Take a sample of the WordNet pairs through the pipeline, for every model."""
    from pipeline.report.write import score_tables

    if folder.is_dir() and any(folder.iterdir()) and not (folder / ".starter").exists():
        raise LexrelError(f"{folder} is not empty, and is not a starter run; choose another")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ".starter").touch()
    lay_out(folder, starter_params())
    if not (folder / ".dvc").exists():
        run_module(folder, "dvc", "init", "--no-scm", "--quiet")
    # The jobs are so small that starting worker processes would take longer than running them.
    os.environ["LEXREL_JOBS"] = os.environ.get("LEXREL_JOBS") or "1"
    stages = ("report", "mistakes")
    dry = run_module(folder, "dvc", "repro", "--dry", "--force", *stages, stdout=subprocess.PIPE)
    run_module(folder, "pipeline.workflows.batch", input=dry.stdout)
    run_module(folder, "dvc", "commit", "--force", "--quiet", "--with-deps", *stages)
    with contextlib.chdir(folder):
        print(score_tables().overview().markdown())
    print(f"The full report is {folder / paths.REPORTS / 'README.md'}")
