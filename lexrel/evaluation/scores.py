"""The scores of one system on one test set, as the library returns and prints them."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from lexrel.evaluation.metrics import class_scores

# The scores that sum up a system, with the names under which they are printed.
HEADLINES = {
    "accuracy": "accuracy",
    "macro_f1": "macro-F1",
    "weighted_f1": "weighted F1",
    "f1": "F1",
    "average_precision": "average precision",
    "spearman": "Spearman",
}


@dataclass(frozen=True)
class LabelScores:
    """The scores for one label. `pairs` is the number of pairs that truly have it."""

    precision: float
    recall: float
    f1: float
    pairs: int


@dataclass(frozen=True)
class Scores:
    """A system's scores on a test set. A score is None if it does not apply to that set."""

    pairs: int
    accuracy: float | None = None
    # The mean F1 over the labels that occur among the true ones.
    macro_f1: float | None = None
    weighted_f1: float | None = None
    labels: dict[str, LabelScores] = field(default_factory=dict)
    # These two are for the pairs whose label is yes, and the next is for ratings.
    f1: float | None = None
    average_precision: float | None = None
    spearman: float | None = None
    # The ends of each score's 95% interval, by the score's name.
    intervals: dict[str, tuple[float, float]] = field(default_factory=dict)

    @property
    def headline(self) -> dict[str, float]:
        """The overall scores that apply, by name, in the order in which they are printed."""
        return {name: value for name in HEADLINES if (value := getattr(self, name)) is not None}

    def as_json(self) -> dict[str, Any]:
        """The scores as plain values, without those that do not apply."""
        return {name: value for name, value in asdict(self).items() if value not in (None, {})}


def by_label(truth: Sequence[str], predicted: Sequence[str]) -> dict[str, LabelScores]:
    """Score each label that is true or predicted for some pair, in alphabetical order."""
    number = {label: n for n, label in enumerate(sorted({*truth, *predicted}))}
    targets, predictions = (np.array([number[x] for x in each]) for each in (truth, predicted))
    columns = (values.tolist() for values in class_scores(targets, predictions, len(number)))
    return {label: LabelScores(*values) for label, *values in zip(number, *columns, strict=True)}
