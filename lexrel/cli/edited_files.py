"""Remembers the files that lexrel wrote, so that it replaces none that a user keeps by hand.

The record is an empty file in the cache, named by a digest of the content, so the output itself
needs no mark. If the record is lost, lexrel merely asks for --overwrite once more.
"""

from contextlib import suppress
from pathlib import Path

from lexrel.errors import LexrelError
from lexrel.files import cache_folder, is_descriptor, is_standard_output
from lexrel.fingerprint import digest


def _content(output: Path | None) -> bytes:
    """Return what replacing the output would destroy. A pipe or a descriptor is never replaced."""
    if output is None or is_standard_output(output) or is_descriptor(output):
        return b""
    return output.read_bytes() if output.is_file() else b""


def _record_path(content: bytes, output: Path | None, from_existing: bool) -> Path:
    # With --existing, a run that adds nothing writes an exact copy of the user's own file. So that
    # the original is not taken for lexrel's, such a record also covers the output's path.
    place = bytes(output.resolve()) if output and from_existing else b""
    return cache_folder() / ".written" / digest(content, place)


def record_output(output: Path | None, from_existing: bool) -> None:
    """Note that lexrel wrote this file, so that a later run may replace it."""
    # The output is complete by now, so a cache that can't be written is no reason to fail.
    with suppress(OSError):
        if content := _content(output):
            record = _record_path(content, output, from_existing)
            record.parent.mkdir(parents=True, exist_ok=True)
            record.touch()


def check_unedited(output: Path | None, from_existing: bool) -> None:
    """Refuse an output that holds anything but what lexrel wrote.

    A file that was made with --existing holds the user's own work, so only another run with
    --existing may replace it.
    """
    content = _content(output)
    records = (_record_path(content, output, kind) for kind in (False, from_existing))
    if content and not any(map(Path.exists, records)):
        raise LexrelError(
            f"{output} exists, and may hold your own work; name another output, or give "
            "--overwrite to replace it. To add to it, give it as --existing, with a new output"
        )
