"""People's pair files, read whole or as a stream."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lexrel.pairs.formats.columns import Columns
from lexrel.pairs.formats.source import STANDARD_INPUT, open_source
from lexrel.pairs.formats.stream import Table
from lexrel.pairs.table import Pairs

__all__ = ["STANDARD_INPUT", "Columns", "Table", "open_table", "read_pairs", "read_with_spellings"]

AUTOMATIC = Columns()


def read_pairs(path: Path, columns: Columns = AUTOMATIC) -> Pairs:
    return read_with_spellings(path, columns)[0]


def read_with_spellings(path: Path, columns: Columns = AUTOMATIC) -> tuple[Pairs, dict[str, str]]:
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
    with open_source(path, columns.encoding, columns.options(predictions), live) as source:
        yield Table(source, columns, labelled, predictions, skip_bad_rows)
