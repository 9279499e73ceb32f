"""Puts a labelled file, a model and other systems' files in the same terms, to be scored."""

from array import array
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from lexrel.api.relator import Relator
from lexrel.errors import LexrelError
from lexrel.evaluation.answers import answers_of, means_yes, positive_relation
from lexrel.evaluation.gold import NO_OR_YES, Answers, Gold, Kind
from lexrel.models.core.task import MAX_LABELS
from lexrel.pairs.audit import unseen
from lexrel.pairs.label_names import FULL_NAMES, labels_of, relabelled, say_yes_or_no, translated
from lexrel.pairs.predictions import Predictions
from lexrel.pairs.ratings import look_like_ratings, mostly_numbers
from lexrel.pairs.table import Pairs, sides
from lexrel.progress import notify, track
from lexrel.ready.labels import FINER

# EVALution and BLESS have these too. Each is only one kind of the relation that it maps to.
_KINDS_OF = {"madeof": "meronym", "hasproperty": "other", "attri": "other", "event": "other"}


def _in_models_words(labels: Collection[str], known: Collection[str]) -> Mapping[str, str]:
    """Map each label to the model's name for it, or else for the relation that it is a kind of."""
    if "hyp" not in known and "hyp" in labels and not {"hyper", "hypernym"}.isdisjoint(labels):
        raise LexrelError(
            "HYP may mean hyponym beside a label for hypernyms; give --rename HYP=..."
        )
    names = {}
    for label in (label for label in labels if label not in known):
        relation = (FULL_NAMES | _KINDS_OF).get(label, label)
        found = (translated(each, known) for each in (relation, FINER.get(relation, relation)))
        if name := next((each for each in found if each in known), None):
            names[label] = name
    if names:
        notify(f"note: reading {', '.join(map(' as '.join, names.items()))}")
    return names


def _kind(labels: list[str], scores_only: bool, positive: str | None, graded: bool | None) -> Kind:
    if graded is None and not say_yes_or_no(labels) and positive not in labels:
        wants_scores = (scores_only or positive) and mostly_numbers(labels)
        graded = bool(wants_scores or look_like_ratings(labels, MAX_LABELS))
    if graded:
        return "graded"
    return "yes/no" if positive or (scores_only and say_yes_or_no(labels)) else "labels"


def _predictions(relator: Relator, pairs: Pairs, fine: bool) -> Predictions:
    if seen := int((~unseen(relator.pairs, pairs)).sum()):
        notify(f"{seen:,} of these {len(pairs):,} pairs are among the model's training pairs")
    said, numbers = [], array("d")
    for answer in track(relator.predict_many(sides(pairs), fine), "predicting", len(pairs)):
        said.append(answer.relation or str(answer.score))
        numbers.extend(answer.probabilities.values())
    columns = map(pl.Series, np.reshape(numbers, (len(pairs), -1)).T)
    probabilities = dict(zip(relator.labels(fine), columns, strict=True))
    return Predictions(pairs.with_columns(label=pl.Series(said)), probabilities, "the model")


def prepare(
    file: Path,
    pairs: Pairs,
    relator: Relator | None,
    files: Sequence[Predictions],
    positive: str | None,
    fine: bool,
    graded: bool | None,
) -> tuple[Gold, list[Answers]]:
    """Return the test that the pairs of `file` make, and the answers of the model and the files.

    `positive` is the relation that a yes or a high rating stands for. Among labels that name
    relations, it is the one that counts as yes.
    """
    finer = FULL_NAMES.get(positive or "", positive) in FINER
    fine = fine or bool(relator and relator.judge.fine_labels and finer)
    known = relator.labels(fine) if relator else ()
    if known:
        pairs = relabelled(pairs, _in_models_words(labels_of(pairs), known))
    labels = labels_of(pairs)
    if graded is None and set(labels) <= set(known):
        graded = False
    scores_only = (relator is not None and not known) or any(
        look_like_ratings(labels_of(each.pairs), MAX_LABELS) for each in files
    )
    kind, truth = _kind(labels, scores_only, positive, graded), pairs
    if kind == "yes/no":
        truth = relabelled(pairs, {x: NO_OR_YES[means_yes(x, positive, labels)] for x in labels})
        if "yes" not in truth["label"]:
            raise LexrelError(f"{file}: no pair has the label {positive or 'yes'}, true or 1")
    gold = Gold(truth, kind, file)
    if relator:
        strange = [label for label in labels if label not in known]
        if known and (kind != "labels" or (strange and say_yes_or_no(labels))):
            # A fault in --positive should show before the model is asked.
            positive_relation(known, positive, "the model")
        if kind == "labels" and strange:
            raise LexrelError(
                f"{file} has labels that the model lacks: {', '.join(strange[:5])}; "
                + (f"the model's are {', '.join(known)}. " if known else "it gives scores. ")
                + "Give --rename LABEL=RELATION, or --positive RELATION to score just one"
            )
        files = [_predictions(relator, pairs, fine), *files]
    return gold, [answers_of(each, kind, labels, positive) for each in files]
