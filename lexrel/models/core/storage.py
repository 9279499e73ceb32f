"""A model as a folder: JSON and safetensors, so that loading it runs no code."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load, save

from lexrel.errors import LexrelError
from lexrel.files import write_json
from lexrel.models.core.base import Model
from lexrel.models.core.features import Sources
from lexrel.models.core.registry import create
from lexrel.models.core.task import Task
from lexrel.pairs.table import Pairs

FORMAT_VERSION = 1
DESCRIPTION = "model.json"
WEIGHTS = "weights.safetensors"
SOURCES = "sources.json"
TRAINING_PAIRS = "pairs.parquet"


def save_model(model: Model, sources: Sources, pairs: Pairs, folder: Path) -> None:
    """Write into a draft of the folder; `pairs` are those that the model was trained on."""
    weights = save({name: np.ascontiguousarray(array) for name, array in model.state.items()})
    description = {
        "format_version": FORMAT_VERSION,
        "architecture": model.architecture,
        "family": type(model).__module__.rpartition(".")[2],
        "settings": model.settings.model_dump(mode="json"),
        "task": model.task.model_dump(mode="json"),
        "weights_sha256": hashlib.sha256(weights).hexdigest(),
    }
    write_json(folder / DESCRIPTION, description)
    write_json(folder / SOURCES, sources.model_dump(mode="json"))
    (folder / WEIGHTS).write_bytes(weights)
    pairs.write_parquet(folder / TRAINING_PAIRS, compression_level=19)


def load_model(folder: Path) -> Model:
    if not (folder / DESCRIPTION).is_file():
        raise LexrelError(f"{folder} is not a lexrel model folder: it has no {DESCRIPTION}")
    try:
        description: dict[str, Any] = json.loads((folder / DESCRIPTION).read_bytes())
        version = description["format_version"]
        if version <= FORMAT_VERSION:
            return _restore(description, (folder / WEIGHTS).read_bytes())
    except KeyError as error:
        raise LexrelError(f"{folder} is damaged: {DESCRIPTION} lacks {error}") from None
    except (LexrelError, OSError, TypeError, ValueError) as error:
        raise LexrelError(f"{folder} is damaged: {error}") from None
    raise LexrelError(
        f"{folder} was saved by a newer lexrel (format {version}; this one reads up to "
        f"{FORMAT_VERSION}); upgrade lexrel to open it"
    )


def _restore(description: dict[str, Any], weights: bytes) -> Model:
    if hashlib.sha256(weights).hexdigest() != description["weights_sha256"]:
        raise LexrelError(f"{WEIGHTS} does not match its checksum")
    model = create(
        description["architecture"],
        Task.parse(description["task"], "task"),
        description["settings"],
        in_family=description["family"],
    )
    model.state = load(weights)
    return model
