"""The one error that commands print without a traceback."""

import importlib
import io
import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path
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
    sys.stdout = sys.stdout or Path(os.devnull).open("w")  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    # As an exception, a request to stop lets unfinished outputs be cleared away.
    for name in {"SIGTERM", "SIGHUP"} & signal.Signals.__members__.keys():
        if signal.getsignal(signal.Signals[name]) is signal.SIG_DFL:
            signal.signal(signal.Signals[name], lambda number, _: sys.exit(128 + number))
    try:
        try:
            command()
        finally:
            _flush_results()
    except BrokenPipeError:
        sys.exit(1)
    except (LexrelError, OSError) as error:
        sys.exit(f"error: {error}")


def _flush_results() -> None:
    try:
        sys.stdout.flush()
    except OSError as error:
        # Python would try again as it exits, and print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise OSError(error.errno, error.strerror, "standard output") from None
