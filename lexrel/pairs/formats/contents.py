"""What a column holds, judged from a sample of the rows."""

import re
from itertools import pairwise
from typing import NamedTuple

from lexrel.pairs.formats.column_names import REMARK, plain
from lexrel.pairs.formats.rows import Row

RELATION = re.compile(
    "(?:ant|syn|hyper|hypo|co-?hypo|mero|holo)(?:o?nym[sy]?)?|other|random|unrelated"
)
BINARY = re.compile(r"true|false|yes|no|(?:-1|0|1)(?:\.0+)?")
NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?(?:[eE][+-]?\d+)?")
WORD_CLASS = re.compile(r"(?:n|nn|noun|v|vb|verb|a|j|jj|adj|adjective|r|rb|adv|adverb)s?\.?")


class Column(NamedTuple):
    place: int
    name: str
    values: list[str]

    @classmethod
    def of(cls, body: list[Row], place: int, name: str = "") -> "Column":
        cells = (row.cells[place].strip() for row in body if place < len(row.cells))
        return cls(place, plain(name), [cell.casefold() for cell in cells if cell])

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
