import importlib
import sys

import typer

from lexrel.errors import run_command
from pipeline.costs import recorded

# Each command, and the module that holds it.
COMMANDS = {
    "check": "check",
    "fetch": "fetch",
    "parse": "parse",
    "split": "split",
    "corpus": "contexts",
    "parse-corpus": "contexts",
    "skipgram": "contexts",
    "count": "contexts",
    "embed": "embed",
    "embed-context": "embed",
    "encode": "embed",
    "cross-encode": "embed",
    "train": "train",
    "evaluate": "evaluate",
    "evaluate-triangles": "triangles",
    "evaluate-gates": "gates",
    "report": "report",
    "ship": "ship",
    "compare": "compare",
    "starter": "starter",
    "wordnet": "starter",
}


def build_app(commands: list[str]) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(help="Stages of the lexrel pipeline. Run them beside params.yaml.")(lambda: None)
    for command in commands:
        module = importlib.import_module(f"pipeline.{COMMANDS[command]}")
        app.command(command)(getattr(module, command.replace("-", "_")))
    return app


if __name__ == "__main__":
    # Every stage is a new process, so it imports only its own module.
    named = [name for name in sys.argv[1:2] if name in COMMANDS]
    with recorded():
        run_command(build_app(named or [*COMMANDS]))
