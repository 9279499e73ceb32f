"""Reads another system's predictions for a test set from its file."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, cast

import polars as pl

from lexrel.errors import LexrelError
from lexrel.pairs.audit import SIDES
from lexrel.pairs.formats.column_names import PREDICTION, SCORE_COLUMNS, plain_name
from lexrel.pairs.formats.contents import Column
from lexrel.pairs.formats.rows import SAMPLE_ROWS, NoRows, add_remedy
from lexrel.pairs.label_names import NO, YES, are_yes_or_no, labels_of, match_label, rename_labels
from lexrel.pairs.ratings import as_number, look_like_ratings, mostly_numbers
from lexrel.pairs.reader import Columns, Table, open_table
from lexrel.pairs.table import Pairs
from lexrel.pairs.terms import tidy_label
from lexrel.progress import notify

_BATCH = 20_000
_REMEDIES = ("give --predicted", "name the right column prediction")


class Predictions(NamedTuple):
    """One system's answers to a test set, in the order of the test's pairs."""

    # The test's pairs, whose labels are the system's labels or scores.
    pairs: Pairs
    # The probability of each relation. Only lexrel's own models give these.
    probabilities: Mapping[str, pl.Series]
    # What messages call the system, which is usually the path of its file.
    where: str

    def rename_labels(self, names: Mapping[str, str]) -> "Predictions":
        """Rename some labels. If the predictions are scores, a 0 or a 1 is one too, and stays."""
        if names and look_like_ratings(labels := labels_of(self.pairs), len(labels)):
            names = {label: name for label, name in names.items() if not mostly_numbers([label])}
        return self._replace(pairs=rename_labels(self.pairs, names))


def read_predictions(
    path: Path, gold: Pairs, columns: Columns, scores: bool = False, exact: bool = False
) -> Predictions:
    """Read a prediction for each gold pair: by position if the pairs are the same, else by pair.

    The predictions may be scores if `scores` says so, or if the true labels are numbers or yes and
    no. With `exact`, the file may hold no other pairs.
    """
    labels = labels_of(gold)[:SAMPLE_ROWS]
    scores = scores or are_yes_or_no(labels) or mostly_numbers(labels)
    # The user's --left, --right and --header describe the gold file. So they are tried on this one
    # only if it can't be read without them.
    automatic = replace(columns, left=None, right=None, header=None)
    try:
        table, rows = _read_all_columns(path, automatic)
    except LexrelError:
        if automatic == columns or not path.is_file():
            raise
        table, rows = _read_all_columns(path, columns)
    header, chosen = table.header, cast(int, table.label)
    named = columns.label or PREDICTION.fullmatch(plain_name(header[chosen]))
    graded = look_like_ratings(labels, 2)
    # A graded lexrel model prints its score third, before the columns that it was given.
    if graded and not named and header[:3] == SCORE_COLUMNS:
        chosen = 2
    rows = _align(path, rows, gold, str(chosen), exact)
    probabilities = {
        name.removeprefix("p_"): rows[str(place)]
        for place, name in enumerate(header)
        if name.startswith("p_") and header[chosen : chosen + 2] == ["relation", "probability"]
    }
    options = columns.options(predictions=True)
    if not (named or probabilities) and (rival := _rival(header, rows, str(chosen), gold, scores)):
        cause = f"{path}: the predictions could be in {header[chosen]!r} or {rival!r}"
        raise LexrelError(add_remedy(cause, _REMEDIES, options))
    if len(header) > 3:
        sample = rows[str(chosen)].head(SAMPLE_ROWS).to_list()
        if graded and not (probabilities or mostly_numbers(sample)):
            cause = f"{path}: {header[chosen]!r} holds no scores"
            raise LexrelError(add_remedy(cause, _REMEDIES, options))
        notify(f"scoring the column {header[chosen]!r} of {path}")
    return Predictions(rows.select(*SIDES, label=str(chosen)), probabilities, str(path))


def _read_all_columns(path: Path, columns: Columns) -> tuple[Table, pl.DataFrame]:
    """Read the whole file. The terms' columns are named left and right, and the others by index."""
    with open_table(path, columns, labelled=True, predictions=True) as table:
        sides = {table.left: "left", table.right: "right"}
        schema = {sides.get(place, str(place)): pl.String for place in range(len(table.header))}
        batches = [pl.DataFrame(rows, schema, orient="row") for rows in table.batches(_BATCH)]
        if not batches:
            raise NoRows("there is a header, but no pairs")
        return table, pl.concat(batches)


def _example(pairs: pl.DataFrame) -> str:
    """Show the first of these pairs for a message."""
    return " / ".join(pairs.select(SIDES).row(0))


def _align(path: Path, rows: pl.DataFrame, gold: Pairs, chosen: str, exact: bool) -> pl.DataFrame:
    """Return one of the file's rows for each gold pair. `chosen` is the predictions' column."""
    asked = gold.select(SIDES)
    if rows.select(SIDES).equals(asked):
        return rows
    if len(lacks := asked.join(rows, SIDES, "anti", maintain_order="left")):
        raise LexrelError(f"{path} lacks {len(lacks):,} of the pairs, such as {_example(lacks)}")
    if exact and len(extra := rows.join(asked, SIDES, "anti", maintain_order="left")):
        raise LexrelError(
            f"{path} has {len(extra):,} pairs that the test lacks, such as {_example(extra)}"
        )
    rows = rows.unique([*SIDES, chosen], maintain_order=True)
    if len(twice := rows.filter(rows.select(SIDES).is_duplicated())):
        raise LexrelError(
            f"{path} has two predictions for {_example(twice)}; to score both, give just the "
            "test's pairs, in the test's order"
        )
    return asked.join(rows, SIDES, "left", maintain_order="left")


def _copies_gold(values: pl.Series, gold: Pairs) -> bool:
    """Whether a column repeats the true labels, perhaps with them written another way."""
    return all(
        a == b or as_number(a) == as_number(b) or match_label(a, [b]) == b
        for a, b in zip(values, gold["label"], strict=True)
    )


def _rival(
    header: list[str], rows: pl.DataFrame, chosen: str, gold: Pairs, scores: bool
) -> str | None:
    """Return the name of another column that could hold the predictions, if there is one.

    Such files often hold the true labels too, and scoring those would give a perfect result. A
    column that copies the true labels is never a rival. Any other column is one in three cases:

    - It holds the test's labels.
    - The chosen column is never wrong, and so may be a copy, while this one could be scored.
    - It holds scores, while the chosen column holds something other than the test's labels, which
      may be the truth in other terms, such as on another scale.
    """
    labels, others = labels_of(gold)[:SAMPLE_ROWS], {}
    for name in rows.drop(*SIDES, chosen).columns:
        values = pl.Series([tidy_label(x.strip()).lower() for x in rows[name]], dtype=pl.String)
        if not _copies_gold(values, gold):
            others[int(name)] = values
    # Among ratings, any column of numbers may share many values with the true ones.
    are_classes = not look_like_ratings(labels, len(labels))
    perfect = _copies_gold(rows[chosen], gold)
    chosen_has_labels = are_classes and rows[chosen].is_in([*labels, *YES, *NO]).all()
    # What `lexrel predict` prints for a rated file has the true ratings too, after its score.
    own_output = header[:3] == SCORE_COLUMNS and len(others) < len(header) - 3
    for place, values in others.items():
        column = Column(place, plain_name(header[place]), [*filter(None, values.head(SAMPLE_ROWS))])
        has_labels = are_classes and 2 * values.is_in(labels).sum() > len(values)
        has_class_numbers = column.has_repeats and all(map(str.isdigit, column.values))
        has_scores = scores and column.is_numeric and not (column.is_row_id or column.is_remark)
        scorable = column.values and (column.is_text or has_class_numbers or has_scores)
        doubtful = scorable if perfect else has_scores and not (chosen_has_labels or own_output)
        if has_labels or doubtful:
            return header[place]
    return None
