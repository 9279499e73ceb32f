"""A model as a folder: JSON and safetensors, so that loading it runs no code."""

import hashlib
import io
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors.numpy import load, save

from lexrel.errors import LexrelError
from lexrel.files import write_json
from lexrel.models.core.base import Model
from lexrel.models.core.features import Sources
from lexrel.models.core.registry import create, find
from lexrel.models.core.task import Task
from lexrel.pairs.table import Pairs

FORMAT_VERSION = 2
DESCRIPTION = "model.json"
WEIGHTS = "weights.safetensors"
SOURCES = "sources.json"
TRAINING_PAIRS = "pairs.parquet"


def save_model(
    model: Model, sources: Sources, pairs: Pairs, folder: Path, spellings: Mapping[str, str] = {}
) -> None:
    """Write into a draft of the folder; `pairs` are those that the model was trained on."""
    weights = save({name: np.ascontiguousarray(array) for name, array in model.state.items()})
    pairs.write_parquet(table := io.BytesIO(), compression_level=19)
    description = {
        "format_version": FORMAT_VERSION,
        "architecture": model.architecture,
        "family": type(model).__module__.rpartition(".")[2],
        "settings": model.settings.model_dump(mode="json"),
        "task": model.task.model_dump(mode="json"),
        "weights_sha256": hashlib.sha256(weights).hexdigest(),
        "pairs_sha256": hashlib.sha256(table.getvalue()).hexdigest(),
        "spellings": {label: spelt for label, spelt in spellings.items() if spelt != label},
    }
    if model.files:
        description["files_sha256"] = {
            name: hashlib.sha256(content).hexdigest() for name, content in model.files.items()
        }
    write_json(folder / DESCRIPTION, description)
    write_json(folder / SOURCES, sources.model_dump(mode="json"))
    (folder / WEIGHTS).write_bytes(weights)
    (folder / TRAINING_PAIRS).write_bytes(table.getvalue())
    for name, content in model.files.items():
        (folder / name).write_bytes(content)


def own_files(description: Mapping[str, Any]) -> dict[str, str]:
    """The checksums of `Model.files`, which all lie in the folder itself."""
    return {Path(name).name: value for name, value in description.get("files_sha256", {}).items()}


class Stored(NamedTuple):
    model: Model
    spellings: dict[str, str]
    # As Parquet, since polars would hang if it read them in a forked process.
    pairs: bytes


def load_model(folder: Path) -> Model:
    return load_stored(folder).model


def load_stored(folder: Path, device: str | None = None) -> Stored:
    if not (folder / DESCRIPTION).is_file():
        raise LexrelError(f"{folder} is not a lexrel model folder: it has no {DESCRIPTION}")
    try:
        description: dict[str, Any] = json.loads((folder / DESCRIPTION).read_bytes())
        version = description["format_version"]
        if version <= FORMAT_VERSION:
            return _restore(description, folder, device)
    except KeyError as error:
        raise LexrelError(f"{folder} is damaged: {DESCRIPTION} lacks {error}") from None
    except (AttributeError, LexrelError, OSError, TypeError, ValueError) as error:
        raise LexrelError(f"{folder} is damaged: {error}") from None
    raise LexrelError(
        f"{folder} was saved by a newer lexrel (format {version}; this one reads up to "
        f"{FORMAT_VERSION}); upgrade lexrel to open it"
    )


def _restore(description: dict[str, Any], folder: Path, device: str | None) -> Stored:
    weights, pairs = (folder / WEIGHTS).read_bytes(), (folder / TRAINING_PAIRS).read_bytes()
    if hashlib.sha256(weights).hexdigest() != description["weights_sha256"]:
        raise LexrelError(f"{WEIGHTS} does not match its checksum")
    checksums = (None, hashlib.sha256(pairs).hexdigest())
    if description.get("pairs_sha256") not in checksums or not pairs.endswith(b"PAR1"):
        raise LexrelError(f"{TRAINING_PAIRS} is cut off or changed")
    architecture, family = description["architecture"], description["family"]
    settings = find(architecture, family).model.upgraded(description["settings"])
    if "device" in settings:
        # Where a model was trained does not bind where it is used.
        settings["device"] = device or settings["device"].replace("cuda", "auto")
    task = Task.parse(description["task"], "task")
    model = create(architecture, task, settings, in_family=family)
    model.state = load(weights)
    for name, checksum in own_files(description).items():
        model.files[name] = (folder / name).read_bytes()
        if hashlib.sha256(model.files[name]).hexdigest() != checksum:
            raise LexrelError(f"{name} does not match its checksum")
    return Stored(model, dict(description.get("spellings", {})), pairs)
