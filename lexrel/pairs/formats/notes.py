"""A footnote under a table, which may happen to have as many cells as a pair."""

import re
from collections.abc import Iterator

from lexrel.pairs.formats.contents import NUMBER, RELATION, Column
from lexrel.pairs.formats.rows import Row, arrived

# A remark has a space, a digit or a capital somewhere. Three bare words are a pair.
PROSE = re.compile(r"[\s\dA-Z]")


class FootnoteFinder:
    """A row in the body of a table is a pair, whatever its words are.

    The body ends at an empty row if nothing below it has a label of the table's kind.
    """

    def __init__(self, body: list[Row], label: int) -> None:
        self._body, self._label = body, label
        self._gaps = 0

    def begins_at(self, row: Row, coming: Iterator[Row]) -> bool:
        """Whether a footnote begins at `row`, which has an empty row above it."""
        self._gaps += 1
        if not PROSE.search("".join(row.cells)) and not row.spaced:
            return False
        # Where pairs stand in groups, an empty row alone says nothing.
        if self._gaps > 1 and row.spaced <= self._body[0].spaced:
            return False
        above = Column.of([one for one in self._body if one.line < row.line], self._label)
        below = Column.of([row, *arrived(coming, wait=False)], self._label)
        kind = NUMBER if above.numeric else above.family
        if not (kind or above.variety < len(above.values)) or below.variety < len(below.values):
            return False
        return not any(
            label in above.values or RELATION.fullmatch(label) or (kind and kind.fullmatch(label))
            for label in below.values
        )
