"""One job of a training stage, which fits a model and saves it with its predictions."""

import os
import shutil
import time
from collections.abc import Callable, Mapping
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from lexrel.errors import LexrelError
from lexrel.files import atomic, write_json
from lexrel.models.core.base import Model
from lexrel.models.core.features import Features
from lexrel.models.core.storage import save_model
from lexrel.models.core.task import Task
from lexrel.pairs.audit import unseen
from lexrel.pairs.splits import splitter
from lexrel.pairs.table import Split
from pipeline.tables import read_split
from pipeline.training.models import stored_features
from pipeline.training.runs import RUN_FILE, TEST_FILE, VALIDATION_FILE, Run


def _relative_source(folder: Path, name: str) -> str:
    """Make a local source's path relative to a model folder, and leave other names unchanged.

    Hundreds of models share the project's vector files, so they refer to them instead of copying.
    """
    path = Path(name.removeprefix("hf:"))
    if path.is_absolute() or not path.exists():
        return name
    relative = f"./{Path(os.path.relpath(path, folder)).as_posix()}"
    return f"hf:{relative}" if name.startswith("hf:") else relative


def parts_to_fit(group: str, dataset: str, split: str, repeat: int | None = None) -> Split:
    """Read a split, without the validation pairs that are also test pairs.

    Validation chooses epochs and thresholds, so it must not contain test pairs.
    """
    parts = read_split(group, dataset, split, repeat)
    return parts._replace(validation=parts.validation.filter(unseen(parts.test, parts.validation)))


def subsample_train(parts: Split, task: Task, share: float, seed: int) -> Split:
    """Keep this share of each label's training pairs.

    For one seed the samples are nested, so that a learning curve only ever adds pairs.
    """
    if share == 1:
        return parts
    kept = splitter("random", task.graded)(parts.train, seed, 0, share).test
    if kept["label"].n_unique() < len(task.labels):
        raise LexrelError(
            f"a train_share of {share} leaves {len(kept)} of the {len(parts.train):,} training "
            "pairs, which lack a label; raise it"
        )
    return parts._replace(train=kept)


class Fitted(NamedTuple):
    """A trained model, and its probabilities for the validation pairs and for the test pairs."""

    model: Model
    validation: np.ndarray
    test: np.ndarray


def fit_from_scratch(untrained: Model, run: Run, parts: Split, features: Features) -> list[Fitted]:
    """Train a model for each of the run's seeds, or just one if the seed makes no difference."""
    distinct = run.seeds if untrained.varies_with_seed(parts.train) else run.seeds[:1]
    return [
        Fitted(model, *(model.probabilities(pairs, features) for pairs in parts[1:]))
        for model in untrained.fit_seeds(parts.train, parts.validation, features, distinct)
    ]


def training_summary(model: Model, validation: dict[str, float]) -> dict[str, Any]:
    """The validation scores, the learning curve and the device, which go into run.json."""
    history = [float(value) for value in model.state.get("history", ())]
    return {"validation": validation, "history": history, "device": model.device}


def write_predictions(model: Model, probabilities: np.ndarray, file: Path) -> None:
    """Write each pair's probabilities, and the model's decision on them, as Parquet."""
    columns = {"prediction": model.decide(probabilities), "probabilities": probabilities}
    pl.DataFrame(columns).write_parquet(file)


def fit(
    untrained: Model,
    run: Run,
    facts: dict[str, Any],
    files: Mapping[str, str],
    method: Callable[[Any, Run, Split, Features], list[Fitted]],
    share: float,
) -> None:
    """Fit the run's seeds with `method`, and save a model folder for each.

    `facts` go into each folder's run.json. `files` maps the name of each vector source that the
    pipeline built to its path. `share` is the block's `train_share`.
    """
    start = time.process_time()
    features = stored_features(run.group, untrained)
    parts = parts_to_fit(run.group, run.dataset, run.split)
    parts = subsample_train(parts, untrained.task, share, run.seeds[0])
    fitted = method(untrained, run, parts, features)
    sources = features.sources(parts.train).renamed(
        lambda name, _: _relative_source(run.folder(), files.get(name, name))
    )
    seconds_per_seed = (time.process_time() - start) / len(run.seeds)
    # A model with no random part was fitted only once, and is saved under every seed.
    for seed, (model, on_validation, on_test) in zip(run.seeds, cycle(fitted)):
        summary = training_summary(model, model.summary(parts.validation, on_validation))
        if members := getattr(model, "members", None):
            summary["weights"] = dict(zip(members, model.state["pooling"].tolist(), strict=True))
        write_json(run.timing(seed), seconds_per_seed + model.resumed_cpu_seconds)
        with atomic(run.backup(seed)) as draft:
            save_model(model, sources, parts.train, draft)
            write_predictions(model, on_validation, draft / VALIDATION_FILE)
            write_predictions(model, on_test, draft / TEST_FILE)
            write_json(draft / RUN_FILE, facts | summary)
        restore(run, seed)


def restore(run: Run, seed: int) -> None:
    """Copy the seed's backup folder (`Run.backup`) to its place among the stage's outputs."""
    with atomic(run.folder(seed)) as draft:
        shutil.copytree(run.backup(seed), draft)
