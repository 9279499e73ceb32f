"""What a column holds, judged from a sample of the rows."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from lexrel.pairs.formats.column_names import REMARK, plain
from lexrel.pairs.formats.rows import Row

RELATION = re.compile(
    "(?:ant|syn|hyper|hypo|co-?hypo|mero|holo)(?:o?nym[sy]?)?|other|random|unrelated"
)
BINARY = re.compile(r"true|false|yes|no|(?:-1|0|1)(?:\.0+)?")
NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?(?:[eE][+-]?\d+)?")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# A count, a share, a price, a date or a time: digits, with no words but months and units.
FIGURE = re.compile(rf"(?=.*\d)(?:[\W\d]|{_MONTH}|[ap]m|utc|usd|eur|gbp|(?<=\d)[etzkms])++")
# What exports write in place of a figure.
_MISSING = re.compile(r"\W*|#?n/?a|#\S+!|nan|null|none|-?inf(?:inity)?")
ADDRESS = re.compile(r"(?:\w+://|urn:|/)\S*|(?=.*\d)[0-9a-f-]{16,}")
WORD_CLASS = re.compile(r"(?:n|nn|noun|v|vb|verb|a|j|jj|adj|adjective|r|rb|adv|adverb)s?\.?")


def kind_of(cell: str) -> re.Pattern[str] | None:
    """The pattern of a number, another figure, an address or a familiar label. None for words."""
    text = cell.strip().casefold()
    return next((k for k in (NUMBER, FIGURE, ADDRESS, RELATION, BINARY) if k.fullmatch(text)), None)


class Column(NamedTuple):
    """A column's plain name, and its filled cells in lower case."""

    place: int
    name: str
    values: list[str]

    @classmethod
    def of(cls, body: list[Row], place: int, name: str = "") -> "Column":
        return cls(place, plain(name), [c.casefold() for row in body if (c := row.cell(place))])

    @property
    def kind(self) -> re.Pattern[str] | None:
        return Counter(map(kind_of, self.values)).most_common(1)[0][0] if self.values else None

    @property
    def figures(self) -> bool:
        return self.mostly(FIGURE)

    def mostly(self, kind: re.Pattern[str]) -> bool:
        return 2 * sum(bool(kind.fullmatch(value)) for value in self.values) > len(self.values)

    @property
    def family(self) -> re.Pattern[str] | None:
        """The pattern that most of its values match, if they are relations or yes-or-no labels."""
        return next((kind for kind in (RELATION, BINARY) if self.mostly(kind)), None)

    @property
    def numeric(self) -> bool:
        return bool(self.values) and all(map(NUMBER.fullmatch, self.values))

    @property
    def numbers_rows(self) -> bool:
        """Whether it is an index or an id: named so, or whole numbers that only go up."""
        whole = [int(value) for value in self.values if value.isdecimal() and len(value) < 20]
        rising = len(whole) == len(self.values) and all(a < b for a, b in pairwise(whole))
        return self.name.endswith(("id", "index")) or (rising and self.place == 0)

    @property
    def remarks(self) -> bool:
        return bool(REMARK.fullmatch(self.name)) or self.mostly(WORD_CLASS)

    @property
    def wordy(self) -> bool:
        return not (self.numeric or self.remarks)

    @property
    def variety(self) -> int:
        return len(set(self.values))

    @property
    def repetitive(self) -> bool:
        return 2 * self.variety <= len(self.values) or self.mostly(WORD_CLASS)


def is_like(row: Row, below: list[Row]) -> bool:
    """Whether each cell is of the kind that its column holds below, as in a row of the table."""
    cells = ((cell, Column.of(below, n)) for n, cell in enumerate(row.cells) if cell.strip())
    return all(column.values and kind_of(cell) is column.kind for cell, column in cells)


def words_over_figures(row: Row, below: list[Row]) -> bool:
    """Whether the row has words wherever the rows below have figures, as only a header would."""
    over = (row.cell(n).casefold() for n in range(len(row.cells)) if Column.of(below, n).figures)
    cells = [cell for cell in over if not _MISSING.fullmatch(cell)]
    return len(row.cells) > 1 and bool(cells) and not any(map(FIGURE.fullmatch, cells))
