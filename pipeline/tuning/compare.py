"""The `compare` command, which tries settings given on the command line and records nothing."""

from functools import partial
from itertools import chain
from typing import Annotated, Any

import typer

from lexrel.errors import LexrelError
from pipeline.data.tuning_pairs import tunable_splits, tuning_pairs
from pipeline.params import GroupName, ModelName, load_params, read_yaml
from pipeline.training.models import always_idle, create_model, idle_settings, stored_features
from pipeline.training.runs import single_runs, splits_of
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
    """Score variants of a model's settings on validation data. No test pair is used."""
    params = load_params()
    splits = [s for s in splits_of(single_runs(params, group, model)) if split in (None, s)]
    changed: list[Any] = [read_yaml(text) for text in changes]
    if not splits or not all(isinstance(change, dict) for change in changed):
        raise LexrelError(
            "give a split that the model runs on and that is not repeated, and changes as "
            "'{name: value}'"
        )
    features = partial(stored_features, group)
    family, variants, idle = params.block(group, model).family, [], []
    for change in changed:
        models = {each: create_model(params, group, model, change, each) for each in splits}
        variants.append(Variant({each: {model: models[each]} for each in splits}, features))
        idle += [idle_settings(each, family) for each in models.values()]
    for key, reason in always_idle(chain(*changed), idle).items():
        raise LexrelError(f"{key} has no effect on {model}: {reason}")
    pairs, _ = tuning_pairs(tunable_splits(params, group, splits), tunable_splits(params, group))
    for text, found in zip(changes, validate(variants, pairs, seeds, word_disjoint), strict=True):
        for each, by_model in found.items():
            scores = by_model[model]
            shown = [f"{m} {v:.4f}" for m, v in scores.items() if m not in ("precision", "recall")]
            print(model, text, *shown, f"split {each}", sep="\t", flush=True)
