"""The commands of a `dvc repro --dry` on standard input, run in this one process.

On little data, a stage spends most of its time importing torch and transformers.
"""

import re
import shlex
import sys

from lexrel.errors import run_command
from lexrel.progress import notify
from pipeline.__main__ import build_app


def _run_all() -> None:
    lines = re.findall(r"^> python -m pipeline (.*)", sys.stdin.read(), re.MULTILINE)
    # Every training stage ends with the same `plots`, whose files `evaluate` writes again anyway.
    for line in dict.fromkeys(lines):
        notify(f"> {line}")
        arguments = shlex.split(line)
        if status := build_app(arguments[:1])(arguments, standalone_mode=False):
            sys.exit(status)


if __name__ == "__main__":
    run_command(_run_all)
