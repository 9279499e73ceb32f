"""One job of a training stage: a fit, saved as a model folder beside its test predictions."""

import os
from collections.abc import Mapping
from itertools import cycle
from pathlib import Path
from typing import Any

import polars as pl

from lexrel.evaluation.metrics import summary
from lexrel.files import atomic, write_json
from lexrel.models.core.base import Model
from lexrel.models.core.storage import save_model
from lexrel.pairs.audit import unseen
from lexrel.pairs.table import Split
from pipeline.tables import read_split
from pipeline.training.models import stored_features
from pipeline.training.runs import FACTS, PREDICTIONS, Run


def _seen_from(folder: Path, name: str) -> str:
    """Hundreds of models share the project's vector files, so they point to them and copy none."""
    path = Path(name.removeprefix("hf:"))
    if path.is_absolute() or not path.exists():
        return name
    return "hf:" * name.startswith("hf:") + f"./{Path(os.path.relpath(path, folder)).as_posix()}"


def parts_to_fit(group: str, dataset: str, split: str) -> Split:
    """Validation picks epochs and thresholds, so it loses the pairs that the test holds too."""
    parts = read_split(group, dataset, split)
    return parts._replace(validation=parts.validation.filter(unseen(parts.test, parts.validation)))


def fit(untrained: Model, run: Run, facts: dict[str, Any], files: Mapping[str, str]) -> None:
    """`files` has the path of each vector source that the pipeline built."""
    features = stored_features(run.group, untrained)
    train, validation, test = parts_to_fit(run.group, run.dataset, run.split)
    distinct = run.seeds if untrained.varies_with_seed(train) else run.seeds[:1]
    fitted = [
        (model, model.probabilities(validation, features), model.probabilities(test, features))
        for model in untrained.fit_seeds(train, validation, features, distinct)
    ]
    sources = features.sources(train).renamed(
        lambda name, _: _seen_from(run.folder(), files.get(name, name))
    )
    for seed, (model, held_out, tested) in zip(run.seeds, cycle(fitted)):
        learnt = {
            "validation": summary(model.task.targets(validation), model.decide(held_out), held_out),
            "history": [float(value) for value in model.state.get("history", ())],
        }
        predictions = pl.DataFrame({"prediction": model.decide(tested), "probabilities": tested})
        with atomic(run.folder(seed)) as draft:
            save_model(model, sources, train, draft)
            predictions.write_parquet(draft / PREDICTIONS)
            write_json(draft / FACTS, facts | learnt)
