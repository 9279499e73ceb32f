"""A table as a spreadsheet should get it, from a CSV file or from the page's Copy button."""

import calendar
import csv
import io
import re
from decimal import Decimal

from lexrel.pairs.formats.writer import FORMULA
from pipeline.report.cells import MARKS, VALUE, parts_of
from pipeline.report.table import Table

_NUMBER = re.compile(r"[+-]?[\d,]*\.?\d+(e[+-]\d+|%)?")
_MONTHS = "|".join([*calendar.month_name[1:], "sept", *calendar.month_abbr[1:]])
# Text that Excel would turn into a number, a date, a time or a boolean: 007, 1e5, 1-2, mar1, 5pm.
_CONVERTED = re.compile(
    rf"(?=.*\d)([\d\s.,:/%$()+-]|(?<=\d)e(?=[+-]?\d)|[ap]m$|{_MONTHS})+|true|false", re.IGNORECASE
)


def _as_text(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula, or convert.

    Users choose the names of models, datasets and labels, so any text can occur.
    """
    return f"'{cell}" if FORMULA.match(cell) or _CONVERTED.fullmatch(cell) else cell


def _as_number(cell: str) -> str:
    """Write a number in its plainest form: `+.072` as 0.072, `1,200` as 1200 and `5%` as 0.05."""
    if not _NUMBER.fullmatch(cell):
        return _as_text(cell)
    number = Decimal(cell.replace(",", "").removesuffix("%"))
    return str(number.scaleb(-2) if cell.endswith("%") else number)


def spreadsheet_rows(table: Table) -> list[tuple[str, ...]]:
    """Return the header and the rows, with a column for each value that a column's cells show.

    A column "F1" of cells like `.850 ±.071 ‡` becomes "F1", "F1, SD" and "F1, marks". A part that
    is empty in every row gets no column.
    """
    columns = []
    for position, (heading, *cells) in enumerate(table.columns):
        write = _as_text if position < table.text_columns else _as_number
        parts = [parts_of(cell) for cell in cells]
        names = dict.fromkeys(name for each in parts for name in each)
        filled = [name for name in names if any(each.get(name) for each in parts)]
        for name in sorted(filled or [VALUE], key=lambda name: name == MARKS):
            title = heading if name == VALUE else f"{heading}, {name}"
            columns.append([_as_text(title), *(write(each.get(name, "")) for each in parts)])
    return list(zip(*columns, strict=True))


def table_csv(table: Table) -> str:
    """Write the table as CSV. Without the byte-order mark, Excel would not read it as UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(spreadsheet_rows(table))
    return "\N{BYTE ORDER MARK}" + text.getvalue()
