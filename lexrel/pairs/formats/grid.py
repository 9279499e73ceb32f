"""The one table of strings that a file holds: its header and its body, less titles and comments."""

import re
from collections.abc import Iterator
from statistics import mode

from lexrel.pairs.formats.column_names import plain
from lexrel.pairs.formats.contents import FIGURE, NUMBER, Column
from lexrel.pairs.formats.layout import Layout
from lexrel.pairs.formats.rows import PAUSE, Row, TableError, arrived, peekable
from lexrel.pairs.formats.source import Source

COMMENT = re.compile(r"(?:#+|//)\s+\S|#[-=#*\s]*$|```")


class Grid:
    """Yields the rows of the table's body, and then names in a note those that it passed over.

    With `skip_bad_rows`, a row that can't be read is yielded with its fault.
    """

    def __init__(self, source: Source, layout: Layout, skip_bad_rows: bool = False) -> None:
        rows = source.rows(layout)
        self.source, self._rows, self._layout = source, peekable(rows.rows), layout
        self.all_rows, self._skip_bad_rows = layout.all_rows or rows.has_names, skip_bad_rows
        self.passed_over: list[int] = []
        # Whether an empty row stands between the row last yielded and the one before it.
        self.after_a_gap = False
        if not (sample := arrived(self._rows)):
            raise TableError("the file is empty")
        self._top = sample[0].cells
        self._in_columns = 2 * sum(len(row.cells) > 1 for row in sample) > len(sample)
        if not (sample := [row for row in sample if not self._is_comment(row)]):
            raise TableError("there are no terms, only comments")
        faulty = next((row for row in sample if row.fault), None)
        if faulty and not (skip_bad_rows and any(row.cells for row in sample)):
            raise TableError(faulty.fault, faulty.line)
        start, headed = (0, True) if rows.has_names else layout.start(sample)
        self.header = sample[start] if headed else None
        # The first rows of the body, by which the columns are judged.
        self.body = sample[start + headed :]
        width = mode([len(row.cells) for row in self.body if len(row.cells) > 1] or [1])
        # The header or, with none, a row of empty names.
        self.names = self.header or Row(sample[start].line, [""] * width)
        self.columns = [Column.of(self.body, *named) for named in enumerate(self.names.cells)]
        self._names = [column.name for column in self.columns]

    def __iter__(self) -> Iterator[Row]:
        in_the_body = False
        for row in self._rows:
            if row is PAUSE:
                yield row
            elif not (row.filled() or row.fault):
                self.after_a_gap = in_the_body
            elif row is self.header:
                continue
            elif row.line < self.names.line or self._is_comment(row) or self._is_the_header(row):
                self.passed_over.append(row.line)
            elif row.fault and not self._skip_bad_rows:
                raise TableError(row.fault, row.line)
            else:
                yield row
                in_the_body, self.after_a_gap = True, False
        if lines := self.passed_over:
            self.source.note(lines, "passed over as a title, comment, header or row with no term")

    def _is_the_header(self, row: Row) -> bool:
        """Files joined end to end repeat it. But "left, right" is also a pair of antonyms."""
        if self.all_rows or not self.header or plain(row.cell(0)) != self._names[0]:
            return False
        return [*map(plain, row.cells)] == self._names != ["left", "right"]

    def _is_comment(self, row: Row) -> bool:
        """`# our list` is a comment, but not `#hashtag`, `"# of pins"` or `# of pins,120`."""
        first = row.cell(0)
        if self.all_rows or not first.startswith(("#", "//", "```")) or row.text.startswith('"'):
            return False
        if row.filled() == 1:
            alone = self._in_columns and len(row.cells) == 1
            return bool(COMMENT.match(first)) or (alone and first.startswith("#"))
        # lexrel writes no comments, so a row that has its probability is never one.
        named = zip(self._top, row.cells, strict=False)
        ours = any(name == "probability" and NUMBER.fullmatch(cell) for name, cell in named)
        # NumPy and others write the header as a comment.
        is_a_row = all(map(FIGURE.fullmatch, row.cells[1:])) or self._layout.names_columns(row)
        return " " in first and bool(COMMENT.match(first)) and not (ours or is_a_row > row.spaced)
