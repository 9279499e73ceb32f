"""Writes vectors in a format that other tools read."""

import re
from pathlib import Path

import numpy as np

from lexrel.errors import LexrelError
from lexrel.files import output_stream
from lexrel.progress import notify, track
from lexrel.vectors.table import Vectors


def write_word2vec(vectors: Vectors, path: Path) -> None:
    """Write a table in word2vec's text format.

    The format allows no white space in a term, so each such character becomes an underscore. If
    that makes two terms equal, only the first is written.
    """
    rows: dict[str, int] = {}
    for row, word in enumerate(vectors.words):
        rows.setdefault(re.sub(r"\s", "_", word), row)
    if not rows or "" in rows:
        raise LexrelError(f"cannot write {path}: there are no terms, or one is empty")
    if not np.isfinite(vectors.matrix).all():
        raise LexrelError(f"cannot write {path}: a value is NaN or infinite")
    if repeated := len(vectors.words) - len(rows):
        notify(f"{path}: left out {repeated:,} terms that repeat an earlier one")
    # Nine significant digits give back every float32 exactly.
    template = "%s" + " %.9g" * vectors.dimensions + "\n"
    with output_stream(path) as file:
        file.write(f"{len(rows)} {vectors.dimensions}\n".encode())
        for word, row in track(rows.items(), f"writing {path.name}", len(rows)):
            file.write((template % (word, *vectors.matrix[row].tolist())).encode())
