"""People's pair files, read whole or as a stream."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lexrel.pairs.formats.columns import Columns
from lexrel.pairs.formats.delimited import delimited_rows
from lexrel.pairs.formats.rows import Row
from lexrel.pairs.formats.source import Reading, open_source
from lexrel.pairs.formats.stream import Table
from lexrel.pairs.formats.text import STANDARD_INPUT
from lexrel.pairs.table import Pairs

__all__ = ["STANDARD_INPUT", "Columns", "Table", "open_table", "read_pairs", "read_spelt"]

AUTOMATIC = Columns()


def read_pairs(path: Path, columns: Columns = AUTOMATIC, predictions: bool = False) -> Pairs:
    with open_table(path, columns, labelled=True, predictions=predictions) as table:
        return table.pairs()


def read_spelt(path: Path, columns: Columns = AUTOMATIC) -> tuple[Pairs, dict[str, str]]:
    """The pairs, whose labels are in lower case, and each label as the file first spells it."""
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
) -> Iterator[Table]:
    """Stream a file, or standard input for `-`.

    With `predictions`, the label is the column whose name says that it is predicted.
    With `live`, a pipe's rows are given as they come, and its first ones settle the layout.
    """
    reading = Reading(columns.options(predictions), delimited_rows, _holds_a_table)
    with open_source(path, reading, columns.encoding, live) as source:
        yield Table(source, columns, labelled, predictions, skip_bad_rows)


def _holds_a_table(sheet: list[Row]) -> bool:
    return any(row.filled() > 1 for row in sheet)
