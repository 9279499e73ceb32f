"""Rows that have the cells of a pair, but may be somebody's note."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from lexrel.pairs.formats.column_names import LABEL_NAMES, find_sides, plain
from lexrel.pairs.formats.contents import RELATION, Column
from lexrel.pairs.formats.rows import Row, arrived

MAX_REMEMBERED_LABELS = 1000
# Not #1 or #fff.
COMMENTED_OUT = re.compile(r"// |#(?!\d|(?:[0-9a-f]{3}){1,2}\b|[\t,;|])", re.IGNORECASE)
# Of the row's text, and of its label.
LOOKS = {"capital": re.compile(r"^\W*[A-Z]"), "digit": re.compile(r"\d")}


class NoteFinder:
    """A note looks unlike most rows, and has no label that they have."""

    def __init__(self, body: list[Row], label: int | None, labelled: bool) -> None:
        labels = None if label is None else Column.of(body, label)
        self._labels = labels if labels and (labelled or labels.family) else None
        counts = Counter(look for a, b in pairwise(body[:1] + body) for look in self._looks(b, a))
        self._usual = {look for look, count in counts.items() if 2 * count > len(body)}
        self._met: set[str] = set()
        self._above: Row | None = None

    def _label(self, row: Row) -> str:
        return "".join(row.cells[self._labels.place :][:1]).strip() if self._labels else ""

    def _looks(self, row: Row, above: Row) -> set[str]:
        looks = {"set off": row.line > above.line + 1, "spaced": row.spaced}
        for name, look in LOOKS.items():
            looks[name] = bool(look.search("".join(row.cells)))
            looks[f"{name} in label"] = bool(look.search(self._label(row)))
        return {name for name, present in looks.items() if present}

    def doubts(self, row: Row, coming: Iterator[Row]) -> bool:
        above, self._above = self._above or row, row
        if COMMENTED_OUT.match(row.text) and not row.cells[1].startswith("#"):
            return True
        labels, label = self._labels, self._label(row).casefold()
        if label and label in self._met:
            return False
        looks = self._looks(row, above) - self._usual
        if labels is None or not label:
            return len(looks) > 2
        familiar = RELATION.fullmatch(label) or (labels.family or RELATION).fullmatch(label)
        if not (familiar or len(self._met) > MAX_REMEMBERED_LABELS):
            like_a_header = plain(label) in LABEL_NAMES or find_sides(row.cells)
            later = (
                Column.of(arrived(coming, wait=False), labels.place).values
                if looks or like_a_header
                else []
            )
            settled = labels.family or labels.variety < len(labels.values)
            underneath = looks & {"set off", "spaced"} and settled and self._met.isdisjoint(later)
            alone = label not in later and (len(looks) > 1 or like_a_header or underneath)
            if alone or (len(looks) > 2 and labels.family):
                return True
        # Pairs that stand in groups are set off as a rule.
        self._usual |= looks & {"set off"}
        if len(self._met) <= MAX_REMEMBERED_LABELS:
            self._met.add(label)
        return False
