"""lexrel's exceptions, and how a command prints them as one line, without a traceback."""

import importlib
import io
import os
import shlex
import signal
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

# The extra that installs each optional package, by the name under which it is imported.
EXTRAS = {
    **dict.fromkeys(("torch", "transformers", "peft", "sklearn", "scipy", "joblib"), "train"),
    **dict.fromkeys(("huggingface_hub", "requests", "urllib3"), "train"),
    "optuna": "pipeline",
}


class LexrelError(Exception):
    """A problem with the user's input or setup. Its message names the cause."""


class Diverged(LexrelError):
    """Training reached a loss that is NaN or infinite."""


class MissingExtra(ModuleNotFoundError):
    """An optional package is not installed. The message gives the command that installs it.

    It does not derive from `LexrelError`, because the code that loads a model reports any of those
    as a damaged model folder.
    """


def _how_to_install(module: str, extra: str) -> str:
    """Word the message for a missing module, with the pip command that installs its extra."""
    from importlib.metadata import distributions

    # Given the name of an installed project, pip adds the extra's packages and fetches no other
    # copy of the project, whether it came from a clone, a wheel or a git URL.
    project = "lexrel" if any(distributions(name="lexrel")) else Path(__file__).parents[1]
    command = shlex.join([sys.executable, "-m", "pip", "install", f"{project}[{extra}]"])
    return f"this needs {module}, from lexrel's '{extra}' extra; run: {command}"


class ExtraFinder:
    """Raises `MissingExtra` wherever lexrel imports an optional package that is not installed.

    It stands last in `sys.meta_path`, so Python asks it only about modules that were not found.
    Imports by other code fail as usual, since libraries often probe for torch.
    """

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        """Raise if lexrel itself imports the missing module, and otherwise let Python go on."""
        if name in EXTRAS:
            stack = traceback.walk_stack(sys._getframe(1))
            modules = (frame.f_globals.get("__name__", "") for frame, _ in stack)
            callers = (each for each in modules if not each.startswith("importlib._bootstrap"))
            if next(callers, "").startswith("lexrel."):
                raise MissingExtra(_how_to_install(name, EXTRAS[name]), name=name)


def require(module: str, extra: str) -> ModuleType:
    """Import a package that has an extra of its own, or say how to install that extra."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise LexrelError(_how_to_install(module, extra)) from error


def run_command(command: Callable[[], object]) -> None:
    """Run a command line, and report a bad input or a failed write in one line, with status 1."""
    # Python sets `sys.stdout` to None if the program was started with it closed.
    sys.stdout = sys.stdout or Path(os.devnull).open("w")  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    # Turn a request to stop into SystemExit, so that unfinished outputs are removed on the way out.
    for name in {"SIGTERM", "SIGHUP"} & signal.Signals.__members__.keys():
        if signal.getsignal(signal.Signals[name]) is signal.SIG_DFL:
            signal.signal(signal.Signals[name], lambda number, _: sys.exit(128 + number))
    try:
        try:
            command()
        finally:
            _flush_stdout()
    except BrokenPipeError:
        sys.exit(1)
    except (LexrelError, MissingExtra, OSError) as error:
        sys.exit(f"error: {error}")


def _flush_stdout() -> None:
    """Flush standard output while a failure, such as a full disk, can still be reported."""
    try:
        sys.stdout.flush()
    except OSError as error:
        # Python would try again as it exits, and print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise OSError(error.errno, error.strerror, "standard output") from None
