"""A file opened as rows, whatever its format, with its name on every error and note."""

from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from lexrel.errors import LexrelError
from lexrel.pairs.formats.binary import SheetRank, parquet_rows, workbook_rows
from lexrel.pairs.formats.rows import Row, Rows, TableError, advised, peekable
from lexrel.pairs.formats.text import STANDARD_INPUT, opened, text_rows
from lexrel.progress import first_few, notify


class Reading(NamedTuple):
    """The few things that differ between opening a pair file and opening a term list."""

    # The command's options that reach this file. Messages suggest no others.
    options: Collection[str]
    split_lines: Callable[[Iterator[Row]], Iterator[Row]]
    rank_sheet: SheetRank
    # Whether the JSON `["a", "b"]` is two rows of one cell, rather than one row of two.
    flat_arrays: bool = False


class Source:
    def __init__(self, rows: Rows, name: str, options: Collection[str]) -> None:
        self.rows, self.has_names = peekable(rows.rows), rows.has_names
        self.where, self._options = f"{name}, {rows.unit}", options

    def note(self, lines: list[int], remark: str, *remedies: str) -> None:
        """Tell the user how some lines were read. Remedies are chosen as a `TableError`'s are."""
        if lines:
            advice = advised(remark, remedies, self._options)
            notify(f"note: {self.where} {first_few(lines)}: {advice}")


@contextmanager
def open_source(
    path: Path, reading: Reading, encoding: str | None, live: bool = False
) -> Iterator[Source]:
    """Stream a file, or standard input for `-`. With `live`, a pipe's rows come as they arrive."""
    name, unit = "standard input" if path == STANDARD_INPUT else str(path), "line"
    try:
        with ExitStack() as stack:
            rows = _open_rows(path, stack, reading, encoding, live)
            unit = rows.unit
            yield Source(rows, name, reading.options)
    except TableError as error:
        where = f"{name}, {unit} {error.line}" if error.line else name
        raise LexrelError(f"{where}: {error.explained(reading.options)}") from error


def _open_rows(
    path: Path, stack: ExitStack, reading: Reading, encoding: str | None, live: bool
) -> Rows:
    """The first bytes tell the format, whatever the file is called."""
    stream = opened(path, stack)
    magic = stream.peek(4)[:4]
    if not magic:
        raise TableError("the file is empty")
    if magic == b"\xd0\xcf\x11\xe0":
        raise TableError("an .xls or password-protected workbook can't be read; save it as .xlsx")
    if magic not in (b"PK\x03\x04", b"PAR1"):
        live = live and not stream.seekable()
        return text_rows(stream, encoding, live, reading.split_lines, reading.flat_arrays)
    if path == STANDARD_INPUT or not stream.seekable():
        raise TableError("xlsx and Parquet can't be read from a pipe; give the file's path")
    return parquet_rows(path) if magic == b"PAR1" else workbook_rows(stream, reading.rank_sheet)
