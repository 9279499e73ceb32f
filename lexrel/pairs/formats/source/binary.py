"""Reads rows of text from Excel workbooks and Parquet files."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from datetime import date, time, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext
from pathlib import Path
from typing import IO, Any

from lexrel.pairs.formats.layout import Layout
from lexrel.pairs.formats.rows import FormattedCell, Row, TableError, cell_text
from lexrel.progress import notify

PARQUET_BATCH = 20_000
# An Excel number format that Python can reproduce, such as `#,##0.00`, `000` or `0%`. Its groups
# are the thousands separator, the zeros before and after the point, and the percent sign.
_SIMPLE_FORMAT = re.compile(r"(?:#(,))?#*(0*)(?:\.(0+))?(%?)")


def workbook_rows(stream: IO[bytes], layout: Layout) -> Iterator[Row]:
    """Yield the rows of the one sheet that most likely holds the table."""
    import openpyxl

    try:
        # openpyxl warns about styles, which don't matter here.
        with warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        with closing(workbook):
            sheet = _best_sheet(workbook, layout)
            width = sheet.max_column or 0
            sheet.reset_dimensions()  # Some programs record too few rows for a sheet.
            for line, cells in enumerate(sheet.iter_rows(), 1):
                yield Row(line, [*map(_displayed_text, cells)] + [""] * (width - len(cells)))
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
        raise TableError(f"this is not a readable .xlsx workbook ({error})") from error


def _best_sheet(workbook: Any, layout: Layout) -> Any:
    """Choose a sheet with a known header, or else with any table. The active sheet wins a tie."""

    def score(sheet: Any) -> int:
        values = sheet.iter_rows(max_row=100, max_col=100, values_only=True)
        rows = (Row(0, list(map(cell_text, row))) for row in values)
        filled = [row for row in rows if row.count_filled() >= layout.min_columns]
        return min(len(filled), 2) + any(map(layout.is_known_header, filled[:-1]))

    scores = {each: score(each) for each in workbook.worksheets if each.sheet_state == "visible"}
    ranks = {each: (points, each is workbook.active) for each, points in scores.items() if points}
    chosen = max(ranks, key=ranks.__getitem__, default=workbook.worksheets[0])
    if len(ranks) > 1:
        notify(f"note: of the workbook's {len(ranks)} sheets, only {chosen.title!r} is read")
    return chosen


def _displayed_text(cell: Any) -> str:
    """Return the cell as Excel shows it, such as 007, 50% or 1,000.00.

    Where the cell's format can't be reproduced, the stored value is returned as a `FormattedCell`.
    """
    value = cell.value
    if not isinstance(value, date | time | timedelta) and type(value) not in (int, float):
        return cell_text(value)
    # Padding, colours and escapes are no part of the text. After a semicolon comes the format for
    # negative numbers.
    shape, *negative = re.sub(r"[_*].|\[[A-Za-z]+\]|\\", "", cell.number_format).lower().split(";")
    if not isinstance(value, int | float):
        text = str(value).removesuffix(" 00:00:00")
        return text[:10] if shape == "yyyy-mm-dd" else FormattedCell(text)
    if shape in ("general", "@"):
        return cell_text(value)
    if not (parts := _SIMPLE_FORMAT.fullmatch(shape)) or (negative and value < 0):
        return FormattedCell(cell_text(value))
    comma, whole, decimals, percent = parts.groups("")
    if not percent and round(value, len(decimals)) != value:
        return cell_text(value)  # The format hides digits, and a rating must keep them all.
    width = len(whole) + len(decimals) + bool(decimals)
    with localcontext(rounding=ROUND_HALF_UP):
        return format(Decimal(str(value)), f"0{width or 1}{comma}.{len(decimals)}{percent or 'f'}")


def parquet_rows(path: Path) -> Iterator[Row]:
    """Yield the column names as row 0, and then the rows, which are read a batch at a time."""
    import polars as pl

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
