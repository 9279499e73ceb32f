"""The one error that commands print without a traceback."""

import importlib
import sys
from collections.abc import Callable
from types import ModuleType


class LexrelError(Exception):
    """A fault in what the user gave, with a message that names the cause."""


class Diverged(LexrelError):
    """Training reached a loss that is not a number."""


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra installs it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise LexrelError(
            f"this needs the {module} package, from lexrel's '{extra}' extra: "
            f'run pip install ".[{extra}]" in a clone of lexrel, or pip install {module}'
        ) from error


def run_command(command: Callable[[], object]) -> None:
    """Run a command line, turning faults in its input into one line and exit status 1."""
    try:
        command()
    except (LexrelError, OSError) as error:
        sys.exit(f"error: {error}")
