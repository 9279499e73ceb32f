"""Judges what a column holds from a sample of its values."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from lexrel.pairs.formats.column_names import REMARK, plain_name
from lexrel.pairs.formats.rows import Row

# The patterns are matched against whole cells in lower case.
RELATION = re.compile(
    "(?:ant|syn|hyper|hypo|co-?hypo|mero|holo)(?:o?nym[sy]?)?|other|random|unrelated"
)
BINARY = re.compile(r"true|false|yes|no|(?:-1|0|1)(?:\.0+)?")
NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?(?:[eE][+-]?\d+)?")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# A figure is a count, a share, a price, a date or a time: digits, with no words but months and
# units.
FIGURE = re.compile(rf"(?=.*\d)(?:[\W\d]|{_MONTH}|[ap]m|utc|usd|eur|gbp|(?<=\d)[etzkms])++")
# What exports write in place of a missing figure.
_MISSING = re.compile(r"\W*|#?n/?a|#\S+!|nan|null|none|-?inf(?:inity)?")
# A URL, a file's path, or a long hexadecimal id.
ADDRESS = re.compile(r"(?:\w+://|urn:|/)\S*|(?=.*\d)[0-9a-f-]{16,}")
_PART_OF_SPEECH = re.compile(r"(?:n|nn|noun|v|vb|verb|a|j|jj|adj|adjective|r|rb|adv|adverb)s?\.?")


def cell_kind(cell: str) -> re.Pattern[str] | None:
    """Return which of the patterns above the cell matches first, or None for ordinary words."""
    text = cell.strip().casefold()
    return next((k for k in (NUMBER, FIGURE, ADDRESS, RELATION, BINARY) if k.fullmatch(text)), None)


class Column(NamedTuple):
    """A sample of one column: its index from 0, its plain name, and its values in lower case."""

    place: int
    name: str
    # Empty cells are left out.
    values: list[str]

    @classmethod
    def from_rows(cls, rows: list[Row], place: int, name: str = "") -> "Column":
        """Take the column at this index from the rows."""
        cells = (row.cell(place) for row in rows)
        return cls(place, plain_name(name), [cell.casefold() for cell in cells if cell])

    def mostly(self, kind: re.Pattern[str]) -> bool:
        """Whether more than half of the values match the pattern."""
        return 2 * sum(bool(kind.fullmatch(value)) for value in self.values) > len(self.values)

    @property
    def label_kind(self) -> re.Pattern[str] | None:
        """`RELATION` or `BINARY` if most values are labels of that kind, and otherwise None."""
        return next((kind for kind in (RELATION, BINARY) if self.mostly(kind)), None)

    @property
    def is_numeric(self) -> bool:
        """Whether it has values, and all of them are numbers."""
        return bool(self.values) and all(map(NUMBER.fullmatch, self.values))

    @property
    def is_row_id(self) -> bool:
        """Whether it is named as an id or an index, or is a first column of rising integers."""
        whole = [int(value) for value in self.values if value.isdecimal() and len(value) < 20]
        rising = len(whole) == len(self.values) and all(a < b for a, b in pairwise(whole))
        return self.name.endswith(("id", "index")) or (rising and self.place == 0)

    @property
    def is_remark(self) -> bool:
        """Whether it only says something about its row, as a note or a part of speech does."""
        return bool(REMARK.fullmatch(self.name)) or self.mostly(_PART_OF_SPEECH)

    @property
    def is_text(self) -> bool:
        """Whether it holds words that could be terms or labels."""
        return not (self.is_numeric or self.is_remark)

    @property
    def n_unique(self) -> int:
        """The number of distinct values."""
        return len(set(self.values))

    @property
    def has_repeats(self) -> bool:
        """Whether any value occurs twice."""
        return self.n_unique < len(self.values)

    @property
    def is_categorical(self) -> bool:
        """Whether it holds parts of speech, or its values occur at least twice on average."""
        return 2 * self.n_unique <= len(self.values) or self.mostly(_PART_OF_SPEECH)


def fits_columns(row: Row, below: list[Row]) -> bool:
    """Whether each filled cell of the row is of the commonest kind in its column below."""
    for place, cell in enumerate(row.cells):
        if cell.strip():
            kinds = Counter(map(cell_kind, Column.from_rows(below, place).values))
            if not kinds or cell_kind(cell) is not kinds.most_common(1)[0][0]:
                return False
    return True


def has_words_over_figures(row: Row, below: list[Row]) -> bool:
    """Whether the row has words wherever the rows below have figures, as only a header would."""
    places = (n for n in range(len(row.cells)) if Column.from_rows(below, n).mostly(FIGURE))
    cells = [cell for n in places if not _MISSING.fullmatch(cell := row.cell(n).casefold())]
    return len(row.cells) > 1 and bool(cells) and not any(map(FIGURE.fullmatch, cells))
