"""A model's answers, and the table that they make."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Prediction:
    left: str
    right: str
    relation: str
    probability: float
    probabilities: dict[str, float]
    # Who gave the answer: model, lexicon, both, or correction.
    source: str = "model"


def columns(relations: Sequence[str], explain: bool) -> list[str]:
    named = ["left", "right", "relation", "probability", *(f"p_{name}" for name in relations)]
    return named + ["source"] * explain


def cells(answer: Prediction, spellings: Mapping[str, str], explain: bool) -> list[str | float]:
    relation = spellings.get(answer.relation, answer.relation)
    numbers = [answer.probability, *answer.probabilities.values()]
    return [answer.left, answer.right, relation, *numbers, *[answer.source] * explain]


def as_frame(rows: Iterable[list[str | float]], names: list[str], asked: Any) -> Any:
    """A pandas frame with the index of the one that was asked about, or else a polars frame."""
    if hasattr(asked, "iloc") and hasattr(asked, "columns"):
        import pandas

        return pandas.DataFrame(list(rows), index=asked.index, columns=names)
    import polars as pl

    numeric = ("probability", "p_")
    schema = {name: pl.Float64 if name.startswith(numeric) else pl.String for name in names}
    return pl.DataFrame(list(rows), schema=schema, orient="row")
