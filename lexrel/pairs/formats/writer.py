"""Writes a table row by row, in the format that the file's suffix names."""

import codecs
import csv
import io
import json
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import IO, TypeAlias

from lexrel.errors import LexrelError
from lexrel.files import output_stream

Records: TypeAlias = Iterable[Sequence[str | float]]

PARQUET_BATCH = 20_000
MAX_SHEET_ROWS, MAX_CELL_LENGTH = 1_048_576, 32_767

_NEEDS_QUOTES = re.compile(r'^ |^"|[\t\r\n]')
# A cell that a spreadsheet would compute, even after spaces. One with apostrophes in front matches
# too, so that the reader can always take exactly one off.
FORMULA = re.compile(r"(?!-\d+(?:\.\d+)?\Z)[\s']*[=+\-@]")
# XML can't hold these. openpyxl refuses only some, and with the rest writes a broken file.
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
BINARY_SUFFIXES = {".xlsx", ".parquet"}
# Any unknown suffix gets TSV, except these, under which TSV would pass for another format.
MISLEADING_SUFFIXES = {".xls", ".ods", ".json", ".gz", ".zip"}


def check_suffix(path: Path | None) -> str:
    """Return an output file's suffix in lower case. Refuse one whose format can't be written."""
    suffix = path.suffix.lower() if path else ""
    if suffix in MISLEADING_SUFFIXES:
        raise LexrelError(f"{path}: name a file that ends in one of {', '.join(WRITERS)}")
    return suffix


def write_rows(path: Path | None, header: list[str], rows: Records, marked: bool = False) -> None:
    """Write a file, which appears whole or not at all. With no path, TSV goes to standard output.

    If `marked`, a text file starts with the byte-order mark, which says that it is in UTF-8.
    """
    suffix = check_suffix(path)
    with output_stream(path) as stream:
        if marked and suffix not in BINARY_SUFFIXES:
            stream.write(codecs.BOM_UTF8)
        WRITERS.get(suffix, _write_tsv)(stream, header, rows)


def _write_tsv(stream: IO[bytes], header: list[str], rows: Records) -> None:
    # The csv module would also quote a cell such as `6" nail`, which would confuse cut and awk.
    for row in chain([header], rows):
        cells = (
            '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell
            for cell in map(str, row)
        )
        stream.write(("\t".join(cells) + "\n").encode(errors="replace"))


def _write_csv(stream: IO[bytes], header: list[str], rows: Records) -> None:
    with io.TextIOWrapper(stream, "utf-8", errors="replace", newline="") as text:
        csv.writer(text).writerows(
            [f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in row]
            for row in chain([header], rows)
        )


def _write_json_lines(stream: IO[bytes], header: list[str], rows: Records) -> None:
    names = _unique_names(header)
    for row in rows:
        record = json.dumps(dict(zip(names, row, strict=True)), ensure_ascii=False, default=float)
        stream.write((record + "\n").encode(errors="replace"))


def _write_workbook(stream: IO[bytes], header: list[str], rows: Records) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import WriteOnlyCell

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("pairs")

    def as_cell(value: str | float, number: int) -> object:
        if not isinstance(value, str):
            return value
        if len(value) > MAX_CELL_LENGTH or _NOT_IN_XML.search(value):
            raise LexrelError(
                f"row {number} has a cell that is too long for xlsx or holds a control "
                "character or a noncharacter; write .tsv instead"
            )
        cell = WriteOnlyCell(sheet, value)
        cell.data_type = "s"  # This keeps text such as `=1+1` from becoming a formula.
        return cell

    # Whatever openpyxl leaves open after a fault prints a traceback when it is collected.
    # So the sheet is closed by hand, and the archive is made in memory.
    try:
        for number, row in enumerate(chain([header], rows), 1):
            if number > MAX_SHEET_ROWS:
                raise LexrelError(f"xlsx holds {MAX_SHEET_ROWS:,} rows; write .tsv instead")
            sheet.append([as_cell(value, number) for value in row])
        sheet.close()
    except BaseException:
        with suppress(Exception):
            sheet.close()
        raise
    workbook.save(archive := io.BytesIO())
    stream.write(archive.getbuffer())


def _write_parquet(stream: IO[bytes], header: list[str], rows: Records) -> None:
    """Write each batch to a temporary file and then join them, since polars can't append."""
    import polars as pl

    remaining = iter(rows)
    batch = list(islice(remaining, PARQUET_BATCH))
    schema = {
        name: pl.String if isinstance(cell, str) else pl.Float64
        for name, cell in zip(_unique_names(header), batch[0] if batch else header, strict=True)
    }
    with tempfile.TemporaryDirectory() as scratch:
        parts: list[Path] = []
        while batch or not parts:
            parts.append(Path(scratch, str(len(parts))))
            pl.DataFrame(batch, schema=schema, orient="row").write_parquet(parts[-1])
            batch = list(islice(remaining, PARQUET_BATCH))
        whole = Path(scratch, "whole")
        pl.scan_parquet(parts, glob=False).sink_parquet(whole, row_group_size=PARQUET_BATCH)
        with whole.open("rb") as joined:
            shutil.copyfileobj(joined, stream)


def _unique_names(header: list[str]) -> list[str]:
    """Append underscores to repeated names, since JSON and Parquet need unique ones."""
    names: list[str] = []
    for name in header:
        while name in names:
            name += "_"
        names.append(name)
    return names


WRITERS: dict[str, Callable[[IO[bytes], list[str], Records], None]] = {
    ".tsv": _write_tsv,
    ".csv": _write_csv,
    ".xlsx": _write_workbook,
    ".jsonl": _write_json_lines,
    ".parquet": _write_parquet,
}
