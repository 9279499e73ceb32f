"""How the report writes numbers and lists, and table cells that show several values."""

import re
from collections.abc import Iterable, Mapping
from typing import Self

# The names of two parts of a cell: its main number, and the marks, such as †, that follow it.
VALUE, MARKS = "value", "marks"


class Cell(str):
    """The text of a cell that shows several values, such as `.850 ±.071 (.700)`.

    Markdown, HTML and LaTeX show the text. A spreadsheet gives each of the named `parts` a column.
    A cell with only one value is a plain string.
    """

    parts: Mapping[str, str]

    def __new__(cls, text: str, parts: Mapping[str, str]) -> Self:
        cell = super().__new__(cls, text)
        cell.parts = parts
        return cell


def parts_of(cell: str) -> Mapping[str, str]:
    """Return a cell's values by name. A plain string has just one."""
    return cell.parts if isinstance(cell, Cell) else {VALUE: cell}


def with_part(cell: str, name: str, value: str, pattern: str = " ({})") -> str:
    """Add a named value to a cell, and show it after the cell's text as `pattern` says.

    An empty value is not shown, and an empty cell stays empty.
    """
    if not cell:
        return cell
    return Cell(cell + pattern.format(value) if value else cell, {**parts_of(cell), name: value})


def with_marks(cell: str, marks: str) -> str:
    """Show marks after a cell's text, while keeping them apart from its numbers."""
    if not cell:
        return cell
    parts = parts_of(cell)
    return Cell(cell + marks, {**parts, MARKS: (parts.get(MARKS, "") + marks).strip()})


def slashed(names: Iterable[str], values: Iterable[str]) -> Cell:
    """Return a cell such as `91% / 69%`, which is empty if there are no values."""
    parts = dict(zip(names, values, strict=False))
    return Cell(" / ".join(parts.values()), parts)


def interval(test: Mapping[str, float]) -> Cell:
    """Return the cell for the confidence interval of a significance test's result."""
    return Cell(f"({signed_range(test)})", {end: signed(test[end]) for end in ("low", "high")})


def decimal(value: float | None, digits: int = 3) -> str:
    """Write a score without its leading zero, as `.850`. None gives an empty string."""
    return "" if value is None else re.sub(r"^(-?)0", r"\1", f"{value:.{digits}f}")


def signed(value: float | None) -> str:
    """Write a difference of scores with its sign, as `+.024`. None gives an empty string."""
    return "" if value is None else f"{value:+.3f}".replace("0.", ".", 1)


def signed_range(ends: Mapping[str, float], low: str = "low", high: str = "high") -> str:
    """Write two entries of a mapping as `-.008 to +.007`."""
    return f"{signed(ends[low])} to {signed(ends[high])}"


def count(number: int) -> str:
    """Write a whole number with commas between its thousands."""
    return f"{number:,}"


def percent(share: float, digits: int = 0) -> str:
    """Write a share between 0 and 1 as a percentage."""
    return f"{share:.{digits}%}"


def and_list(items: Iterable[str]) -> str:
    """Join one or more items as in a sentence: `a, b and c`."""
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last
