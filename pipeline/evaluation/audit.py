"""The `audit` stage, which looks in each split for leaks and for shortcuts open to a model."""

import json
from collections import ChainMap, defaultdict
from pathlib import Path
from typing import Any, TypeAlias

import polars as pl

from lexrel.evaluation.switched import switched_pairs
from lexrel.fanout import fan_out
from lexrel.models.classic import Classic
from lexrel.models.core.base import State
from lexrel.models.core.registry import create, find
from lexrel.models.core.storage import load_model
from lexrel.pairs.audit import describe, leakage
from lexrel.pairs.table import Pairs, Split, vocabulary
from pipeline import paths
from pipeline.evaluation.overlap import overlaps
from pipeline.evaluation.scope import Groups, benchmark_groups, kept_rows
from pipeline.evaluation.scored import Scored, predictions_key, runs_for_switched_pairs
from pipeline.params import Params, load_params
from pipeline.tables import read_gold, read_split, write_facts
from pipeline.training.fit import parts_to_fit
from pipeline.training.models import create_model, stored_features, stored_space

# Maps each baseline to its family.
BASELINES = {
    **dict.fromkeys(("majority", "lookup", "cosine"), "yardsticks"),
    **dict.fromkeys(("lr-left", "lr-right"), "classic"),
}
# A group, a dataset, a split and, if that split is repeated, the number of its first repeat.
_Place: TypeAlias = tuple[str, str, str, int | None]
# Maps a classic baseline's settings to the candidates that it fitted on one set of training pairs.
_Grids: TypeAlias = dict[str, list[State]]


def _baseline(params: Params, place: _Place, name: str, parts: Split, grids: _Grids) -> float:
    """Fit a baseline and return its test score.

    If the group has a block of that name, its settings are used, so that the audit and the results
    show the same score.
    """
    group, _, split, _ = place
    if name in params.trained_blocks(group):
        model = create_model(params, group, name, split=split)
    else:
        model = create(name, params.groups[group].task, in_family=BASELINES[name])
    features = stored_features(group, model)
    if isinstance(model, Classic):
        if (key := model.training_key()) not in grids:
            grids[key] = list(model.fit_grid(parts.train, features))
        model.keep_best(grids[key], parts.validation, features)
        model.calibrate(parts.validation, features)
    else:
        model.fit(parts.train, parts.validation, features, 0)
    return model.summary(parts.test, model.probabilities(parts.test, features))[model.task.metric]


def _switched_pair_shares(
    params: Params, group: str, runs: list[Scored], parts: Split
) -> dict[str, Any]:
    """Return the shares of true pairs and of switched pairs that each probed model accepts.

    A switched pair joins the left word of one positive pair to the right word of another. A model
    that accepts many has memorised words instead of learning the relation.
    """
    if not runs:
        return {}
    labels = params.groups[group].task.labels
    positive = labels[-1]
    true = parts.test.filter(label=positive)
    probes: list[Pairs] = [true, switched_pairs(true, pl.concat(parts).filter(label=positive))]
    shares = {}
    for run, *_ in runs if len(probes[1]) else ():
        model = load_model(run.trained_folder())
        features = stored_features(group, model)
        predicted = (model.decide(model.probabilities(pairs, features)) for pairs in probes)
        shares[run.model] = [float((each == len(labels) - 1).mean()) for each in predicted]
    return shares


def _audit(params: Params, place: _Place, grids: _Grids) -> dict[str, Any]:
    """Describe a split, or the first repeat of a repeated one, on which no baseline is fitted."""
    group, dataset, split, _ = place
    repeats = params.datasets[group][dataset].splits[split].repeats
    parts = read_split(*place)._replace(test=read_gold(*place))
    fitted = parts_to_fit(*place)._replace(test=parts.test)
    vectors = stored_space(group, "words")
    facts = paths.SPLITS / group / dataset / split / "facts.json"
    task = params.groups[group].task
    names = [name for name, family in BASELINES.items() if find(name, family).model.can_learn(task)]
    probed = runs_for_switched_pairs(params, group, dataset, split)
    # There are too many distinct ratings to be worth counting.
    uncounted: dict[str, Any] = {"labels": {}} if task.graded else {}
    return {
        "group": group,
        "dataset": dataset,
        "split": split,
        "repeats": repeats,
        "parts": {part: describe(pairs) | uncounted for part, pairs in parts._asdict().items()},
        "dropped": json.loads(facts.read_bytes())["dropped"],
        "whole": describe(pl.concat(parts)) | uncounted,
        "leakage": leakage(parts.train, parts.test),
        "validation_leakage": leakage(parts.train, parts.validation),
        "validation_in_test": len(parts.validation) - len(fitted.validation),
        "vectors": Path(vectors.source).name,
        "coverage": vectors.coverage(vocabulary(*parts)),
        "baselines": {n: _baseline(params, place, n, fitted, grids) for n in names if not repeats},
        "switched": _switched_pair_shares(params, group, probed, parts),
        "basis": predictions_key(probed),
    }


def _audit_together(params: Params, places: list[_Place]) -> dict[_Place, dict[str, Any]]:
    """Audit splits that have the same training pairs, and so can share their baselines' fits."""
    grids: _Grids = {}
    return {place: _audit(params, place, grids) for place in places}


def _audit_all(params: Params, places: list[_Place]) -> list[dict[str, Any]]:
    """Audit the splits on every core, and return their rows in the same order."""
    by_training_pairs = defaultdict(list)
    for place in places:
        by_training_pairs[place[0], read_split(*place).train.write_csv()].append(place)
    # The largest go first, so that no core is left with a long job at the end.
    ordered = sorted(by_training_pairs, key=lambda key: -len(key[1]))
    jobs = [(params, by_training_pairs[key]) for key in ordered]
    rows = ChainMap(*fan_out(_audit_together, jobs, "auditing"))
    return [rows[place] for place in places]


def audit(groups: Groups = None) -> None:
    """Describe each split and its leaks, and fail if a test pair has tuned a setting."""
    params = load_params()
    tuned = [row for group in benchmark_groups(params, groups) for row in overlaps(params, group)]
    places = [
        (group, name, split, 0 if spec.repeats else None)
        for group in benchmark_groups(params, groups)
        for name, dataset in params.datasets[group].items()
        for split, spec in dataset.splits.items()
    ]
    for name, new in {"overlap": tuned, "audit": _audit_all(params, places)}.items():
        rows = [*kept_rows(params, groups, name), *new]
        rows.sort(key=lambda row: [*params.datasets].index(row["group"]))
        write_facts(name, rows)
