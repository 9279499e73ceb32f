"""What is known of a table before it is read, and where among a file's rows it starts."""

from collections.abc import Callable
from typing import NamedTuple

from lexrel.pairs.formats.contents import RELATION, Column, is_like, kind_of, words_over_figures
from lexrel.pairs.formats.rows import MAX_TITLE_ROWS, Row, TableError


class Layout(NamedTuple):
    """How pairs, a term list or a tree is told from the rest of its file."""

    # Whether a row names the columns in known words. Only such a header is sought under titles.
    names_columns: Callable[[Row], bool]
    # Whether such a row is surely no data, so that it is refused if it stands below data.
    is_no_data: Callable[[Row], bool] = lambda row: row.filled() > 1
    # Whether the table's first row, which has no such names, is a header over the other rows.
    is_header: Callable[[Row, list[Row]], bool] = words_over_figures
    # Whether these lines may each be a single cell, so that a comma in them may be a term's own.
    may_be_whole: Callable[[list[str]], bool] = lambda _: False
    # Whether these lines are surely single cells, whatever they hold.
    are_whole: Callable[[list[str]], bool] = lambda _: False
    least_columns: int = 1
    # What the user said: whether there is a header, and whether an option names one of its columns.
    has_header: bool | None = None
    named: bool = False
    # No row below the header is a comment or another header.
    all_rows: bool = False

    def start(self, rows: list[Row]) -> tuple[int, bool]:
        """The index of the table's first row, below any titles, and whether it is a header."""
        known = (n for n, row in enumerate(rows[:MAX_TITLE_ROWS]) if self.names_columns(row))
        if self.has_header is not False and (at := next(known, None)) is not None:
            header, data = rows[at], _first_data(rows[:at], rows[at], rows[at + 1 :])
            if data is None or (self.named and header.filled() > 1):
                return at, True
            if self.is_no_data(header) and not (self.has_header or self.all_rows):
                cause = f"this looks like a header, but line {data.line} like a row of the table"
                remedy = f"give --no-header, or --left {header.cell(0)!r} if the table starts here"
                raise TableError(cause, header.line, remedy, "put the header on the first line")
        if self.has_header is None and _is_from_pandas(rows):
            return 0, True
        at = next((n for n, row in enumerate(rows[:MAX_TITLE_ROWS]) if row.filled() > 1), 0)
        if rows[at].filled() < self.least_columns:
            cause = rows[at].fault or "there is only one column"
            raise TableError(cause, rows[at].line, "part them by tabs, commas, semicolons or |")
        if rows[at].spaced > rows[-1].spaced and words_over_figures(rows[at + 1], rows[at + 2 :]):
            at += 1  # That row was a title with a comma in it.
        if (headed := self.has_header) is None:
            headed = self.named or self.is_header(rows[at], rows[at + 1 :])
        # Where a row may have a single cell, only a header or an empty row ends the titles.
        titled = headed or self.least_columns > 1 or _is_set_off(rows[:at], rows[at])
        return at if titled else 0, headed


def _is_set_off(above: list[Row], row: Row) -> bool:
    return 0 < len(above) <= 3 and above[-1].line + 1 < row.line


def _is_from_pandas(rows: list[Row]) -> bool:
    """pandas gives its index no name, and numbers the columns that have none."""
    names = rows[0].cells
    indexed = names[:1] == [""] and Column.of(rows[1:3], 0).values == ["0", "1"]
    return len(names) > 1 and (indexed or names == [*map(str, range(len(names)))])


def _first_data(above: list[Row], header: Row, below: list[Row]) -> Row | None:
    """The first row above the header that could be a row of the table, and so is no title."""
    one_column = all(row.filled() < 2 for row in (header, *below))
    # A few capitalised lines that stand apart are titles, unless the terms of a list look the same.
    if _is_set_off(above, header) and all(row.cell(0)[:1].isupper() for row in above):
        alike = one_column and 2 * sum(row.cell(0)[:1].isupper() for row in below) >= len(below)
        if not (alike or any(kind_of(cell) is RELATION for row in above for cell in row.cells)):
            return None
    wide = (row for row in above if row.filled() > 1 and row.spaced <= header.spaced)
    return next(iter(above) if one_column else (row for row in wide if is_like(row, below)), None)
