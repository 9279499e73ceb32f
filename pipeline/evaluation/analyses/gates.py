"""The `evaluate-gates` stage, which makes the data of the entailment paper's Figures 3 to 5."""

from typing import Any

import numpy as np
import polars as pl
from scipy.special import expit

from lexrel.errors import LexrelError
from lexrel.evaluation.metrics import class_scores
from lexrel.models.cenn import Cenn
from lexrel.models.core.storage import load_model
from pipeline import paths
from pipeline.evaluation.scored import probe_key
from pipeline.params import load_params
from pipeline.tables import read_gold, write_csv, write_facts
from pipeline.training.models import stored_features, vectors_label
from pipeline.training.runs import probed_runs


def evaluate_gates() -> None:
    """Record CENN's scores at each threshold, and the weight that its gates give each context."""
    params = load_params()
    case_dataset, left, right = params.evaluation.case_study or ("", "", "")
    facts: dict[str, Any] = {"basis": probe_key(params, params.evaluation.gates), "weights": {}}
    sweep = []
    for run in probed_runs(params, params.evaluation.gates):
        model = load_model(run.trained_folder())
        if not isinstance(model, Cenn):
            raise LexrelError("evaluation.gates.model must be of the cenn family")
        features = stored_features(run.group, model)
        gold = read_gold(run.group, run.dataset, run.split)
        outputs = expit(model.scores(gold, features))
        for threshold in np.arange(1, 20) / 20:
            scores = class_scores(model.task.targets(gold), (outputs > threshold).astype(int), 2)
            weighted = map(scores.weighted, (scores.precision, scores.recall, scores.f1))
            sweep.append((run.dataset, threshold, *weighted, scores.f1[1]))
        weights = model.context_weights(gold, features).mean(axis=0).tolist()
        facts["weights"][run.dataset] = dict(zip(model.spaces, weights, strict=True))
        facts["vectors"] = vectors_label(features, model)
        if run.dataset == case_dataset:
            pair = pl.DataFrame({"left": [left], "right": [right]})
            weights = model.context_weights(pair, features)[0].tolist()
            facts["case"] = {f"{left} / {right}": dict(zip(model.spaces, weights, strict=True))}
    columns = ["dataset", "threshold", "precision", "recall", "weighted_f1", "f1"]
    write_csv(pl.DataFrame(sweep, columns, orient="row"), paths.PLOTS / "thresholds.csv")
    write_facts("gates", facts)
