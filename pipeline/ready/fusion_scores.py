"""The scores that `ship` records of a shipped fusion model, for its card."""

from itertools import pairwise
from typing import Any, cast

import numpy as np
from sklearn.metrics import confusion_matrix

from lexrel.evaluation.metrics import calibration_error, class_scores
from lexrel.models.core.base import Model
from lexrel.models.core.features import Features
from lexrel.pairs.table import Pairs, pair_keys, vocabulary
from lexrel.vectors.pretrained.memo import FrozenNetwork, embed_once
from pipeline.params import Params
from pipeline.tables import read_gold

_CONFIDENCE_LIMITS = (0.0, 0.5, 0.7, 0.9, 1.0)
_COGALEX = "cogalex-vi"
# CogALex-VI's names for our labels. It has none for a hyponym, which therefore counts as `random`.
_COGALEX_LABELS = {"antonym": "ant", "synonym": "syn", "hypernym": "hyp"}


def held_out_scores(model: Model, test: Pairs, features: Features) -> dict[str, Any]:
    """Return each label's scores and confusions, and the accuracy at each level of confidence."""
    labels, targets = model.task.labels, model.task.targets(test)
    probabilities = model.probabilities(test, features)
    predictions = model.decide(probabilities)
    scores = class_scores(targets, predictions, len(labels))
    confusions = confusion_matrix(targets, predictions, labels=range(len(labels))).tolist()
    by_label = {
        label: {
            "precision": scores.precision[row],
            "recall": scores.recall[row],
            "f1": scores.f1[row],
            "predicted_as": dict(zip(labels, confusions[row], strict=True)),
        }
        for row, label in enumerate(labels)
    }
    confidence, by_confidence = probabilities.max(axis=1), {}
    for low, high in pairwise(_CONFIDENCE_LIMITS):
        inside = (confidence > low) & (confidence <= high)
        if inside.any():
            by_confidence[f"{low} to {high}"] = {
                "pairs": int(inside.sum()),
                "mean_probability": float(confidence[inside].mean()),
                "accuracy": (predictions == targets)[inside].mean(),
            }
    return {
        "pairs": len(test),
        "macro_f1": scores.f1.mean(),
        "calibration_error": calibration_error(targets, probabilities),
        "labels": by_label,
        "confidence": by_confidence,
    }


def cogalex_scores(params: Params, model: Model, encoders: Features) -> dict[str, Any]:
    """Score the model on CogALex-VI's test pairs in each language."""
    task, labels = params.groups[_COGALEX].task, model.task.labels
    to_task = np.array([task.labels.index(_COGALEX_LABELS.get(name, "random")) for name in labels])
    antonym, synonym = labels.index("antonym"), labels.index("synonym")
    by_language = {}
    for dataset in params.datasets[_COGALEX]:
        test = read_gold(_COGALEX, dataset, "random")
        words, keys = vocabulary(test), pair_keys(test)
        features = Features(
            {k: embed_once(cast(FrozenNetwork, s), words) for k, s in encoders.spaces.items()},
            [embed_once(cast(FrozenNetwork, s), keys) for s in encoders.cross_encoders],
        )
        probabilities, targets = model.probabilities(test, features), task.targets(test)
        scores = class_scores(targets, to_task[model.decide(probabilities)], len(task.labels))
        likelier = np.where(probabilities[:, antonym] > probabilities[:, synonym], antonym, synonym)
        is_either = np.isin(targets, to_task[[antonym, synonym]])
        by_language[dataset.rpartition("-")[2].capitalize()] = {
            "pairs": len(test),
            # The task's first label is `random`, which its official score leaves out.
            "score": np.average(scores.f1[1:], weights=scores.support[1:]),
            "f1": dict(zip(task.labels[1:], scores.f1[1:], strict=True)),
            "antonym_or_synonym": (to_task[likelier] == targets)[is_either].mean(),
        }
    return by_language
