"""Checks that a row's cells line up with the columns, and that they hold what a person wrote."""

import re
from collections.abc import Collection
from typing import NamedTuple

from lexrel.errors import LexrelError
from lexrel.pairs.formats.contents import NUMBER
from lexrel.pairs.formats.rows import FormattedCell, NestedCell, Row, TableError
from lexrel.pairs.terms import MAX_TERM_LENGTH, check_term

_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|NAME\?|(?:REF|VALUE|NUM|NULL|DIV/0|SPILL)!)")
# A number such as 1,5 or 1,200 without quotation marks, which a CSV file's commas cut in two.
_CUT_NUMBER = re.compile(r"(?:^|,)[+-]?\d+,\d")
# Most cells are ASCII words or a number, and skipping their checks makes large files much quicker.
_SIMPLE_CELL = re.compile("[A-Za-z0-9_.-]++(?: [!-~]++)*+")


class RowWidth(NamedTuple):
    """How many cells a row may have. Extra cells are an error, since columns may have shifted.

    The exception is a ragged table, whose rows end in a list, such as each rater's score. There a
    shift shows in another way: it pushes text into the first column of numbers.
    """

    least: int
    most: int
    # In a ragged table, the index of the first column of numbers from the last used column on.
    numbers: int | None = None

    @classmethod
    def from_sample(cls, header: Row, body: list[Row], used: Collection[int]) -> "RowWidth":
        """Work out the width of a table from which the columns at the indices `used` are read."""
        least, most = max(used) + 1, len(header.cells)
        widths = [len(row.cells) for row in body]
        uneven = sum(width != most for width in widths)
        # A header may announce a list with an ellipsis, as HyperLex's `SCORES..` does.
        announced = header.cells[-1].rstrip().endswith(("..", "\u2026"))
        ragged = len(set(widths)) > 1 and uneven >= max(2, len(body) / 4)
        if least == most or not (announced or ragged):
            return cls(least, most)
        numbers = (n for n in range(least - 1, most) if any(_is_number(row, n) for row in body))
        return cls(least, most, next(numbers, None))

    def fit(self, row: Row) -> list[str]:
        """Return one cell for each of the table's columns. A list is joined in the last cell."""
        cells, most = row.cells, self.most
        if len(cells) < self.least:
            raise TableError(f"the row has only {len(cells)} of {most} columns", row.line)
        if not any(cell.strip() for cell in cells[most:]):
            return cells[:most] + [""] * (most - len(cells))
        used = ",".join(cells[: self.least + 1])
        quote = "put a cell that holds the separator in quotation marks"
        if self.numbers is None or (used in row.text and _CUT_NUMBER.search(used)):
            raise TableError(f"the row has {len(cells)} columns, not {most}", row.line, quote)
        if not _is_number(row, self.numbers):
            cause = f"column {self.numbers + 1} holds {cells[self.numbers][:30]!r}, not a number"
            raise TableError(cause, row.line, f"write one as in other rows, or {quote}")
        return [*cells[: most - 1], " ".join(cells[most - 1 :]).strip()]


def _is_number(row: Row, place: int) -> bool:
    return bool(NUMBER.fullmatch(row.cell(place)))


def check_cell(cell: str, line: int, role: str = "term", limit: int = MAX_TERM_LENGTH) -> str:
    """Return the cell as a term or a label. `role` is what errors call it, such as "left term"."""
    if _SIMPLE_CELL.fullmatch(cell) and len(cell) <= limit and not isinstance(cell, FormattedCell):
        return cell
    if not cell.strip():
        raise TableError(f"the {role} is empty", line)
    if _SPREADSHEET_ERROR.fullmatch(cell.strip()):
        raise TableError(f"the {role} is the spreadsheet error {cell.strip()}", line)
    if isinstance(cell, NestedCell):
        raise TableError(f"the {role} is a list or an object", line, "give each term its own row")
    if isinstance(cell, FormattedCell):
        cause = f"the {role} is a date or a formatted number ({cell}), and its text is not stored"
        raise TableError(cause, line, "format the cell as Text and type it again")
    try:
        return check_term(cell, limit)
    except LexrelError as error:
        raise TableError(str(error).replace("term", role, 1), line) from None
