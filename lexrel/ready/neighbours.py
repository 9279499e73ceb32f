"""Searches for nearest neighbours by cosine. They are the candidates that a judge then labels."""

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

# Below this many words, encoding them again is quicker than caching their vectors on disk.
_WORTH_KEEPING = 2000
# A longer list is searched in parts, so that only one part's vectors are in memory.
_TERMS_AT_ONCE = 25_000
# The matrix of all cosines is computed in blocks of about this many.
_CELLS_AT_ONCE = 4_000_000
# Each term of a list is paired with this many neighbours, as its candidate synonyms.
NEIGHBOURS = 5
# A list yields at most this many pairs of neighbours, and that many more for each of its terms.
_NEIGHBOUR_PAIRS, _PAIRS_PER_TERM = 20_000, 2.5


def embed_many(source: VectorSource, words: Sequence[str]) -> Vectors:
    """Return the words' vectors. A transformer's vectors for a long list are cached on disk."""
    if source.name.startswith("hf:") and len(words) > _WORTH_KEEPING:
        return embed_once(cast(FrozenNetwork, source), words)
    with MODEL_LOCK:
        return source.embed(words)


@dataclass(frozen=True)
class WordIndex:
    """Words with their centred, unit-length vectors, to be searched for a term's neighbours."""

    words: list[str]
    rows: Matrix
    mean: Matrix
    # The principal axes to which the rows were reduced, if any. They keep the shipped index small.
    axes: Matrix | None = None

    @classmethod
    def of(cls, vectors: Vectors, dimensions: int | None = None) -> "WordIndex":
        """Index the vectors, reduced by PCA to `dimensions` if that is given."""
        matrix = unit_length(vectors.matrix)
        mean = matrix.mean(axis=0)
        centred = matrix - mean
        if dimensions is None:
            return cls(vectors.words, unit_length(centred), mean)
        axes = np.linalg.eigh(centred.T @ centred).eigenvectors[:, -dimensions:]
        return cls(vectors.words, unit_length(centred @ axes), mean, axes)

    def nearest(self, source: VectorSource, term: str, count: int) -> list[str]:
        """Return the words nearest to a term. `source` must be the one that gave their vectors."""
        query = unit_length(embed_many(source, [term]).matrix[0]) - self.mean
        closeness = self.rows @ (query if self.axes is None else query @ self.axes)
        return [self.words[row] for row in np.argsort(-closeness, kind="stable")[:count]]

    def save(self, path: Path) -> None:
        """Write the index as safetensors, with its rows quantised to eight bits a value."""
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


def nearest(source: VectorSource, query: str, terms: list[str], count: int) -> list[str]:
    """Return the `count` terms that lie nearest to the query, or all if there are no more."""
    if len(terms) <= count:
        return terms
    if len(terms) > (size := max(_TERMS_AT_ONCE, 2 * count)):
        parts = (terms[start : start + size] for start in range(0, len(terms), size))
        best = [term for part in parts for term in nearest(source, query, part, count)]
        return nearest(source, query, best, count)
    return WordIndex.of(embed_many(source, terms)).nearest(source, query, count)


def best_matches(
    rows: Matrix, count: int, bonus: np.ndarray | float = 0, only: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """For each unit-length row, return the others with the highest cosine plus their `bonus`.

    The best come first. The second array holds their scores. `only` names the rows to answer for.
    """
    asked = np.arange(len(rows)) if only is None else only
    count, size = min(count, len(rows) - 1), max(1, _CELLS_AT_ONCE // len(rows))
    others, scores = np.empty((len(asked), count), int), np.empty((len(asked), count), np.float32)
    for start in range(0, len(asked), size):
        own = asked[start : start + size]
        block = rows[own] @ rows.T
        block += bonus
        block[np.arange(len(own)), own] = -np.inf
        for row, closeness in enumerate(block, start):
            best = np.argpartition(closeness, -count)[-count:]
            others[row] = best[np.argsort(-closeness[best], kind="stable")]
            scores[row] = closeness[others[row]]
    return others, scores


def near_pairs(others: np.ndarray, cosines: np.ndarray) -> list[tuple[int, int]]:
    """Pair each row with those that `best_matches` found, and return the nearest pairs first."""
    # The pairs stay in arrays, since as tuples they would take several times the memory.
    pairs = np.sort([np.arange(len(others)).repeat(others.shape[1]), others.ravel()], axis=0).T
    pairs, first = np.unique(pairs, axis=0, return_index=True)
    most = _NEIGHBOUR_PAIRS + round(_PAIRS_PER_TERM * len(others))
    best = pairs[np.argsort(-cosines.ravel()[first], kind="stable")[:most]]
    return list(zip(best[:, 0].tolist(), best[:, 1].tolist(), strict=True))


def cosines_and_margins(rows: Matrix) -> dict[tuple[int, int], tuple[float, float]]:
    """Return the cosine and the margin of each unit-length row with each of its neighbours.

    A pair's margin is its cosine minus the mean cosine of its terms' third to fifth neighbours.
    An encoder puts all the words that it barely knows close together, and only the margin tells
    two of those from real synonyms.
    """
    others, cosines = best_matches(rows, NEIGHBOURS)
    # In a list that is too short to have such neighbours, the margin is the cosine itself.
    density = cosines[:, 2:].mean(axis=1) if len(rows) > NEIGHBOURS + 1 else np.zeros(len(rows))
    margins = cosines - (density[:, None] + density[others]) / 2
    return {
        (min(row, other), max(row, other)): (float(cosines[row, rank]), float(margins[row, rank]))
        for row, near in enumerate(others.tolist())
        for rank, other in enumerate(near)
    }
