"""Another system's answers to labelled pairs, from its file."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, cast

import polars as pl

from lexrel.errors import LexrelError
from lexrel.pairs.audit import SIDES
from lexrel.pairs.formats.column_names import PREDICTION, SCORE_COLUMNS, plain
from lexrel.pairs.formats.contents import Column
from lexrel.pairs.formats.rows import SAMPLE_ROWS, NoRows, advised
from lexrel.pairs.label_names import NO, YES, are_yes_or_no, labels_of, match_label, rename_labels
from lexrel.pairs.ratings import as_number, look_like_ratings, mostly_numbers
from lexrel.pairs.reader import Columns, Table, open_table
from lexrel.pairs.table import Pairs
from lexrel.pairs.terms import tidy_label
from lexrel.progress import notify

_BATCH = 20_000


class Predictions(NamedTuple):
    # The test's pairs, whose labels are the system's labels or scores.
    pairs: Pairs
    # The probability of each relation. Only lexrel's own models give these.
    probabilities: Mapping[str, pl.Series]
    # What messages call the system.
    where: str

    def rename_labels(self, names: Mapping[str, str]) -> "Predictions":
        """Rename some labels. Among scores, a 0 or a 1 is a score, and stays."""
        if names and look_like_ratings(said := labels_of(self.pairs), len(said)):
            names = {label: name for label, name in names.items() if not mostly_numbers([label])}
        return self._replace(pairs=rename_labels(self.pairs, names))


def _read(path: Path, columns: Columns) -> tuple[Table, pl.DataFrame]:
    """The whole file. The terms' columns are named left and right, and the others by position."""
    with open_table(path, columns, labelled=True, predictions=True) as table:
        sides = {table.left: "left", table.right: "right"}
        schema = {sides.get(place, str(place)): pl.String for place in range(len(table.header))}
        batches = [pl.DataFrame(rows, schema, orient="row") for rows in table.batches(_BATCH)]
        if not batches:
            raise NoRows("there is a header, but no pairs")
        return table, pl.concat(batches)


def _first(pairs: pl.DataFrame) -> str:
    return " / ".join(pairs.select(SIDES).row(0))


def _aligned(path: Path, rows: pl.DataFrame, gold: Pairs, chosen: str, exact: bool) -> pl.DataFrame:
    """One of the file's rows for each gold pair."""
    asked = gold.select(SIDES)
    if rows.select(SIDES).equals(asked):
        return rows
    if len(missing := asked.join(rows, SIDES, "anti", maintain_order="left")):
        raise LexrelError(f"{path} lacks {len(missing):,} of the pairs, such as {_first(missing)}")
    if exact and len(extra := rows.join(asked, SIDES, "anti", maintain_order="left")):
        raise LexrelError(
            f"{path} has {len(extra):,} pairs that the test lacks, such as {_first(extra)}"
        )
    rows = rows.unique([*SIDES, chosen], maintain_order=True)
    if len(twice := rows.filter(rows.select(SIDES).is_duplicated())):
        raise LexrelError(
            f"{path} has two predictions for {_first(twice)}; to score both, give just the "
            "test's pairs, in the test's order"
        )
    return asked.join(rows, SIDES, "left", maintain_order="left")


def _tidy(cells: pl.Series) -> pl.Series:
    return pl.Series([tidy_label(cell.strip()).lower() for cell in cells], dtype=pl.String)


def _is_a_copy(said: pl.Series, truth: pl.Series) -> bool:
    """Whether a column repeats the true labels, perhaps with them written another way."""
    return all(
        a == b or as_number(a) == as_number(b) or match_label(a, [b]) == b
        for a, b in zip(said, truth, strict=True)
    )


def _rival(
    header: list[str], rows: pl.DataFrame, chosen: str, gold: Pairs, scores: bool
) -> str | None:
    """The name of another column that could hold the predictions, if there is one.

    That is a column of labels which is no copy of the true ones. If the chosen column is never
    wrong, it may itself be such a copy, and then any column that could be scored is a rival. If it
    holds anything but the test's labels, it may be the truth in other terms, such as on another
    scale, and then a column of scores is a rival.
    """
    labels, others = labels_of(gold)[:SAMPLE_ROWS], {}
    for name in (name for name in rows.columns if name not in (*SIDES, chosen)):
        if not _is_a_copy(said := _tidy(rows[name]), gold["label"]):
            others[int(name)] = said
    # Among ratings, any column of numbers may share many values with the true ones.
    are_names = not look_like_ratings(labels, len(labels))
    perfect = _is_a_copy(rows[chosen], gold["label"])
    answers_in_kind = are_names and rows[chosen].is_in([*labels, *YES, *NO]).all()
    # What `lexrel predict` prints for a rated file has the true ratings too, after its score.
    ours = header[:3] == SCORE_COLUMNS and len(others) < len(header) - 3
    for place, said in others.items():
        column = Column(place, plain(header[place]), list(filter(None, said.head(SAMPLE_ROWS))))
        holds_labels = are_names and 2 * said.is_in(labels).sum() > len(said)
        repeats = column.variety < len(column.values) and all(map(str.isdigit, column.values))
        holds_scores = scores and column.numeric and not (column.numbers_rows or column.remarks)
        may_be_scored = column.values and (column.wordy or repeats or holds_scores)
        doubted = may_be_scored if perfect else holds_scores and not (answers_in_kind or ours)
        if holds_labels or doubted:
            return header[place]
    return None


def read_predictions(
    path: Path, gold: Pairs, columns: Columns, scores: bool = False, exact: bool = False
) -> Predictions:
    """Read a prediction for each gold pair: by position if the pairs are the same, else by pair.

    The terms' columns are looked for where `columns` says only if the file does not tell. The
    predictions may be scores if `scores` says so, or if the true labels are numbers or yes and no.
    With `exact`, the file may hold no other pairs.
    """
    labels = labels_of(gold)[:SAMPLE_ROWS]
    scores = scores or are_yes_or_no(labels) or mostly_numbers(labels)
    own = replace(columns, left=None, right=None, header=None)
    try:
        table, rows = _read(path, own)
    except LexrelError:
        if own == columns or not path.is_file():
            raise
        table, rows = _read(path, columns)
    header, chosen = table.header, cast(int, table.label)
    named = columns.label or PREDICTION.fullmatch(plain(header[chosen]))
    rated = look_like_ratings(labels, 2)
    # A graded model of ours prints its score there, before the columns that it was given.
    if rated and not named and header[:3] == SCORE_COLUMNS:
        chosen = 2
    rows = _aligned(path, rows, gold, str(chosen), exact)
    probabilities = {
        name.removeprefix("p_"): rows[str(place)]
        for place, name in enumerate(header)
        if name.startswith("p_") and header[chosen : chosen + 2] == ["relation", "probability"]
    }
    remedies = ("give --predicted", "name the right column prediction"), columns.options(True)
    if not (named or probabilities) and (rival := _rival(header, rows, str(chosen), gold, scores)):
        cause = f"{path}: the predictions could be in {header[chosen]!r} or {rival!r}"
        raise LexrelError(advised(cause, *remedies))
    if len(header) > 3:
        sample = rows[str(chosen)].head(SAMPLE_ROWS).to_list()
        if rated and not (probabilities or mostly_numbers(sample)):
            raise LexrelError(advised(f"{path}: {header[chosen]!r} holds no scores", *remedies))
        notify(f"scoring the column {header[chosen]!r} of {path}")
    return Predictions(rows.select(*SIDES, label=str(chosen)), probabilities, str(path))
