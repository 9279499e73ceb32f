"""The entry point of `python -m pipeline`, which runs one of the commands in commands.py."""

import importlib
import os
import sys

import typer

from lexrel.errors import run_command
from pipeline import paths
from pipeline.commands import COMMANDS
from pipeline.costs import recorded
from pipeline.params import load_params


def _share_of_cores() -> int | None:
    """The cores that fall to this stage, if `make repro` is running `LEXREL_LANES` stages at once.

    More workers than cores would take longer, since each starts anew and evicts the others' data.
    """
    if not (lanes := os.environ.get("LEXREL_LANES")):
        return None
    from joblib import cpu_count

    return max(cpu_count() // max(int(lanes), 1), 1)


def _apply_execution_params(context: typer.Context) -> None:
    """Stages of the lexrel pipeline. Run them beside params.yaml."""
    # Typer calls this before any command, and shows the docstring as the program's help. The values
    # go into the environment, where worker processes find them and where the user's own ones win.
    if paths.PARAMS.exists() and context.invoked_subcommand not in ("starter", "paper"):
        execution = load_params().execution
        os.environ.setdefault("LEXREL_JOBS", str(execution.jobs or _share_of_cores() or ""))
        os.environ.setdefault("LEXREL_SCHEDULER", execution.scheduler or "")
        os.environ.setdefault("LEXREL_DEVICE", execution.device)


def build_app(commands: list[str]) -> typer.Typer:
    """Return a Typer app with these commands. Each is the function of that name in its module."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_apply_execution_params)
    for command in commands:
        module = importlib.import_module(f"pipeline.{COMMANDS[command]}")
        app.command(command)(getattr(module, command.replace("-", "_")))
    return app


if __name__ == "__main__":
    # Every stage starts a new process, so import only the named command's module to save time.
    named = [name for name in sys.argv[1:2] if name in COMMANDS]
    with recorded():
        run_command(build_app(named or [*COMMANDS]))
