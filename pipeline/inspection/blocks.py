"""Rejects the keys of model blocks and families in params.yaml that have no effect."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from pydantic.fields import FieldInfo

from lexrel.errors import LexrelError
from lexrel.models.blend import Blend
from lexrel.models.core.base import Model
from lexrel.settings import as_list
from pipeline.params import Params, Preset
from pipeline.training.models import always_idle, create_model, idle_settings
from pipeline.training.runs import plan, splits_of
from pipeline.training.settings import Resolved, resolve, search_file, search_for, with_preset


class _Use(NamedTuple):
    """A block's model on one split, with its resolved settings and those that have no effect."""

    where: str
    model: Model
    resolved: dict[str, Resolved]
    idle: dict[str, str]
    # None if the block has no preset, or if its search has no result yet.
    preset: Preset | None


def without_pending_searches(params: Params, group: str, name: str, split: str) -> Params:
    """Return the params without the presets of this model whose search has yet to run."""
    members = params.block(group, name).blends or ()
    for each in (n for block in (name, *members) for n in params.lineage(group, block)):
        if params.block(group, each).takes_winner:
            search = search_for(params, group, each, split)
            if search in params.search.run or not search_file(search).is_file():
                params = with_preset(params, group, each, None)
    return params


def checked_model(params: Params, group: str, name: str, split: str) -> Model:
    """Create the block's model on a split, and if that fails, say where the bad values are from.

    A key of the block can clash with a value from a search or from Table 5, which the user never
    wrote.
    """
    known = without_pending_searches(params, group, name, split)
    try:
        return create_model(known, group, name, split=split)
    except LexrelError as error:
        named = set(re.findall(r"\w+", str(error)))
        presets = [
            f"{key} is {value} from {layer.source}"
            for key, (value, layer) in resolve(known, group, name, split).items()
            if key in named and layer.kind in ("search", "table5", "shortlist")
        ]
        if presets:
            raise LexrelError(f"{error}; on the split {split}, {' and '.join(presets)}") from None
        raise


def _uses(params: Params, group: str, name: str) -> Iterator[_Use]:
    """Yield the block's model on each of its splits."""
    block, where = params.block(group, name), params.block_path(group, name)
    for split in splits_of(plan(params, group, name)):
        known = without_pending_searches(params, group, name, split)
        model = checked_model(params, group, name, split)
        idle = idle_settings(model, block.family)
        if isinstance(model, Blend):
            if not block.blends:
                raise LexrelError(f"{where} is a blend; name its members' blocks in blends")
            reason = "a blend is put together from its members' runs, so set it in their blocks"
            idle = dict.fromkeys(dict(model.settings), reason)
        preset = known.block(group, name).preset
        yield _Use(where, model, resolve(known, group, name, split), idle, preset)


def _why_unused(use: _Use, source: str, key: str) -> str | None:
    """Why the model does not train with the value that `source` gives, or None if it does."""
    if key in use.idle:
        return use.idle[key]
    winner = use.resolved[key].layer.source
    return None if winner == source else f"{winner} overrides it"


def _check_block(params: Params, group: str, name: str, uses: list[_Use]) -> None:
    """Raise if one of the block's own keys, or its preset, has no effect on any of its splits."""
    block, where = params.block(group, name), params.block_path(group, name)
    for key, reason in always_idle(block.own_settings, (use.idle for use in uses)).items():
        raise LexrelError(f"{where}.{key} has no effect: {reason}")
    taken = {
        layer.kind
        for use in uses
        for key, (_, layer) in use.resolved.items()
        if layer.block == name and key not in use.idle
    }
    # On a repeated split, `preset: search` gives the paper's Table 5.
    if any(use.preset for use in uses) and not taken & {"search", "table5"}:
        raise LexrelError(
            f"{where}.preset has no effect: the block's own keys override all that it would set"
        )


def _is_default(value: Any, field: FieldInfo) -> bool:
    """Whether a value from params.yaml equals the field's default, however a list is written."""
    if isinstance(field.default, tuple):
        return [*map(str, as_list(value) or ())] == [*map(str, field.default)]
    return value == field.default


def _check_family(source: str, values: Mapping[str, Any], uses: list[_Use]) -> None:
    """Raise for a family's key that no block uses, unless it repeats the class's default."""
    for key, value in values.items():
        reasons = [_why_unused(use, source, key) for use in uses]
        field = uses[0].model.settings_type.model_fields[key]
        if all(reasons) and not _is_default(value, field):
            raise LexrelError(
                f"{source}.{key} has no effect on any block: in {uses[0].where}, for one, "
                f"{reasons[0]}; set it in a block that uses it, or remove it"
            )


def check_blocks(params: Params) -> None:
    """Raise for a key that has no effect. A family with no blocks is not checked."""
    of_family: dict[str, list[_Use]] = defaultdict(list)
    for group in params.models:
        for name, block in params.trained_blocks(group).items():
            uses = list(_uses(params, group, name))
            _check_block(params, group, name, uses)
            of_family[block.family] += uses
    for family, uses in of_family.items():
        _check_family(f"families.{family}", params.families.get(family, {}), uses)
