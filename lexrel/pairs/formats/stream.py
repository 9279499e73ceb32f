"""A table's rows, each of them checked and given, or else reported."""

import re
from collections.abc import Iterator
from itertools import chain
from statistics import mode
from typing import cast

from lexrel.errors import LexrelError
from lexrel.pairs.formats.column_names import plain
from lexrel.pairs.formats.columns import Columns, locate
from lexrel.pairs.formats.header import is_comment, names_columns, split_header
from lexrel.pairs.formats.notes import NoteFinder
from lexrel.pairs.formats.rows import (
    PAUSE,
    Formatted,
    NoRows,
    Row,
    Rows,
    TableError,
    arrived,
    peekable,
)
from lexrel.pairs.table import Pairs, make_pairs
from lexrel.pairs.terms import check_term, tidy_label
from lexrel.progress import notify

SPREADSHEET_ERROR = re.compile(r"#(?:N/A|NAME\?|(?:REF|VALUE|NUM|NULL|DIV/0|SPILL)!)")
DITTO_MARKS = {'"', "''", "\u201d", "\u201c", "\u3003"}


class Table:
    """Yields each row once, as wide as `header`, with its terms checked and normalised.

    `left`, `right` and `label` are positions from 0. Labels are checked only if `labelled`.
    """

    def __init__(
        self,
        source: Rows,
        name: str,
        columns: Columns,
        labelled: bool,
        predictions: bool = False,
        skip_bad_rows: bool = False,
    ) -> None:
        self._rows, self._where = peekable(source.rows), f"{name}, {source.unit}"
        self._labelled, self._skip_bad_rows = labelled, skip_bad_rows
        self._all_rows = columns.all_rows or source.has_names
        self._no_header = columns.header is False
        # Each label, which is in lower case, as the file first spells it.
        self.spellings: dict[str, str] = {}
        self.bad_rows = 0
        if not (sample := arrived(self._rows)):
            raise TableError("the file is empty")
        faulty = next((row for row in sample if row.fault and not is_comment(row)), None)
        if faulty and (not skip_bad_rows or not any(row.cells for row in sample)):
            raise TableError(faulty.fault, faulty.line)
        header, body = (
            (sample[0], sample[1:]) if source.has_names else split_header(sample, columns, labelled)
        )
        self._header, self._start = header, header or body[0]
        names = header or Row(body[0].line, [""] * mode(len(row.cells) for row in body))
        self.left, self.right, self.label = locate(names, body, columns, labelled, predictions)
        roles = {self.left: "left", self.right: "right", self.label: "label"}
        self.header = [
            name.strip() or roles.get(place, f"column {place + 1}")
            for place, name in enumerate(names.cells)
        ]
        self._names = list(map(plain, names.cells))
        self._notes = NoteFinder(body, self.label, labelled)

    def __iter__(self) -> Iterator[list[str]]:
        return chain.from_iterable(self.batches(1))

    def pairs(self) -> Pairs:
        label = cast(int, self.label)
        pairs = make_pairs((row[self.left], row[self.right], row[label]) for row in self)
        if pairs.is_empty():
            raise NoRows("there is a header, but no pairs")
        return pairs

    def batches(self, size: int) -> Iterator[list[list[str]]]:
        """The rows, `size` at a time, or fewer where a pipe has no more for now."""
        batch: list[list[str]] = []
        passed_over = []
        for row in self._rows:
            if row is self._header or not (row is PAUSE or row.filled() or row.fault):
                continue
            if row is not PAUSE and self._is_no_pair(row):
                passed_over.append(row.line)
            elif row is not PAUSE:
                try:
                    batch.append(self._checked(row))
                except TableError:
                    raise
                except LexrelError as error:
                    if not self._skip_bad_rows:
                        raise TableError(str(error), row.line) from None
                    self.bad_rows += 1
                    notify(f"skipped {self._where} {row.line}: {error}")
            if batch and (row is PAUSE or len(batch) == size):
                yield batch
                batch = []
        yield from filter(None, [batch])
        if passed_over:
            more = f" and {len(passed_over) - 20:,} more" if passed_over[20:] else ""
            lines = ", ".join(map(str, passed_over[:20])) + more
            notify(f"note: {self._where} {lines}: passed over as a title, comment or header")

    def _is_no_pair(self, row: Row) -> bool:
        if row.line < self._start.line:
            return True
        if self._all_rows:
            return False
        names = list(map(plain, row.cells))
        # Under two columns "left, right" is a pair of antonyms.
        own = self._header and sorted(names) == sorted(self._names) != ["left", "right"]
        if own and names == self._names:
            return True
        if own or (names_columns(row) and not self._no_header):
            raise TableError(
                "this looks like another table's header; split the file here, or give "
                "--all-rows if it is a pair",
                row.line,
            )
        return is_comment(row)

    def _checked(self, row: Row) -> list[str]:
        cells, width = row.cells, len(self.header)
        if row.fault:
            raise LexrelError(row.fault)
        if len(cells) <= max(self.left, self.right, self.label or 0):
            raise LexrelError(f"the row has only {len(cells)} of {width} columns")
        if any(cell.strip() for cell in cells[width:]):
            raise LexrelError(
                f"the row has {len(cells)} columns, not {width}; "
                "put a cell that holds the separator in quotation marks"
            )
        cells = cells[:width] + [""] * (width - len(cells))
        cells[self.left] = _term(cells[self.left], "left term")
        cells[self.right] = _term(cells[self.right], "right term")
        if not self._all_rows and self._notes.doubts(row, self._rows):
            raise LexrelError(
                f"{', '.join(filter(None, cells))[:60]!r} looks like a note; start it with '# ', "
                "or give --all-rows if it is a pair"
            )
        if self._labelled and self.label is not None:
            spelling = tidy_label(_term(cells[self.label], "label"))
            cells[self.label] = spelling.lower()
            self.spellings.setdefault(spelling.lower(), spelling)
        return cells


def _term(cell: str, role: str) -> str:
    if not cell.strip():
        raise LexrelError(f"the {role} is empty")
    if SPREADSHEET_ERROR.fullmatch(cell.strip()):
        raise LexrelError(f"the {role} is the spreadsheet error {cell.strip()}")
    if cell.strip() in DITTO_MARKS:
        raise LexrelError(f"the {role} is a ditto mark; write it out")
    if isinstance(cell, Formatted):
        raise LexrelError(
            f"the {role} is a date or a formatted number ({cell}), and its text is not in the "
            "file; format the cell as Text and type it again"
        )
    try:
        return check_term(cell)
    except LexrelError as error:
        raise LexrelError(str(error).replace("term", role, 1)) from None
