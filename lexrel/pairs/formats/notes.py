"""A footnote under a table, which may happen to have as many cells as a pair."""

from collections.abc import Iterator

from lexrel.pairs.formats.contents import NUMBER, RELATION, Column
from lexrel.pairs.formats.rows import Row, arrived


def begins_a_footnote(row: Row, body: list[Row], label: int, coming: Iterator[Row]) -> bool:
    """Whether `row`, which has an empty row above it, is a note and no pair.

    Any words can be a pair, so only a row that is written unlike the table's can be a note.
    """
    if not _is_prose(row) or _is_prose(body[0]):
        return False
    above = Column.of([one for one in body if one.line < row.line], label)
    below = Column.of([row, *arrived(coming, wait=False)], label)
    kind = NUMBER if above.numeric else above.family
    # A label of the table's kind, here or further down, shows that the table goes on.
    return not any(
        value in above.values or RELATION.fullmatch(value) or (kind and kind.fullmatch(value))
        for value in below.values
    )


def _is_prose(row: Row) -> bool:
    """Whether a space follows each comma or semicolon between the cells, as in a sentence."""
    cells = [cell.strip() for cell in row.cells]
    return row.text.strip() in (", ".join(cells), "; ".join(cells))
