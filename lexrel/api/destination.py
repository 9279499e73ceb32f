"""Decides which folders a model may be saved over."""

import json
from contextlib import suppress
from pathlib import Path

from lexrel.api.vector_sources import COPIED_VECTORS, local_files, read_sources
from lexrel.errors import LexrelError
from lexrel.files import check_permission
from lexrel.models.core.storage import DESCRIPTION, SOURCES, TRAINING_PAIRS, WEIGHTS
from lexrel.sources.verify import files_of

_TRANSFORMER_FILES = (".json", ".safetensors", ".model")


def model_files(folder: Path) -> set[Path]:
    """Return the files that lexrel wrote in a model's folder."""
    folder = folder.absolute()
    files = {folder / name for name in (DESCRIPTION, WEIGHTS, SOURCES, TRAINING_PAIRS)}
    with suppress(AttributeError, OSError, ValueError):
        checksummed = json.loads((folder / DESCRIPTION).read_bytes()).get("files_sha256", ())
        files |= {folder / Path(name).name for name in checksummed}
    try:
        sources = read_sources(folder, must_exist=False)
    except LexrelError:
        return files
    copied = set(local_files(sources))
    # A folder of format 1 has no list of the vector files that were copied into it. So in a copied
    # transformer, a file is the user's if it has an unusual suffix and is newer than the model.
    for place, name in sources.places().items():
        path = Path(name.removeprefix("hf:"))
        if place not in sources.checksums and path.parent == folder / COPIED_VECTORS / place:
            saved = (folder / SOURCES).stat().st_mtime
            copied.update(
                file
                for part, file in files_of(path).items()
                if not part or file.suffix in _TRANSFORMER_FILES or file.stat().st_mtime <= saved
            )
    return files | copied


def _is_model(folder: Path) -> bool:
    try:
        described = json.loads((folder / DESCRIPTION).read_bytes())
        return {"format_version", "architecture", "family", "weights_sha256"} <= described.keys()
    except (AttributeError, OSError, ValueError):
        return False


def check_destination(folder: Path, overwrite: bool) -> None:
    """Refuse to replace a folder, unless that is asked for and it holds only a model."""
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        if not _is_model(folder):
            raise LexrelError(f"{folder} exists and is not a lexrel model; choose another folder")
        if not overwrite:
            raise LexrelError(f"{folder} already holds a model; give --overwrite to replace it")
        own = model_files(folder)
        own |= {above for file in own for above in file.parents}
        for path in sorted(folder.absolute().rglob("*")):
            if path not in own and (path.is_symlink() or not path.is_dir()):
                stray = path.relative_to(folder.absolute())
                raise LexrelError(f"{folder} also holds {stray}, which replacing it would delete")
    check_permission(folder)
    if folder.resolve() == Path.cwd():
        raise LexrelError("a model cannot be saved over the current folder; name a new one")
