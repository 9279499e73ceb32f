"""Trains variants of a model's settings and scores them on validation pairs."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import product
from statistics import fmean
from typing import NamedTuple, TypeAlias

import polars as pl

from lexrel.errors import Diverged
from lexrel.models.core.base import Model
from lexrel.pairs.splits import splitter
from lexrel.pairs.table import Pairs
from lexrel.tuning.tuner import Holdout, Metrics, OpenFeatures, score_all
from pipeline.data.tuning_pairs import SplitId


class Variant(NamedTuple):
    """One combination of settings to try: the models that have it, and their features."""

    # The untrained models, by split and then by name. A search's result can differ between splits.
    models: Mapping[str, Mapping[str, Model]]
    features: OpenFeatures


# Each metric's mean over the datasets and seeds, by split and then by model.
Outcome: TypeAlias = dict[str, dict[str, Metrics]]


def _holdout(parts: tuple[Pairs, Pairs], seed: int, redraw: str | None, graded: bool) -> Holdout:
    """Return the pairs on which one seed trains, validates and is scored.

    With `redraw`, train and validation are pooled, and the pairs to score on are split off the pool
    by that method. Otherwise the validation pairs are scored.
    """
    if not redraw:
        return Holdout(*parts, seed)
    rest, _, scored = splitter(redraw, graded)(pl.concat(parts), seed, 0, 0.3)
    train, validation, _ = splitter("random", graded)(rest, seed, 0.1, 0)
    return Holdout(train, validation, seed, scored)


def mean_scores(scores: Collection[Mapping[str, float]]) -> dict[str, float]:
    """Average each metric over these sets of scores."""
    return {metric: fmean(each[metric] for each in scores) for metric in next(iter(scores))}


def validate(
    variants: Sequence[Variant],
    pairs: Mapping[SplitId, tuple[Pairs, Pairs]],
    seeds: int,
    word_disjoint: bool,
    resplit: bool = False,
) -> list[Outcome]:
    """Train and score each variant on every dataset and seed, and return its mean metrics."""
    redraw = "lexical" if word_disjoint else "random" if resplit else None
    rounds = []
    # Variants that read the same features go into one round, where they may share a training.
    for features, place in product(dict.fromkeys(each.features for each in variants), pairs):
        models = {
            (number, place.split, name): model
            for number, variant in enumerate(variants)
            if variant.features is features
            for name, model in variant.models[place.split].items()
        }
        graded = next(iter(models.values())).task.graded
        rounds += [
            (models, features, _holdout(pairs[place], seed, redraw, graded))
            for seed in range(seeds)
        ]
    scores = defaultdict(list)
    for entry, metrics in score_all(rounds, "validating"):
        if metrics is None:
            raise Diverged(f"{entry[2]} diverged; lower learning_rate or input_norm")
        scores[entry].append(metrics)
    return [
        {
            split: {name: mean_scores(scores[number, split, name]) for name in models}
            for split, models in variant.models.items()
            if any(place.split == split for place in pairs)
        }
        for number, variant in enumerate(variants)
    ]
