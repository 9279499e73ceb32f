"""The `settings` command, which shows each value that a model trains with and its source."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from lexrel.models.core.registry import family
from pipeline.params import GroupName, ModelName, Params, load_params
from pipeline.tables import print_aligned
from pipeline.training.models import create_model
from pipeline.training.runs import plan, splits_of
from pipeline.training.settings import Layer, resolve, shortlist


class _Row(NamedTuple):
    setting: str
    value: str
    source: str
    note: str = ""


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _source(layer: Layer, name: str) -> str:
    """Say where a value of the block `name` comes from."""
    if layer.kind == "block":
        return f"{'own key' if layer.block == name else 'parent block'}: {layer.source}"
    whose = "" if layer.block in (None, name) else "parent's "
    return f"{whose}{layer.kind}: {layer.source}"


def _rows(params: Params, group: str, name: str, split: str) -> Iterator[_Row]:
    """Yield a row for each setting of the block's model on one split."""
    model = create_model(params, group, name, split=split)
    given, idle = resolve(params, group, name, split), model.idle_settings()
    fixed = family(params.block(group, name).family)[model.architecture].fixed
    for key, value in model.settings.model_dump(mode="json").items():
        if key in fixed:
            source = f"architecture: {model.architecture}"
        else:
            source = _source(given[key].layer, name) if key in given else "class default"
        on_shortlist = key in given and given[key].layer.kind == "shortlist"
        values = shortlist(params, group, name)[key] if on_shortlist else [value]
        text = " or ".join(map(_text, values))
        yield _Row(key, text, source, f"no effect: {idle[key]}" if key in idle else "")


def _print_table(params: Params, group: str, name: str, splits: list[str]) -> None:
    """Print a block's settings. One that differs between splits gets a row for each value."""
    splits_by_row: dict[_Row, list[str]] = defaultdict(list)
    for rows in zip(*(_rows(params, group, name, split) for split in splits), strict=True):
        for row, split in zip(rows, splits, strict=True):
            splits_by_row[row].append(split)
    table = [["setting", "value", "from", ""]]
    for (setting, *rest), some in splits_by_row.items():
        table.append([setting if some == splits else f"{setting} ({', '.join(some)})", *rest])
    if splits_by_row:
        print_aligned(table)
    else:
        print("It has no settings.")


def settings(group: GroupName, model: ModelName) -> None:
    """Print each setting that a model trains with, and where its value comes from."""
    params = load_params()
    runs, block = plan(params, group, model), params.block(group, model)
    splits = splits_of(runs)
    for split in splits:  # A fault in the block should show before anything is printed.
        create_model(params, group, model, split=split)
    where, seeds = params.block_path(group, model), params.seeds(group, model)
    print(f"{where}: {params.architecture(group, model)}, of the family {block.family}")
    for key, values in {"splits": splits, "seeds": seeds}.items():
        source = where if getattr(block, key) else f"groups.{group}"
        print(f"{key} {', '.join(map(str, values))}, from {source}")
    if block.repeats:
        print(f"repeats {block.repeats}, from {where}")
    if block.train_share < 1:
        print(f"train_share {block.train_share}, from {where}")
    for name in block.blends or [model]:
        print()
        if block.blends:
            print(f"member {name}: {params.architecture(group, name)}")
        _print_table(params, group, name, splits)
