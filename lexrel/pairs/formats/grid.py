"""Finds the one table that a file holds: its header and its body, without titles and comments."""

import re
from collections.abc import Iterator
from statistics import mode

from lexrel.pairs.formats.column_names import plain_name
from lexrel.pairs.formats.contents import FIGURE, NUMBER, Column
from lexrel.pairs.formats.layout import Layout
from lexrel.pairs.formats.rows import PAUSE, Row, TableError, peek_sample, peekable
from lexrel.pairs.formats.source import Source

# How a comment starts: `# ` or `// ` and a word, a ruled line such as `#----`, or a code fence.
_COMMENT = re.compile(r"(?:#+|//)\s+\S|#[-=#*\s]*$|```")


class Grid:
    """A table of strings, with its header and a sample of its columns.

    Iterating over it, which can be done once, yields the rows of the body. A note then tells the
    user which lines were skipped. A row that can't be read is an error, unless `skip_bad_rows` is
    set: then it is yielded with its fault.
    """

    def __init__(self, source: Source, layout: Layout, skip_bad_rows: bool = False) -> None:
        rows = source.rows(layout)
        self.source, self._rows, self._layout = source, peekable(rows.rows), layout
        self.all_rows, self._skip_bad_rows = layout.all_rows or rows.has_names, skip_bad_rows
        self.skipped_lines: list[int] = []
        # Whether an empty row stands between the row last yielded and the one before it.
        self.after_gap = False
        if not (sample := peek_sample(self._rows)):
            raise TableError("the file is empty")
        self._first_cells = sample[0].cells
        self._has_columns = 2 * sum(len(row.cells) > 1 for row in sample) > len(sample)
        if not (sample := [row for row in sample if not self._is_comment(row)]):
            raise TableError("there are no terms, only comments")
        faulty = next((row for row in sample if row.fault), None)
        if faulty and not (skip_bad_rows and any(row.cells for row in sample)):
            raise TableError(faulty.fault, faulty.line)
        start, has_header = (0, True) if rows.has_names else layout.find_start(sample)
        self.header = sample[start] if has_header else None
        # The first rows of the body, by which the columns are judged.
        self.sample = sample[start + 1 :] if has_header else sample[start:]
        width = mode([len(row.cells) for row in self.sample if len(row.cells) > 1] or [1])
        # This is the header or, if there is none, a row of empty names on the table's first line.
        self.names = self.header or Row(sample[start].line, [""] * width)
        names = enumerate(self.names.cells)
        self.columns = [Column.from_rows(self.sample, place, name) for place, name in names]
        self._names = [column.name for column in self.columns]

    def __iter__(self) -> Iterator[Row]:
        in_body = False
        for row in self._rows:
            if row is PAUSE:
                yield row
            elif not (row.count_filled() or row.fault):
                self.after_gap = in_body
            elif row is self.header:
                continue
            elif row.line < self.names.line or self._is_comment(row) or self._repeats_header(row):
                self.skipped_lines.append(row.line)
            elif row.fault and not self._skip_bad_rows:
                raise TableError(row.fault, row.line)
            else:
                yield row
                in_body, self.after_gap = True, False
        if lines := self.skipped_lines:
            self.source.note(lines, "passed over as a title, comment, header or row with no term")

    def _repeats_header(self, row: Row) -> bool:
        """Whether the row is the header again, as in files that were joined end to end.

        The row "left, right" never counts, because it is also a pair of antonyms.
        """
        if self.all_rows or not self.header or plain_name(row.cell(0)) != self._names[0]:
            return False
        return [*map(plain_name, row.cells)] == self._names != ["left", "right"]

    def _is_comment(self, row: Row) -> bool:
        """`# our list` is a comment, but `#hashtag`, `"# of pins"` and `# of pins,120` are not."""
        first = row.cell(0)
        if self.all_rows or not first.startswith(("#", "//", "```")) or row.text.startswith('"'):
            return False
        if row.count_filled() == 1:
            # Among rows of several columns, even `#hashtag` is a comment if it stands alone.
            alone = self._has_columns and len(row.cells) == 1
            return bool(_COMMENT.match(first)) or (alone and first.startswith("#"))
        # lexrel writes no comments, so a row with a number under `probability` is never one.
        named = zip(self._first_cells, row.cells, strict=False)
        if any(name == "probability" and NUMBER.fullmatch(cell) for name, cell in named):
            return False
        # A term with its figures is a row. So is a header, which NumPy writes as a comment.
        is_row = all(map(FIGURE.fullmatch, row.cells[1:])) or self._layout.is_known_header(row)
        return " " in first and bool(_COMMENT.match(first)) and (row.spaced or not is_row)
