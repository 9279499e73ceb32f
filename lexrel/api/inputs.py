"""Where a saved model gets its vectors, for any word."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from lexrel.errors import LexrelError
from lexrel.models.core.features import Features, Reader, Sources
from lexrel.models.core.storage import SOURCES
from lexrel.vectors.sources import NAMED, open_source
from lexrel.vectors.table import VectorSource

CARRIED_VECTORS = "vectors"


def open_features(model: Reader, sources: Sources) -> Features:
    def cross_encoders() -> Iterator[VectorSource]:
        from lexrel.encoders.cross_encoder import CrossEncoder  # It imports torch.

        yield from map(CrossEncoder, sources.cross_encoders)

    return Features.of(model, lambda space: open_source(sources.spaces[space]), cross_encoders())


def carry_sources(sources: Sources, folder: Path) -> Sources:
    """Copy local vectors into a model's folder, so that it can be moved."""

    def carried(name: str, place: str) -> str:
        origin = Path(name.removeprefix("hf:")).expanduser()
        if name in NAMED or (name.startswith("hf:") and not origin.is_dir()):
            return name
        copy = folder / CARRIED_VECTORS / place / origin.name
        copy.parent.mkdir(parents=True)
        (shutil.copytree if origin.is_dir() else shutil.copyfile)(origin, copy)
        return "hf:" * name.startswith("hf:") + f"./{copy.relative_to(folder).as_posix()}"

    return sources.renamed(carried)


def read_sources(folder: Path) -> Sources:
    def anchored(name: str, _: str) -> str:
        path = name.removeprefix("hf:")
        if not path.startswith("./"):
            return name
        if not (folder / path).exists():
            raise LexrelError(f"{path} is missing")
        return name.removesuffix(path) + str((folder / path).absolute())

    try:
        return Sources.parse(json.loads((folder / SOURCES).read_bytes()), SOURCES).renamed(anchored)
    except (LexrelError, OSError, ValueError) as error:
        raise LexrelError(f"{folder} is damaged: {error}") from None
