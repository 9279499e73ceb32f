"""Another system's answers to labelled pairs, from its file."""

from dataclasses import replace
from pathlib import Path
from typing import cast

from lexrel.errors import LexrelError
from lexrel.pairs.formats.column_names import PREDICTION, plain
from lexrel.pairs.formats.contents import Column
from lexrel.pairs.reader import Columns, Table, open_table
from lexrel.pairs.table import Pairs, sides
from lexrel.pairs.terms import tidy_label
from lexrel.progress import notify


def _rows(path: Path, columns: Columns) -> tuple[Table, list[list[str]]]:
    with open_table(path, columns, labelled=True, predictions=True) as table:
        return table, list(table)


def _rival(table: Table, asked: list[list[str]], gold: Pairs) -> str | None:
    """The name of another column that could hold the predictions, if there is one.

    That is a column of labels which is no copy of the true ones. If the chosen column is never
    wrong, it may itself be such a copy, and then any column but one of scores is a rival.
    """
    truth, labels = set(gold.iter_rows()), set(gold["label"])

    def read(place: int) -> tuple[Column, bool]:
        said = [tidy_label(row[place].strip()).lower() for row in asked]
        triples = {(r[table.left], r[table.right], one) for r, one in zip(asked, said, strict=True)}
        return Column(place, plain(table.header[place]), list(filter(None, said))), triples <= truth

    _, perfect = read(cast(int, table.label))
    for place in sorted(set(range(len(table.header))) - {table.left, table.right, table.label}):
        column, is_a_copy = read(place)
        holds_labels = 2 * sum(value in labels for value in column.values) > len(asked)
        repeats = column.variety < len(column.values) and all(map(str.isdigit, column.values))
        may_be_labels = column.values and (column.wordy or repeats)
        if not is_a_copy and (holds_labels or (perfect and may_be_labels)):
            return table.header[place]
    return None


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
    is_our_own = table.header[chosen : chosen + 2] == ["relation", "probability"] and any(
        other.startswith("p_") for other in table.header
    )
    settled = columns.label or PREDICTION.fullmatch(plain(name)) or is_our_own
    if not settled and (rival := _rival(table, asked, gold)):
        raise LexrelError(
            f"{path}: the predictions could be in {name!r} or {rival!r}; give --predicted"
        )
    if len(table.header) > 3:
        notify(f"scoring the column {name!r} of {path}")
    return [row[chosen] for row in asked]
