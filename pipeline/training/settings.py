"""Resolves a model's settings from their sources, of which each overrides those before it.

The order is the family, the parent block, the preset and the block's own keys. The class's defaults
fill in the rest when the model is created.

A repeated split never uses a search's best settings, because the search has seen its test pairs. It
uses the paper's own settings and the family's short list instead.
"""

import csv
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

from lexrel.errors import LexrelError
from pipeline import paths
from pipeline.params import Params, Preset

_TABLE5 = paths.PUBLISHED / "table5.csv"
# The paper's Table 5 has one row for Nguyen's data and one for Fallows'.
_TABLE5_DATA = {"antonymy": "nguyen", "dictionary": "fallows"}
# These are two ways to give the same threshold, so setting one clears the other.
_OTHER_FORM = {"acceptance_margin": "acceptance_factor", "acceptance_factor": "acceptance_margin"}


class Layer(NamedTuple):
    """The settings that a model gets from one source, such as its family or a search."""

    kind: Literal["family", "table5", "search", "shortlist", "block", "variant"]
    # The dotted name in params.yaml, or the file, that holds the values.
    source: str
    values: Mapping[str, Any]
    # The block that this layer belongs to: the model's own, or the one that its `like` names.
    block: str | None = None


class Resolved(NamedTuple):
    """The final value of a setting, and the layer that gave it."""

    value: Any
    layer: Layer


def published_settings(group: str, architecture: str) -> dict[str, Any] | None:
    """The architecture's row in the antonym paper's Table 5, or None if it has none."""
    with _TABLE5.open(encoding="utf-8") as stream:
        for row in csv.DictReader(stream):
            if (row.pop("model"), row.pop("dataset")) == (architecture, _TABLE5_DATA.get(group)):
                return {k: v if k == "activation" else json.loads(v) for k, v in row.items()}
    return None


def table5_row(group: str, architecture: str) -> dict[str, Any] | None:
    """Like `published_settings`, but a pre-trained network takes the row of the plain one."""
    return published_settings(group, architecture.removesuffix("-pretrained"))


def search_file(search: str) -> Path:
    """The file that records a search, whose name is like "antonymy/siamese"."""
    return paths.SEARCHES / f"{search}.json"


def search_for(params: Params, group: str, name: str, split: str) -> str:
    """Return the name of the search whose best settings a block takes on this split.

    A search for the block is preferred to one for its architecture. Within each, a search for this
    split is preferred to a general one.
    """
    stems = [f"{group}/{model}" for model in (name, params.architecture(group, name))]
    names = [search for stem in stems for search in (f"{stem}/{split}", stem)]
    known = (n for n in names if n in params.search.trials or search_file(n).is_file())
    return next(known, stems[-1])


def recorded_winner(search: str, wanted_by: str) -> dict[str, Any]:
    """The best settings of a recorded search. `wanted_by` names the key that asked, for errors."""
    if not (file := search_file(search)).is_file():
        raise LexrelError(
            f"{wanted_by} wants a search, but none is recorded for it; run python -m pipeline "
            f"search {search}"
        )
    return json.loads(file.read_bytes())["best"]["settings"]


def _block_layers(params: Params, group: str, name: str, split: str | None) -> Iterator[Layer]:
    """Yield the layer of a block's preset, if it has one, and then that of its own keys."""
    block, where = params.block(group, name), params.block_path(group, name)
    architecture = params.architecture(group, name)
    if block.preset == "table5":
        if not (published := published_settings(group, architecture)):
            raise LexrelError(f"the table5 preset has no row for {architecture} in {group}")
        yield Layer("table5", _TABLE5.as_posix(), published, name)
    elif block.takes_winner and params.is_repeated(group, split):
        yield Layer("table5", _TABLE5.as_posix(), table5_row(group, architecture) or {}, name)
    elif block.takes_winner and split:
        search = search_for(params, group, name, split)
        best = recorded_winner(search, f"{where}.preset")
        yield Layer("search", search_file(search).as_posix(), best, name)
    yield Layer("block", where, block.own_settings, name)


def shortlist(params: Params, group: str, name: str) -> dict[str, list[Any]]:
    """The values among which each repeat of a repeated split chooses, by setting.

    This is the family's short list, without the settings that the block or its parent fixes.
    """
    blocks = params.lineage(group, name)
    fixed = {key for block in blocks for key in fixed_by_block(params, group, block)}
    options = params.search.shortlists.get(params.block(group, name).family, {})
    return {key: values for key, values in options.items() if key not in fixed}


def resolve(
    params: Params,
    group: str,
    name: str,
    split: str | None,
    variant: Mapping[str, Any] | None = None,
) -> dict[str, Resolved]:
    """Return each setting that any source gives, with its final value and that value's layer.

    A search's best settings depend on the split, so they are left out if `split` is None. `variant`
    holds the values that are being tried, and overrides all the others. Without one, a short list
    gives its first values.
    """
    family = params.block(group, name).family
    layers = [Layer("family", f"families.{family}", params.families.get(family, {}))]
    for each in params.lineage(group, name):
        layers += _block_layers(params, group, each, split)
    if params.is_repeated(group, split):
        first = {key: values[0] for key, values in shortlist(params, group, name).items()}
        layers.append(Layer("shortlist", f"search.shortlists.{family}", first))
    resolved: dict[str, Resolved] = {}
    for layer in (*layers, Layer("variant", "the variant", variant or {})):
        for key in layer.values.keys() & _OTHER_FORM:
            if (earlier := resolved.get(_OTHER_FORM[key])) and earlier.value is not None:
                resolved[_OTHER_FORM[key]] = Resolved(None, layer)
        resolved |= {key: Resolved(value, layer) for key, value in layer.values.items()}
    return resolved


def _member_settings(params: Params, group: str, name: str, split: str | None) -> dict[str, Any]:
    """The architecture and the settings of one member of a blend."""
    if params.block(group, name).blends:
        raise LexrelError(f"{group}.{name} is a blend, and so cannot be a member of one")
    architecture = {"architecture": params.architecture(group, name)}
    return architecture | given_settings(params, group, name, split)


def given_settings(
    params: Params,
    group: str,
    name: str,
    split: str | None,
    variant: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """Return the values that `resolve` finds. For a blend, add its members' settings."""
    given = {key: each.value for key, each in resolve(params, group, name, split, variant).items()}
    if blends := params.block(group, name).blends:
        members = {each: _member_settings(params, group, each, split) for each in blends}
        given["members"] = (variant or {}).get("members", members)
    return given


def fixed_by_block(params: Params, group: str, name: str) -> dict[str, Any]:
    """Return the settings that the block's own keys decide, and that no preset can change."""
    own = params.block(group, name).own_settings
    return {_OTHER_FORM[key]: None for key in _OTHER_FORM if key in own} | own


def with_preset(params: Params, group: str, name: str, preset: Preset | None) -> Params:
    """A copy of the params in which this block has another preset, or none."""
    block = params.block(group, name).model_copy(update={"preset": preset})
    models = params.models | {group: params.models[group] | {name: block}}
    return params.model_copy(update={"models": models})
