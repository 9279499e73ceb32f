"""What a model is asked to tell apart."""

from typing import Literal

import numpy as np
from pydantic import Field

from lexrel.pairs.table import Pairs
from lexrel.settings import Settings

MAX_LABELS = 50


class Task(Settings):
    # Of two labels, the second is the positive one.
    labels: tuple[str, ...] = Field(min_length=2, max_length=MAX_LABELS)
    # What validation maximises. With more than two labels, f1 means their mean.
    objective: Literal["f1", "weighted_f1"] = "f1"
    # The label of (b, a) for each label of (a, b); empty where that is not known.
    inverses: dict[str, str] = Field(default_factory=dict)

    @property
    def symmetric(self) -> bool:
        return all(self.inverses.get(label) == label for label in self.labels)

    @property
    def metric(self) -> str:
        """The one figure by which a model is judged."""
        return "macro_f1" if len(self.labels) > 2 and self.objective == "f1" else self.objective

    def targets(self, pairs: Pairs) -> np.ndarray:
        numbers = {label: number for number, label in enumerate(self.labels)}
        return np.array([numbers[label] for label in pairs["label"]], dtype=np.int64)
