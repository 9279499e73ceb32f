"""Reading the wanted rows out of any vector file."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from lexrel.errors import LexrelError
from lexrel.sources.compression import blocks
from lexrel.vectors.formats.detect import Container, detect
from lexrel.vectors.formats.fasttext_model import FastTextLexicon
from lexrel.vectors.formats.rows import RowFormat, check_dimensions
from lexrel.vectors.formats.unpacked import unpacked
from lexrel.vectors.lexicon import encodable
from lexrel.vectors.table import Matrix, Vectors


def read_vectors(
    path: Path, words: Iterable[str] | None = None, limit: int | None = None
) -> Vectors:
    """The rows of those `words` that the file has, in their order; without `words`, all rows.

    Only the file's first `limit` rows count. It is still checked to its end.
    """
    if limit is not None and limit < 0:
        raise LexrelError(f"the limit of rows must be 0 or more, not {limit}")
    wanted = None if words is None else dict.fromkeys(words)
    layout = detect(path)
    if layout is Container.FASTTEXT:
        return _from_fasttext(path, wanted, limit)
    if isinstance(layout, RowFormat):
        table = _collect(_scan(layout, wanted, limit), layout.dimensions, path)
        return table if wanted is None else _select(table, wanted, path)
    table = read_table(path)
    first = set(table.words[:limit])
    asked = table.words if wanted is None else wanted
    return _select(table, (word for word in asked if word in first), path)


def read_table(path: Path) -> Vectors:
    """One of lexrel's own .safetensors tables."""
    with unpacked(path) as plain:
        try:
            table = Vectors.load(plain)
            sound = table.matrix.ndim == 2 and len(table.words) == len(table.matrix)
        except TypeError:
            sound = False
    if not sound or table.matrix.dtype != np.float32:
        raise LexrelError(f"{path} is not a lexrel vector table: it needs one float32 row a word")
    check_dimensions(table.dimensions, path)
    if not (finite := np.isfinite(table.matrix).all(axis=1)).all():
        raise LexrelError(f"{path}, row {finite.argmin() + 1}: a value is NaN or infinite")
    return table


def _scan(
    layout: RowFormat, wanted: dict[str, None] | None, limit: int | None
) -> Iterator[tuple[str, Matrix]]:
    for position, row in enumerate(layout.rows(blocks(layout.path))):
        if (wanted is None or row.word in wanted) and (limit is None or position < limit):
            yield row.word, layout.vector(row.values, row.number)


def _from_fasttext(path: Path, wanted: dict[str, None] | None, limit: int | None) -> Vectors:
    model = FastTextLexicon(path)
    words: Iterable[str] = wanted or ()
    if wanted is None or limit is not None:
        first = dict.fromkeys(model.sample()[:limit])
        words = first if wanted is None else (word for word in wanted if word in first)
    rows = ((word, model.subwords(encodable(word))) for word in words)
    table = _collect(((word, row) for word, row in rows if row.any()), model.dimensions, path)
    unknown = frozenset(word for word in table.words if model.get(encodable(word)) is None)
    return Vectors(table.words, table.matrix, table.source, unknown)


def _collect(rows: Iterable[tuple[str, Matrix]], dimensions: int, path: Path) -> Vectors:
    # One growing buffer: stacking a list of rows would need twice the memory.
    words: dict[str, None] = {}
    buffer = bytearray()
    for word, vector in rows:
        if word not in words:
            words[word] = None
            buffer += vector.tobytes()
    matrix = np.frombuffer(buffer, dtype=np.float32).reshape(len(words), dimensions)
    return Vectors(list(words), matrix, str(path))


def _select(table: Vectors, words: Iterable[str], path: Path) -> Vectors:
    found = [word for word in words if word in table.index]
    return Vectors(found, table.rows(found), str(path), table.unknown.intersection(found))
