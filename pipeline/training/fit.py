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
from pipeline.training.runs import FACTS, HELD_OUT, PREDICTIONS, Run


def _seen_from(folder: Path, name: str) -> str:
    """Make a local source's path relative to a model folder, and leave other names unchanged.

    Hundreds of models share the project's vector files, so they refer to them instead of copying.
    """
    path = Path(name.removeprefix("hf:"))
    if path.is_absolute() or not path.exists():
        return name
    return "hf:" * name.startswith("hf:") + f"./{Path(os.path.relpath(path, folder)).as_posix()}"


def parts_to_fit(group: str, dataset: str, split: str, repeat: int | None = None) -> Split:
    """Read a split, without the validation pairs that are also test pairs.

    Validation chooses epochs and thresholds, so it must not contain test pairs.
    """
    parts = read_split(group, dataset, split, repeat)
    return parts._replace(validation=parts.validation.filter(unseen(parts.test, parts.validation)))


def with_share(parts: Split, task: Task, share: float, seed: int) -> Split:
    """Keep this share of each label's training pairs. A seed's larger shares hold its smaller."""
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


def trained(untrained: Model, run: Run, parts: Split, features: Features) -> list[Fitted]:
    distinct = run.seeds if untrained.varies_with_seed(parts.train) else run.seeds[:1]
    return [
        Fitted(model, *(model.probabilities(pairs, features) for pairs in parts[1:]))
        for model in untrained.fit_seeds(parts.train, parts.validation, features, distinct)
    ]


def what_was_learnt(model: Model, validation: dict[str, float]) -> dict[str, Any]:
    """The facts about one training that its run.json keeps."""
    history = [float(value) for value in model.state.get("history", ())]
    return {"validation": validation, "history": history, "device": model.device}


def write_predictions(model: Model, probabilities: np.ndarray, file: Path) -> None:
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

    `files` maps the name of each vector source that the pipeline built to its path.
    """
    start = time.process_time()
    features = stored_features(run.group, untrained)
    parts = parts_to_fit(run.group, run.dataset, run.split)
    parts = with_share(parts, untrained.task, share, run.seeds[0])
    fitted = method(untrained, run, parts, features)
    sources = features.sources(parts.train).renamed(
        lambda name, _: _seen_from(run.folder(), files.get(name, name))
    )
    each = (time.process_time() - start) / len(run.seeds)
    for seed, (model, held_out, tested) in zip(run.seeds, cycle(fitted)):
        learnt = what_was_learnt(model, model.summary(parts.validation, held_out))
        if members := getattr(model, "members", None):
            learnt["weights"] = dict(zip(members, model.state["pooling"].tolist(), strict=True))
        write_json(run.timing(seed), each + model.resumed_cpu_seconds)
        with atomic(run.spare(seed)) as draft:
            save_model(model, sources, parts.train, draft)
            write_predictions(model, held_out, draft / HELD_OUT)
            write_predictions(model, tested, draft / PREDICTIONS)
            write_json(draft / FACTS, facts | learnt)
        restore(run, seed)


def restore(run: Run, seed: int) -> None:
    """Copy the seed's backup folder (`Run.spare`) to its place among the stage's outputs."""
    with atomic(run.folder(seed)) as draft:
        shutil.copytree(run.spare(seed), draft)
