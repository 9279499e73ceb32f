"""Streams a table's rows as checked pairs, and reports every row that is left out."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import cast

from lexrel.pairs.formats.cells import Width, checked_cell
from lexrel.pairs.formats.column_names import plain
from lexrel.pairs.formats.columns import Columns, find_columns
from lexrel.pairs.formats.contents import NUMBER, RELATION
from lexrel.pairs.formats.grid import Grid
from lexrel.pairs.formats.header import NO_TERM, can_only_be_a_header, is_header, names_columns
from lexrel.pairs.formats.layout import Layout
from lexrel.pairs.formats.rows import PAUSE, NoRows, Row, TableError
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
        self, source: Source, columns: Columns, labelled: bool, predicted: bool, skip_bad_rows: bool
    ) -> None:
        self._columns, self._labelled, self._skip_bad_rows = columns, labelled, skip_bad_rows
        # Each label, which is in lower case, as the file first spells it.
        self.spellings: dict[str, str] = {}
        self.bad_rows = 0
        layout = Layout(
            partial(names_columns, wanted=columns.names()),
            can_only_be_a_header,
            partial(is_header, source=source, labelled=labelled),
            least_columns=2,
            has_header=columns.header,
            named=bool(columns.names()),
            all_rows=columns.all_rows,
        )
        self._grid = grid = Grid(source, layout, skip_bad_rows)
        places = find_columns(grid.names, grid.body, columns, labelled, predicted)
        self.left, self.right, self.label = places
        roles = {self.left: "left", self.right: "right", self.label: "label"}
        self.header = [
            name.strip() or roles.get(place, f"column {place + 1}")
            for place, name in enumerate(grid.names.cells)
        ]
        self._names = sorted(map(plain, grid.names.cells))
        self._width = Width.of(grid.names, grid.body, [n for n in places if n is not None])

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
        for row in self._grid:
            if row is not PAUSE:
                self._refuse_another_header(row)
                try:
                    batch.append(self._checked(row))
                except TableError as error:
                    if not self._skip_bad_rows:
                        raise
                    self.bad_rows += 1
                    notify(f"skipped {self._grid.source.explained(error)}")
            if batch and (row is PAUSE or len(batch) == size):
                yield batch
                batch = []
        yield from filter(None, [batch])

    def _refuse_another_header(self, row: Row) -> None:
        """The rows below it may have their columns in another order, so none of them is safe."""
        names = sorted(map(plain, row.cells))
        reordered = names == self._names != ["left", "right"] and self._grid.header
        known = self._columns.header is not False and not NO_TERM.isdisjoint(names)
        if (reordered or (known and can_only_be_a_header(row))) and not self._grid.all_rows:
            raise TableError(
                "this looks like another table's header",
                row.line,
                "split the file here, or give --all-rows if it is a pair",
                "delete it, and give the rows below it the columns of those above",
            )

    def _checked(self, row: Row) -> list[str]:
        if row.fault:
            raise TableError(row.fault, row.line)
        grid, cells = self._grid, self._width.fitted(row)
        cells[self.left] = _term(cells[self.left], row.line, "left term")
        cells[self.right] = _term(cells[self.right], row.line, "right term")
        if self.label is None:
            return cells
        cell = cells[self.label]
        # A sentence with two commas has the width of a pair, but is not written like the table.
        prose = grid.after_a_gap and row.spaced and not (grid.all_rows or grid.body[0].spaced)
        if prose and not (cell.strip().lower() in self.spellings or RELATION.match(plain(cell))):
            raise TableError(
                f"{row.text.strip()[:60]!r} looks like a note under the table",
                row.line,
                "start it with '# ', or give --all-rows if it is a pair",
                "start it with '# ', or delete the empty row above it if it is a pair",
            )
        if self._labelled:
            free = self._columns.free_answers
            spelling = tidy_label(
                " ".join(cell.split()) if free else _term(cell, row.line, "label")
            )
            cells[self.label] = spelling.lower()
            # A number has one spelling, and a file may hold a million different ones.
            if not NUMBER.fullmatch(spelling):
                self.spellings.setdefault(spelling.lower(), spelling)
        return cells


def _term(cell: str, line: int, role: str) -> str:
    if cell.strip() in DITTO_MARKS:
        raise TableError(f"the {role} is a ditto mark", line, "write it out")
    return checked_cell(cell, line, role)
