"""Trains variants of a model's settings and scores them on validation pairs."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import chain, product
from statistics import fmean
from typing import NamedTuple, TypeAlias

import polars as pl

from lexrel.evaluation.metrics import likelihood
from lexrel.fanout import fan_out
from lexrel.models.core.base import Model, by_training
from lexrel.models.core.features import Features
from lexrel.pairs.splits import splitter
from lexrel.pairs.table import Pairs
from pipeline.data.tuning_pairs import Place


class Variant(NamedTuple):
    # The untrained models, by split and then by name. A search's result can differ between splits.
    models: Mapping[str, Mapping[str, Model]]
    features: Callable[[Model], Features]


# Each metric's mean over the datasets and seeds, by split and then by model.
Outcome: TypeAlias = dict[str, dict[str, dict[str, float]]]


def _score(
    models: Sequence[Model],
    open_features: Callable[[Model], Features],
    parts: tuple[Pairs, Pairs],
    seed: int,
    word_disjoint: bool,
    resplit: bool,
) -> list[dict[str, float]]:
    """Train models that have the same `training_key` once, and return each one's metrics.

    With `word_disjoint` or `resplit`, the pairs are pooled and split anew for this seed.
    """
    features, (train, validation) = open_features(models[0]), parts
    scored, graded = validation, models[0].task.graded
    if word_disjoint or resplit:
        build = splitter("lexical" if word_disjoint else "random", graded)
        rest, _, scored = build(pl.concat(parts), seed, 0, 0.3)
        train, validation, _ = splitter("random", graded)(rest, seed, 0.1, 0)
    models[0].fit_alike(models, train, validation, features, seed)
    found = []
    for model in models:
        probabilities = model.probabilities(scored, features)
        found.append(model.summary(scored, probabilities))
        if not graded:
            found[-1]["likelihood"] = likelihood(model.task.targets(scored), probabilities)
    return found


def mean_scores(scores: Collection[Mapping[str, float]]) -> dict[str, float]:
    return {metric: fmean(each[metric] for each in scores) for metric in next(iter(scores))}


def validate(
    variants: Sequence[Variant],
    pairs: Mapping[Place, tuple[Pairs, Pairs]],
    seeds: int,
    word_disjoint: bool,
    resplit: bool = False,
) -> list[Outcome]:
    """Train and score each variant on every dataset and seed, and return its mean metrics."""
    jobs, entries = [], []
    for features, place in product(dict.fromkeys(each.features for each in variants), pairs):
        models = {
            (number, place.split, name): model
            for number, variant in enumerate(variants)
            if variant.features is features
            for name, model in variant.models[place.split].items()
        }
        for alike, seed in product(by_training(models), range(seeds)):
            shared = [models[entry] for entry in alike]
            jobs.append((shared, features, pairs[place], seed, word_disjoint, resplit))
            entries += alike
    scores = defaultdict(list)
    results = chain.from_iterable(fan_out(_score, jobs, "validating"))
    for entry, found in zip(entries, results, strict=True):
        scores[entry].append(found)
    return [
        {
            split: {name: mean_scores(scores[number, split, name]) for name in models}
            for split, models in variant.models.items()
            if any(place.split == split for place in pairs)
        }
        for number, variant in enumerate(variants)
    ]
