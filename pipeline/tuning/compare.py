from functools import partial
from typing import Annotated, Any

import typer

from lexrel.errors import LexrelError
from pipeline.data.tuning_pairs import tunable_splits, tuning_pairs
from pipeline.params import GroupName, ModelName, load_params, read_yaml
from pipeline.training.models import create_model, idle_settings, stored_features
from pipeline.training.runs import single_runs
from pipeline.tuning.validate import Variant, validate


def compare(
    group: GroupName,
    model: ModelName,
    changes: Annotated[
        list[str], typer.Argument(help="Settings to try, each as YAML: '{activation: tanh}'.")
    ],
    split: Annotated[str | None, typer.Option(help="Use only this split.")] = None,
    seeds: Annotated[int, typer.Option(min=1, help="How many seeds to average.")] = 1,
    word_disjoint: Annotated[
        bool,
        typer.Option(
            help="Score on words held out of train and validation, anew for each seed. For "
            "splits whose own validation part shares words with train."
        ),
    ] = False,
) -> None:
    """Score variants of a model's settings on each split, with no test pair of the group's."""
    params = load_params()
    runs = single_runs(params, group, model)
    splits = {run.split: None for run in runs if split in (None, run.split)}
    changed: list[Any] = [read_yaml(text) for text in changes]
    if not splits or not all(isinstance(change, dict) for change in changed):
        raise LexrelError(
            "give a split that the model runs on and that is not repeated, and changes as "
            "'{name: value}'"
        )
    features = partial(stored_features, group)
    variants = [
        Variant(
            {kind: {model: create_model(params, group, model, change, kind)} for kind in splits},
            features,
        )
        for change in changed
    ]
    family = params.block(group, model).family
    idle = [idle_settings(m[model], family) for each in variants for m in each.models.values()]
    for key in (key for change in changed for key in change):
        if all(key in reasons for reasons in idle):
            raise LexrelError(f"{key} has no effect on {model}: {idle[0][key]}")
    pairs, _ = tuning_pairs(tunable_splits(params, group, splits), tunable_splits(params, group))
    for text, found in zip(changes, validate(variants, pairs, seeds, word_disjoint), strict=True):
        for kind in found:
            scores = found[kind][model]
            shown = [f"{m} {v:.4f}" for m, v in scores.items() if m not in ("precision", "recall")]
            print(model, text, *shown, f"split {kind}", sep="\t", flush=True)
