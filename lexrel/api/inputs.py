"""Where a saved model gets its vectors, for any word."""

import json
import shutil
from functools import cached_property
from pathlib import Path

from lexrel.errors import LexrelError
from lexrel.files import write_json
from lexrel.models.core.features import Features, Lookup
from lexrel.settings import Settings
from lexrel.vectors.settings import CrossEncoderSettings
from lexrel.vectors.sources import NAMED, VectorSource, open_source

SOURCES = "sources.json"
CARRIED_VECTORS = "vectors"


class Sources(Settings):
    spaces: dict[str, str]
    cross_encoders: tuple[CrossEncoderSettings, ...] = ()
    # Set when every training word was in lower case.
    lowercase: bool = False


def _local(name: str) -> Path | None:
    """The file or folder that a source's name points to, if it is not one to download."""
    path = Path(name.removeprefix("hf:")).expanduser()
    return None if name in NAMED or (name.startswith("hf:") and not path.is_dir()) else path


def _lookup(source: VectorSource) -> Lookup:
    return lambda keys: source.embed(keys).rows(keys)


class Inputs:
    def __init__(self, sources: Sources) -> None:
        self.sources = sources

    @cached_property
    def spaces(self) -> dict[str, VectorSource]:
        return {space: open_source(name) for space, name in self.sources.spaces.items()}

    @cached_property
    def cross_encoders(self) -> list[VectorSource]:
        if not self.sources.cross_encoders:
            return []
        from lexrel.vectors.cross_encoder import CrossEncoder

        return [CrossEncoder(settings) for settings in self.sources.cross_encoders]

    def features(self) -> Features:
        spaces = {space: _lookup(source) for space, source in self.spaces.items()}
        return Features(spaces, [_lookup(source) for source in self.cross_encoders])

    def pinned(self) -> Sources:
        """The same sources, each Hugging Face model with its exact revision."""
        return Sources(
            spaces={
                space: source.name if source.name.startswith("hf:") else self.sources.spaces[space]
                for space, source in self.spaces.items()
            },
            cross_encoders=tuple(
                CrossEncoderSettings.model_validate_json(source.name)
                for source in self.cross_encoders
            ),
            lowercase=self.sources.lowercase,
        )

    def save(self, folder: Path) -> None:
        """Local vectors are copied in, so that the folder can be moved."""

        def carried(name: str, place: str) -> str:
            origin = _local(name)
            if origin is None:
                return name
            copy = folder / CARRIED_VECTORS / place / origin.name
            copy.parent.mkdir(parents=True)
            (shutil.copytree if origin.is_dir() else shutil.copyfile)(origin, copy)
            return "hf:" * name.startswith("hf:") + f"./{copy.relative_to(folder).as_posix()}"

        described = self.sources.model_dump(mode="json")
        described["spaces"] = {
            space: carried(name, f"space-{number}")
            for number, (space, name) in enumerate(self.sources.spaces.items())
        }
        for number, encoder in enumerate(described["cross_encoders"]):
            name = carried(f"hf:{encoder['model']}", f"cross-encoder-{number}")
            encoder["model"] = name.removeprefix("hf:")
        write_json(folder / SOURCES, described)

    @classmethod
    def load(cls, folder: Path) -> "Inputs":
        def anchored(name: str) -> str:
            path = name.removeprefix("hf:")
            if not path.startswith("./"):
                return name
            if not (folder / path).exists():
                raise LexrelError(f"{path} is missing")
            return name.removesuffix(path) + str((folder / path).absolute())

        try:
            saved = Sources.parse(json.loads((folder / SOURCES).read_bytes()), SOURCES)
            spaces = {space: anchored(name) for space, name in saved.spaces.items()}
            encoders = [
                e.model_copy(update={"model": anchored(e.model)}) for e in saved.cross_encoders
            ]
        except (LexrelError, OSError, ValueError) as error:
            raise LexrelError(f"{folder} is damaged: {error}") from None
        return cls(
            Sources(spaces=spaces, cross_encoders=tuple(encoders), lowercase=saved.lowercase)
        )
