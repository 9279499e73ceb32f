import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib.metadata import version
from itertools import groupby
from operator import call
from pathlib import Path
from typing import NamedTuple

from lexrel.errors import LexrelError
from lexrel.fanout import fan_out
from lexrel.fingerprint import digest
from lexrel.models.core.features import Sources
from lexrel.progress import notify
from lexrel.sources.verify import content_digest
from pipeline import paths
from pipeline.costs import count_at_least, keep_last_cost
from pipeline.params import GroupName, ModelName, Params, load_params, pick
from pipeline.training.blending import blended
from pipeline.training.fit import fit, parts_to_fit, restore, trained, with_share
from pipeline.training.keys import run_key, source_name
from pipeline.training.models import create_model, shortlisted, stored_features, vectors_label
from pipeline.training.records import Origin
from pipeline.training.repeat import fit_repeat
from pipeline.training.runs import (
    FACTS,
    Datasets,
    Run,
    Seeds,
    Splits,
    first_seed,
    how_to_train,
    plan,
)

_LIBRARIES = ("numpy", "scikit-learn", "scipy", "torch")


def _check_tables(params: Params, group: str, stored: Sources) -> None:
    """Raise if the stored features are not from the sources that params.yaml names.

    That can happen when `train` is run outside DVC.
    """

    def same(found: str, wanted: str) -> bool:
        return found == wanted or found.startswith(wanted if "@" in wanted else f"{wanted}@")

    behind = [
        paths.space_table(group, space)
        for space, name in stored.spaces.items()
        if not same(name, source_name(params, group, space))
    ]
    if found := stored.cross_encoders:
        wanted = pick(params.pretrained, group, "group in pretrained:").cross_encoders
        if len(found) != len(wanted) or not all(
            same(a.model, b.model) and (a.layer, a.template) == (b.layer, b.template)
            for a, b in zip(found, wanted, strict=True)
        ):
            behind.append(paths.cross_encoder_table(group))
    for table in behind:
        raise LexrelError(f"{table.path} is behind params.yaml; run dvc repro {table.stage}")


def _kept(run: Run, seed: int, inputs: str) -> bool:
    """Whether the seed is already trained. If DVC has removed its folder, restore the backup."""

    def finished(folder: Path) -> bool:
        file = folder / FACTS
        return file.exists() and json.loads(file.read_bytes()).get("inputs") == inputs

    if not finished(run.folder(seed)) and not run.repeated and finished(run.spare(seed)):
        restore(run, seed)
    return finished(run.folder(seed))


class _Job(NamedTuple):
    run: Run
    # A call of `fit` or of `fit_repeat`.
    work: Callable[[], None]


def _one_test_each(runs: Iterable[Run]) -> Iterator[Run]:
    """Yield each repeat as a run of its own, since it has pairs of its own."""
    for run in runs:
        yield from (run._replace(seeds=(n,)) for n in run.seeds) if run.repeated else [run]


def _jobs(params: Params, runs: list[Run]) -> Iterator[_Job]:
    """Yield a job for each seed or repeat that has not been trained yet."""
    files = {name: path.as_posix() for name, (_, path) in params.contexts.built().items()}
    for (split, repeated), some in groupby(runs, lambda run: (run.split, run.repeated)):
        block = params.block(runs[0].group, runs[0].model)
        method, share = blended if block.blends else trained, block.train_share
        untrained = create_model(params, runs[0].group, runs[0].model, split=split)
        features = stored_features(runs[0].group, untrained)
        outside = [version(library) for library in _LIBRARIES]
        outside += [content_digest(Path(n)) for n in untrained.tuned_models if Path(n).is_dir()]
        candidates = shortlisted(params, *runs[0][:2], split) if repeated else []
        for run in _one_test_each(some):
            parts = parts_to_fit(run.group, run.dataset, split, run.seeds[0] if repeated else None)
            sources = features.sources(parts.train)
            _check_tables(params, run.group, sources)
            origin = Origin(
                spaces=untrained.spaces,
                cross_encoder=untrained.uses_cross_encoder,
                vectors=vectors_label(features, untrained),
                pretrained=bool(sources.cross_encoders or untrained.tuned_models)
                or any(name.startswith("hf:") for name in sources.spaces.values()),
                key=run_key(params, run, untrained.spaces, untrained.uses_cross_encoder),
            )
            # A file can change while its name stays the same, so a finished run is reused only if
            # the contents of its pairs and features match too.
            read = sources.model_dump(mode="json"), features.digest(*parts)
            inputs = digest(origin.key, read, outside)
            facts = {"inputs": inputs, "origin": origin.model_dump(mode="json")}
            missing = tuple(seed for seed in run.seeds if not _kept(run, seed, inputs))
            if repeated:
                given = candidates, run, facts, share, first_seed(params, run)
                yield from (_Job(run, partial(fit_repeat, *given)) for _ in missing)
                continue
            alike = untrained.stacks_seeds or not untrained.varies_with_seed(parts.train)
            together = missing and alike and share == 1
            for seeds in [missing] if together else [(seed,) for seed in missing]:
                untrained.check(*with_share(parts, untrained.task, share, seeds[0])[:2])
                each = run._replace(seeds=seeds)
                yield _Job(each, partial(fit, untrained, each, facts, files, method, share))


def _remove_others(runs: list[Run]) -> None:
    wanted = {run.folder(seed) for run in runs for seed in run.seeds}
    wanted |= {parent for folder in wanted for parent in folder.parents}
    for depth in ("*", "*/*", "*/*/*"):
        for folder in set((paths.MODELS / runs[0].group / runs[0].model).glob(depth)) - wanted:
            if folder.is_dir():
                shutil.rmtree(folder)
            else:
                folder.unlink()  # A killed job can leave its lock behind.


def _cpu_seconds(runs: list[Run]) -> float:
    timings = (run.timing(seed) for run in runs for seed in run.seeds)
    return sum(json.loads(file.read_bytes()) for file in timings if file.exists())


def train(
    group: GroupName,
    model: ModelName,
    dataset: Datasets = None,
    split: Splits = None,
    seed: Seeds = None,
) -> None:
    """Train a model's missing runs on a group, and then have another process score them."""
    params = load_params()
    runs = plan(params, group, model, dataset, split, seed)
    jobs = list(_jobs(params, runs))
    for member in params.block(group, model).blends or ():
        if any(_jobs(params, [job.run._replace(model=member) for job in jobs])):
            raise LexrelError(f"{model} blends {member}; first run {how_to_train(group, member)}")
    total, new = (sum(len(run.seeds) for run in some) for some in (runs, [j.run for j in jobs]))
    notify(f"{model}: {new} of {total} runs to train")
    list(fan_out(call, [(job.work,) for job in jobs], model))
    if whole := not (dataset or split or seed):
        # DVC wants this output even of a model that runs only on a repeated split.
        (paths.MODELS / group / model).mkdir(parents=True, exist_ok=True)
        _remove_others(runs)
        count_at_least(_cpu_seconds(runs), _cpu_seconds([run for run in runs if run.repeated]))
    if not jobs:
        keep_last_cost()
    chosen = {"dataset": dataset, "split": split, "seed": seed}
    options = [f"--{name}={value}" for name, values in chosen.items() for value in values or ()]
    command = [sys.executable, "-m", "pipeline", "score", *options, "--", group, model]
    if status := subprocess.run(command, env=os.environ | {"DVC_STAGE": ""}).returncode:
        sys.exit(status)
    if whole:
        shutil.rmtree(runs[0].spare(0).parents[2], ignore_errors=True)
