"""A file opened as rows, whatever its format, with its name on every error and note."""

import sys
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from io import BufferedReader
from pathlib import Path
from typing import Any, cast

from lexrel.errors import LexrelError
from lexrel.pairs.formats.binary import SheetRank, parquet_rows, workbook_rows
from lexrel.pairs.formats.rows import Rows, TableError, advised, peekable
from lexrel.pairs.formats.text import SplitLines, text_rows
from lexrel.progress import first_few, notify

STANDARD_INPUT = Path("-")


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
    path: Path,
    encoding: str | None,
    options: Collection[str],
    split_lines: SplitLines,
    rank_sheet: SheetRank,
    flat_arrays: bool = False,
    live: bool = False,
) -> Iterator[Source]:
    """Stream a file, or standard input for `-`. Its first bytes tell its format.

    Messages suggest only the command-line `options` that apply to this file. With `flat_arrays`,
    the JSON `["a", "b"]` is two rows of one cell. With `live`, a pipe's rows come as they arrive.
    """
    name, unit = "standard input" if path == STANDARD_INPUT else str(path), "line"
    try:
        with ExitStack() as stack:
            stream = _opened(path, stack)
            magic = stream.peek(4)[:4]
            if magic == b"\xd0\xcf\x11\xe0":
                cause = "an .xls or password-protected workbook can't be read; save it as .xlsx"
                raise TableError(cause)
            if magic not in (b"PK\x03\x04", b"PAR1"):
                blocks = iter(lambda: stream.read1(1 << 16), b"")
                live = live and not stream.seekable()
                rows = text_rows(blocks, encoding or "utf-8", live, split_lines, flat_arrays)
            elif path == STANDARD_INPUT or not stream.seekable():
                raise TableError("xlsx and Parquet can't be read from a pipe; give the file's path")
            else:
                rows = parquet_rows(path) if magic == b"PAR1" else workbook_rows(stream, rank_sheet)
            unit = rows.unit
            yield Source(rows, name, options)
    except TableError as error:
        where = f"{name}, {unit} {error.line}" if error.line else name
        raise LexrelError(f"{where}: {error.explained(options)}") from error


def _opened(path: Path, stack: ExitStack) -> "BufferedReader[Any]":
    if path == STANDARD_INPUT and sys.stdin is None:
        raise TableError("it is closed")
    try:
        raw = sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(path.open("rb"))
    except OSError as error:
        raise TableError(f"can't be read: {error.strerror}") from error
    return raw if isinstance(raw, BufferedReader) else BufferedReader(cast(Any, raw))
