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
    """Users choose the names of models and datasets, so none may be run as a formula."""
    return f"'{cell}" if FORMULA.match(cell) else cell


def _figure(cell: str) -> str:
    """A lone number stays one. A spreadsheet would take `-.004 ±.002` for a broken formula."""
    if _NUMBER.fullmatch(cell):
        return cell
    if _SIGN_OF_A_NUMBER.match(cell):
        cell = _SIGN_OF_A_NUMBER.sub(lambda sign: _SIGNS_THAT_START_NO_FORMULA[sign[0]], cell)
    return _text(cell)


def spreadsheet_rows(table: Table) -> list[list[str]]:
    """The header, and then the rows."""
    first_figure = table.text_columns
    rows = (
        [*map(_text, row[:first_figure]), *map(_figure, row[first_figure:])] for row in table.rows
    )
    return [list(map(_text, table.header)), *rows]


def table_csv(table: Table) -> str:
    csv.writer(text := io.StringIO()).writerows(spreadsheet_rows(table))
    return text.getvalue()
