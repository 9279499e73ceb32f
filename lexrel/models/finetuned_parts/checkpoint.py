"""A fine-tuning run's progress, saved after each epoch so that an interrupted run can resume."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from lexrel.errors import LexrelError
from lexrel.files import atomic
from lexrel.models.core.base import State, under_prefix, with_prefix

# The fields of a `Checkpoint` that hold named arrays, and those that hold a number for each epoch.
_TABLES = ("best", "latest", "optimizer")
_LISTS = ("likelihoods", "scores", "cpu_seconds")


@dataclass
class Checkpoint:
    """All that is needed to go on with a run after its last finished epoch."""

    # The weights of the best epoch, those of the latest, and the optimizer's state. A finished run
    # keeps only the best weights.
    best: State = field(default_factory=dict)
    latest: State = field(default_factory=dict)
    optimizer: State = field(default_factory=dict)
    # Each of these lists has one entry for each finished epoch.
    likelihoods: list[float] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)
    cpu_seconds: list[float] = field(default_factory=list)

    @property
    def epochs(self) -> int:
        """The number of finished epochs."""
        return len(self.likelihoods)

    @property
    def epochs_since_best(self) -> int:
        """The number of epochs since the one with the highest validation likelihood."""
        return self.epochs - 1 - int(np.argmax(self.likelihoods)) if self.epochs else 0

    def save(self, file: Path) -> None:
        """Write the checkpoint atomically, so that an interruption leaves the previous one."""
        arrays = {name: np.array(getattr(self, name)) for name in _LISTS}
        for table in _TABLES:
            arrays |= with_prefix(f"{table}/", getattr(self, table))
        with atomic(file) as draft:
            draft.write_bytes(save(arrays))

    @classmethod
    def load(cls, file: Path) -> Self:
        """Read a checkpoint, or return an empty one if the file does not exist."""
        try:
            arrays = load(file.read_bytes()) if file.exists() else {}
        except SafetensorError:
            raise LexrelError(f"{file} is damaged; remove it, to train from the start") from None
        tables: dict[str, Any] = {table: under_prefix(f"{table}/", arrays) for table in _TABLES}
        lists = {name: arrays[name].tolist() for name in _LISTS if name in arrays}
        return cls(**tables, **lists)
