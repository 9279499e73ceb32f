"""Saves and loads a model as a folder of JSON and safetensors, so that loading runs no code."""

import hashlib
import io
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors.numpy import load, save

from lexrel.errors import LexrelError
from lexrel.files import write_json
from lexrel.models.core.base import Model, State
from lexrel.models.core.features import Sources
from lexrel.models.core.registry import create, find
from lexrel.models.core.task import Task
from lexrel.pairs.table import Pairs

FORMAT_VERSION = 2
DESCRIPTION = "model.json"
WEIGHTS = "weights.safetensors"
SOURCES = "sources.json"
TRAINING_PAIRS = "pairs.parquet"


def checksum(content: bytes) -> str:
    """Return the SHA-256 of the content, in hexadecimal."""
    return hashlib.sha256(content).hexdigest()


def save_parts(state: State, sources: Sources, pairs: Pairs, folder: Path) -> dict[str, str]:
    """Write all of a model's files except model.json, and return the checksums that go in it."""
    weights = save({name: np.ascontiguousarray(array) for name, array in state.items()})
    table = io.BytesIO()
    pairs.write_parquet(table, compression_level=19)
    write_json(folder / SOURCES, sources.model_dump(mode="json"))
    (folder / WEIGHTS).write_bytes(weights)
    (folder / TRAINING_PAIRS).write_bytes(table.getvalue())
    return {"weights_sha256": checksum(weights), "pairs_sha256": checksum(table.getvalue())}


def save_model(
    model: Model, sources: Sources, pairs: Pairs, folder: Path, spellings: Mapping[str, str] = {}
) -> None:
    """Write the model's files. The caller makes this atomic, by passing a temporary folder.

    `pairs` are the pairs that the model was trained on. `spellings` maps each label to the way that
    the user's file spelt it.
    """
    description = {
        "format_version": FORMAT_VERSION,
        "architecture": model.architecture,
        "family": type(model).__module__.rpartition(".")[2],
        "settings": model.settings.model_dump(mode="json"),
        "task": model.task.model_dump(mode="json"),
        **save_parts(model.state, sources, pairs, folder),
        "spellings": {label: spelt for label, spelt in spellings.items() if spelt != label},
    }
    write_json(folder / DESCRIPTION, description)


@contextmanager
def open_description(folder: Path) -> Iterator[dict[str, Any]]:
    """Yield the contents of model.json, and report errors in the block as a damaged folder."""
    if not (folder / DESCRIPTION).is_file():
        raise LexrelError(f"{folder} is not a lexrel model folder: it has no {DESCRIPTION}")
    try:
        description = json.loads((folder / DESCRIPTION).read_bytes())
        version = description["format_version"]
        if version <= FORMAT_VERSION:
            yield description
            return
    except KeyError as error:
        raise LexrelError(f"{folder} is damaged: {DESCRIPTION} lacks {error}") from None
    except (AttributeError, LexrelError, OSError, TypeError, ValueError) as error:
        raise LexrelError(f"{folder} is damaged: {error}") from None
    raise LexrelError(
        f"{folder} was saved by a newer lexrel (format {version}; this one reads up to "
        f"{FORMAT_VERSION}); upgrade lexrel to open it"
    )


def read_checked(file: Path, expected: str) -> bytes:
    """Read a file, and refuse it unless its checksum is the expected one."""
    if checksum(content := file.read_bytes()) != expected:
        raise LexrelError(f"{file.name} does not match its checksum")
    return content


def read_training_pairs(folder: Path, description: Mapping[str, Any]) -> bytes:
    """Return the bytes of the folder's training pairs, after checking that they are whole.

    They are not parsed here, because polars would hang if this were a forked process.
    """
    pairs = (folder / TRAINING_PAIRS).read_bytes()
    # Folders of format 1 have no checksum for the training pairs. A cut file can still be told,
    # because a whole Parquet file ends with PAR1.
    changed = description.get("pairs_sha256") not in (None, checksum(pairs))
    if changed or not pairs.endswith(b"PAR1"):
        raise LexrelError(f"{TRAINING_PAIRS} is cut off or changed")
    return pairs


class Stored(NamedTuple):
    """A loaded model, with what its folder records about its training data."""

    model: Model
    # Maps a label to the way that the user's file spelt it, where the two differ.
    spellings: dict[str, str]
    # The training pairs, as the bytes of a Parquet file.
    pairs: bytes


def load_model(folder: Path) -> Model:
    """Load the model alone from its folder."""
    return load_stored(folder).model


def load_stored(folder: Path, device: str | None = None) -> Stored:
    """Load a model folder. `device`, if given, replaces the one in the stored settings."""
    with open_description(folder) as description:
        weights = read_checked(folder / WEIGHTS, description["weights_sha256"])
        pairs = read_training_pairs(folder, description)
        architecture, family = description["architecture"], description["family"]
        settings = find(architecture, family).model.upgrade_settings(description["settings"])
        if "device" in settings:
            # A model that was trained on a GPU must also load on a machine without one.
            settings["device"] = device or settings["device"].replace("cuda", "auto")
        task = Task.parse(description["task"], "task")
        model = create(architecture, task, settings, in_family=family)
        model.state = load(weights)
        return Stored(model, dict(description.get("spellings", {})), pairs)
