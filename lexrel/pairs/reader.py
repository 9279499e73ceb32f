"""Reads a user's file of pairs, either whole or as a stream of checked rows."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import cast

from lexrel.pairs.formats.cells import RowWidth, check_cell
from lexrel.pairs.formats.column_names import plain_name
from lexrel.pairs.formats.columns import Columns, find_columns
from lexrel.pairs.formats.contents import NUMBER, RELATION
from lexrel.pairs.formats.grid import Grid
from lexrel.pairs.formats.header import HEADER_WORDS, can_only_be_header, is_header, is_known_header
from lexrel.pairs.formats.layout import Layout
from lexrel.pairs.formats.rows import PAUSE, NoRows, Row, TableError
from lexrel.pairs.formats.source import Source, open_source
from lexrel.pairs.table import Pairs, make_pairs
from lexrel.pairs.terms import tidy_label
from lexrel.progress import notify

# With these settings, everything about a table is worked out from the file.
AUTOMATIC = Columns()
# People write these to mean "the same as above".
DITTO_MARKS = {'"', "''", "\u201d", "\u201c", "\u3003"}


def read_pairs(path: Path, columns: Columns = AUTOMATIC) -> Pairs:
    """Read a file of labelled pairs, in any format. The labels are returned in lower case."""
    return read_with_spellings(path, columns)[0]


def read_with_spellings(path: Path, columns: Columns = AUTOMATIC) -> tuple[Pairs, dict[str, str]]:
    """Like `read_pairs`, but also map each lower-case label to its first spelling in the file."""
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
) -> Iterator["Table"]:
    """Stream a file of pairs, or standard input for `-`.

    With `labelled`, the file must have a column of labels, and they are checked.
    With `predictions`, the label is the column whose name says that it is predicted.
    With `skip_bad_rows`, a row that can't be read is reported and left out, instead of refused.
    With `live`, a pipe's rows are given as they come, and its first ones settle the layout.
    """
    with open_source(path, columns.encoding, columns.options(predictions), live) as source:
        yield Table(source, columns, labelled, predictions, skip_bad_rows)


class Table:
    """An open file of pairs, made by `open_table`. It can be iterated over once.

    Each row is a list of cells as long as `header`, with its terms checked and normalised. `left`,
    `right` and `label` are indices into a row, and `label` is None if the file has no labels.
    """

    def __init__(
        self, source: Source, columns: Columns, labelled: bool, predicted: bool, skip_bad_rows: bool
    ) -> None:
        self._columns, self._labelled, self._skip_bad_rows = columns, labelled, skip_bad_rows
        # This maps each label read so far, which is in lower case, to its first spelling.
        self.spellings: dict[str, str] = {}
        self.bad_rows = 0
        layout = Layout(
            partial(is_known_header, wanted=columns.names()),
            can_only_be_header,
            partial(is_header, source=source, labelled=labelled),
            min_columns=2,
            has_header=columns.header,
            by_name=bool(columns.names()),
            all_rows=columns.all_rows,
        )
        self._grid = grid = Grid(source, layout, skip_bad_rows)
        places = find_columns(grid.names, grid.sample, columns, labelled, predicted)
        self.left, self.right, self.label = places
        roles = {self.left: "left", self.right: "right", self.label: "label"}
        self.header = [
            name.strip() or roles.get(place, f"column {place + 1}")
            for place, name in enumerate(grid.names.cells)
        ]
        self._sorted_names = sorted(map(plain_name, grid.names.cells))
        used = [place for place in places if place is not None]
        self._width = RowWidth.from_sample(grid.names, grid.sample, used)

    def __iter__(self) -> Iterator[list[str]]:
        return chain.from_iterable(self.batches(1))

    def pairs(self) -> Pairs:
        """Read all the rows of a labelled file into a pair table."""
        label = cast(int, self.label)
        pairs = make_pairs((row[self.left], row[self.right], row[label]) for row in self)
        if pairs.is_empty():
            raise NoRows("there is a header, but no pairs")
        return pairs

    def batches(self, size: int) -> Iterator[list[list[str]]]:
        """Yield the rows `size` at a time, or fewer where a pipe has no more for now."""
        batch: list[list[str]] = []
        for row in self._grid:
            if row is not PAUSE:
                self._refuse_another_header(row)
                try:
                    batch.append(self._check_row(row))
                except TableError as error:
                    if not self._skip_bad_rows:
                        raise
                    self.bad_rows += 1
                    notify(f"skipped {self._grid.source.message(error)}")
            if batch and (row is PAUSE or len(batch) == size):
                yield batch
                batch = []
        if batch:
            yield batch

    def _refuse_another_header(self, row: Row) -> None:
        """Refuse a second, different header, even where bad rows are skipped.

        The rows below it may have their columns in another order, so none of them is safe to read.
        """
        names = sorted(map(plain_name, row.cells))
        reordered = names == self._sorted_names != ["left", "right"] and self._grid.header
        # The test of the names is cheap, and spares nearly every row the full one.
        suspect = self._columns.header is not False and not HEADER_WORDS.isdisjoint(names)
        if (reordered or (suspect and can_only_be_header(row))) and not self._grid.all_rows:
            split = "split the file here, or give --all-rows if it is a pair"
            delete = "delete it, and give the rows below it the columns of those above"
            raise TableError("this looks like another table's header", row.line, split, delete)

    def _is_known_label(self, cell: str) -> bool:
        return cell.strip().lower() in self.spellings or bool(RELATION.match(plain_name(cell)))

    def _check_row(self, row: Row) -> list[str]:
        """Return the row's cells with its terms and its label normalised, or raise an error."""
        if row.fault:
            raise TableError(row.fault, row.line)
        grid, cells = self._grid, self._width.fit(row)
        cells[self.left] = _check_pair_cell(cells[self.left], row.line, "left term")
        cells[self.right] = _check_pair_cell(cells[self.right], row.line, "right term")
        if self.label is None:
            return cells
        label = cells[self.label]
        # A footnote with two commas has as many cells as a pair. It shows by the empty row above
        # it, by the spaces after its commas, and by having no known label.
        prose = grid.after_gap and row.spaced and not (grid.all_rows or grid.sample[0].spaced)
        if prose and not self._is_known_label(label):
            cause = f"{row.text.strip()[:60]!r} looks like a note under the table"
            option = "start it with '# ', or give --all-rows if it is a pair"
            edit = "start it with '# ', or delete the empty row above it if it is a pair"
            raise TableError(cause, row.line, option, edit)
        if self._labelled:
            free = self._columns.free_answers
            label = " ".join(label.split()) if free else _check_pair_cell(label, row.line, "label")
            spelling = tidy_label(label)
            cells[self.label] = spelling.lower()
            # Numbers are not recorded: each has one spelling, and a file may hold a million.
            if not NUMBER.fullmatch(spelling):
                self.spellings.setdefault(spelling.lower(), spelling)
        return cells


def _check_pair_cell(cell: str, line: int, role: str) -> str:
    """Like `check_cell`, but also refuse a ditto mark."""
    if cell.strip() in DITTO_MARKS:
        raise TableError(f"the {role} is a ditto mark", line, "write it out")
    return check_cell(cell, line, role)
