"""Checks on a command's outputs, which are made before any work is done."""

import os
import stat
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

from lexrel.errors import LexrelError
from lexrel.files import check_writable, is_standard_output


def _identity(file: Path | IO[Any]) -> tuple[int, int] | None:
    """Return a regular file's device and inode, which are the same under all its names."""
    try:
        found = file.stat() if isinstance(file, Path) else os.fstat(file.fileno())
    except (AttributeError, OSError, ValueError):
        return None
    return (found.st_dev, found.st_ino) if stat.S_ISREG(found.st_mode) else None


def files_of_model(model: Path | None) -> set[Path]:
    """Return the files of the model that --model names, which no output may replace."""
    from lexrel.api.destination import model_files
    from lexrel.api.loading import model_folder

    return model_files(model_folder(model))


def check_not_an_input(output: Path | None, inputs: Iterable[Path | None]) -> None:
    """Refuse an output that is one of the inputs under any name. None is standard output."""
    written = _identity(sys.stdout if output is None or is_standard_output(output) else output)
    for given in filter(None, inputs):
        if written and written == _identity(sys.stdin if given == Path("-") else given):
            raise LexrelError(
                f"{output or 'standard output'} is also an input, and writing it would destroy "
                "that; name another output"
            )


def check_output(output: Path | None, inputs: Iterable[Path | None]) -> None:
    """Refuse an output that is an input, or that cannot be written."""
    check_not_an_input(output, inputs)
    check_writable(output)


def check_distinct_outputs(one: Path, other: Path | None) -> None:
    """Refuse two outputs that are the same file. None stands for standard output."""
    places = [
        None if is_standard_output(path) else path and path.resolve() for path in (one, other)
    ]
    files = [_identity(place or sys.stdout) for place in places]
    if places[0] == places[1] or (files[0] and files[0] == files[1]):
        raise LexrelError(f"{one} is named for two outputs; give each its own")
