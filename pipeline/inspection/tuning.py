"""Rejects the keys of searches, choices and short lists in params.yaml that have no effect."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain
from typing import Any

from pydantic import ValidationError

from lexrel.errors import LexrelError
from lexrel.models.core.registry import create, family, modules
from pipeline.inspection.blocks import without_pending_searches
from pipeline.params import Choice, Params, check_names, pick
from pipeline.training.models import always_idle, create_model, idle_settings, shortlisted
from pipeline.training.runs import plan
from pipeline.tuning.search import searched_splits


def _refuse_idle(where: str, keys: Iterable[str], idle_by_model: Iterable[dict[str, str]]) -> None:
    """Raise if one of the keys has no effect on any of the models."""
    for key, reason in always_idle(keys, idle_by_model).items():
        raise LexrelError(f"{where}.{key} has no effect on any model that tries it: {reason}")


def _check_values(
    params: Params, group: str, model: str, where: str, options: Mapping[str, list[Any]]
) -> None:
    """Raise for an invalid value, which a search would otherwise skip silently by drawing again."""
    architectures = family(params.block(group, model).family)
    kind = architectures[params.architecture(group, model)].model.settings_type
    for key, values in options.items():
        pick(kind.model_fields, key, f"setting in {where}:")
        for value in values:
            try:
                kind.model_validate({key: value})
            except ValidationError as error:
                # An error with no location is a conflict with another setting, which may not arise
                # with the other values that a trial draws.
                for fault in (fault for fault in error.errors() if fault["loc"]):
                    raise LexrelError(f"{where}.{key}: {value}: {fault['msg']}") from None


def _idle_in_variants(
    params: Params, group: str, model: str, split: str, variants: Iterable[dict[str, Any]]
) -> Iterator[dict[str, str]]:
    """Yield the settings with no effect in each valid variant, of the block and its architecture.

    The bare architecture is included so that an experiment which changes a block is not rejected
    because of a search or a choice that the experiment does not run.
    """
    in_family, task = params.block(group, model).family, params.groups[group].task
    architecture = params.architecture(group, model)
    known = without_pending_searches(params, group, model, split)
    for variant in variants:
        with suppress(LexrelError):
            yield idle_settings(create_model(known, group, model, variant, split), in_family)
        with suppress(LexrelError):
            yield idle_settings(create(architecture, task, variant, in_family=in_family), in_family)


def _check_spaces(params: Params) -> None:
    """Check each search space. One that no search uses only needs to be named after a family."""
    check_names(params.search.spaces, modules(), "family in search.spaces:")
    idle_by_space: dict[str, list[Iterator[dict[str, str]]]] = defaultdict(list)
    for search in params.search.trials:
        group, model, split, _ = searched_splits(params, search)
        name = params.block(group, model).family
        space = pick(params.search.spaces, name, "space in search.spaces:")
        _check_values(params, group, model, f"search.spaces.{name}", space)
        # Each value is tried on its own, since one setting's value can give another an effect.
        variants = [{key: value} for key, values in space.items() for value in values]
        idle_by_space[name].append(_idle_in_variants(params, group, model, split, variants))
    for name, idle in idle_by_space.items():
        _refuse_idle(f"search.spaces.{name}", params.search.spaces[name], chain(*idle))


def _check_shortlists(params: Params) -> None:
    """Check each short list against the models that run on a repeated split."""
    check_names(params.search.shortlists, modules(), "family in search.shortlists:")
    idle: dict[str, list[dict[str, str]]] = defaultdict(list)
    for group in params.models:
        for model, block in params.trained_blocks(group).items():
            options = params.search.shortlists.get(block.family, {})
            for split in {run.split for run in plan(params, group, model) if run.repeated}:
                _check_values(params, group, model, f"search.shortlists.{block.family}", options)
                candidates = shortlisted(params, group, model, split)
                idle[block.family] += [idle_settings(each, block.family) for each in candidates]
    for name, reasons in idle.items():
        _refuse_idle(f"search.shortlists.{name}", params.search.shortlists.get(name, {}), reasons)


def _check_choice(params: Params, name: str, choice: Choice) -> None:
    """Check one entry of `search.choices`, and that each of its options affects some model."""
    where, group = f"search.choices.{name}", choice.group
    check_names(choice.also_for, params.datasets, f"group in {where}.also_for:")
    for split in choice.splits:
        if params.is_repeated(group, split):
            raise LexrelError(f"{where}.splits: {split} is repeated, and so uses search.shortlists")
    if choice.by and pick(params.groups, group, "group").task.graded:
        raise LexrelError(f"{where}.by: ratings have no likelihood; remove it")
    if choice.cross_encoder is not None:
        encoders = pick(params.pretrained, group, "group in pretrained:").cross_encoders
        if choice.cross_encoder >= len(encoders):
            raise LexrelError(f"{where}.cross_encoder must be below {len(encoders)}")
        check_names(choice.options, ("layer", "template"), f"setting in {where}.options:")
    idle: list[dict[str, str]] = []
    for model in choice.models:
        split = plan(params, group, model, splits=list(choice.splits))[0].split
        if choice.cross_encoder is None:
            _check_values(params, group, model, f"{where}.options", choice.options)
            idle += _idle_in_variants(params, group, model, split, choice.variants)
        elif create_model(params, group, model).uses_cross_encoder:
            idle.append({})
        else:
            idle.append(dict.fromkeys(choice.options, f"{model} reads no cross-encoder"))
    _refuse_idle(f"{where}.options", choice.options, idle)


def check_tuning(params: Params) -> None:
    """Check the whole `search` section of params.yaml."""
    _check_spaces(params)
    _check_shortlists(params)
    for name, choice in params.search.choices.items():
        _check_choice(params, name, choice)
    check_names(params.search.run, params.search.trials, "search in search.run:")
