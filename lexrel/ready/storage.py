"""The ready model as a model folder."""

from pathlib import Path

from lexrel.files import write_json
from lexrel.models.core.features import Sources
from lexrel.models.core.storage import (
    DESCRIPTION,
    FORMAT_VERSION,
    Stored,
    checksum,
    described,
    read_checked,
    read_training_pairs,
    save_parts,
)
from lexrel.pairs.table import Pairs
from lexrel.ready.model import FILES, TASK, Distilled, DistilledSettings

DISTILLED = "distilled"


def holds_ready_model(folder: Path) -> bool:
    with described(folder) as description:
        return description["architecture"] == DISTILLED


def load_ready(folder: Path) -> Stored:
    with described(folder) as description:
        settings = DistilledSettings.parse(description["settings"], DISTILLED)
        model, checksums = Distilled(DISTILLED, settings, TASK), description["files_sha256"]
        model.files = {name: read_checked(folder / name, checksums[name]) for name in FILES}
        return Stored(model, {}, read_training_pairs(folder, description))


def save_ready(model: Distilled, pairs: Pairs, folder: Path) -> None:
    description = {
        "format_version": FORMAT_VERSION,
        "architecture": DISTILLED,
        "family": DISTILLED,
        "settings": model.settings.model_dump(mode="json"),
        "task": TASK.model_dump(mode="json"),
        **save_parts({}, Sources(spaces={}, lowercase=True), pairs, folder),
        "spellings": {},
        "files_sha256": {name: checksum(content) for name, content in model.files.items()},
    }
    write_json(folder / DESCRIPTION, description)
    for name, content in model.files.items():
        (folder / name).write_bytes(content)
