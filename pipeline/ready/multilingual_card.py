"""The measured part of the shipped multilingual model's card: its scores on CogALex-VI."""

from typing import cast

import numpy as np

from lexrel.evaluation.metrics import class_scores
from lexrel.models.core.base import Model
from lexrel.models.core.features import Features
from lexrel.pairs.table import pair_keys, vocabulary
from lexrel.vectors.pretrained.memo import FrozenNetwork, embed_once
from pipeline.params import Params
from pipeline.report.results import decimal
from pipeline.report.table import Table
from pipeline.tables import read_gold

GROUP, SPLIT = "cogalex-vi", "random"
# CogALex-VI has no label for a hyponym, so that answer counts as unrelated.
_AS_TASK = {"antonym": "ant", "synonym": "syn", "hypernym": "hyp"}


def language_table(params: Params, model: Model, opened: Features) -> str:
    """Score the model on each language's test pairs, with a row for each language."""
    task, labels, rows = params.groups[GROUP].task, model.task.labels, []
    as_task = np.array([task.labels.index(_AS_TASK.get(label, "random")) for label in labels])
    antonym, synonym = labels.index("antonym"), labels.index("synonym")
    for dataset in params.datasets[GROUP]:
        test = read_gold(GROUP, dataset, SPLIT)
        words, keys = vocabulary(test), pair_keys(test)
        features = Features(
            {k: embed_once(cast(FrozenNetwork, s), words) for k, s in opened.spaces.items()},
            [embed_once(cast(FrozenNetwork, s), keys) for s in opened.cross_encoders],
        )
        probabilities, targets = model.probabilities(test, features), task.targets(test)
        scores = class_scores(targets, as_task[model.decide(probabilities)], len(task.labels))
        likelier = np.where(probabilities[:, antonym] > probabilities[:, synonym], antonym, synonym)
        either = np.isin(targets, as_task[[antonym, synonym]])
        figures = [
            np.average(scores.f1[1:], weights=scores.support[1:]),
            *scores.f1[1:],
            (as_task[likelier] == targets)[either].mean(),
        ]
        language = dataset.rpartition("-")[2].capitalize()
        rows.append([language, f"{len(test):,}", *map(decimal, figures)])
    by_label = (f"F1, {label}" for label in task.labels[1:])
    return Table("", ["Test", "Pairs", "Score", *by_label, "Antonym or synonym"], rows).grid()
