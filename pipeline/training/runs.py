"""Lists the runs that a model's block in params.yaml asks for, and where each is stored."""

from collections.abc import Iterable
from itertools import product
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from lexrel.errors import LexrelError
from pipeline import paths
from pipeline.params import Params, Probe, check_names, load_params, pick

Datasets = Annotated[list[str] | None, typer.Option(help="Only this dataset. May be repeated.")]
Splits = Annotated[list[str] | None, typer.Option(help="Only this split. May be repeated.")]
Seeds = Annotated[
    list[int] | None, typer.Option(min=0, max=2**31, help="Only this seed. May be repeated.")
]

# Beside the model, a seed's folder holds a record of its training, and its predictions for the
# validation and the test pairs.
RUN_FILE = "run.json"
VALIDATION_FILE = "validation.parquet"
TEST_FILE = "test.parquet"
BACKUPS = paths.UNFINISHED / paths.MODELS.name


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

    @property
    def test_set(self) -> tuple[str, str]:
        """The dataset and the split, by which a model's records are looked up."""
        return self.dataset, self.split

    def _under(self, root: Path, seed: int) -> Path:
        return Path(root, self.group, self.model, self.dataset, self.split, str(seed))

    def folder(self, seed: int | None = None) -> Path:
        """The folder of one seed or repeat, by default the first."""
        seed = self.seeds[0] if seed is None else seed
        return self._under(paths.REPEATS if self.repeated else paths.MODELS, seed)

    def backup(self, seed: int) -> Path:
        """The path of a backup of the seed's folder, which is kept until the stage finishes."""
        return self._under(BACKUPS, seed)

    def timing(self, seed: int) -> Path:
        """The file that holds the CPU-seconds which the seed took."""
        return self._under(paths.TIMINGS, seed).with_suffix(".json")

    def trained_folder(self, seed: int | None = None) -> Path:
        """Like `folder`, but if it is missing, raise an error that says how to train it."""
        if not (folder := self.folder(seed)).exists():
            remedy = how_to_train(self.group, self.model)
            raise LexrelError(f"{folder} is missing; make it with: {remedy}")
        return folder


def stage_of(params: Params, group: str, model: str) -> str:
    """The name of the DVC stage that writes a model's scores."""
    return f"score-outside@{model}" if params.is_outside(group, model) else f"train-{group}@{model}"


def how_to_train(group: str, model: str) -> str:
    """The command that trains or scores a model, for an error message to suggest."""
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
    in_group = pick(params.datasets, group, "group")
    chosen = {each: pick(in_group, each, f"dataset in {group}:") for each in datasets or in_group}
    split_names = dict.fromkeys(splits or block.splits or defaults.splits)
    check_names(split_names, params.split_names(group), f"split for models.{group}.{name}:")
    repeated = [split for split in split_names if params.is_repeated(group, split)]
    if seeds and repeated and (splits or len(repeated) == len(split_names)):
        raise LexrelError(f"--seed has no effect on {repeated[0]}, whose repeats are all trained")
    distinct = tuple(dict.fromkeys(seeds or params.seeds(group, name)))
    runs = []
    for split, (dataset, described) in product(split_names, chosen.items()):
        if not (spec := described.splits.get(split)):
            continue
        if not spec.repeats:
            runs.append(Run(group, name, dataset, split, distinct))
        elif not seeds:
            numbers = tuple(range(spec.repeats))[: block.repeats]
            runs.append(Run(group, name, dataset, split, numbers, repeated=True))
    if not runs:
        raise LexrelError(f"{', '.join(chosen)} has no split {' or '.join(split_names)}")
    return runs


def splits_of(runs: Iterable[Run]) -> list[str]:
    """The distinct splits of these runs, in order."""
    return list(dict.fromkeys(run.split for run in runs))


def single_runs(params: Params, group: str, name: str) -> list[Run]:
    """A model's runs on the splits that are not repeated, which are those that keep a model."""
    return [run for run in plan(params, group, name) if not run.repeated]


def probed_runs(params: Params, probe: Probe) -> list[Run]:
    """The runs that an analysis looks into: one for each dataset that has the probe's split."""
    runs = single_runs(params, probe.group, probe.model)
    check_names([probe.split], splits_of(runs), f"split of {probe.model}:")
    return [run for run in runs if run.split == probe.split]
