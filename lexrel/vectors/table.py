"""The table of vectors that all of lexrel passes around: a word list with a float32 matrix."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Protocol, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from lexrel.errors import LexrelError
from lexrel.files import atomic

Matrix: TypeAlias = NDArray[np.float32]

FORMAT_VERSION = 1
# A cross-encoder's vector for a pair starts with these logits.
NLI_LABELS = ("contradiction", "entailment", "neutral")


class VectorSource(Protocol):
    """Anything that gives vectors for words: stored vectors, a transformer, or a table."""

    @property
    def name(self) -> str:
        """What messages and saved models call the source."""

    def embed(self, words: Sequence[str]) -> "Vectors":
        """Return a table that has a row for each of the words. No row is all zeros."""


@dataclass(frozen=True, eq=False)
class Vectors:
    """A table with one row for each word.

    It can also serve as a `VectorSource` or a `Lexicon` for the words that it holds.
    """

    words: list[str]
    matrix: Matrix
    # The name of the `VectorSource` or the file that the rows came from.
    source: str = ""
    # Words that the source lacks, whose rows were built by the subword back-off.
    unknown: frozenset[str] = frozenset()

    @property
    def name(self) -> str:
        return self.source

    def embed(self, words: Sequence[str]) -> Self:
        """Return the whole table, which must already hold the words."""
        return self

    @cached_property
    def index(self) -> dict[str, int]:
        """The number of each word's row."""
        return {word: row for row, word in enumerate(self.words)}

    @property
    def dimensions(self) -> int:
        return int(self.matrix.shape[1])

    def get(self, word: str) -> Matrix | None:
        """The row of exactly this spelling, or None."""
        return self.matrix[self.index[word]] if word in self.index else None

    def sample(self) -> list[str]:
        """All of the words, for the back-off to learn from."""
        return self.words

    def rows(self, words: Iterable[str]) -> Matrix:
        """The matrix of these words' rows, in their order. A missing word is an error."""
        try:
            return self.matrix[[self.index[word] for word in words]]
        except KeyError as error:
            raise LexrelError(f"the table of {self.source} vectors has no row {error}") from None

    def coverage(self, words: Iterable[str]) -> float:
        """The share of the distinct words that have a real vector, rather than an estimate."""
        distinct = set(words)
        return len((distinct & self.index.keys()) - self.unknown) / max(len(distinct), 1)

    def save(self, path: Path) -> None:
        """Write the table to one safetensors file, atomically."""
        # The description is a tensor because safetensors caps its header at 100 MB.
        description = {
            "format_version": FORMAT_VERSION,
            "source": self.source,
            "words": self.words,
            "unknown": sorted(self.unknown),
        }
        encoded = np.frombuffer(json.dumps(description).encode(), dtype=np.uint8)
        with atomic(path) as draft:
            save_file({"matrix": np.ascontiguousarray(self.matrix), "description": encoded}, draft)

    @classmethod
    def load(cls, path: Path) -> "Vectors":
        """Read a table that `save` wrote."""
        try:
            tensors = load_file(path)
            description = json.loads(tensors["description"].tobytes())
            if description["format_version"] > FORMAT_VERSION:
                raise LexrelError(f"{path} was written by a newer lexrel; upgrade to read it")
            unknown = frozenset(description["unknown"])
            return cls(description["words"], tensors["matrix"], description["source"], unknown)
        except (SafetensorError, KeyError, ValueError) as error:
            raise LexrelError(f"{path} is not a whole lexrel vector table: {error}") from None


def unit_length(matrix: Matrix) -> Matrix:
    """Scale a vector, or each row of a matrix, to length 1. A vector of zeros stays zeros."""
    return matrix / np.maximum(np.linalg.norm(matrix, axis=-1, keepdims=True), 1e-12)
