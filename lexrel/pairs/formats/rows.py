"""What every file format is read into: numbered rows of text."""

import json
import math
from collections.abc import Iterator
from typing import NamedTuple

from lexrel.errors import LexrelError

# The layout of a file is judged from this many rows, so that the rest can stream.
SAMPLE_ROWS = 500


class Row(NamedTuple):
    line: int
    cells: list[str]

    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)


class Rows(NamedTuple):
    rows: Iterator[Row]
    has_names: bool = False  # the format itself names its columns, and they are the first row


class TableError(LexrelError):
    """A fault in a table, to which the reader adds the file's name."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


def cell_text(value: object) -> str:
    """A typed cell as its author wrote it, before a program made it a number or a truth value."""
    match value:
        case None:
            return ""
        case float() if math.isnan(value):
            return ""
        case float() if value.is_integer():
            return str(int(value))
        case bool() | list() | dict():
            return json.dumps(value, ensure_ascii=False, default=str)
        case _:
            return str(value)
