"""Reads a system's predictions in the terms of the test that they are scored on."""

from collections.abc import Collection

import numpy as np

from lexrel.errors import LexrelError
from lexrel.evaluation.gold import NO_OR_YES, Answers, Kind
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
    """The one of a system's relations that a yes or a high rating stands for."""
    for relation in (
        match_label(positive or "", relations),
        *(YES if are_yes_or_no(relations) else ()),
    ):
        if relation in relations:
            return relation
    if positive:
        raise LexrelError(
            f"--positive, for {system}: {unknown('relation', positive, [*relations])}"
        )
    raise LexrelError(
        f"{system} tells several relations; give --positive RELATION, to say which one a yes or a "
        "high rating stands for"
    )


def _labels(given: Predictions, true_labels: Collection[str]) -> Answers:
    names = {label: match_label(label, true_labels) for label in labels_of(given.pairs)}
    # Beside another word for no, a system's -1 says that it has no answer.
    if "-1" in names and len(NO.intersection(names)) > 1 and "-1" not in true_labels:
        names["-1"] = "-1"
    if set(true_labels).isdisjoint([*names.values(), *given.probabilities]):
        raise LexrelError(
            f"{given.where} has none of the true labels, but ones like '{next(iter(names))}'; give "
            "--predicted if that is the wrong column, or else --rename or --positive"
        )
    return Answers([names[label] for label in given.pairs["label"]])


def _scores(given: Predictions, positive: str | None) -> np.ndarray:
    pairs, probabilities, where = given
    if probabilities:
        relation = positive_relation(probabilities, positive, where)
        pairs = pairs.with_columns(label=probabilities[relation].cast(str))
    return ratings(pairs, where)


def _yes_or_no(given: Predictions, true_labels: Collection[str], positive: str | None) -> Answers:
    said = labels_of(given.pairs)
    understood = {*true_labels, *YES, *NO, *FULL_NAMES, *given.probabilities, positive}
    if understood.issuperset(said):
        accepted = [label for label in said if means_yes(label, positive, true_labels)]
        if not (accepted or given.probabilities or {*true_labels, *NO}.issuperset(said)):
            raise LexrelError(
                f"{given.where} has the labels {', '.join(said[:8])}, and none of them counts as "
                "yes; give --positive RELATION to say which does"
            )
        yes = given.pairs["label"].is_in(accepted).to_numpy()
        scores = _scores(given, positive) if given.probabilities else yes.astype(float)
    elif mostly_numbers(said):
        yes = (scores := _scores(given, positive)) >= 0.5
        if scores.min() < 0 or scores.max() > 1:
            notify(f"note: {given.where} has no F1, since its scores are not probabilities")
            return Answers(scores=scores)
    else:
        left, right, label = next(
            row for row in given.pairs.iter_rows() if row[2] not in understood
        )
        raise LexrelError(
            f"{given.where}: {left} / {right} has '{label}', which is no known relation, no score, "
            "and neither yes nor no"
        )
    return Answers([NO_OR_YES[each] for each in yes.tolist()], scores)


def answers_of(
    given: Predictions, kind: Kind, true_labels: Collection[str], positive: str | None = None
) -> Answers:
    """The predictions as labels among `true_labels`, as no and yes, or as scores."""
    if kind == "labels":
        return _labels(given, true_labels)
    if kind == "graded":
        return Answers(scores=_scores(given, positive))
    return _yes_or_no(given, true_labels, positive)
