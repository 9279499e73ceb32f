"""From a block of params.yaml to its model, and to the runs that train it."""

import csv
import json
from pathlib import Path
from typing import Any, NamedTuple

from lexrel.errors import LexrelError
from lexrel.models.core.base import Model
from lexrel.models.core.registry import create
from pipeline import paths
from pipeline.params import Params, Probe, pick

# The paper's Table 5 has one row for Nguyen's data and one for Fallows'.
_TABLE5_DATA = {"antonymy": "nguyen", "dictionary": "fallows"}


class Run(NamedTuple):
    group: str
    model: str
    dataset: str
    split: str
    seeds: tuple[int, ...]

    def folder(self, seed: int | None = None) -> Path:
        """Only the first seed's folder holds the model itself."""
        seed = self.seeds[0] if seed is None else seed
        return Path(paths.MODELS, self.group, self.model, self.dataset, self.split, str(seed))


def plan(params: Params, group: str, name: str) -> list[Run]:
    block = pick(pick(params.models, group, "group"), name, f"model in {group}:")
    defaults, datasets = pick(params.groups, group, "group"), pick(params.datasets, group, "group")
    splits = block.splits or defaults.splits
    for split in splits:
        known = {kind: None for dataset in datasets.values() for kind in dataset.splits}
        pick(known, split, f"split for models.{group}.{name}:")
    return [
        Run(group, name, dataset, split, block.seeds or defaults.seeds)
        for split in splits
        for dataset in datasets
        if split in datasets[dataset].splits
    ]


def _table5(architecture: str, group: str) -> dict[str, Any]:
    with (paths.PUBLISHED / "table5.csv").open(encoding="utf-8") as stream:
        for row in csv.DictReader(stream):
            if (row.pop("model"), row.pop("dataset")) == (architecture, _TABLE5_DATA.get(group)):
                # The margin is the paper's only if it is held against the distance, as there.
                return row | {"hidden": json.loads(row["hidden"]), "score": "parasiamese"}
    raise LexrelError(f"the table5 preset has no row for {architecture} in {group}")


def create_model(
    params: Params, group: str, name: str, changes: dict[str, Any] | None = None
) -> Model:
    block = pick(pick(params.models, group, "group"), name, f"model in {group}:")
    architecture = block.architecture or name
    shared = pick(params.families, block.family, f"family for models.{group}.{name}:")
    preset = _table5(architecture, group) if block.preset else {}
    return create(
        architecture,
        pick(params.groups, group, "group").task,
        shared | (block.model_extra or {}) | preset | (changes or {}),
        where=f"(families.{block.family} or models.{group}.{name})",
        in_family=block.family,
    )


def probed_runs(params: Params, probe: Probe) -> list[Run]:
    runs = plan(params, probe.group, probe.model)
    pick(dict.fromkeys(run.split for run in runs), probe.split, f"split of {probe.model}:")
    return [run for run in runs if run.split == probe.split]
