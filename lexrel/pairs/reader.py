"""People's pair files, read whole or as a stream."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from lexrel.errors import LexrelError
from lexrel.pairs.formats.binary import parquet_rows, workbook_rows
from lexrel.pairs.formats.columns import Columns
from lexrel.pairs.formats.rows import Rows, TableError
from lexrel.pairs.formats.stream import Table
from lexrel.pairs.formats.text import STANDARD_INPUT, opened, text_rows
from lexrel.pairs.table import Pairs

__all__ = ["STANDARD_INPUT", "Columns", "Table", "open_table", "read_pairs", "read_spelt"]

AUTOMATIC = Columns()


def read_pairs(path: Path, columns: Columns = AUTOMATIC, predictions: bool = False) -> Pairs:
    with open_table(path, columns, labelled=True, predictions=predictions) as table:
        return table.pairs()


def read_spelt(path: Path, columns: Columns = AUTOMATIC) -> tuple[Pairs, dict[str, str]]:
    """The pairs, whose labels are in lower case, and each label as the file first spells it."""
    with open_table(path, columns, labelled=True) as table:
        return table.pairs(), table.spellings


@contextmanager
def open_table(
    path: Path,
    columns: Columns = AUTOMATIC,
    labelled: bool = False,
    predictions: bool = False,
    *,
    skip_bad_rows: bool = False,
    live: bool = False,
) -> Iterator[Table]:
    """Stream a file, or standard input for `-`.

    With `predictions`, the label is the column whose name says that it is predicted.
    With `live`, a pipe's rows are given as they come, and its first ones settle the layout.
    """
    name, unit = "standard input" if path == STANDARD_INPUT else str(path), "line"
    try:
        with ExitStack() as stack:
            source = _open_rows(path, stack, columns.encoding, live)
            unit = source.unit
            yield Table(source, name, columns, labelled, predictions, skip_bad_rows)
    except TableError as error:
        where = f"{name}, {unit} {error.line}" if error.line else name
        raise LexrelError(f"{where}: {error}") from error


def _open_rows(path: Path, stack: ExitStack, encoding: str | None, live: bool) -> Rows:
    """The first bytes tell the format, whatever the file is called."""
    stream = opened(path, stack)
    magic = stream.peek(4)[:4]
    if not magic:
        raise TableError("the file is empty")
    if magic == b"\xd0\xcf\x11\xe0":
        raise TableError("an .xls or password-protected workbook can't be read; save it as .xlsx")
    if magic not in (b"PK\x03\x04", b"PAR1"):
        return text_rows(stream, encoding, live and not stream.seekable())
    if path == STANDARD_INPUT or not stream.seekable():
        raise TableError("xlsx and Parquet can't be read from a pipe; give the file's path")
    return parquet_rows(path) if magic == b"PAR1" else workbook_rows(stream)
