"""The numbered rows of text that every file format is read into, and the errors about them."""

import json
import math
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice, tee
from typing import NamedTuple

from lexrel.errors import LexrelError

# The layout of a file is judged from this many rows, so that the rest can stream.
SAMPLE_ROWS = 500
# A header is looked for among this many rows at the top of a file.
MAX_TITLE_ROWS = 30
_OPTION = re.compile(r"(?<!\S)--[a-z-]+")


class Row(NamedTuple):
    """One row of a file, with the number of the line on which it starts."""

    line: int
    cells: list[str]
    # Why the row can't be read, if it can't. The rows after it may still be good.
    fault: str = ""
    # The line as it stands in a delimited file. Other formats leave it empty.
    text: str = ""
    # Whether a space follows each comma or semicolon, which suggests that the line is prose.
    spaced: bool = False

    def count_filled(self) -> int:
        """Count the cells that are not blank."""
        return sum(map(bool, map(str.strip, self.cells)))

    def cell(self, place: int) -> str:
        """Return the trimmed cell at this index, or an empty string if the row is too short."""
        return self.cells[place].strip() if place < len(self.cells) else ""


# This stands among the rows of a pipe wherever the pipe had nothing more to give for the moment.
# A reader that meets it hands on what it has, so that a user who types pairs gets answers at once.
PAUSE = Row(0, [])


class Rows(NamedTuple):
    """A file's rows, with what its format says about them."""

    rows: Iterator[Row]
    # Whether the format itself names the columns, as Parquet does. The names are the first row.
    has_names: bool = False
    # What messages call a row's number.
    unit: str = "line"


class FormattedCell(str):
    """A spreadsheet's date or number that is shown as some other text than the one stored."""


class NestedCell(str):
    """A cell that holds a list or an object, written as JSON."""


def add_remedy(cause: str, remedies: Sequence[str], options: Collection[str]) -> str:
    """Append to the cause the first remedy that needs no command-line option beyond `options`."""
    usable = (one for one in remedies if all(name in options for name in _OPTION.findall(one)))
    return "; ".join([cause, *islice(usable, 1)])


class TableError(LexrelError):
    """A fault in a table. `open_source` catches it, and adds the file's name and a remedy.

    Not every command has every option. So a remedy that names an option is usually followed by one
    that says how to mend the file instead, and the user sees the first that would work.
    """

    def __init__(self, cause: str, line: int | None = None, *remedies: str) -> None:
        super().__init__(cause)
        self.line, self.remedies = line, remedies

    def with_remedy(self, options: Collection[str]) -> str:
        """Return the message for a command that has these options."""
        return add_remedy(str(self), self.remedies, options)


class NoRows(TableError):
    """The table has a header, but no rows under it."""


def peekable(rows: Iterator[Row]) -> Iterator[Row]:
    """Wrap the rows so that `peek` and `peek_sample` can look ahead in them."""
    return tee(rows, 1)[0]


def peek(rows: Iterator[Row]) -> Iterator[Row]:
    """Iterate over the coming rows of a `peekable` without using them up."""
    return tee(rows)[1]


def peek_sample(rows: Iterator[Row]) -> list[Row]:
    """Return the first rows of a `peekable` that are not empty, without using them up.

    On a pipe, the sample ends at the first pause after a row that is not a comment.
    """
    sample: list[Row] = []
    only_comments = True
    for row in peek(rows):
        if row.count_filled() or row.fault:
            sample.append(row)
            only_comments = only_comments and "".join(row.cells).startswith(("#", "//"))
        if len(sample) == SAMPLE_ROWS or (row is PAUSE and not only_comments):
            break
    return sample


def cell_text(value: object) -> str:
    """Turn a typed value back into the text that its author wrote: 7.0 is `7`, and NaN is empty."""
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
            return NestedCell(json.dumps(value, ensure_ascii=False, default=str))
        case _:
            return str(value)
