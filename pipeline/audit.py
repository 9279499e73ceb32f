from typing import Any

import polars as pl

from lexrel.evaluation.metrics import summary
from lexrel.evaluation.switched import switched_pairs
from lexrel.files import write_json
from lexrel.models.core.base import Model
from lexrel.models.core.registry import create
from lexrel.models.core.storage import load_model
from lexrel.pairs.audit import describe, leakage
from lexrel.pairs.table import Pairs, Split, vocabulary
from lexrel.training.fanout import fan_out
from pipeline import paths
from pipeline.features import Tables
from pipeline.params import Params, load_params
from pipeline.partial import Groups, Scope
from pipeline.runs import plan
from pipeline.tables import read_gold, read_split

BASELINES = ("majority", "lookup", "cosine", "lr-left", "lr-right")


def _baseline(model: Model, group: str, parts: Split) -> float:
    features = Tables.of(model, group).features
    model.fit(parts.train, parts.validation, features, 0)
    probabilities = model.probabilities(parts.test, features)
    scores = summary(model.task.targets(parts.test), model.decide(probabilities), probabilities)
    return scores[model.task.metric]


def _switched(params: Params, group: str, dataset: str, split: str, parts: Split) -> dict[str, Any]:
    """For each probed model, the shares of true and of switched pairs that it accepts."""
    positive = params.groups[group].task.labels[-1]
    true = parts.test.filter(label=positive)
    asked: list[Pairs] = [true, switched_pairs(true, pl.concat(parts).filter(label=positive))]
    shares = {}
    for name in params.evaluation.switched_pairs.get(group, ()):
        for run in plan(params, group, name):
            if (run.dataset, run.split) == (dataset, split) and len(asked[1]):
                model = load_model(run.folder())
                features = Tables.of(model, group).features
                shares[name] = [
                    float(model.decide(model.probabilities(pairs, features)).mean())
                    for pairs in asked
                ]
    return shares


def _audit(params: Params, group: str, dataset: str, split: str) -> dict[str, Any]:
    parts = read_split(group, dataset, split)._replace(test=read_gold(group, dataset, split))
    task = params.groups[group].task
    vectors = Tables.space(group, "words")
    names = BASELINES if len(task.labels) == 2 else BASELINES[:2]
    return {
        "group": group,
        "dataset": dataset,
        "split": split,
        "parts": {part: describe(pairs) for part, pairs in parts._asdict().items()},
        "whole": describe(pl.concat(parts)),
        "leakage": leakage(parts.train, parts.test),
        "validation_leakage": leakage(parts.train, parts.validation),
        "coverage": vectors.coverage(vocabulary(*parts)),
        "baselines": {name: _baseline(create(name, task), group, parts) for name in names},
        "switched": _switched(params, group, dataset, split, parts),
    }


def audit(groups: Groups = None) -> None:
    """For every dataset and split: what it holds, what leaks, and what can be had by memory."""
    params = load_params()
    scope = Scope(params, groups)
    jobs = [
        (params, group, name, split)
        for group in scope.groups
        for name, dataset in params.datasets[group].items()
        for split in dataset.splits
    ]
    rows = [*scope.kept_rows("audit"), *fan_out(_audit, jobs, "auditing")]
    rows.sort(key=lambda row: [*params.datasets].index(row["group"]))
    write_json(paths.FACTS / "audit.json", rows, digits=4)
