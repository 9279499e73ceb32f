"""Checks on a row's cells: that they line up with the columns, and hold what a person wrote."""

import re
from collections.abc import Collection
from typing import NamedTuple

from lexrel.errors import LexrelError
from lexrel.pairs.formats.contents import NUMBER
from lexrel.pairs.formats.rows import Formatted, Nested, Row, TableError
from lexrel.pairs.terms import MAX_TERM_LENGTH, check_term

SPREADSHEET_ERROR = re.compile(r"#(?:N/A|NAME\?|(?:REF|VALUE|NUM|NULL|DIV/0|SPILL)!)")
# A number such as 1,5 or 1,200 without quotation marks, which a CSV file's commas cut in two.
CUT_NUMBER = re.compile(r"(?:^|,)[+-]?\d+,\d")
# Most cells are plain words or a number, and skipping their checks makes large files much quicker.
_NEEDS_NO_CARE = re.compile("[A-Za-z0-9_.-]++(?: [!-~]++)*+")


class Width(NamedTuple):
    """How many cells a row has. More are an error, as they mean that columns may have shifted.

    The exception is a table whose rows end in a list, such as each rater's score. There a shift
    shows in another way: it pushes text into the first column of numbers.
    """

    least: int
    most: int
    # In a table whose rows end in a list, the first column of numbers from the last used one on.
    numbers: int | None = None

    @classmethod
    def of(cls, header: Row, body: list[Row], used: Collection[int]) -> "Width":
        least, most = max(used) + 1, len(header.cells)
        widths = [len(row.cells) for row in body]
        uneven = sum(width != most for width in widths)
        announced = header.cells[-1].rstrip().endswith(("..", "\u2026"))
        ragged = len(set(widths)) > 1 and uneven >= max(2, len(body) / 4)
        if least == most or not (announced or ragged):
            return cls(least, most)
        places = range(least - 1, most)
        numbers = (n for n in places if any(_holds_a_number(row, n) for row in body))
        return cls(least, most, next(numbers, None))

    def fitted(self, row: Row) -> list[str]:
        """The row's cells, as many as the table has columns. A list stays in the last one."""
        cells, most = row.cells, self.most
        if len(cells) < self.least:
            raise TableError(f"the row has only {len(cells)} of {most} columns", row.line)
        if not any(cell.strip() for cell in cells[most:]):
            return cells[:most] + [""] * (most - len(cells))
        used = ",".join(cells[: self.least + 1])
        cut = used in row.text and CUT_NUMBER.search(used)
        quote = "put a cell that holds the separator in quotation marks"
        if self.numbers is None or cut:
            raise TableError(f"the row has {len(cells)} columns, not {most}", row.line, quote)
        if not _holds_a_number(row, self.numbers):
            cause = f"column {self.numbers + 1} holds {cells[self.numbers][:30]!r}, not a number"
            raise TableError(cause, row.line, f"write one as in other rows, or {quote}")
        return [*cells[: most - 1], " ".join(cells[most - 1 :]).strip()]


def _holds_a_number(row: Row, place: int) -> bool:
    return place < len(row.cells) and bool(NUMBER.fullmatch(row.cells[place].strip()))


def checked_cell(cell: str, line: int, role: str = "term", limit: int = MAX_TERM_LENGTH) -> str:
    """The cell as a term or a label. `role` is what messages call it, such as "left term"."""
    if _NEEDS_NO_CARE.fullmatch(cell) and len(cell) <= limit and not isinstance(cell, Formatted):
        return cell
    if not cell.strip():
        raise TableError(f"the {role} is empty", line)
    if SPREADSHEET_ERROR.fullmatch(cell.strip()):
        raise TableError(f"the {role} is the spreadsheet error {cell.strip()}", line)
    if isinstance(cell, Nested):
        raise TableError(f"the {role} is a list or an object", line, "give each term its own row")
    if isinstance(cell, Formatted):
        cause = f"the {role} is a date or a formatted number ({cell}), and its text is not stored"
        raise TableError(cause, line, "format the cell as Text and type it again")
    try:
        return check_term(cell, limit)
    except LexrelError as error:
        raise TableError(str(error).replace("term", role, 1), line) from None
