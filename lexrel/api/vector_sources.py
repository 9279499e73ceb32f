"""Where a saved model gets its vectors: opening, checking and copying those sources."""

import io
import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from lexrel.errors import LexrelError
from lexrel.models.core.features import FeatureNeeds, Features, Sources
from lexrel.models.core.storage import SOURCES, TRAINING_PAIRS
from lexrel.pairs.table import Pairs
from lexrel.sources.verify import content_digest, files_of
from lexrel.vectors.sources import NAMED, open_source
from lexrel.vectors.table import VectorSource

COPIED_VECTORS = "vectors"


def decode_pairs(parquet: bytes) -> Pairs:
    """Read the training pairs that a model folder holds."""
    import polars as pl

    try:
        return pl.read_parquet(io.BytesIO(parquet), columns=["left", "right", "label"])
    except (OSError, pl.exceptions.PolarsError) as error:
        raise LexrelError(f"the model's {TRAINING_PAIRS} is damaged: {error}") from None


def open_features(model: FeatureNeeds, sources: Sources, device: str | None = None) -> Features:
    """Open those of the vector spaces and cross-encoders that the model reads."""

    def cross_encoders() -> Iterator[VectorSource]:
        from lexrel.vectors.pretrained.cross_encoder import CrossEncoder  # It imports torch.

        yield from (CrossEncoder(settings, device) for settings in sources.cross_encoders)

    def space(role: str) -> VectorSource:
        return open_source(sources.spaces[role], device, sources.own_pooling)

    return Features.of(model, space, cross_encoders())


def open_verified_features(model: FeatureNeeds, sources: Sources, device: str | None) -> Features:
    """Open a model's features, and check that any local vectors are those that it learnt from."""
    if not sources.checksums:
        return open_features(model, sources, device)
    try:
        features = open_features(model, sources, device)
        for source in (*features.spaces.values(), *features.cross_encoders):
            source.embed([])
    finally:  # If a file has changed, that explains any error in opening it, so report that.
        _verify(sources, sources)
    return features


def _local_path(name: str) -> Path | None:
    """Return the file or folder that a source names, or None for one that is downloaded."""
    path = Path(name.removeprefix("hf:")).expanduser()
    return None if name in NAMED or (name.startswith("hf:") and not path.is_dir()) else path


def _with_path(path: Path | str, name: str) -> str:
    """Return the source's name with another path, keeping the prefix that marks a transformer."""
    return f"hf:{path}" if name.startswith("hf:") else str(path)


def pin_sources(sources: Sources) -> Sources:
    """Return the sources with absolute paths, and a checksum for each local file that had none."""
    checksums = dict(sources.checksums)

    def pin(name: str, place: str) -> str:
        if (path := _local_path(name)) is None:
            return name
        if place not in checksums:
            checksums[place] = {part: content_digest(file) for part, file in files_of(path).items()}
        return _with_path(path.absolute(), name)

    return sources.renamed(pin).model_copy(update={"checksums": checksums})


def local_files(sources: Sources) -> dict[Path, str]:
    """Map each local file that has a checksum to that checksum."""
    return {
        Path(name.removeprefix("hf:"), part): checksum
        for place, name in sources.places().items()
        for part, checksum in sources.checksums.get(place, {}).items()
    }


def _verify(found: Sources, known_as: Sources) -> None:
    """Refuse a local file that does not match its checksum, and name it as `known_as` does."""
    for (file, checksum), shown in zip(
        local_files(found).items(), local_files(known_as), strict=True
    ):
        if not file.is_file() or content_digest(file) != checksum:
            raise LexrelError(
                f"{shown} does not match its checksum: it is not what the model was trained with"
            )


def copy_sources(sources: Sources, folder: Path) -> Sources:
    """Copy local vectors into a model's folder, so that it can be moved."""
    sources = pin_sources(sources)

    def copied(name: str, place: str) -> str:
        if place not in sources.checksums:
            return name
        origin = Path(name.removeprefix("hf:"))
        copy = folder / COPIED_VECTORS / place / origin.name
        for part in sources.checksums[place]:
            (copy / part).parent.mkdir(parents=True, exist_ok=True)
            if (origin / part).is_file():
                shutil.copyfile(origin / part, copy / part)
        return _with_path(f"./{copy.relative_to(folder).as_posix()}", name)

    moved = sources.renamed(copied)
    _verify(_resolve_paths(moved, folder), sources)
    return moved


def _resolve_paths(sources: Sources, folder: Path) -> Sources:
    """Make absolute the paths that are relative to the model's folder."""

    def resolved(name: str, _: str) -> str:
        path = name.removeprefix("hf:")
        return _with_path((folder / path).absolute(), name) if path.startswith("./") else name

    return sources.renamed(resolved)


def read_sources(folder: Path, must_exist: bool = True) -> Sources:
    """Read a model folder's sources. With `must_exist`, fail if its copied vectors are gone."""
    try:
        sources = Sources.parse(json.loads((folder / SOURCES).read_bytes()), SOURCES)
        for path in (name.removeprefix("hf:") for name in sources.places().values()):
            if must_exist and path.startswith("./") and not (folder / path).exists():
                raise LexrelError(f"{path} is missing")
    except (LexrelError, OSError, ValueError) as error:
        raise LexrelError(f"{folder} is damaged: {error}") from None
    return _resolve_paths(sources, folder)
