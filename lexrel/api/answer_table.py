"""The table of predictions that `lexrel predict` prints and `predict_frame` returns."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from lexrel.pairs.formats.column_names import SCORE_COLUMNS
from lexrel.uses.answers import Prediction


def answer_columns(relations: Sequence[str], explain: bool) -> list[str]:
    """Return the table's header. A model that rates pairs has no relations, and gives a score."""
    header = ["left", "right", "relation", "probability", *(f"p_{name}" for name in relations)]
    header = header if relations else SCORE_COLUMNS
    return [*header, "source"] if explain else header


def answer_cells(
    answer: Prediction, spellings: Mapping[str, str], explain: bool
) -> list[str | float]:
    """Return one row of the table, with the relation spelt as in the model's training file."""
    row: list[str | float] = [answer.left, answer.right]
    if answer.score is None:
        relation = spellings.get(answer.relation, answer.relation)
        row += [relation, answer.probability, *answer.probabilities.values()]
    else:
        row.append(answer.score)
    return [*row, answer.source] if explain else row


def as_frame(rows: Iterable[list[str | float]], names: list[str], pairs: Any) -> Any:
    """Return a pandas frame with the index of `pairs` if that is one, and else a polars frame."""
    if hasattr(pairs, "iloc") and hasattr(pairs, "columns"):
        import pandas

        return pandas.DataFrame(list(rows), index=pairs.index, columns=names)
    import polars as pl

    numeric = ("probability", "p_", "score")
    schema = {name: pl.Float64 if name.startswith(numeric) else pl.String for name in names}
    return pl.DataFrame(list(rows), schema=schema, orient="row")
