"""Streams a table's rows as checked pairs, and reports every row that is left out."""

from collections.abc import Iterator
from itertools import chain
from statistics import mode
from typing import cast

from lexrel.errors import LexrelError
from lexrel.pairs.formats.cells import Width, checked_cell
from lexrel.pairs.formats.column_names import plain
from lexrel.pairs.formats.columns import Columns, locate
from lexrel.pairs.formats.contents import NUMBER, RELATION, Column
from lexrel.pairs.formats.header import NO_TERM, can_only_be_a_header, is_comment, split_header
from lexrel.pairs.formats.rows import PAUSE, NoRows, Row, TableError, arrived
from lexrel.pairs.formats.source import Source
from lexrel.pairs.table import Pairs, make_pairs
from lexrel.pairs.terms import tidy_label
from lexrel.progress import notify

DITTO_MARKS = {'"', "''", "\u201d", "\u201c", "\u3003"}


class Table:
    """Yields each row once, as wide as `header`, with its terms checked and normalised.

    `left`, `right` and `label` are positions from 0. Labels are checked only if `labelled`.
    """

    def __init__(
        self,
        source: Source,
        columns: Columns,
        labelled: bool,
        predictions: bool = False,
        skip_bad_rows: bool = False,
    ) -> None:
        self._source, self._rows = source, source.rows
        self._labelled, self._skip_bad_rows = labelled, skip_bad_rows
        self._all_rows = columns.all_rows or source.has_names
        self._no_header, self._free_answers = columns.header is False, columns.free_answers
        # Each label, which is in lower case, as the file first spells it.
        self.spellings: dict[str, str] = {}
        self.bad_rows = 0
        if not (sample := arrived(self._rows)):
            raise TableError("the file is empty")
        faulty = next((row for row in sample if row.fault and not is_comment(row)), None)
        if faulty and (not skip_bad_rows or not any(row.cells for row in sample)):
            raise TableError(faulty.fault, faulty.line)
        header, body = (
            (sample[0], sample[1:])
            if source.has_names
            else split_header(source, sample, columns, labelled)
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
        self._width = Width.of(names, body, [place for place in roles if place is not None])
        self._body = body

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
        in_the_body = after_a_gap = False
        for row in self._rows:
            if row is self._header:
                continue
            if row is PAUSE:
                pass
            elif not (row.filled() or row.fault):
                after_a_gap = in_the_body
            elif self._is_no_pair(row):
                passed_over.append(row.line)
            else:
                batch += self._read(row, after_a_gap)
                in_the_body, after_a_gap = True, False
            if batch and (row is PAUSE or len(batch) == size):
                yield batch
                batch = []
        yield from filter(None, [batch])
        self._source.note(passed_over, "passed over as a title, comment or header")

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
        if own or (
            not (self._no_header or NO_TERM.isdisjoint(names)) and can_only_be_a_header(row)
        ):
            raise TableError(
                "this looks like another table's header",
                row.line,
                "split the file here, or give --all-rows if it is a pair",
                "delete it, and give the rows below it the columns of those above",
            )
        return is_comment(row, self._header)

    def _read(self, row: Row, after_a_gap: bool) -> list[list[str]]:
        """The row alone in a list, or no row if it is bad and bad rows are skipped."""
        try:
            return [self._checked(row, after_a_gap and self._is_a_footnote(row))]
        except LexrelError as error:
            if not self._skip_bad_rows:
                raise TableError(str(error), row.line, *getattr(error, "remedies", ())) from None
            self.bad_rows += 1
            notify(f"skipped {self._source.where} {row.line}: {error}")
            return []

    def _is_a_footnote(self, row: Row) -> bool:
        """Whether `row`, which has an empty row above it, is a note that has a pair's width.

        Any words can be a pair, so only a row that is written unlike the table's can be a note.
        """
        if self._all_rows or self.label is None or not _is_prose(row) or _is_prose(self._body[0]):
            return False
        if not (self._labelled or Column.of(self._body, self.label).family):
            return False
        above = Column.of([one for one in self._body if one.line < row.line], self.label)
        below = Column.of([row, *arrived(self._rows, wait=False)], self.label)
        kind = NUMBER if above.numeric else above.family or RELATION
        # A label of the table's kind, here or further down, shows that the table goes on.
        return not any(
            value in above.values or RELATION.fullmatch(value) or kind.fullmatch(value)
            for value in below.values
        )

    def _checked(self, row: Row, is_footnote: bool) -> list[str]:
        if row.fault:
            raise LexrelError(row.fault)
        cells = self._width.fitted(row)
        cells[self.left] = _term(cells[self.left], "left term")
        cells[self.right] = _term(cells[self.right], "right term")
        if is_footnote:
            raise TableError(
                f"{', '.join(filter(None, cells))[:60]!r} looks like a note under the table",
                row.line,
                "start it with '# ', or give --all-rows if it is a pair",
                "start it with '# ', or delete the empty row above it if it is a pair",
            )
        if self._labelled and self.label is not None:
            cell = cells[self.label]
            spelling = tidy_label(
                " ".join(cell.split()) if self._free_answers else _term(cell, "label")
            )
            cells[self.label] = spelling.lower()
            # A number has one spelling, and a file may hold a million different ones.
            if not NUMBER.fullmatch(spelling):
                self.spellings.setdefault(spelling.lower(), spelling)
        return cells


def _is_prose(row: Row) -> bool:
    """Whether a space follows each comma or semicolon between the cells, as in a sentence."""
    cells = [cell.strip() for cell in row.cells]
    return row.text.strip() in (", ".join(cells), "; ".join(cells))


def _term(cell: str, role: str) -> str:
    if cell.strip() in DITTO_MARKS:
        raise LexrelError(f"the {role} is a ditto mark; write it out")
    return checked_cell(cell, role)
