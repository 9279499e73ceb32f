"""Rows from Excel workbooks and Parquet files."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from datetime import date, time, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext
from pathlib import Path
from typing import IO, Any

from lexrel.pairs.formats.layout import Layout
from lexrel.pairs.formats.rows import Formatted, Row, Rows, TableError, cell_text
from lexrel.progress import notify

PARQUET_BATCH = 20_000
PLAIN_NUMBER = re.compile(r"(#,)?#*(0*)(?:\.(0+))?(%?)")


def workbook_rows(stream: IO[bytes], layout: Layout) -> Rows:
    def rows() -> Iterator[Row]:
        import openpyxl

        try:
            with warnings.catch_warnings(action="ignore"):  # about styles, which don't matter here
                workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            with closing(workbook):
                sheet = _best_sheet(workbook, layout)
                width = sheet.max_column or 0
                sheet.reset_dimensions()  # some programs state too few rows
                for line, cells in enumerate(sheet.iter_rows(), 1):
                    yield Row(line, [_shown(cell) for cell in cells] + [""] * (width - len(cells)))
        except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
            raise TableError(f"this is not a readable .xlsx workbook ({error})") from error

    return Rows(rows())


def _best_sheet(workbook: Any, layout: Layout) -> Any:
    """The sheet with a known header, or else with any table. In a tie, the active one."""

    def rank(sheet: Any) -> int:
        values = sheet.iter_rows(max_row=100, max_col=100, values_only=True)
        rows = (Row(0, list(map(cell_text, row))) for row in values)
        filled = [row for row in rows if row.filled() >= layout.least_columns]
        return min(len(filled), 2) + any(map(layout.names_columns, filled[:-1]))

    visible = (sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible")
    ranks = {
        sheet: (score, sheet is workbook.active) for sheet in visible if (score := rank(sheet))
    }
    chosen = max(ranks, key=ranks.__getitem__, default=workbook.worksheets[0])
    if len(ranks) > 1:
        notify(f"note: of the workbook's {len(ranks)} sheets, only {chosen.title!r} is read")
    return chosen


def _shown(cell: Any) -> str:
    """A number as its format shows it: 007, 50% or 1,000.00."""
    value = cell.value
    if not isinstance(value, date | time | timedelta) and type(value) not in (int, float):
        return cell_text(value)
    # Padding, colours and escapes are no part of the text; a second section is for negatives.
    shape, *negative = re.sub(r"[_*].|\[[A-Za-z]+\]|\\", "", cell.number_format).lower().split(";")
    if not isinstance(value, int | float):
        text = str(value).removesuffix(" 00:00:00")
        return text[:10] if shape == "yyyy-mm-dd" else Formatted(text)
    if shape in ("general", "@"):
        return cell_text(value)
    if not (parts := PLAIN_NUMBER.fullmatch(shape)) or (negative and value < 0):
        return Formatted(cell_text(value))
    grouped, whole, decimals, percent = parts.groups("")
    if not percent and round(value, len(decimals)) != value:
        return cell_text(value)  # No digit of a score is lost.
    width = len(whole) + len(decimals) + bool(decimals)
    with localcontext(rounding=ROUND_HALF_UP):
        spec = f"0{width or 1}{',' * bool(grouped)}.{len(decimals)}{percent or 'f'}"
        return format(Decimal(str(value)), spec)


def parquet_rows(path: Path) -> Rows:
    import polars as pl

    def rows() -> Iterator[Row]:
        try:
            table = pl.scan_parquet(path, glob=False)
            yield Row(0, table.collect_schema().names())
            done = 0
            while len(batch := table.slice(done, PARQUET_BATCH).collect()):
                for line, values in enumerate(batch.iter_rows(), done + 1):
                    yield Row(line, list(map(cell_text, values)))
                done += len(batch)
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            raise TableError("this is not a readable Parquet file") from error

    return Rows(rows(), has_names=True)
