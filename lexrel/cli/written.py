"""Remembers the files that lexrel wrote, so that it replaces none that a user keeps by hand.

The record is an empty file in the cache, named by a digest of the content. Outputs so need no mark,
and without the record lexrel only asks for --overwrite once more.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

from lexrel.errors import LexrelError
from lexrel.files import cache_folder, is_descriptor, is_standard_output


def _content(output: Path | None) -> bytes:
    """Return what replacing the output would destroy. A pipe or a descriptor is never replaced."""
    if output is None or is_standard_output(output) or is_descriptor(output):
        return b""
    return output.read_bytes() if output.is_file() else b""


def _record(content: bytes, from_existing: bool) -> Path:
    kind = "extended" if from_existing else "new"
    return cache_folder() / ".written" / f"{hashlib.sha256(content).hexdigest()}-{kind}"


def remember(output: Path | None, from_existing: bool) -> None:
    # The output is whole by now, so a cache that can't be written is no reason to fail.
    with suppress(OSError):
        if content := _content(output):
            record = _record(content, from_existing)
            record.parent.mkdir(parents=True, exist_ok=True)
            record.touch()


def check_unedited(output: Path | None, from_existing: bool) -> None:
    """Refuse an output that holds anything but what lexrel wrote.

    What it wrote from an existing file holds the user's own work, so only such a run replaces that.
    """
    content = _content(output)
    if content and not any(_record(content, kind).exists() for kind in (False, from_existing)):
        raise LexrelError(
            f"{output} exists, and may hold your own work; name another output, or give "
            "--overwrite to replace it. To add to it, give it as --existing, with a new output"
        )
