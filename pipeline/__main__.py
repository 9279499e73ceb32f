import importlib
import os
import sys

import typer

from lexrel.errors import run_command
from pipeline import paths
from pipeline.commands import COMMANDS
from pipeline.costs import recorded
from pipeline.params import load_params


def _place_jobs(context: typer.Context) -> None:
    """Stages of the lexrel pipeline. Run them beside params.yaml."""
    if paths.PARAMS.exists() and context.invoked_subcommand not in ("starter", "paper"):
        execution = load_params().execution
        os.environ.setdefault("LEXREL_JOBS", str(execution.jobs or ""))
        os.environ.setdefault("LEXREL_SCHEDULER", execution.scheduler or "")
        os.environ.setdefault("LEXREL_DEVICE", execution.device)


def build_app(commands: list[str]) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_place_jobs)
    for command in commands:
        module = importlib.import_module(f"pipeline.{COMMANDS[command]}")
        app.command(command)(getattr(module, command.replace("-", "_")))
    return app


if __name__ == "__main__":
    # Every stage starts a new process, so import only the named command's module to save time.
    named = [name for name in sys.argv[1:2] if name in COMMANDS]
    with recorded():
        run_command(build_app(named or [*COMMANDS]))
