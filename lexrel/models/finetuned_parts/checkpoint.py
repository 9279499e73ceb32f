"""A fine-tuning run's progress, saved after each epoch so that an interrupted run can resume."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self, TypeAlias

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from lexrel.errors import LexrelError
from lexrel.files import atomic

Arrays: TypeAlias = dict[str, np.ndarray]
_TABLES = ("best", "latest", "optimizer")
_LISTS = ("likelihoods", "scores", "cpu_seconds")


@dataclass
class Checkpoint:
    # The weights of the best epoch, those of the latest, and the optimizer's state. A finished run
    # keeps only the best weights.
    best: Arrays = field(default_factory=dict)
    latest: Arrays = field(default_factory=dict)
    optimizer: Arrays = field(default_factory=dict)
    # Each of these lists has one entry for each finished epoch.
    likelihoods: list[float] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)
    cpu_seconds: list[float] = field(default_factory=list)

    @property
    def epochs(self) -> int:
        return len(self.likelihoods)

    @property
    def epochs_since_best(self) -> int:
        return self.epochs - 1 - int(np.argmax(self.likelihoods)) if self.epochs else 0

    def save(self, file: Path) -> None:
        arrays = {name: np.array(getattr(self, name)) for name in _LISTS}
        for table in _TABLES:
            arrays |= {f"{table}/{name}": array for name, array in getattr(self, table).items()}
        with atomic(file) as draft:
            draft.write_bytes(save(arrays))

    @classmethod
    def load(cls, file: Path) -> Self:
        """Read a checkpoint, or return an empty one if the file does not exist."""
        try:
            arrays = load(file.read_bytes()) if file.exists() else {}
        except SafetensorError:
            raise LexrelError(f"{file} is damaged; remove it, to train from the start") from None
        found = cls()
        for key, array in arrays.items():
            kind, _, name = key.partition("/")
            if name:
                getattr(found, kind)[name] = array
            else:
                setattr(found, kind, array.tolist())
        return found
