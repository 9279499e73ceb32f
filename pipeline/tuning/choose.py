"""The `choose` command, which runs the grid searches under `search.choices` in params.yaml."""

from collections.abc import Iterator, Sequence
from functools import partial
from statistics import fmean
from typing import Annotated, Any

import polars as pl
import typer

from lexrel.encoders.device import check_device
from lexrel.encoders.settings import CrossEncoderSettings
from lexrel.files import write_json
from lexrel.models.core.base import Model
from lexrel.models.core.features import Features
from lexrel.pairs.table import Pairs, pair_keys
from lexrel.progress import notify
from lexrel.vectors.pretrained.cross_encoder import CrossEncoder
from lexrel.vectors.pretrained.memo import embed_once, run_jobs
from lexrel.vectors.table import Vectors
from pipeline import paths
from pipeline.data.tuning_pairs import tunable_splits, tuning_pairs
from pipeline.params import Choice, Params, load_params, pick
from pipeline.training.models import create_model, stored_features, stored_space, vectors_label
from pipeline.training.settings import with_preset
from pipeline.tuning.validate import Outcome, Variant, mean_scores, validate


def _models(params: Params, choice: Choice, changes: dict[str, Any]) -> dict[str, dict[str, Model]]:
    """Create the choice's untrained models with these changes, by split and then by name."""

    def create(name: str, split: str) -> Model:
        used = with_preset(params, choice.group, name, choice.preset) if choice.preset else params
        return create_model(used, choice.group, name, changes, split)

    return {split: {name: create(name, split) for name in choice.models} for split in choice.splits}


def _features_with(group: str, outputs: Sequence[Vectors], model: Model) -> Features:
    """The model's stored word vectors, with these cross-encoder outputs in place of stored ones."""
    return Features.of(model, partial(stored_space, group), outputs)


def _cross_encoder_variants(
    params: Params, choice: Choice, number: int, pairs: Pairs
) -> Iterator[Variant]:
    """Yield a variant for each option of layer and template of the cross-encoder `number`.

    That cross-encoder is run once for each template. The others keep their settings.
    """
    given, keys = params.pretrained[choice.group].cross_encoders, pair_keys(pairs)
    others = [embed_once(CrossEncoder(s), keys) for n, s in enumerate(given) if n != number]
    current = given[number].model_dump()
    wanted = [CrossEncoderSettings.parse(current | option, "options") for option in choice.variants]
    layers = sorted({each.layer for each in wanted})
    by_template = {each.template: CrossEncoder(each) for each in wanted}
    jobs = [(encoder, keys, layers) for encoder in by_template.values()]
    tables = run_jobs(CrossEncoder.at_layers, jobs, check_device(None), "reading")
    at_layers = dict(zip(by_template, tables, strict=True))
    for each in wanted:
        tried = at_layers[each.template][layers.index(each.layer)]
        outputs = [*others[:number], tried, *others[number:]]
        yield Variant(_models(params, choice, {}), partial(_features_with, choice.group, outputs))


def _trial(option: dict[str, Any], outcome: Outcome, metric: str) -> dict[str, Any]:
    """The record of one combination: on each split, the mean score and each model's own."""
    means, by_model = {}, {}
    for split, models in outcome.items():
        means[split] = round(mean_scores(models.values())[metric], 4)
        by_model[split] = {name: round(scores[metric], 4) for name, scores in models.items()}
    return {"settings": option, "validation": means, "models": by_model}


def _choose(params: Params, choice: Choice) -> dict[str, Any]:
    """Score every combination of a choice's options, and return the record for reports/choices."""
    groups = choice.group, *choice.also_for
    excluded = [split for group in groups for split in tunable_splits(params, group)]
    sources = tunable_splits(params, choice.group, choice.splits)
    pairs, data = tuning_pairs(sources, excluded, choice.sample)
    options = choice.variants
    if choice.cross_encoder is None:
        features = partial(stored_features, choice.group)
        variants = [Variant(_models(params, choice, option), features) for option in options]
    else:
        used = pl.concat(part for parts in pairs.values() for part in parts)
        variants = list(_cross_encoder_variants(params, choice, choice.cross_encoder, used))
    model = variants[0].models[choice.splits[0]][choice.models[0]]
    scores = validate(variants, pairs, choice.seeds, choice.word_disjoint, choice.resplit)
    metric = choice.by or model.task.metric
    trials = [_trial(*each, metric) for each in zip(options, scores, strict=True)]
    return {
        "vectors": vectors_label(variants[0].features(model), model),
        "data": data.model_dump(),
        "best": max(trials, key=lambda trial: fmean(trial["validation"].values())),
        "trials": trials,
    }


def choose(
    names: Annotated[
        list[str] | None, typer.Argument(help="Keys of search.choices; all if none.")
    ] = None,
) -> None:
    """Try every option of a setting on validation data, and record which is best."""
    params = load_params()
    for name in names or params.search.choices:
        record = _choose(params, pick(params.search.choices, name, "choice in search.choices:"))
        write_json(paths.CHOICES / f"{name}.json", record)
        notify(f"{name}: validation prefers {record['best']['settings']}")
