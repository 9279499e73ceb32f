"""Reads the output of `dvc repro --dry` from standard input, and runs its commands in one process.

On little data, a stage in its own process spends most of its time importing torch and transformers.
"""

import re
import shlex
import sys

from lexrel.errors import run_command
from lexrel.progress import notify
from pipeline.__main__ import build_app


def _run_all() -> None:
    lines = re.findall(r"^> python -m pipeline (.*)", sys.stdin.read(), re.MULTILINE)
    # Run a repeated command only once. Every training stage ends with the same `plots` command, and
    # `evaluate` writes those files again anyway.
    for line in dict.fromkeys(lines):
        notify(f"> {line}")
        arguments = shlex.split(line)
        if status := build_app(arguments[:1])(arguments, standalone_mode=False):
            sys.exit(status)


if __name__ == "__main__":
    run_command(_run_all)
