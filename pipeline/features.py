"""The stored vector tables, as a model reads them."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from lexrel.models.core.base import Model
from lexrel.models.core.features import Features
from lexrel.vectors.settings import CrossEncoderSettings
from lexrel.vectors.table import Vectors
from pipeline import paths


@dataclass(frozen=True)
class Tables:
    spaces: dict[str, Vectors]
    readings: list[Vectors]

    @staticmethod
    def space(group: str, name: str) -> Vectors:
        kind = {"words": "words", "encoder": "pretrained"}.get(name, "contexts")
        return Vectors.load(paths.FEATURES / kind / group / f"{name}.safetensors")

    @classmethod
    def of(cls, model: Model, group: str) -> "Tables":
        spaces = {name: cls.space(group, name) for name in model.spaces}
        folder = paths.FEATURES / "pretrained" / group / "readings"
        files = sorted(folder.iterdir()) if model.uses_cross_encoder else []
        return cls(spaces, [Vectors.load(file) for file in files])

    @property
    def features(self) -> Features:
        spaces = {space: table.rows for space, table in self.spaces.items()}
        return Features(spaces, [table.rows for table in self.readings])

    @property
    def cross_encoders(self) -> list[CrossEncoderSettings]:
        return [CrossEncoderSettings.model_validate_json(table.source) for table in self.readings]

    @property
    def pretrained(self) -> bool:
        sources = [table.source for table in self.spaces.values()]
        return bool(self.readings) or any(source.startswith("hf:") for source in sources)

    @property
    def label(self) -> str:
        """The sources' short names, for the `vectors` column of the results."""
        names = [table.source for table in self.spaces.values()]
        names += [settings.model for settings in self.cross_encoders]
        short = (PurePosixPath(name.partition("@")[0]).name for name in names)
        return "+".join(dict.fromkeys(short)) or "none"
