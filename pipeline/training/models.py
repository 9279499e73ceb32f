"""Creates the model that a block of params.yaml describes, and opens its stored features."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from lexrel.encoders.settings import CrossEncoderSettings
from lexrel.models.core.base import Model
from lexrel.models.core.features import Features
from lexrel.models.core.registry import create, family
from lexrel.vectors.table import Vectors
from pipeline import paths
from pipeline.params import Params, combinations, pick
from pipeline.training.settings import given_settings, shortlist


def create_model(
    params: Params,
    group: str,
    name: str,
    changes: dict[str, Any] | None = None,
    split: str | None = None,
) -> Model:
    """Return an untrained model. A search's best settings apply only if `split` is given."""
    block = params.block(group, name)
    return create(
        params.architecture(group, name),
        pick(params.groups, group, "group").task,
        given_settings(params, group, name, split, changes),
        where=f"(families.{block.family} or {params.block_path(group, name)})",
        in_family=block.family,
    )


def shortlisted(params: Params, group: str, name: str, split: str) -> list[Model]:
    """The untrained models that each repeat picks from, without two that could not differ."""
    distinct: dict[str, Model] = {}
    for changes in combinations(shortlist(params, group, name)):
        model = create_model(params, group, name, changes, split)
        distinct.setdefault(model.settings.model_dump_json(exclude={*model.idle_settings()}), model)
    return list(distinct.values())


def idle_settings(model: Model, in_family: str) -> dict[str, str]:
    """Map each setting that the model ignores, or that its architecture fixes, to the reason."""
    fixed = family(in_family)[model.architecture].fixed
    return dict.fromkeys(fixed, f"{model.architecture} fixes it") | model.idle_settings()


def stored_space(group: str, space: str) -> Vectors:
    table = paths.space_table(group, space)
    return Vectors.load(paths.made_by(table.stage, table.path))


def stored_features(group: str, model: Model) -> Features:
    def readings() -> Iterator[Vectors]:
        table = paths.cross_encoder_table(group)
        yield from map(Vectors.load, sorted(paths.made_by(table.stage, table.path).iterdir()))

    return Features.of(model, lambda space: stored_space(group, space), readings())


def vectors_label(features: Features, model: Model) -> str:
    """Join the short names of the model's feature sources, for the results' `vectors` column."""
    names = [source.name for source in features.spaces.values()]
    names += [
        CrossEncoderSettings.model_validate_json(s.name).model for s in features.cross_encoders
    ]
    names += model.tuned_models
    short = (PurePosixPath(name.partition("@")[0]).name for name in names)
    return "+".join(dict.fromkeys(short)) or "none"
