"""Predicted labels against true ones, for people to read."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexrel.evaluation.metrics import class_scores


@dataclass(frozen=True)
class LabelScores:
    precision: float
    recall: float
    f1: float
    pairs: int


@dataclass(frozen=True)
class Scores:
    pairs: int
    accuracy: float
    # The mean F1 over the labels that occur among the true ones.
    macro_f1: float
    weighted_f1: float
    labels: dict[str, LabelScores]


def score(truth: Sequence[str], predicted: Sequence[str]) -> Scores:
    labels, numbers = np.unique([*truth, *predicted], return_inverse=True)
    targets, predictions = np.split(numbers, [len(truth)])
    scores = class_scores(targets, predictions, len(labels))
    by_label = zip(labels.tolist(), *(values.tolist() for values in scores), strict=True)
    return Scores(
        pairs=len(truth),
        accuracy=float((targets == predictions).mean()),
        macro_f1=float(scores.f1[scores.support > 0].mean()),
        weighted_f1=scores.weighted(scores.f1),
        labels={label: LabelScores(*values) for label, *values in by_label},
    )
