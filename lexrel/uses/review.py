"""The review: a file of pairs that a user checks, edits and gives back as corrections."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from lexrel.errors import LexrelError
from lexrel.files import check_writable, is_standard_output
from lexrel.pairs.formats.writer import check_suffix, write_rows


class ReviewRow(NamedTuple):
    """One row of a review. Its fields are the file's columns."""

    left: str
    right: str
    relation: str
    # This is the probability of the relation that was looked for, such as synonym, even where
    # `relation` names another.
    probability: float
    note: str


def check_review(path: Path, overwrite: bool) -> None:
    """Refuse a path for a review that can't be written, or that may hold the user's edits."""
    check_suffix(path)
    check_writable(path)
    if not (overwrite or is_standard_output(path)) and path.is_file() and path.stat().st_size:
        raise LexrelError(
            f"{path} exists, and may hold your edits; name a new file for the review, or give "
            "--overwrite to replace it"
        )


def other_label(labels: Sequence[str], *joining: str) -> str:
    """Return a label for a pair that is to stay apart: "other", or else any but those `joining`.

    It is "" if the model has no such label.
    """
    return "other" if "other" in labels else next((x for x in labels if x not in joining), "")


def write_review(
    path: Path, rows: Iterable[ReviewRow], spellings: Mapping[str, str], marked: bool = False
) -> None:
    """Write a review, with each label as `spellings` has it. `marked` adds a byte-order mark."""
    cells = (
        (left, right, spellings.get(label, label), round(probability, 4), note)
        for left, right, label, probability, note in rows
    )
    write_rows(path, list(ReviewRow._fields), cells, marked)
