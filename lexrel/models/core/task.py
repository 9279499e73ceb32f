"""What a model learns: the labels, their inverses and the metric to maximise."""

from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from lexrel.evaluation.metrics import NO_RANDOM
from lexrel.evaluation.ranking import SPEARMAN
from lexrel.pairs.ratings import ratings
from lexrel.pairs.table import Pairs
from lexrel.settings import Settings

MAX_LABELS = 50
# In a graded task each pair has a numeric rating. These two stand in for the labels, and a model
# says where a pair lies between them.
SCALE_ENDS = ("low", "high")


class Task(Settings):
    """A classification of word pairs into labels or, if it is graded, a prediction of ratings."""

    # If there are two labels, the second is the positive one.
    labels: tuple[str, ...] = Field(min_length=2, max_length=MAX_LABELS)
    # The metric to maximise on validation pairs. With more than two labels, f1 is macro-F1.
    objective: Literal["f1", "weighted_f1", "weighted_f1_no_random", "spearman"] = "f1"
    # Maps the label of (a, b) to the label of (b, a), for the labels whose inverse is known.
    inverses: dict[str, str] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _graded_needs_no_labels(cls, given: Any) -> Any:
        graded = isinstance(given, dict) and given.get("objective") == SPEARMAN
        return {"labels": SCALE_ENDS} | given if graded else given

    @model_validator(mode="after")
    def _fits_its_labels(self) -> Self:
        if self.objective == NO_RANDOM and (self.labels[0] != "random" or len(self.labels) < 3):
            raise ValueError(f"{NO_RANDOM} needs three labels or more, of which random is first")
        if self.graded and self.labels != SCALE_ENDS:
            raise ValueError(f"with {SPEARMAN} each pair's label is a number, so give no labels")
        return self

    @property
    def graded(self) -> bool:
        """Whether pairs have numeric ratings in place of labels."""
        return self.objective == SPEARMAN

    @property
    def binary(self) -> bool:
        """Whether this is a classification into exactly two labels."""
        return len(self.labels) == 2 and not self.graded

    @property
    def symmetric(self) -> bool:
        """Whether every pair keeps its label when its two words are swapped."""
        return all(self.inverses.get(label) == label for label in self.labels)

    @property
    def inverse_indices(self) -> dict[int, int]:
        """Maps a label's index to that of its inverse, for the labels whose inverse is known."""
        known = (pair for pair in self.inverses.items() if set(pair) <= set(self.labels))
        return {self.labels.index(label): self.labels.index(inverse) for label, inverse in known}

    @property
    def inverse_permutation(self) -> list[int] | None:
        """The index of each label's inverse, or None if any label has no known inverse.

        Indexing the columns of a pair's probabilities with it gives those of the reversed pair.
        """
        known = self.inverse_indices
        return [known[index] for index in sorted(known)] if len(known) == len(self.labels) else None

    @property
    def metric(self) -> str:
        """The name of the metric by which models are compared on this task."""
        return "macro_f1" if len(self.labels) > 2 and self.objective == "f1" else self.objective

    def targets(self, pairs: Pairs) -> np.ndarray:
        """Return the index of each pair's label or, in a graded task, its rating."""
        if self.graded:
            return ratings(pairs)
        numbers = {label: number for number, label in enumerate(self.labels)}
        return np.array([numbers[label] for label in pairs["label"]], dtype=np.int64)
