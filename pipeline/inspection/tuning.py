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
from pipeline.params import Choice, Params, pick
from pipeline.training.models import create_model, idle_settings, shortlisted
from pipeline.training.runs import plan
from pipeline.tuning.search import searched_splits, space_name


def _refuse_idle(where: str, keys: Iterable[str], idle_by_model: Iterable[dict[str, str]]) -> None:
    """Raise if one of the keys has no effect on any of the models."""
    always: dict[str, str] = {}
    for number, idle in enumerate(idle_by_model):
        always = {key: idle[key] for key in (always if number else keys) if key in idle}
        if not always:
            return
    for key, reason in always.items():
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
    for name in params.search.spaces:
        pick(dict.fromkeys(modules()), name, "family in search.spaces:")
    idle_by_space: dict[str, list[Iterator[dict[str, str]]]] = defaultdict(list)
    for search in params.search.trials:
        group, model, split, _ = searched_splits(params, search)
        name = space_name(params, group, model)
        space = params.search.spaces[name]
        _check_values(params, group, model, f"search.spaces.{name}", space)
        # Each value is tried on its own, since one setting's value can give another an effect.
        variants = [{key: value} for key, values in space.items() for value in values]
        idle_by_space[name].append(_idle_in_variants(params, group, model, split, variants))
    for name, idle in idle_by_space.items():
        _refuse_idle(f"search.spaces.{name}", params.search.spaces[name], chain(*idle))


def _check_shortlists(params: Params) -> None:
    """Check each short list against the models that run on a repeated split."""
    for name in params.search.shortlists:
        pick(dict.fromkeys(modules()), name, "family in search.shortlists:")
    idle: dict[str, list[dict[str, str]]] = defaultdict(list)
    for group in params.models:
        for model, block in params.trained(group).items():
            options = params.search.shortlists.get(block.family, {})
            for split in {run.split for run in plan(params, group, model) if run.repeated}:
                _check_values(params, group, model, f"search.shortlists.{block.family}", options)
                candidates = shortlisted(params, group, model, split)
                idle[block.family] += [idle_settings(each, block.family) for each in candidates]
    for name, reasons in idle.items():
        _refuse_idle(f"search.shortlists.{name}", params.search.shortlists.get(name, {}), reasons)


def _check_choice(params: Params, name: str, choice: Choice) -> None:
    where, group = f"search.choices.{name}", choice.group
    for other in choice.also_for:
        pick(params.datasets, other, f"group in {where}.also_for:")
    for split in (split for split in choice.splits if params.is_repeated(group, split)):
        raise LexrelError(f"{where}.splits: {split} is repeated, and so uses search.shortlists")
    if choice.by and pick(params.groups, group, "group").task.graded:
        raise LexrelError(f"{where}.by: ratings have no likelihood; remove it")
    if choice.cross_encoder is not None:
        readers = pick(params.pretrained, group, "group in pretrained:").cross_encoders
        if choice.cross_encoder >= len(readers):
            raise LexrelError(f"{where}.cross_encoder must be below {len(readers)}")
        for setting in choice.options:
            pick(dict.fromkeys(("layer", "template")), setting, f"setting in {where}.options:")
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
    _check_spaces(params)
    _check_shortlists(params)
    for name, choice in params.search.choices.items():
        _check_choice(params, name, choice)
    for name in params.search.run:
        pick(params.search.trials, name, "search in search.run:")
