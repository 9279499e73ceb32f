"""The file of merged pairs that a user checks, edits and gives back as corrections."""

from collections.abc import Iterable
from pathlib import Path

from lexrel.errors import LexrelError
from lexrel.files import check_writable, is_standard_output
from lexrel.pairs.formats.writer import check_suffix, write_rows


def check_review(path: Path, overwrite: bool) -> None:
    check_suffix(path)
    check_writable(path)
    if not (overwrite or is_standard_output(path)) and path.is_file() and path.stat().st_size:
        raise LexrelError(
            f"{path} exists, and may hold your edits; name a new file for the review, or give "
            "--overwrite to replace it"
        )


def write_review(
    path: Path, links: Iterable[tuple[str, str, float]], label: str, marked: bool = False
) -> None:
    rows = ((left, right, label, round(probability, 4)) for left, right, probability in links)
    write_rows(path, ["left", "right", "relation", "probability"], rows, marked)
