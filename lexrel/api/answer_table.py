"""The table of predictions that `lexrel predict` prints and `predict_frame` returns."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from lexrel.pairs.formats.column_names import SCORE_COLUMNS
from lexrel.uses.answers import Prediction


def columns(relations: Sequence[str], explain: bool) -> list[str]:
    named = ["left", "right", "relation", "probability", *(f"p_{name}" for name in relations)]
    return (named if relations else SCORE_COLUMNS) + ["source"] * explain


def cells(answer: Prediction, spellings: Mapping[str, str], explain: bool) -> list[str | float]:
    relation = spellings.get(answer.relation, answer.relation)
    said: list[str | float] = [relation, answer.probability, *answer.probabilities.values()]
    said = said if answer.score is None else [answer.score]
    return [answer.left, answer.right, *said, *[answer.source] * explain]


def as_frame(rows: Iterable[list[str | float]], names: list[str], asked: Any) -> Any:
    """Return a pandas frame with the index of `asked` if that is one, and else a polars frame."""
    if hasattr(asked, "iloc") and hasattr(asked, "columns"):
        import pandas

        return pandas.DataFrame(list(rows), index=asked.index, columns=names)
    import polars as pl

    numeric = ("probability", "p_", "score")
    schema = {name: pl.Float64 if name.startswith(numeric) else pl.String for name in names}
    return pl.DataFrame(list(rows), schema=schema, orient="row")
