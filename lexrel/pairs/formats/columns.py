"""Which columns hold the two terms and the label: by option, by name, or by their contents."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from lexrel.pairs.formats.column_names import (
    BINARY_LABEL,
    RELATION_LABEL,
    find_label,
    find_sides,
    plain,
)
from lexrel.pairs.formats.rows import Row, TableError
from lexrel.settings import unknown

NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?(?:[eE][+-]?\d+)?")
COLUMN_NUMBER = re.compile("[0-9]{1,6}")


@dataclass(frozen=True)
class Columns:
    """Each column is a name from the header or a number from 1. None means: work it out."""

    left: str | None = None
    right: str | None = None
    label: str | None = None
    header: bool | None = None

    def names(self) -> list[str]:
        given = (self.left, self.right, self.label)
        return [name for name in given if name and not COLUMN_NUMBER.fullmatch(name)]


class Positions(NamedTuple):
    left: int
    right: int
    label: int | None


def column_values(body: list[Row], position: int) -> list[str]:
    cells = (row.cells[position].strip() for row in body if position < len(row.cells))
    return [cell.casefold() for cell in cells if cell]


def holds_numbers(values: list[str]) -> bool:
    return bool(values) and all(map(NUMBER.fullmatch, values))


def label_family(values: list[str]) -> re.Pattern[str] | None:
    """The familiar kind of label that most of the values are, if any."""
    for family in (RELATION_LABEL, BINARY_LABEL):
        if 2 * sum(bool(family.fullmatch(value)) for value in values) > len(values):
            return family
    return None


def locate(
    header: Row | None,
    body: list[Row],
    width: int,
    columns: Columns,
    labelled: bool,
    label_names: tuple[str, ...],
) -> Positions:
    line, names = header or (body[0].line, [])
    left, right, label = (
        None if given is None else _position(given, option, names, width, line)
        for option, given in (
            ("left", columns.left),
            ("right", columns.right),
            ("label", columns.label),
        )
    )
    if sides := find_sides(names):
        # Naming one side's column as the other side swaps the two.
        if left == sides[1] or right == sides[0]:
            sides = sides[1], sides[0]
        left, right = sides[0] if left is None else left, sides[1] if right is None else right
    if label is None:
        named = [place for place in find_label(names, label_names) if place not in (left, right)]
        if len(named) > 1 and labelled:
            raise TableError(
                f"two columns are named {names[named[0]]!r}; give --label a number", line
            )
        label = named[0] if named else None

    values = {place: column_values(body, place) for place in range(width)}
    free = {
        place: cells
        for place, cells in values.items()
        if place not in (left, right, label) and (cells or (not body and names[place].strip()))
    }
    for place, name in enumerate(names):
        if plain(name) in ("id", "index"):
            free.pop(place, None)
    sides_wanted = [left, right].count(None)
    if label is None and len(free) > sides_wanted and (labelled or sides_wanted):
        label = _label_by_contents(free, sides_wanted, labelled)
    if label is None and labelled:
        raise TableError(f"can't find the labels in {_listing(names, width)}; give --label", line)
    if sides_wanted:
        found = _terms_by_contents(free, sides_wanted, label)
        if len(found) != sides_wanted:
            raise TableError(
                f"can't tell which of {_listing(names, width)} hold the two terms; "
                "give --left and --right",
                line,
            )
    else:
        found = []
    left = found.pop(0) if left is None else left
    right = found.pop(0) if right is None else right
    if len({left, right, label}) < 3:
        raise TableError("--left, --right and --label must be different columns", line)
    return Positions(left, right, label)


def _position(given: str, option: str, names: list[str], width: int, line: int) -> int:
    if COLUMN_NUMBER.fullmatch(given):
        if 1 <= int(given) <= width:
            return int(given) - 1
        raise TableError(f"--{option} is {given}, but the columns run from 1 to {width}", line)
    if not names:
        raise TableError(f"with --no-header, --{option} takes a column number", line)
    places = [place for place, name in enumerate(names) if name.strip() == given] or [
        place for place, name in enumerate(names) if plain(name) == plain(given)
    ]
    if not places:
        raise TableError(f"--{option}: {unknown('column', given, names)}", line)
    if len(places) > 1:
        raise TableError(f"two columns are named {given!r}; give --{option} a number", line)
    return places[0]


def _label_by_contents(free: dict[int, list[str]], sides_wanted: int, labelled: bool) -> int | None:
    familiar = [place for place, values in free.items() if label_family(values)]
    # Terms can be "true" or "no" too, and a row number can be 1.
    after_terms = [place for place in familiar if place in list(free)[sides_wanted:]]
    if len(after_terms or familiar) == 1:
        return (after_terms or familiar)[0]
    if len(free) != sides_wanted + 1:
        return None
    *earlier, last = free
    kinds = len(set(free[last]))
    repeats = kinds < len(free[last])
    too_few_to_tell = labelled and len(free[last]) <= 3 and not holds_numbers(free[last])
    fewest_kinds = all(kinds <= len(set(free[place])) for place in earlier)
    return last if (repeats or too_few_to_tell) and fewest_kinds else None


def _terms_by_contents(free: dict[int, list[str]], wanted: int, label: int | None) -> list[int]:
    places = [place for place in free if place != label]
    # A column of numbers is an index or a score, unless the file is too short to tell.
    words = [place for place in places if not holds_numbers(free[place])]
    if len(places) == wanted and all(len(free[place]) <= 2 for place in places):
        return places
    before_label = [place for place in words if label is not None and place < label]
    return before_label if len(before_label) == wanted else words


def _listing(names: list[str], width: int) -> str:
    return f"the columns {', '.join(map(repr, names[:20]))}" if names else f"the {width} columns"
