"""Scores the trained antonym networks under every decision rule.

This shows how much of a network's lead comes from its loss, and how much from its rule.
"""

from collections import defaultdict
from statistics import fmean

import numpy as np

from lexrel.errors import LexrelError
from lexrel.evaluation.metrics import best_threshold, class_scores
from lexrel.fanout import fan_out
from lexrel.models.core.storage import load_model
from lexrel.models.parasiamese import Parasiamese
from pipeline.evaluation.scored import Scored, gold_of, predictions_key, runs_for_rules
from pipeline.params import load_claims, load_params
from pipeline.tables import write_facts
from pipeline.training.fit import parts_to_fit
from pipeline.training.models import stored_features


def _f1(predicted: np.ndarray, targets: np.ndarray) -> float:
    return float(class_scores(targets, predicted.astype(int), 2).f1[1])


def _in_region(distances: np.ndarray, margin: float) -> np.ndarray:
    """Accept the pairs whose parasiamese distance is below the margin and siamese one above it."""
    return (distances[:, 0] < margin) & (distances[:, 1] > margin)


def _under_each_rule(scored: Scored, seed: int) -> dict[str, float]:
    """Return one seed's test F1 under its own decision rule and under each alternative.

    The searched margin suits only one rule, so each alternative takes its best margin on
    validation.
    """
    run = scored.run
    model = load_model(run.trained_folder(seed))
    if not isinstance(model, Parasiamese):
        raise LexrelError(f"evaluation.rules: {run.model} is not of the parasiamese family")
    features = stored_features(run.group, model)
    parts = parts_to_fit(run.group, run.dataset, run.split).validation, gold_of(scored)
    validation_targets, test_targets = (model.task.targets(pairs) for pairs in parts)
    distances = [model.distances(pairs, features) for pairs in parts]
    outputs = {
        "parasiamese": [each[:, 0] for each in distances],
        "repelled": [model.repelled(pairs, features)[:, 0] for pairs in parts],
        "difference": [each[:, 0] - each[:, 1] for each in distances],
    }
    found = {}
    for rule, (on_validation, on_test) in outputs.items():
        threshold, _ = best_threshold(-on_validation, validation_targets, "f1")
        found[rule] = _f1(-on_test > threshold, test_targets)
    margins = np.quantile(distances[0], np.linspace(0, 1, 201))
    margin = max(margins, key=lambda m: _f1(_in_region(distances[0], m), validation_targets))
    found["regions"] = _f1(_in_region(distances[1], margin), test_targets)
    return {"own": scored.record.seeds[seed].test["f1"]} | found


def evaluate_rules() -> None:
    """Score the trained antonym networks under each decision rule. Trains nothing."""
    params, facts = load_params(), {}
    for name in params.evaluation.rules:
        runs = runs_for_rules(params, load_claims(params)[name])
        jobs = [(each, seed) for each in runs for seed in each.record.seeds]
        by_model = defaultdict(list)
        for (each, _), found in zip(jobs, fan_out(_under_each_rule, jobs, name), strict=True):
            by_model[each.run.model].append(found)
        means = {
            model: {rule: fmean(each[rule] for each in found) for rule in found[0]}
            for model, found in by_model.items()
        }
        vectors = sorted({each.record.origin.vectors for each in runs})
        facts[name] = {"basis": predictions_key(runs), "vectors": vectors, "f1": means}
    write_facts("rules", facts)
