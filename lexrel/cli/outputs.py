"""An output must not be one of the command's own inputs."""

import os
import stat
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

from lexrel.errors import LexrelError
from lexrel.files import is_standard_output


def _identity(file: Path | IO[Any]) -> tuple[int, int] | None:
    """The same under every name and link of a regular file."""
    try:
        found = file.stat() if isinstance(file, Path) else os.fstat(file.fileno())
    except (AttributeError, OSError, ValueError):
        return None
    return (found.st_dev, found.st_ino) if stat.S_ISREG(found.st_mode) else None


def check_output(output: Path | None, inputs: Iterable[Path | None]) -> None:
    written = _identity(sys.stdout if output is None or is_standard_output(output) else output)
    for given in filter(None, inputs):
        if written and written == _identity(sys.stdin if given == Path("-") else given):
            raise LexrelError(
                f"{output or 'standard output'} is also an input, and writing it would destroy "
                "that; name another output"
            )
