"""What a reader expects of its table, and where among a file's rows that table starts."""

from collections.abc import Callable
from typing import NamedTuple

from lexrel.pairs.formats import contents
from lexrel.pairs.formats.rows import MAX_TITLE_ROWS, Row, TableError


class Layout(NamedTuple):
    """The rules by which one kind of table (pairs, a term list or a tree) is found in a file."""

    # Whether a row names the columns in known words. Only such a header is sought under titles.
    is_known_header: Callable[[Row], bool]
    # Whether a known header can't be a row of data. If so, it is an error to find it below data.
    cannot_be_data: Callable[[Row], bool] = lambda row: row.count_filled() > 1
    # Whether the table's first row, which has no known names, is a header over the other rows.
    is_header: Callable[[Row, list[Row]], bool] = contents.has_words_over_figures
    # Whether these lines may be single cells, so that a comma in them may belong to a term.
    may_be_one_column: Callable[[list[str]], bool] = lambda _: False
    # Whether these lines are surely single cells, whatever separators they hold.
    is_one_column: Callable[[list[str]], bool] = lambda _: False
    min_columns: int = 1
    # Whether the user gave --header or --no-header. None means neither.
    has_header: bool | None = None
    # Whether the user chose a column by its name, which implies a header.
    by_name: bool = False
    # Whether the user said that no row below the header is a comment or another header.
    all_rows: bool = False

    def find_start(self, rows: list[Row]) -> tuple[int, bool]:
        """Return the index of the table's first row, below any titles, and if it is a header."""
        top = rows[:MAX_TITLE_ROWS]
        known = (n for n, row in enumerate(top) if self.is_known_header(row))
        if self.has_header is not False and (at := next(known, None)) is not None:
            header, data = rows[at], _first_data_row(rows[:at], rows[at], rows[at + 1 :])
            if data is None or (self.by_name and header.count_filled() > 1):
                return at, True
            if self.cannot_be_data(header) and not (self.has_header or self.all_rows):
                cause = f"this looks like a header, but line {data.line} like a row of the table"
                remedy = f"give --no-header, or --left {header.cell(0)!r} if the table starts here"
                raise TableError(cause, header.line, remedy, "put the header on the first line")
        if self.has_header is None and _has_pandas_header(rows):
            return 0, True
        # With no known header, the table starts at the first row that has several cells.
        at = next((n for n, row in enumerate(top) if row.count_filled() > 1), 0)
        if rows[at].count_filled() < self.min_columns:
            cause = rows[at].fault or "there is only one column"
            raise TableError(cause, rows[at].line, "part them by tabs, commas, semicolons or |")
        is_prose = rows[at].spaced and not rows[-1].spaced
        if is_prose and contents.has_words_over_figures(rows[at + 1], rows[at + 2 :]):
            at += 1  # That row was a title with a comma in it, and the header is the next one.
        if (has_header := self.has_header) is None:
            has_header = self.by_name or self.is_header(rows[at], rows[at + 1 :])
        # Where a row of data may have a single cell, the rows above are titles only if a header or
        # an empty row follows them.
        has_titles = has_header or self.min_columns > 1 or _are_set_apart(rows[:at], rows[at])
        return at if has_titles else 0, has_header


def _are_set_apart(above: list[Row], row: Row) -> bool:
    """Whether one to three rows stand above this row, with an empty line after them."""
    return 0 < len(above) <= 3 and above[-1].line + 1 < row.line


def _has_pandas_header(rows: list[Row]) -> bool:
    """Whether pandas wrote the first row: it leaves its index unnamed, or numbers the columns."""
    names = rows[0].cells
    indexed = names[:1] == [""] and contents.Column.from_rows(rows[1:3], 0).values == ["0", "1"]
    return len(names) > 1 and (indexed or names == [*map(str, range(len(names)))])


def _first_data_row(above: list[Row], header: Row, below: list[Row]) -> Row | None:
    """Return the first row above the header that could be data, or None if all are titles."""
    one_column = all(row.count_filled() < 2 for row in (header, *below))
    # A few capitalised lines that stand apart are titles, unless the terms of a list look the same
    # or the lines hold a relation's name.
    if _are_set_apart(above, header) and all(row.cell(0)[:1].isupper() for row in above):
        alike = one_column and 2 * sum(row.cell(0)[:1].isupper() for row in below) >= len(below)
        kinds = [contents.cell_kind(cell) for row in above for cell in row.cells]
        if not (alike or contents.RELATION in kinds):
            return None
    if one_column:
        return above[0] if above else None
    wide = (row for row in above if row.count_filled() > 1 and (header.spaced or not row.spaced))
    return next((row for row in wide if contents.fits_columns(row, below)), None)
