"""The file of pairs that a user checks, edits and gives back as corrections."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from lexrel.errors import LexrelError
from lexrel.files import check_writable, is_standard_output
from lexrel.pairs.formats.writer import check_suffix, write_rows


class ReviewRow(NamedTuple):
    left: str
    right: str
    relation: str
    # The probability that the two are synonyms, whatever the relation.
    probability: float
    note: str


def check_review(path: Path, overwrite: bool) -> None:
    check_suffix(path)
    check_writable(path)
    if not (overwrite or is_standard_output(path)) and path.is_file() and path.stat().st_size:
        raise LexrelError(
            f"{path} exists, and may hold your edits; name a new file for the review, or give "
            "--overwrite to replace it"
        )


def other_label(labels: Sequence[str]) -> str:
    """Return the label under which a near miss is listed, and which keeps its terms apart."""
    return "other" if "other" in labels else next(label for label in labels if label != "synonym")


def write_review(
    path: Path, rows: Iterable[ReviewRow], spellings: Mapping[str, str], marked: bool = False
) -> None:
    cells = (
        (left, right, spellings.get(label, label), round(probability, 4), note)
        for left, right, label, probability, note in rows
    )
    write_rows(path, list(ReviewRow._fields), cells, marked)
