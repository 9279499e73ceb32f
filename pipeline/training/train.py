"""The `train` command, which finds the runs that a model lacks and trains them in parallel."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib.metadata import version
from itertools import groupby
from operator import attrgetter, call
from pathlib import Path
from typing import Any, NamedTuple

from lexrel.errors import LexrelError
from lexrel.fanout import fan_out
from lexrel.fingerprint import digest
from lexrel.models.core.base import Model
from lexrel.models.core.features import Features, Sources
from lexrel.pairs.table import Split
from lexrel.progress import notify
from lexrel.sources.verify import content_digest
from pipeline import paths
from pipeline.costs import count_at_least, keep_last_cost
from pipeline.params import GroupName, ModelName, Params, load_params, pick
from pipeline.training.blending import fit_blend
from pipeline.training.fit import fit, fit_from_scratch, parts_to_fit, restore, subsample_train
from pipeline.training.keys import run_key, source_name
from pipeline.training.models import create_model, shortlisted, stored_features, vectors_label
from pipeline.training.records import Origin
from pipeline.training.repeat import fit_repeat
from pipeline.training.runs import (
    BACKUPS,
    RUN_FILE,
    Datasets,
    Run,
    Seeds,
    Splits,
    how_to_train,
    plan,
)

_LIBRARIES = ("numpy", "scikit-learn", "scipy", "torch")


def _check_tables(params: Params, group: str, stored: Sources) -> None:
    """Raise if the stored features are not from the sources that params.yaml names.

    That can happen when `train` is run outside DVC.
    """

    def same(found: str, wanted: str) -> bool:
        # A stored name has the exact revision after an @, which params.yaml may leave out.
        return found == wanted or found.startswith(wanted if "@" in wanted else f"{wanted}@")

    outdated = [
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
            outdated.append(paths.cross_encoder_table(group))
    if outdated:
        path, stage, _ = outdated[0]
        raise LexrelError(f"{path} is behind params.yaml; run dvc repro {stage}")


def _is_trained(run: Run, seed: int, inputs: str) -> bool:
    """Whether the seed is already trained. If DVC has removed its folder, restore the backup."""

    def finished(folder: Path) -> bool:
        file = folder / RUN_FILE
        return file.exists() and json.loads(file.read_bytes()).get("inputs") == inputs

    if not finished(run.folder(seed)) and not run.repeated and finished(run.backup(seed)):
        restore(run, seed)
    return finished(run.folder(seed))


class _Job(NamedTuple):
    """The training of some seeds of a run, ready to be called in a worker process."""

    run: Run
    # A call of `fit` or of `fit_repeat`.
    work: Callable[[], None]


def _separate_repeats(runs: Iterable[Run]) -> Iterator[Run]:
    """Yield each repeat as a run of its own, since it has pairs of its own."""
    for run in runs:
        yield from (run._replace(seeds=(n,)) for n in run.seeds) if run.repeated else [run]


def _run_facts(
    params: Params,
    run: Run,
    untrained: Model,
    features: Features,
    parts: Split,
    versions: list[str],
) -> dict[str, Any]:
    """Describe what goes into a run, for its run.json. `inputs` is a digest of all of it.

    `versions` identify the libraries, and any local transformer that the model fine-tunes.
    """
    sources = features.sources(parts.train)
    _check_tables(params, run.group, sources)
    has_encoder = any(name.startswith("hf:") for name in sources.spaces.values())
    origin = Origin(
        spaces=untrained.spaces,
        cross_encoder=untrained.uses_cross_encoder,
        vectors=vectors_label(features, untrained),
        pretrained=bool(has_encoder or sources.cross_encoders or untrained.tuned_models),
        key=run_key(params, run, untrained.spaces, untrained.uses_cross_encoder),
    )
    # A file can change while its name stays the same, so a finished run is reused only if the
    # contents of its pairs and features match too.
    contents = sources.model_dump(mode="json"), features.digest(*parts)
    inputs = digest(origin.key, contents, versions)
    return {"inputs": inputs, "origin": origin.model_dump(mode="json")}


def _jobs(params: Params, runs: list[Run]) -> Iterator[_Job]:
    """Yield the jobs that train the missing seeds and repeats of these runs of one model."""
    files = {name: path.as_posix() for name, (_, path) in params.contexts.built().items()}
    by_split = groupby(runs, attrgetter("group", "model", "split", "repeated"))
    for (group, model, split, repeated), on_split in by_split:
        block = params.block(group, model)
        method, share = fit_blend if block.blends else fit_from_scratch, block.train_share
        untrained = create_model(params, group, model, split=split)
        features = stored_features(group, untrained)
        versions = [version(library) for library in _LIBRARIES]
        versions += [content_digest(Path(n)) for n in untrained.tuned_models if Path(n).is_dir()]
        candidates = shortlisted(params, group, model, split) if repeated else []
        for run in _separate_repeats(on_split):
            parts = parts_to_fit(group, run.dataset, split, run.seeds[0] if repeated else None)
            facts = _run_facts(params, run, untrained, features, parts, versions)
            missing = tuple(s for s in run.seeds if not _is_trained(run, s, facts["inputs"]))
            if not missing:
                continue
            if repeated:
                first_seed = params.seeds(group, model)[0]
                yield _Job(run, partial(fit_repeat, candidates, run, facts, share, first_seed))
                continue
            # Seeds share a job if they train as one stacked network, or would all give one model.
            one_job = untrained.stacks_seeds or not untrained.varies_with_seed(parts.train)
            for seeds in [missing] if one_job and share == 1 else [(seed,) for seed in missing]:
                untrained.check(*subsample_train(parts, untrained.task, share, seeds[0])[:2])
                each = run._replace(seeds=seeds)
                yield _Job(each, partial(fit, untrained, each, facts, files, method, share))


def _remove_unplanned(runs: list[Run]) -> None:
    """Delete the model's folders for datasets, splits and seeds that are not among these runs."""
    wanted = {run.folder(seed) for run in runs for seed in run.seeds}
    wanted |= {parent for folder in wanted for parent in folder.parents}
    for depth in ("*", "*/*", "*/*/*"):
        for folder in set((paths.MODELS / runs[0].group / runs[0].model).glob(depth)) - wanted:
            if folder.is_dir():
                shutil.rmtree(folder)
            else:
                folder.unlink()  # A killed job can leave its lock behind.


def _cpu_seconds(runs: list[Run]) -> float:
    """The CPU time that the runs took, including those that an earlier process trained."""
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
    new, total = sum(len(job.run.seeds) for job in jobs), sum(len(run.seeds) for run in runs)
    notify(f"{model}: {new} of {total} runs to train")
    list(fan_out(call, [(job.work,) for job in jobs], model))
    if whole := not (dataset or split or seed):
        # DVC wants this output even of a model that runs only on a repeated split.
        (paths.MODELS / group / model).mkdir(parents=True, exist_ok=True)
        _remove_unplanned(runs)
        count_at_least(_cpu_seconds(runs), _cpu_seconds([run for run in runs if run.repeated]))
    if not jobs:
        keep_last_cost()
    chosen = {"dataset": dataset, "split": split, "seed": seed}
    options = [f"--{name}={value}" for name, values in chosen.items() for value in values or ()]
    command = [sys.executable, "-m", "pipeline", "score", *options, "--", group, model]
    if status := subprocess.run(command, env=os.environ | {"DVC_STAGE": ""}).returncode:
        sys.exit(status)
    if whole:
        shutil.rmtree(BACKUPS / group / model, ignore_errors=True)
