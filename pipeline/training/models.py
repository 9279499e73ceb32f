"""Creates the model that a block of params.yaml describes, and opens its stored features."""

from collections.abc import Iterable, Iterator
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
    """Return the untrained model of a block, with `changes` overriding its settings.

    A search's best settings apply only if `split` is given.
    """
    block = params.block(group, name)
    return create(
        params.architecture(group, name),
        pick(params.groups, group, "group").task,
        given_settings(params, group, name, split, changes),
        where=f"(families.{block.family} or {params.block_path(group, name)})",
        in_family=block.family,
    )


def shortlisted(params: Params, group: str, name: str, split: str) -> list[Model]:
    """Return an untrained model for each combination of the values on the block's short list.

    Of combinations that differ only in settings with no effect, the first is kept.
    """
    distinct: dict[str, Model] = {}
    for changes in combinations(shortlist(params, group, name)):
        model = create_model(params, group, name, changes, split)
        distinct.setdefault(model.settings.model_dump_json(exclude={*model.idle_settings()}), model)
    return list(distinct.values())


def idle_settings(model: Model, in_family: str) -> dict[str, str]:
    """Map each setting that the model ignores, or that its architecture fixes, to the reason."""
    fixed = family(in_family)[model.architecture].fixed
    return dict.fromkeys(fixed, f"{model.architecture} fixes it") | model.idle_settings()


def always_idle(keys: Iterable[str], idle_by_model: Iterable[dict[str, str]]) -> dict[str, str]:
    """Keep the keys that are in every model's `idle_settings`, each with the first model's reason.

    The models are read lazily, since creating them is slow and the first few usually settle it.
    """
    models = iter(idle_by_model)
    first = next(models, {})
    found = {key: first[key] for key in keys if key in first}
    while found and (idle := next(models, None)) is not None:
        found = {key: reason for key, reason in found.items() if key in idle}
    return found


def stored_space(group: str, space: str) -> Vectors:
    """Load the vectors of a group's words in one space, from data/features."""
    table = paths.space_table(group, space)
    return Vectors.load(paths.made_by(table.stage, table.path))


def stored_features(group: str, model: Model) -> Features:
    """Load those of the group's tables in data/features that the model reads."""

    def cross_encoders() -> Iterator[Vectors]:
        table = paths.cross_encoder_table(group)
        yield from map(Vectors.load, sorted(paths.made_by(table.stage, table.path).iterdir()))

    return Features.of(model, lambda space: stored_space(group, space), cross_encoders())


def vectors_label(features: Features, model: Model) -> str:
    """Join the short names of the model's feature sources, for the results' `vectors` column."""
    names = [source.name for source in features.spaces.values()]
    names += [
        CrossEncoderSettings.model_validate_json(s.name).model for s in features.cross_encoders
    ]
    names += model.tuned_models
    short = (PurePosixPath(name.partition("@")[0]).name for name in names)
    return "+".join(dict.fromkeys(short)) or "none"
