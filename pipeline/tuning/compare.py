from collections import defaultdict
from itertools import product
from statistics import fmean
from typing import Annotated, Any

import polars as pl
import typer

from lexrel.errors import LexrelError
from lexrel.evaluation.metrics import summary
from lexrel.fanout import fan_out
from lexrel.models.core.base import Model
from lexrel.pairs.splits import lexical_split, random_split
from pipeline.params import GroupName, ModelName, load_params, read_yaml
from pipeline.tables import read_split
from pipeline.training.models import create_model, stored_features
from pipeline.training.runs import Run, plan


def _validate(model: Model, run: Run, seed: int, word_disjoint: bool) -> dict[str, float]:
    features = stored_features(run.group, model)
    train, validation, _ = read_split(run.group, run.dataset, run.split)
    scored = validation
    if word_disjoint:
        rest, _, scored = lexical_split(pl.concat([train, validation]), seed, 0, 0.3)
        train, validation, _ = random_split(rest, seed, 0.1, 0)
    model.fit(train, validation, features, seed)
    probabilities = model.probabilities(scored, features)
    return summary(model.task.targets(scored), model.decide(probabilities), probabilities)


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
    """Score variants of a model's settings on validation data. Reads no test label."""
    params = load_params()
    runs = [run for run in plan(params, group, model) if split in (None, run.split)]
    variants: list[Any] = [read_yaml(text) for text in changes]
    if not runs or not all(isinstance(variant, dict) for variant in variants):
        raise LexrelError("give a split that the model runs on, and changes as '{name: value}'")
    jobs = [
        (create_model(params, group, model, variant), run, seed, word_disjoint)
        for variant, run, seed in product(variants, runs, range(seeds))
    ]
    results = fan_out(_validate, jobs, model)
    for text in changes:
        values = defaultdict(list)
        for _ in range(len(runs) * seeds):
            for metric, value in next(results).items():
                values[metric].append(value)
        shown = [
            f"{m} {fmean(v):.4f}" for m, v in values.items() if m not in ("precision", "recall")
        ]
        print(model, text, *shown, sep="\t", flush=True)
