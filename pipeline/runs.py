"""From a block of params.yaml to its model, and to the runs that train it."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from lexrel.models.core.base import Model
from lexrel.models.core.registry import create
from pipeline import paths
from pipeline.params import Params, Probe, pick
from pipeline.presets import preset_settings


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

    def facts(self, seed: int | None = None) -> dict[str, Any]:
        return json.loads((self.folder(seed) / "run.json").read_bytes())

    def predictions(self, seed: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The label numbers given to the test pairs, and the probabilities."""
        table = pl.read_parquet(self.folder(seed) / "test.parquet")
        return table["prediction"].to_numpy(), table["probabilities"].to_numpy()

    def decisions(self) -> np.ndarray:
        """Label numbers: seeds by test pairs."""
        return np.stack([self.predictions(seed)[0] for seed in self.seeds])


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


def by_test_set(params: Params) -> dict[tuple[str, str, str], list[Run]]:
    """The benchmark's runs, by group, dataset and split."""
    found: dict[tuple[str, str, str], list[Run]] = {}
    for group, blocks in params.models.items():
        for run in (run for name in blocks for run in plan(params, group, name)):
            if params.groups[group].benchmark:
                found.setdefault((group, run.dataset, run.split), []).append(run)
    return found


def create_model(
    params: Params,
    group: str,
    name: str,
    changes: dict[str, Any] | None = None,
    with_preset: bool = True,
) -> Model:
    block = pick(pick(params.models, group, "group"), name, f"model in {group}:")
    architecture = block.architecture or name
    shared = pick(params.families, block.family, f"family for models.{group}.{name}:")
    preset = preset_settings(params, group, name) if with_preset else {}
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
