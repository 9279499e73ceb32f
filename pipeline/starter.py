import contextlib
import os
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from lexrel import sources
from lexrel.errors import LexrelError
from pipeline import paths
from pipeline.workspace import lay_out, starter_params


def _dvc(folder: Path, *arguments: str) -> None:
    # Stages call `python`, which must be this one. Starting workers would outlast these jobs.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = {"LEXREL_JOBS": "1", **os.environ, "PATH": path, "DVC_NO_ANALYTICS": "1"}
    command = [sys.executable, "-m", "dvc", *arguments]
    if subprocess.run(command, cwd=folder, env=environment, stdout=sys.stderr).returncode:
        raise LexrelError(f"dvc {arguments[0]} failed in {folder}")


def starter(
    folder: Annotated[Path, typer.Option(help="Where the run keeps everything.")] = Path(
        "runs/starter"
    ),
) -> None:
    """Take a sample of the WordNet pairs through the pipeline, for every model."""
    from pipeline.report import score_tables

    if folder.is_dir() and any(folder.iterdir()) and not (folder / ".starter").exists():
        raise LexrelError(f"{folder} is not empty, and is not a starter run; choose another")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ".starter").touch()
    lay_out(folder, starter_params())
    if not (folder / ".dvc").exists():
        _dvc(folder, "init", "--no-scm", "--quiet")
    _dvc(folder, "repro", "report", "mistakes")
    with contextlib.chdir(folder):
        print(score_tables().overview().markdown())
    print(f"The full report is {folder / paths.REPORTS / 'README.md'}")


def wordnet(
    database: Annotated[
        Path | None, typer.Option(help="WordNet 3.0's folder; NLTK's copy is fetched if not given.")
    ] = None,
    output: Annotated[Path, typer.Option(help="The table to write.")] = Path(
        "data/starter/wordnet-pairs.tsv"
    ),
) -> None:
    """Derive the starter pairs from WordNet."""
    from lexrel.pairs.wordnet import derive_pairs
    from lexrel.pairs.writer import write_rows

    pairs = derive_pairs(database or sources.fetch("nltk/wordnet"))
    write_rows(output, pairs.columns, pairs.iter_rows())
