"""Reads chosen rows, or all of them, from a vector file in any supported format."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from lexrel.errors import LexrelError
from lexrel.sources.compression import read_blocks, uncompressed_path
from lexrel.vectors.formats.detect import detect_format
from lexrel.vectors.formats.fasttext_model import FastTextLexicon
from lexrel.vectors.formats.rows import RowFormat, check_dimensions
from lexrel.vectors.lexicon import without_surrogates
from lexrel.vectors.table import Matrix, Vectors


def read_vectors(
    path: Path, words: Iterable[str] | None = None, limit: int | None = None
) -> Vectors:
    """Return the rows of those `words` that the file has, in their order, or else all rows.

    Spellings must match exactly, and there is no back-off. With `limit`, only that many rows from
    the start of the file are searched, although the whole file is still checked for damage.
    """
    if limit is not None and limit < 0:
        raise LexrelError(f"the limit of rows must be 0 or more, not {limit}")
    wanted = None if words is None else dict.fromkeys(words)
    file_format = detect_format(path)
    if file_format == "fasttext":
        return _from_fasttext(path, wanted, limit)
    if isinstance(file_format, RowFormat):
        rows = (
            (row.word, file_format.vector(row.values, row.number))
            for position, row in enumerate(file_format.rows(read_blocks(path)))
            if (wanted is None or row.word in wanted) and (limit is None or position < limit)
        )
        table = _collect(rows, file_format.dimensions, path)
        return table if wanted is None else _select(table, wanted, path)
    table = read_table(path)
    first = set(table.words[:limit])
    asked = table.words if wanted is None else wanted
    return _select(table, (word for word in asked if word in first), path)


def read_table(path: Path) -> Vectors:
    """Load and check a table that `Vectors.save` wrote, which may since have been compressed."""
    with uncompressed_path(path) as plain:
        try:
            table = Vectors.load(plain)
            well_formed = table.matrix.ndim == 2 and len(table.words) == len(table.matrix)
        except TypeError:
            well_formed = False
    if not well_formed or table.matrix.dtype != np.float32:
        raise LexrelError(f"{path} is not a lexrel vector table: it needs one float32 row a word")
    check_dimensions(table.dimensions, path)
    if not (finite := np.isfinite(table.matrix).all(axis=1)).all():
        raise LexrelError(f"{path}, row {finite.argmin() + 1}: a value is NaN or infinite")
    return table


def _from_fasttext(path: Path, wanted: dict[str, None] | None, limit: int | None) -> Vectors:
    """Read rows from a fastText model. Without `limit`, unknown words get subword vectors."""
    model = FastTextLexicon(path)
    words: Iterable[str] = wanted or ()
    if wanted is None or limit is not None:
        first = dict.fromkeys(model.sample()[:limit])
        words = first if wanted is None else (word for word in wanted if word in first)
    rows = ((word, model.subwords(without_surrogates(word))) for word in words)
    table = _collect(((word, row) for word, row in rows if row.any()), model.dimensions, path)
    unknown = frozenset(word for word in table.words if model.get(without_surrogates(word)) is None)
    return Vectors(table.words, table.matrix, table.source, unknown)


def _collect(rows: Iterable[tuple[str, Matrix]], dimensions: int, path: Path) -> Vectors:
    """Build a table from (word, vector) pairs. Of two rows for one word, the first is kept."""
    # The rows go into one growing buffer, because stacking a list would need twice the memory.
    words: dict[str, None] = {}
    buffer = bytearray()
    for word, vector in rows:
        if word not in words:
            words[word] = None
            buffer += vector.tobytes()
    matrix = np.frombuffer(buffer, dtype=np.float32).reshape(len(words), dimensions)
    return Vectors(list(words), matrix, str(path))


def _select(table: Vectors, words: Iterable[str], path: Path) -> Vectors:
    """Cut a table down to those of `words` that it has, in their order."""
    found = [word for word in words if word in table.index]
    return Vectors(found, table.rows(found), str(path), table.unknown.intersection(found))
