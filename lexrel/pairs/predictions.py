"""Another system's answers to labelled pairs, from its file."""

from dataclasses import replace
from pathlib import Path
from typing import cast

from lexrel.errors import LexrelError
from lexrel.pairs.formats.column_names import PREDICTION, plain
from lexrel.pairs.reader import Columns, Table, open_table
from lexrel.pairs.table import Pairs, sides
from lexrel.pairs.terms import tidy_label
from lexrel.progress import notify


def _rows(path: Path, columns: Columns) -> tuple[Table, list[list[str]]]:
    with open_table(path, columns, labelled=True, predictions=True) as table:
        return table, list(table)


def read_predictions(path: Path, gold: Pairs, columns: Columns) -> list[str]:
    """A label for each of the gold pairs.

    The terms' columns are looked for where `columns` says only if the file does not tell.
    """
    own = replace(columns, left=None, right=None, header=None)
    try:
        table, rows = _rows(path, own)
    except LexrelError:
        if own == columns or not path.is_file():
            raise
        table, rows = _rows(path, columns)
    chosen = cast(int, table.label)
    answers: dict[tuple[str, str], list[str]] = {}
    for row in rows:
        pair = row[table.left], row[table.right]
        if answers.setdefault(pair, row)[chosen] != row[chosen]:
            raise LexrelError(f"{path} has two predictions for {' / '.join(pair)}")
    if missing := [pair for pair in sides(gold) if pair not in answers]:
        raise LexrelError(
            f"{path} lacks {len(missing):,} of the pairs, such as {' / '.join(missing[0])}"
        )
    asked, labels = [answers[pair] for pair in sides(gold)], set(gold["label"])
    if labels.isdisjoint(row[chosen] for row in rows):
        raise LexrelError(
            f"{path} has none of the true labels, but ones like '{rows[0][chosen]}'; "
            "if the predictions are in another column, give --predicted"
        )
    name = table.header[chosen]
    if columns.label is None and not PREDICTION.fullmatch(plain(name)):
        truth = set(gold.iter_rows())
        for place in set(range(len(table.header))) - {table.left, table.right, chosen}:
            cells = [
                (r[table.left], r[table.right], tidy_label(r[place].strip()).lower()) for r in asked
            ]
            # A copy of the true labels can't be meant, and a probability of 1 is no label.
            holds_labels = 2 * sum(cell[2] in labels for cell in cells) > len(cells)
            other = table.header[place]
            if (
                holds_labels
                and not truth.issuperset(cells)
                and not other.startswith(("p_", "prob"))
            ):
                raise LexrelError(
                    f"{path}: the predictions could be in {name!r} or {other!r}; give --predicted"
                )
    if len(table.header) > 3:
        notify(f"scoring the column {name!r} of {path}")
    return [row[chosen] for row in asked]
