"""A table as a spreadsheet should get it, from a CSV file or from the page's Copy button."""

import csv
import io
import re

from lexrel.pairs.formats.writer import FORMULA
from pipeline.report.table import Table

_NUMBER = re.compile(r"[+-]?[\d,]*\.?\d+%?")
_SIGN_OF_A_NUMBER = re.compile(r"(?<!\w)[+-](?=\.?\d)")
_SIGNS_THAT_START_NO_FORMULA = {"+": "", "-": "\N{MINUS SIGN}"}


def _text(cell: str) -> str:
    """Quote text that a spreadsheet would run as a formula. Users choose the models' names."""
    return f"'{cell}" if FORMULA.match(cell) else cell


def _figure(cell: str) -> str:
    """Keep a plain number. Change the signs in `-.004 ±.002`, which would be read as a formula."""
    if _NUMBER.fullmatch(cell):
        return cell
    if _SIGN_OF_A_NUMBER.match(cell):
        cell = _SIGN_OF_A_NUMBER.sub(lambda sign: _SIGNS_THAT_START_NO_FORMULA[sign[0]], cell)
    return _text(cell)


def spreadsheet_rows(table: Table) -> list[list[str]]:
    """The header and the rows, with no cell that a spreadsheet would take for a formula."""
    first_figure = table.text_columns
    rows = (
        [*map(_text, row[:first_figure]), *map(_figure, row[first_figure:])] for row in table.rows
    )
    return [list(map(_text, table.header)), *rows]


def table_csv(table: Table) -> str:
    csv.writer(text := io.StringIO()).writerows(spreadsheet_rows(table))
    return text.getvalue()
