"""Converts a system's predictions to the form that a test set's labels have.

A system may give relation names, yes and no, or scores, and so may the test set.
"""

from collections.abc import Collection

import numpy as np

from lexrel.errors import LexrelError
from lexrel.evaluation.gold import Answers, Kind
from lexrel.pairs.label_names import FULL_NAMES, NO, YES, are_yes_or_no, labels_of, match_label
from lexrel.pairs.predictions import Predictions
from lexrel.pairs.ratings import mostly_numbers, ratings
from lexrel.progress import notify
from lexrel.settings import unknown


def means_yes(label: str, positive: str | None, true_labels: Collection[str]) -> bool:
    """Whether the label names the `positive` relation, or is a word for yes."""
    if positive and match_label(label, [positive]) == positive:
        return True
    # Among classes that are numbered, 1 is just one of them.
    is_a_class = label in true_labels and not (YES | NO).issuperset(true_labels)
    return label in (NO if positive in NO else YES) and not is_a_class


def positive_relation(relations: Collection[str], positive: str | None, system: object) -> str:
    """Pick the one of a system's relations that a yes or a high rating stands for.

    `positive` is the user's choice, if there is one, and `system` names the system in errors.
    """
    candidates = [match_label(positive or "", relations)]
    if are_yes_or_no(relations):
        candidates += YES
    for relation in candidates:
        if relation in relations:
            return relation
    if positive:
        hint = unknown("relation", positive, [*relations])
        raise LexrelError(f"--positive, for {system}: {hint}")
    raise LexrelError(
        f"{system} tells several relations; give --positive RELATION, to say which one a yes or a "
        "high rating stands for"
    )


def _as_labels(predictions: Predictions, true_labels: Collection[str]) -> Answers:
    """Translate the predicted labels to the names that the test set uses."""
    names = {label: match_label(label, true_labels) for label in labels_of(predictions.pairs)}
    # If the system has another word for no, then its -1 means "no answer", and is not translated.
    if "-1" in names and len(NO.intersection(names)) > 1 and "-1" not in true_labels:
        names["-1"] = "-1"
    if set(true_labels).isdisjoint([*names.values(), *predictions.probabilities]):
        raise LexrelError(
            f"{predictions.where} has none of the true labels, but ones like "
            f"'{next(iter(names))}'; give --predicted if that is the wrong column, or else "
            "--rename or --positive"
        )
    return Answers([names[label] for label in predictions.pairs["label"]])


def _as_scores(predictions: Predictions, positive: str | None) -> np.ndarray:
    """Each pair's probability of the positive relation, or else its prediction as a number."""
    pairs, probabilities, where = predictions
    if probabilities:
        relation = positive_relation(probabilities, positive, where)
        pairs = pairs.with_columns(label=probabilities[relation].cast(str))
    return ratings(pairs, where)


def _as_yes_or_no(
    predictions: Predictions, true_labels: Collection[str], positive: str | None
) -> Answers:
    """Convert predicted labels or scores to yes and no, along with scores to rank them by."""
    pairs, probabilities, where = predictions
    labels = labels_of(pairs)
    known = {*true_labels, *YES, *NO, *FULL_NAMES, *probabilities, positive}
    if known.issuperset(labels):
        accepted = [label for label in labels if means_yes(label, positive, true_labels)]
        if not (accepted or probabilities or {*true_labels, *NO}.issuperset(labels)):
            raise LexrelError(
                f"{where} has the labels {', '.join(labels[:8])}, and none of them counts as "
                "yes; give --positive RELATION to say which does"
            )
        yes = pairs["label"].is_in(accepted).to_numpy()
        scores = _as_scores(predictions, positive) if probabilities else yes.astype(float)
    elif mostly_numbers(labels):
        scores = _as_scores(predictions, positive)
        if scores.min() < 0 or scores.max() > 1:
            notify(f"note: {where} has no F1, since its scores are not probabilities")
            return Answers(scores=scores)
        yes = scores >= 0.5
    else:
        left, right, label = next(row for row in pairs.iter_rows() if row[2] not in known)
        raise LexrelError(
            f"{where}: {left} / {right} has '{label}', which is no known relation, no score, "
            "and neither yes nor no"
        )
    return Answers(["yes" if is_yes else "no" for is_yes in yes.tolist()], scores)


def answers_of(
    predictions: Predictions, kind: Kind, true_labels: Collection[str], positive: str | None = None
) -> Answers:
    """Convert predictions to labels among `true_labels`, to yes and no, or to scores.

    `kind` says which of those the test set needs. `positive` names the relation that counts as yes.
    """
    if kind == "labels":
        return _as_labels(predictions, true_labels)
    if kind == "graded":
        return Answers(scores=_as_scores(predictions, positive))
    return _as_yes_or_no(predictions, true_labels, positive)
