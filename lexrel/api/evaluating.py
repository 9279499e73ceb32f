"""Prepares `lexrel evaluate`: the gold labels and each system's answers, under the same names."""

from array import array
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from lexrel.api.common_labels import common_labels
from lexrel.api.relator import Relator
from lexrel.errors import LexrelError
from lexrel.evaluation.answers import answers_of, means_yes, positive_relation
from lexrel.evaluation.gold import NO_OR_YES, Answers, Gold, Kind
from lexrel.models.core.task import MAX_LABELS
from lexrel.pairs.audit import unseen
from lexrel.pairs.label_names import FULL_NAMES, NO, YES, are_yes_or_no, labels_of, rename_labels
from lexrel.pairs.predictions import Predictions
from lexrel.pairs.ratings import look_like_ratings, mostly_numbers
from lexrel.pairs.table import Pairs, sides
from lexrel.progress import notify, track
from lexrel.ready.labels import FINER


def _kind(labels: list[str], scores_only: bool, positive: str | None, graded: bool | None) -> Kind:
    """Decide whether the gold labels are ratings, answers of yes or no, or names of classes."""
    # BiBLESS has 1 for the relation, and both 0 and -1 for its absence.
    yes_or_no = are_yes_or_no(labels) or (positive and (YES | NO).issuperset(labels))
    if graded is None and not yes_or_no and positive not in labels:
        wants_scores = (scores_only or positive) and mostly_numbers(labels)
        graded = bool(wants_scores or look_like_ratings(labels, MAX_LABELS))
        if not graded and mostly_numbers(labels):
            notify("note: the labels are taken as classes; if they are ratings, give --graded")
    if graded:
        return "graded"
    return "yes/no" if positive or (scores_only and yes_or_no) else "labels"


def _gold(
    file: Path, pairs: Pairs, labels: list[str], kind: Kind, scores_only: bool, positive: str | None
) -> Gold:
    """Make the gold standard, and refuse labels that this kind of evaluation cannot use."""
    if (kind == "graded" and not mostly_numbers(labels)) or (kind == "labels" and scores_only):
        raise LexrelError(
            f"{file} has labels like '{labels[0]}', where scores need ratings or yes and no; give "
            "--label if another column has those, or --positive RELATION to score one label"
        )
    if kind == "yes/no":
        pairs = rename_labels(pairs, {x: NO_OR_YES[means_yes(x, positive, labels)] for x in labels})
        if "yes" not in pairs["label"]:
            raise LexrelError(
                f"{file}: no pair has the label {positive or 'yes'}, true or 1, but they have "
                f"{', '.join(labels[:8])}; give --rename, or --label if that is the wrong column"
            )
    return Gold(pairs, kind, file)


def _predictions(relator: Relator, pairs: Pairs, fine: bool) -> Predictions:
    """Run the model, and return its answers in the form of a file of predictions."""
    if seen := int((~unseen(relator.pairs, pairs)).sum()):
        notify(f"{seen:,} of these {len(pairs):,} pairs are among the model's training pairs")
    predicted, numbers = [], array("d")
    for answer in track(relator.predict_many(sides(pairs), fine), "predicting", len(pairs)):
        predicted.append(answer.relation or str(answer.score))
        numbers.extend(answer.probabilities.values())
    columns = map(pl.Series, np.reshape(numbers, (len(pairs), -1)).T)
    probabilities = dict(zip(relator.labels(fine), columns, strict=True))
    return Predictions(pairs.with_columns(label=pl.Series(predicted)), probabilities, "the model")


def prepare_evaluation(
    file: Path,
    pairs: Pairs,
    relator: Relator | None,
    files: Sequence[Predictions],
    positive: str | None,
    fine: bool,
    graded: bool | None,
) -> tuple[Gold, list[Answers]]:
    """Return the gold standard of `pairs`, and the answers of the model and then of the files.

    `positive` is the relation that a yes or a high rating stands for. Among labels that name
    relations, it is the one that counts as yes.
    """
    finer = FULL_NAMES.get(positive or "", positive) in FINER
    fine = fine or bool(relator and relator.judge.fine_labels and finer)
    known = relator.labels(fine) if relator else ()
    models = {each.where: [*each.probabilities] for each in files if each.probabilities}
    models |= {"the model": [*known]} if known else {}
    answers = [labels_of(each.pairs) for each in files]
    scores_only = (relator is not None and not known) or any(
        look_like_ratings(each, MAX_LABELS) for each in answers
    )
    names = common_labels(labels_of(pairs), answers, [*models.values()], positive)
    labels = labels_of(pairs := rename_labels(pairs, names))
    model_labels = {names.get(relation, relation) for relation in known}
    unknown = [label for label in labels if label not in model_labels]
    if graded is None and not unknown:
        # These labels are the model's own classes, even if they are numbers.
        graded = False
    kind = _kind(labels, scores_only, positive, graded)
    # Check --positive now, so that a mistake in it is reported before the slow prediction.
    for system, relations in models.items():
        if kind != "labels" or (are_yes_or_no(labels) and not set(labels) <= set(relations)):
            positive_relation(relations, positive, system)
    gold = _gold(file, pairs, labels, kind, scores_only, positive)
    if relator and kind == "labels" and unknown:
        raise LexrelError(
            f"{file} has labels that the model lacks: {', '.join(unknown[:5])}; the model's are "
            f"{', '.join(known)}. Give --rename LABEL=RELATION, or --positive RELATION to score one"
        )
    systems = [_predictions(relator, pairs, fine), *files] if relator else files
    return gold, [answers_of(each.rename_labels(names), kind, labels, positive) for each in systems]
