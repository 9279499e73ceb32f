"""Tables written as they are produced, in the format that the file's suffix names."""

import csv
import json
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import IO, TypeAlias

import polars as pl

from lexrel.errors import LexrelError
from lexrel.files import atomic

Records: TypeAlias = Iterable[Sequence[str | float]]

PARQUET_BATCH = 20_000
MAX_SHEET_ROWS, MAX_CELL_LENGTH = 1_048_576, 32_767

NEEDS_QUOTES_IN_TSV = re.compile(r'^ |^"|[\t\r\n]')
# Leading apostrophes count too, so that the reader can take exactly one off again.
FORMULA = re.compile(r"(?!-\d+(?:\.\d+)?\Z)'*[=+\-@]")
MISLEADING_SUFFIXES = {".xls", ".ods", ".json", ".gz", ".zip"}


def write_rows(path: Path | None, header: list[str], rows: Records) -> None:
    """With no path, TSV goes to standard output. A file appears whole or not at all."""
    if path is None or path == Path("-"):
        sys.stdout.flush()
        _stream_tsv(sys.stdout.buffer, header, rows)
        sys.stdout.buffer.flush()
        return
    suffix = path.suffix.lower()
    if suffix in MISLEADING_SUFFIXES or path.is_dir():
        raise LexrelError(f"{path}: name a file that ends in one of {', '.join(WRITERS)}")
    write = WRITERS.get(suffix, _write_tsv)
    if path.exists() and not path.is_file():  # a pipe or a device can't be replaced
        write(path, header, rows)
        return
    with atomic(path) as draft:
        write(draft, header, rows)


def _stream_tsv(stream: IO[bytes], header: list[str], rows: Records) -> None:
    # Not the csv module, which would also quote 6" nail and so puzzle cut and awk.
    for row in chain([header], rows):
        cells = (
            '"' + cell.replace('"', '""') + '"' if NEEDS_QUOTES_IN_TSV.search(cell) else cell
            for cell in map(str, row)
        )
        stream.write(("\t".join(cells) + "\n").encode(errors="replace"))


def _write_tsv(path: Path, header: list[str], rows: Records) -> None:
    with path.open("wb") as stream:
        _stream_tsv(stream, header, rows)


def _write_csv(path: Path, header: list[str], rows: Records) -> None:
    with path.open("w", encoding="utf-8", errors="replace", newline="") as stream:
        csv.writer(stream).writerows(
            [f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in row]
            for row in chain([header], rows)
        )


def _write_json_lines(path: Path, header: list[str], rows: Records) -> None:
    names = _distinct(header)
    with path.open("w", encoding="utf-8", errors="replace", newline="") as stream:
        for row in rows:
            record = dict(zip(names, row, strict=True))
            stream.write(json.dumps(record, ensure_ascii=False, default=float) + "\n")


def _write_workbook(path: Path, header: list[str], rows: Records) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("pairs")

    def as_cell(value: str | float, number: int) -> object:
        if not isinstance(value, str):
            return value
        if len(value) > MAX_CELL_LENGTH or ILLEGAL_CHARACTERS_RE.search(value):
            raise LexrelError(
                f"{path.name}, row {number}: a cell is too long for xlsx or holds a control "
                "character; write .tsv instead"
            )
        cell = WriteOnlyCell(sheet, value)
        cell.data_type = "s"  # never a formula
        return cell

    try:
        for number, row in enumerate(chain([header], rows), 1):
            if number > MAX_SHEET_ROWS:
                raise LexrelError(f"{path.name}: xlsx holds {MAX_SHEET_ROWS:,} rows; write .tsv")
            sheet.append([as_cell(value, number) for value in row])
    except BaseException:
        sheet.close()  # left to the garbage collector, it prints a traceback
        raise
    workbook.save(path)


def _write_parquet(path: Path, header: list[str], rows: Records) -> None:
    """Polars can't append to a file, so batches are spilled beside the draft and then joined."""
    remaining = iter(rows)
    batch = list(islice(remaining, PARQUET_BATCH))
    schema = {
        name: pl.String if isinstance(cell, str) else pl.Float64
        for name, cell in zip(_distinct(header), batch[0] if batch else header, strict=True)
    }
    parts: list[Path] = []
    while batch or not parts:
        parts.append(path.with_name(f"{path.name}.{len(parts)}"))
        pl.DataFrame(batch, schema=schema, orient="row").write_parquet(parts[-1])
        batch = list(islice(remaining, PARQUET_BATCH))
    pl.scan_parquet(parts, glob=False).sink_parquet(path, row_group_size=PARQUET_BATCH)


def _distinct(header: list[str]) -> list[str]:
    names: list[str] = []
    for name in header:
        while name in names:
            name += "_"
        names.append(name)
    return names


WRITERS: dict[str, Callable[[Path, list[str], Records], None]] = {
    ".tsv": _write_tsv,
    ".csv": _write_csv,
    ".xlsx": _write_workbook,
    ".jsonl": _write_json_lines,
    ".parquet": _write_parquet,
}
