"""Resolves a model's settings from their sources, of which each overrides those before it.

The order is the family, the parent block, the preset and the block's own keys. The class's defaults
fill in the rest when the model is created. On a repeated split no search's winner is used, because
the search has seen its test pairs. The paper's own settings and the family's short list stand in.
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
    value: Any
    layer: Layer


def published_settings(group: str, architecture: str) -> dict[str, Any] | None:
    with _TABLE5.open(encoding="utf-8") as stream:
        for row in csv.DictReader(stream):
            if (row.pop("model"), row.pop("dataset")) == (architecture, _TABLE5_DATA.get(group)):
                return {k: v if k == "activation" else json.loads(v) for k, v in row.items()}
    return None


def table5_row(group: str, architecture: str) -> dict[str, Any] | None:
    """The paper's settings for a network of this shape, which pre-training does not change."""
    return published_settings(group, architecture.removesuffix("-pretrained"))


def _table5_preset(group: str, architecture: str) -> dict[str, Any]:
    if published := published_settings(group, architecture):
        return published
    raise LexrelError(f"the table5 preset has no row for {architecture} in {group}")


def search_file(search: str) -> Path:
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
    if not (file := search_file(search)).is_file():
        raise LexrelError(
            f"{wanted_by} wants a search, but none is recorded for it; run python -m pipeline "
            f"search {search}"
        )
    return json.loads(file.read_bytes())["best"]["settings"]


def _winner(params: Params, group: str, name: str, split: str) -> Layer:
    search = search_for(params, group, name, split)
    winner = recorded_winner(search, f"{params.block_path(group, name)}.preset")
    return Layer("search", search_file(search).as_posix(), winner, name)


def _block_layers(params: Params, group: str, name: str, split: str | None) -> Iterator[Layer]:
    block, where = params.block(group, name), params.block_path(group, name)
    if block.preset == "table5":
        published = _table5_preset(group, params.architecture(group, name))
        yield Layer("table5", _TABLE5.as_posix(), published, name)
    if block.takes_winner and params.is_repeated(group, split):
        published = table5_row(group, params.architecture(group, name)) or {}
        yield Layer("table5", _TABLE5.as_posix(), published, name)
    elif block.takes_winner and split:
        yield _winner(params, group, name, split)
    yield Layer("block", where, block.own_settings, name)


def shortlist(params: Params, group: str, name: str) -> dict[str, list[Any]]:
    """The values that each repeat picks from, for the settings that no own key of a block fixes."""
    fixed = {
        key for each in params.lineage(group, name) for key in fixed_by_block(params, group, each)
    }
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


def _member(params: Params, group: str, name: str, split: str | None) -> dict[str, Any]:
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
        members = {each: _member(params, group, each, split) for each in blends}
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
