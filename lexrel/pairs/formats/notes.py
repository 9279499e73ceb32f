"""Rows that have the cells of a pair, but may be somebody's note."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from lexrel.pairs.formats.column_names import LABEL_NAMES, plain
from lexrel.pairs.formats.contents import RELATION, Column
from lexrel.pairs.formats.rows import Row, arrived

MAX_REMEMBERED_LABELS = 1000
# Not #1 or #fff.
COMMENTED_OUT = re.compile(r"// |#(?!\d|(?:[0-9a-f]{3}){1,2}$|$)", re.IGNORECASE)


def _looks(row: Row, above: Row) -> set[str]:
    capital = "".join(row.cells).lstrip()[:1].isupper()
    looks = {"set off": row.line > above.line + 1, "spaced": row.spaced, "capital": capital}
    return {name for name, present in looks.items() if present}


class NoteFinder:
    """A note looks unlike most rows, and what stands in its label's place is in no other row."""

    def __init__(self, body: list[Row], label: int | None, labelled: bool) -> None:
        counts = Counter(look for a, b in pairwise(body[:1] + body) for look in _looks(b, a))
        self._usual = {look for look, count in counts.items() if 2 * count > len(body)}
        labels = None if label is None else Column.of(body, label)
        self._labels = labels if labels and (labelled or labels.family) else None
        self._met: set[str] = set()
        self._above: Row | None = None

    def doubts(self, row: Row, coming: Iterator[Row]) -> bool:
        above, self._above = self._above, row
        if COMMENTED_OUT.match(row.cells[0]) and not row.cells[1].startswith("#"):
            return True
        looks = len(_looks(row, above) - self._usual) if above else 0
        labels = self._labels
        if labels is None or not (label := row.cells[labels.place].strip().casefold()):
            return looks == 3
        if label in self._met or len(self._met) > MAX_REMEMBERED_LABELS:
            return False
        looks += 2 * (plain(label) in LABEL_NAMES)
        if looks and not (
            RELATION.fullmatch(label) or (labels.family or RELATION).fullmatch(label)
        ):
            later = Column.of(arrived(coming, 0), labels.place).values
            under_the_table = self._met.isdisjoint(later) and (
                labels.family is not None or labels.variety < len(labels.values)
            )
            if label not in later and (looks > 1 or under_the_table):
                return True
        self._met.add(label)
        return False
