"""Open a saved model, or a shipped one by its name."""

from os import PathLike
from pathlib import Path
from typing import Any

from lexrel.api.judge_settings import JudgeSettings
from lexrel.api.relator import Relator
from lexrel.api.trained_judge import TrainedJudge
from lexrel.api.vector_sources import pin_sources, read_sources
from lexrel.encoders.device import check_device
from lexrel.files import recover
from lexrel.models.core.storage import (
    DESCRIPTION,
    load_stored,
    open_description,
    read_training_pairs,
)
from lexrel.process import MODEL_LOCK
from lexrel.ready.model import Distilled
from lexrel.ready.shipped import DISTILLED, NAMES, READY


def model_folder(folder: str | PathLike[str] | None) -> Path:
    """Return the folder to open. A user's model goes before a shipped one of the same name."""
    if folder is None:
        return READY / DISTILLED
    path = Path(folder)
    recover(path)
    return READY / path if str(path) in NAMES and not (path / DESCRIPTION).exists() else path


def _version(folder: Path) -> tuple[int, int] | None:
    """Return a value that changes when the folder is replaced."""
    found = (folder / DESCRIPTION).stat() if (folder / DESCRIPTION).is_file() else None
    return found and (found.st_ino, found.st_mtime_ns)


def _open(folder: Path, device: str | None, lexicon: bool) -> Relator:
    """Open the ready model or a trained one, whichever the folder holds."""
    with open_description(folder) as description:
        is_ready = description["architecture"] == DISTILLED
        pairs = read_training_pairs(folder, description) if is_ready else b""
    if is_ready:
        return Relator(Distilled.load(folder, lexicon), pairs)
    model, spellings, pairs = load_stored(folder, device)
    judge = TrainedJudge(
        model, pin_sources(read_sources(folder)), device, JudgeSettings.of(folder), pairs
    )
    if judge.sources.checksums:
        # The folder's own vectors are opened now, in case another model is saved in its place.
        _ = judge.features
    return Relator(judge, pairs, spellings)


def load(
    folder: str | PathLike[str] | None = None,
    *,
    device: str | None = None,
    corrections: Any = None,
    lexicon: bool = True,
    encoding: str | None = None,
) -> Relator:
    """Open a saved model, or a shipped one by name: distilled (default), fusion or multilingual.

    `device` is auto, cpu or cuda. Without `lexicon`, distilled's network answers alone.
    For `corrections` and their `encoding`, see `Relator.corrected`.
    """
    path, device = model_folder(folder), device and check_device(device)
    while True:
        with MODEL_LOCK:
            before = _version(path)
            relator = _open(path, device, lexicon)
        # If the folder was replaced meanwhile, the parts that were read may be of two models.
        if _version(path) == before:
            return relator if corrections is None else relator.corrected(corrections, encoding)
