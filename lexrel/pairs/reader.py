"""People's pair files, read whole or as a stream."""

import io
import re
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from pathlib import Path
from statistics import mode
from typing import cast

from lexrel.errors import LexrelError
from lexrel.pairs.formats.binary import parquet_rows, workbook_rows
from lexrel.pairs.formats.column_names import LABEL_NAMES, PREDICTION_NAMES, plain
from lexrel.pairs.formats.columns import Columns, locate
from lexrel.pairs.formats.header import split_header
from lexrel.pairs.formats.rows import SAMPLE_ROWS, Row, Rows, TableError
from lexrel.pairs.formats.text import text_rows
from lexrel.pairs.table import Pairs, make_pairs
from lexrel.pairs.terms import check_term

__all__ = ["Columns", "Table", "open_table", "read_pairs"]

AUTOMATIC = Columns()
STANDARD_INPUT = Path("-")
SPREADSHEET_ERROR = re.compile(r"#(?:N/A|NAME\?|(?:REF|VALUE|NUM|NULL|DIV/0|SPILL)!)")
IDLE_ENDING = re.compile(r"(?<=\d)\.0+$|(?<=\w)\.$")


def read_pairs(path: Path, columns: Columns = AUTOMATIC, predictions: bool = False) -> Pairs:
    with open_table(path, columns, labelled=True, predictions=predictions) as table:
        label = cast(int, table.label)
        pairs = make_pairs((row[table.left], row[table.right], row[label]) for row in table)
        if pairs.is_empty():
            raise TableError("there is a header, but no pairs")
    return pairs


@contextmanager
def open_table(
    path: Path, columns: Columns = AUTOMATIC, labelled: bool = False, predictions: bool = False
) -> Iterator["Table"]:
    """Stream a file, or standard input for `-`.

    With `predictions`, a column such as `relation` is preferred to one called `label`.
    """
    name = "standard input" if path == STANDARD_INPUT else path
    try:
        with ExitStack() as stack:
            label_names = PREDICTION_NAMES if predictions else LABEL_NAMES
            yield Table(_open_rows(path, stack), columns, labelled, label_names)
    except TableError as error:
        where = f"{name}, line {error.line}" if error.line else name
        raise LexrelError(f"{where}: {error}") from error


class Table:
    """Yields each row once, as wide as `header`, with its terms checked and normalised.

    `left`, `right` and `label` are positions from 0. Labels are checked only if `labelled`.
    """

    def __init__(
        self, source: Rows, columns: Columns, labelled: bool, label_names: tuple[str, ...]
    ) -> None:
        rows = filter(_has_content, source.rows)
        sample = list(islice(rows, SAMPLE_ROWS))
        if not sample:
            raise TableError("the file is empty")
        header, body = (
            (sample[0], sample[1:]) if source.has_names else split_header(sample, columns, labelled)
        )
        width = len(header.cells) if header else mode(len(row.cells) for row in body)
        self.left, self.right, self.label = locate(
            header, body, width, columns, labelled, label_names
        )
        roles = {self.left: "left", self.right: "right", self.label: "label"}
        names = header.cells if header else [""] * width
        self.header = [
            name.strip() or roles.get(place, f"column {place + 1}")
            for place, name in enumerate(names)
        ]
        self._rows, self._labelled = chain(body, rows), labelled
        self._needed = 1 + max(self.left, self.right, self.label or 0)
        # Joined files repeat their header, but under two columns "left, right" may be a pair.
        self._repeat = list(map(plain, names)) if header and header.filled() > 2 else None

    def __iter__(self) -> Iterator[list[str]]:
        width = len(self.header)
        for line, cells in self._rows:
            if len(cells) < self._needed:
                raise TableError(f"the row has only {len(cells)} of {width} columns", line)
            if len(cells) > width and any(cell.strip() for cell in cells[width:]):
                raise TableError(
                    f"the row has {len(cells)} columns, not {width}; "
                    "put a cell that holds the separator in quotation marks",
                    line,
                )
            cells = cells[:width] + [""] * (width - len(cells))
            if self._is_header_again(cells):
                continue
            cells[self.left] = _checked(cells[self.left], "left term", line)
            cells[self.right] = _checked(cells[self.right], "right term", line)
            if self._labelled and self.label is not None:
                cells[self.label] = _plain_label(_checked(cells[self.label], "label", line))
            yield cells

    def _is_header_again(self, cells: list[str]) -> bool:
        return self._repeat is not None and all(
            plain(cell) == name for cell, name in zip(cells, self._repeat, strict=True)
        )


def _open_rows(path: Path, stack: ExitStack) -> Rows:
    """The first bytes tell the format, whatever the file is called."""
    try:
        raw = sys.stdin.buffer if path == STANDARD_INPUT else path.open("rb", buffering=0)
    except OSError as error:
        raise TableError(f"can't be read: {error.strerror}") from error
    stream = stack.enter_context(io.BufferedReader(cast(io.RawIOBase, raw)))
    magic = stream.peek(4)[:4]
    if magic == b"\xd0\xcf\x11\xe0":
        raise TableError("an .xls or password-protected workbook can't be read; save it as .xlsx")
    if magic not in (b"PK\x03\x04", b"PAR1"):
        return text_rows(stream)
    if path == STANDARD_INPUT or not stream.seekable():
        raise TableError("xlsx and Parquet can't be read from a pipe; give the file's path")
    return parquet_rows(path) if magic == b"PAR1" else workbook_rows(stream)


def _has_content(row: Row) -> bool:
    filled = row.filled()
    return filled > 1 or (filled == 1 and not row.cells[0].startswith("#"))


def _plain_label(label: str) -> str:
    """One class, whether it was typed as `Antonym.` or `antonym`, or saved as 1.0 or 1."""
    return IDLE_ENDING.sub("", unicodedata.normalize("NFKC", label).lower())


def _checked(cell: str, role: str, line: int) -> str:
    if not cell.strip():
        raise TableError(f"the {role} is empty", line)
    if SPREADSHEET_ERROR.fullmatch(cell.strip()):
        raise TableError(f"the {role} is the spreadsheet error {cell.strip()}", line)
    try:
        return check_term(cell)
    except LexrelError as error:
        raise TableError(str(error).replace("term", role, 1), line) from error
