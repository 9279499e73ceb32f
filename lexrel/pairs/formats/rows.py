"""What every file format is read into: numbered rows of text."""

import json
import math
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice, tee
from typing import NamedTuple

from lexrel.errors import LexrelError

# The layout of a file is judged from this many rows, so that the rest can stream.
SAMPLE_ROWS = 500
# A header is looked for among this many rows.
MAX_TITLE_ROWS = 30
OPTION = re.compile(r"(?<!\S)--[a-z-]+")


class Row(NamedTuple):
    line: int
    cells: list[str]
    fault: str = ""  # why it can't be read; the rows after it still can
    text: str = ""  # the line as it stands in a delimited file
    spaced: bool = False  # a space follows each of its separators, as in prose

    def filled(self) -> int:
        return sum(map(bool, map(str.strip, self.cells)))

    def cell(self, place: int) -> str:
        return self.cells[place].strip() if place < len(self.cells) else ""


# This row marks a point at which a pipe had nothing more to give for the moment.
PAUSE = Row(0, [])


class Rows(NamedTuple):
    rows: Iterator[Row]
    has_names: bool = False  # the format itself names its columns, and they are the first row
    unit: str = "line"


class Formatted(str):
    """A spreadsheet's date or number whose format makes it show as some other text."""


class Nested(str):
    """A list or an object that stands in a cell, as JSON."""


def advised(cause: str, remedies: Sequence[str], options: Collection[str]) -> str:
    """The cause, followed by the first remedy that names no option but those in `options`."""
    working = (one for one in remedies if all(name in options for name in OPTION.findall(one)))
    return "; ".join([cause, *islice(working, 1)])


class TableError(LexrelError):
    """A fault in a table, to which the reader adds the file's name and a remedy.

    Not every option reaches every file. So a remedy that names an option is followed by one
    that says how to mend the file instead, and the reader shows the first that would work.
    """

    def __init__(self, cause: str, line: int | None = None, *remedies: str) -> None:
        super().__init__(cause)
        self.line, self.remedies = line, remedies

    def with_remedy(self, options: Collection[str]) -> str:
        return advised(str(self), self.remedies, options)


class NoRows(TableError):
    """A header with nothing under it."""


def peekable(rows: Iterator[Row]) -> Iterator[Row]:
    return tee(rows, 1)[0]


def ahead(rows: Iterator[Row]) -> Iterator[Row]:
    """The coming rows of a `peekable`, without using them up."""
    return tee(rows)[1]


def arrived(rows: Iterator[Row], wait: bool = True) -> list[Row]:
    """A sample of the coming rows that are not empty, without using them up.

    On a pipe it stops at the first pause; with `wait`, only after a row that is no comment.
    """
    sample: list[Row] = []
    for row in ahead(rows):
        if row.filled() or row.fault:
            sample.append(row)
            wait = wait and "".join(row.cells).startswith(("#", "//"))
        if len(sample) == SAMPLE_ROWS or (row is PAUSE and not wait):
            break
    return sample


def cell_text(value: object) -> str:
    """A typed cell as its author wrote it, before a program made it a number or a truth value."""
    match value:
        case None:
            return ""
        case float() if math.isnan(value):
            return ""
        case float() if value.is_integer():
            return str(int(value))
        case bool():
            return json.dumps(value)
        case list() | dict():
            return Nested(json.dumps(value, ensure_ascii=False, default=str))
        case _:
            return str(value)
