"""The words nearest to a query, which a model then sorts by relation."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import numpy as np
from safetensors.numpy import load_file, save_file

from lexrel.models.core.base import pack_words, unpack_words
from lexrel.process import MODEL_LOCK
from lexrel.vectors.pretrained.memo import FrozenNetwork, embed_once
from lexrel.vectors.table import Matrix, Vectors, VectorSource, unit_length

# Below this many words, encoding them again is quicker than keeping them.
_WORTH_KEEPING = 2000


def embed_many(source: VectorSource, words: Sequence[str]) -> Vectors:
    if source.name.startswith("hf:") and len(words) > _WORTH_KEEPING:
        return embed_once(cast(FrozenNetwork, source), words)
    with MODEL_LOCK:
        return source.embed(words)


@dataclass(frozen=True)
class WordIndex:
    words: list[str]
    rows: Matrix
    mean: Matrix
    # Set where the rows were reduced to their main axes, to keep a shipped index small.
    axes: Matrix | None = None

    @classmethod
    def of(cls, vectors: Vectors, dimensions: int | None = None) -> "WordIndex":
        matrix = unit_length(vectors.matrix)
        mean = matrix.mean(axis=0)
        centred = matrix - mean
        if dimensions is None:
            return cls(vectors.words, unit_length(centred), mean)
        axes = np.linalg.eigh(centred.T @ centred).eigenvectors[:, -dimensions:]
        return cls(vectors.words, unit_length(centred @ axes), mean, axes)

    def nearest(self, vector: Matrix, count: int) -> list[str]:
        query = unit_length(vector) - self.mean
        closeness = self.rows @ (query if self.axes is None else query @ self.axes)
        return [self.words[row] for row in np.argsort(-closeness, kind="stable")[:count]]

    def save(self, path: Path) -> None:
        tensors = {
            "words": pack_words(self.words),
            "rows": np.round(self.rows * 127 / np.abs(self.rows).max()).astype(np.int8),
            "mean": self.mean,
        }
        if self.axes is not None:
            tensors["axes"] = np.ascontiguousarray(self.axes, dtype=np.float16)
        save_file(tensors, path)

    @classmethod
    def load(cls, path: Path) -> "WordIndex":
        tensors = load_file(path)
        rows = unit_length(tensors["rows"].astype(np.float32))
        return cls(unpack_words(tensors["words"]), rows, tensors["mean"], tensors.get("axes"))
