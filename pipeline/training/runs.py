"""Lists the runs that a model's block in params.yaml asks for, and where each is stored."""

from itertools import product
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from lexrel.errors import LexrelError
from pipeline import paths
from pipeline.params import Params, Probe, load_params, pick

Datasets = Annotated[list[str] | None, typer.Option(help="Only this dataset. May be repeated.")]
Splits = Annotated[list[str] | None, typer.Option(help="Only this split. May be repeated.")]
Seeds = Annotated[
    list[int] | None, typer.Option(min=0, max=2**31, help="Only this seed. May be repeated.")
]

FACTS = "run.json"
HELD_OUT = "validation.parquet"
PREDICTIONS = "test.parquet"


class Run(NamedTuple):
    """One model on one test set. Each of its seeds has a model folder.

    On a repeated split the seeds number the repeats, and a folder holds only predictions.
    """

    group: str
    model: str
    dataset: str
    split: str
    seeds: tuple[int, ...]
    repeated: bool = False

    def _under(self, root: Path, seed: int) -> Path:
        return Path(root, self.group, self.model, self.dataset, self.split, str(seed))

    def folder(self, seed: int | None = None) -> Path:
        seed = self.seeds[0] if seed is None else seed
        return self._under(paths.REPEATS if self.repeated else paths.MODELS, seed)

    def spare(self, seed: int) -> Path:
        """The path of a backup of the seed's folder, which is kept until the stage finishes."""
        return self._under(paths.UNFINISHED / paths.MODELS.name, seed)

    def timing(self, seed: int) -> Path:
        """The file that holds the CPU-seconds which the seed took."""
        return self._under(paths.TIMINGS, seed).with_suffix(".json")

    def trained(self, seed: int | None = None) -> Path:
        if not (folder := self.folder(seed)).exists():
            raise LexrelError(f"{folder} is missing; make it with: {how_to_train(*self[:2])}")
        return folder


def stage_of(params: Params, group: str, model: str) -> str:
    return f"score-outside@{model}" if params.is_outside(group, model) else f"train-{group}@{model}"


def how_to_train(group: str, model: str) -> str:
    params = load_params()
    if model in params.finetune.get(group, ()):
        return f"python -m pipeline finetune {group} {model}"
    if group in params.ready.datasets:
        return f"python -m pipeline train {group} {model}"
    return f"dvc repro {stage_of(params, group, model)}"


def plan(
    params: Params,
    group: str,
    name: str,
    datasets: list[str] | None = None,
    splits: list[str] | None = None,
    seeds: list[int] | None = None,
) -> list[Run]:
    """List a model's runs. `datasets`, `splits` and `seeds` override those in params.yaml.

    A repeated split is run whole, so it is left out when `seeds` are given.
    """
    block, defaults = params.block(group, name), pick(params.groups, group, "group")
    every = pick(params.datasets, group, "group")
    chosen = {n: pick(every, n, f"dataset in {group}:") for n in datasets or every}
    known = {kind: None for dataset in every.values() for kind in dataset.splits}
    kinds = dict.fromkeys(splits or block.splits or defaults.splits)
    for split in kinds:
        pick(known, split, f"split for models.{group}.{name}:")
    repeated = [split for split in kinds if params.is_repeated(group, split)]
    if seeds and repeated and (splits or len(repeated) == len(kinds)):
        raise LexrelError(f"--seed has no effect on {repeated[0]}, whose repeats are all trained")
    distinct = tuple(dict.fromkeys(seeds or block.seeds or defaults.seeds))
    runs = []
    for split, (dataset, described) in product(kinds, chosen.items()):
        if not (spec := described.splits.get(split)):
            continue
        if not spec.repeats:
            runs.append(Run(group, name, dataset, split, distinct))
        elif not seeds:
            numbers = tuple(range(spec.repeats))[: block.repeats]
            runs.append(Run(group, name, dataset, split, numbers, repeated=True))
    if not runs:
        raise LexrelError(f"{', '.join(chosen)} has no split {' or '.join(kinds)}")
    return runs


def first_seed(params: Params, run: Run) -> int:
    """The block's first seed, from which each repeat derives a seed of its own."""
    return (params.block(run.group, run.model).seeds or params.groups[run.group].seeds)[0]


def single_runs(params: Params, group: str, name: str) -> list[Run]:
    """A model's runs on the splits that are not repeated, which are those that keep a model."""
    return [run for run in plan(params, group, name) if not run.repeated]


def probed_runs(params: Params, probe: Probe) -> list[Run]:
    runs = single_runs(params, probe.group, probe.model)
    pick(dict.fromkeys(run.split for run in runs), probe.split, f"split of {probe.model}:")
    return [run for run in runs if run.split == probe.split]
