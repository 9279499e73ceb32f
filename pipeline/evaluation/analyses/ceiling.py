"""Lists a model's validation errors, and estimates the best possible score from their causes."""

import json
from typing import Any, Literal

import numpy as np
import polars as pl

from lexrel.errors import LexrelError
from lexrel.evaluation.metrics import linearised
from lexrel.progress import notify
from lexrel.settings import Settings
from pipeline import paths
from pipeline.data.tuning_pairs import SplitId, pairs_digest, tunable_splits
from pipeline.params import GroupName, ModelName, Params, load_params, pick
from pipeline.tables import write_facts
from pipeline.training.fit import parts_to_fit
from pipeline.training.runs import VALIDATION_FILE, Datasets, Splits, plan


class Judged(Settings):
    """The validation errors of one model's first seed, each blamed on the dataset or the model."""

    model: str
    # A hash of the validation pairs, which shows whether the row numbers below still apply.
    key: str
    # Maps an error's row number to the predicted label and to the cause of the error.
    errors: dict[int, tuple[str, Literal["dataset", "model"]]]


def errors(
    group: GroupName, model: ModelName, dataset: Datasets = None, split: Splits = None
) -> None:
    """Print the validation pairs that a trained model's first seed gets wrong, as TSV."""
    params = load_params()
    if pick(params.groups, group, "group").task.graded:
        raise LexrelError(f"{group} has ratings, so no answer is plainly right or wrong")
    print("dataset", "split", "row", "left", "right", "label", "said", sep="\t")
    for run in (run for run in plan(params, group, model, dataset, split) if not run.repeated):
        validation = parts_to_fit(group, run.dataset, run.split).validation
        notify(f"{SplitId(group, run.dataset, run.split)} has the key {pairs_digest(validation)}")
        numbers = pl.read_parquet(run.trained_folder() / VALIDATION_FILE, glob=False)["prediction"]
        predicted = (params.groups[group].task.labels[number] for number in numbers)
        for row, (pair, answer) in enumerate(zip(validation.rows(), predicted, strict=True)):
            if answer != pair[-1]:
                print(run.dataset, run.split, row, *pair, answer, sep="\t")


def _ceiling(params: Params, place: SplitId, judged: Judged) -> dict[str, Any] | None:
    """Score a model with all its errors, and with only those that are the dataset's fault.

    Return None if the errors were judged on other validation pairs than the split now has.
    """
    task, validation = params.groups[place.group].task, parts_to_fit(*place).validation
    if pairs_digest(validation) != judged.key:
        notify(f"{place}: the errors in {paths.JUDGED} are of other validation pairs")
        return None
    targets, labels = task.targets(validation), len(task.labels)

    def score_with(*causes: str) -> float:
        predicted = targets.copy()
        for row, (answer, cause) in judged.errors.items():
            predicted[row] = task.labels.index(answer) if cause in causes else predicted[row]
        confusion = np.bincount(targets * labels + predicted, minlength=labels**2)
        return linearised(confusion.reshape(labels, labels), task.metric)[0]

    return place._asdict() | {
        "model": judged.model,
        "pairs": len(validation),
        "errors": len(judged.errors),
        "of_dataset": sum(cause == "dataset" for _, cause in judged.errors.values()),
        "score": score_with("dataset", "model"),
        "ceiling": score_with("dataset"),
    }


def evaluate_ceiling() -> None:
    """Estimate the best possible scores, by keeping only the errors that the dataset causes."""
    params, written = load_params(), json.loads(paths.JUDGED.read_bytes())
    rows = (
        _ceiling(params, place, Judged.parse(written[str(place)], f"{paths.JUDGED}: {place}"))
        for group in params.datasets
        for place in tunable_splits(params, group)
        if str(place) in written
    )
    write_facts("ceiling", [row for row in rows if row])
