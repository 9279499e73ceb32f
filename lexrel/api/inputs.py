"""A saved model's inputs: its training pairs, and where it gets the vectors of any word."""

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

CARRIED_VECTORS = "vectors"


def decoded_pairs(parquet: bytes) -> Pairs:
    import polars as pl

    try:
        return pl.read_parquet(io.BytesIO(parquet), columns=["left", "right", "label"])
    except (OSError, pl.exceptions.PolarsError) as error:
        raise LexrelError(f"the model's {TRAINING_PAIRS} is damaged: {error}") from None


def open_features(model: FeatureNeeds, sources: Sources, device: str | None = None) -> Features:
    def cross_encoders() -> Iterator[VectorSource]:
        from lexrel.vectors.pretrained.cross_encoder import CrossEncoder  # It imports torch.

        yield from (CrossEncoder(settings, device) for settings in sources.cross_encoders)

    def space(role: str) -> VectorSource:
        return open_source(sources.spaces[role], device, sources.own_pooling)

    return Features.of(model, space, cross_encoders())


def open_checked(model: FeatureNeeds, sources: Sources, device: str | None) -> Features:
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
    path = Path(name.removeprefix("hf:")).expanduser()
    return None if name in NAMED or (name.startswith("hf:") and not path.is_dir()) else path


def _at(path: Path | str, name: str) -> str:
    return "hf:" * name.startswith("hf:") + str(path)


def pinned(sources: Sources) -> Sources:
    """Return the sources with absolute paths, and a checksum for each local file that had none."""
    checksums = dict(sources.checksums)

    def pin(name: str, place: str) -> str:
        if (path := _local_path(name)) is None:
            return name
        if place not in checksums:
            checksums[place] = {part: content_digest(file) for part, file in files_of(path).items()}
        return _at(path.absolute(), name)

    return sources.renamed(pin).model_copy(update={"checksums": checksums})


def local_files(sources: Sources) -> dict[Path, str]:
    """Map each local file that has a checksum to that checksum."""
    return {
        Path(name.removeprefix("hf:"), part): checksum
        for place, name in sources.places().items()
        for part, checksum in sources.checksums.get(place, {}).items()
    }


def _verify(found: Sources, known_as: Sources) -> None:
    for (file, checksum), shown in zip(
        local_files(found).items(), local_files(known_as), strict=True
    ):
        if not file.is_file() or content_digest(file) != checksum:
            raise LexrelError(
                f"{shown} does not match its checksum: it is not what the model was trained with"
            )


def carry_sources(sources: Sources, folder: Path) -> Sources:
    """Copy local vectors into a model's folder, so that it can be moved."""
    sources = pinned(sources)

    def carried(name: str, place: str) -> str:
        if place not in sources.checksums:
            return name
        origin = Path(name.removeprefix("hf:"))
        copy = folder / CARRIED_VECTORS / place / origin.name
        for part in sources.checksums[place]:
            (copy / part).parent.mkdir(parents=True, exist_ok=True)
            if (origin / part).is_file():
                shutil.copyfile(origin / part, copy / part)
        return _at(f"./{copy.relative_to(folder).as_posix()}", name)

    moved = sources.renamed(carried)
    _verify(_anchored(moved, folder), sources)
    return moved


def _anchored(sources: Sources, folder: Path) -> Sources:
    def anchored(name: str, _: str) -> str:
        path = name.removeprefix("hf:")
        return _at((folder / path).absolute(), name) if path.startswith("./") else name

    return sources.renamed(anchored)


def read_sources(folder: Path, whole: bool = True) -> Sources:
    """Read a model folder's sources. With `whole`, fail if vectors that it carried are gone."""
    try:
        sources = Sources.parse(json.loads((folder / SOURCES).read_bytes()), SOURCES)
        for path in (name.removeprefix("hf:") for name in sources.places().values()):
            if whole and path.startswith("./") and not (folder / path).exists():
                raise LexrelError(f"{path} is missing")
    except (LexrelError, OSError, ValueError) as error:
        raise LexrelError(f"{folder} is damaged: {error}") from None
    return _anchored(sources, folder)
