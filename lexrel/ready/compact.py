"""Vectors quantised to four bits a value, so that they are small enough to ship.

The network's training uses this code, so a change to it makes that training out of date.
"""

import zlib
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from lexrel.ready.lexicon.forms import Forms
from lexrel.ready.packing import to_lines
from lexrel.vectors.table import Matrix, Vectors, unit_length

# The 16 levels of a value run from 0 to 15, and this point between them stands for the mean.
_MIDDLE = 7.5
# The step, in standard deviations, at which 16 levels lose the least of a normal distribution.
_STEP = 0.335
# An unknown word is split into known words of at least this many letters.
_SHORTEST_PART = 3
_REMEMBERED_WORDS = 20_000
# A search expands this many rows at a time, so that the whole table is never in memory as floats.
_BLOCK_ROWS = 1024


def squeeze(matrix: Matrix) -> dict[str, np.ndarray]:
    """Quantise a matrix into the arrays that `expand` reads. Two columns share each byte."""
    centre, spread = matrix.mean(axis=0), matrix.std(axis=0)
    standard = (matrix - centre) / spread
    steps = (_STEP * np.sqrt((standard**2).mean(axis=1, keepdims=True))).astype(np.float16)
    levels = np.clip(np.round(standard / steps + _MIDDLE), 0, 15).astype(np.uint8)
    codes = levels[:, ::2] << 4 | levels[:, 1::2]
    return {"codes": codes, "steps": steps, "centre": centre, "spread": spread}


def expand(squeezed: Mapping[str, np.ndarray], rows: np.ndarray | slice | int) -> Matrix:
    """Return some rows of a matrix that `squeeze` has quantised, as floats."""
    codes = squeezed["codes"][rows]
    matrix = np.empty((*codes.shape[:-1], 2 * codes.shape[-1]), dtype=np.float32)
    matrix[..., ::2], matrix[..., 1::2] = codes >> 4, codes & 15
    matrix -= _MIDDLE
    matrix *= squeezed["steps"][rows]
    matrix *= squeezed["spread"]
    matrix += squeezed["centre"]
    return matrix


class CompactWords:
    """The ready model's word table.

    A phrase gets the mean of its words, and a word that the table lacks gets the vector of its
    lemma or of its parts.
    """

    name = "the ready model's word table"

    def __init__(self, arrays: Mapping[str, np.ndarray], forms: Forms) -> None:
        self._arrays, self._forms = arrays, forms
        self.words = to_lines(arrays["words"])
        self._rows = dict(zip(self.words, range(len(self.words)), strict=True))
        self.dimensions = len(arrays["centre"])
        self._word = lru_cache(_REMEMBERED_WORDS)(self._word_vector)

    def __contains__(self, word: str) -> bool:
        return word in self._rows

    def row(self, word: str) -> int | None:
        """Return the table's row for the word or else for its lemma, or None if it has neither."""
        spellings = (word, *(found.lemma for found in self._forms.lemmas(word)))
        return next((self._rows[each] for each in spellings if each in self._rows), None)

    def _word_vector(self, word: str) -> Matrix:
        """Return a word's vector. An unknown word gets the sum of the known words inside it."""
        if (row := self.row(word)) is not None:
            return unit_length(expand(self._arrays, row))
        # Noise that is seeded by the word keeps different unknown words apart from each other.
        noise = np.random.default_rng(zlib.crc32(word.encode())).random(self.dimensions) - 0.5
        total, rest = 0.5 * unit_length(noise.astype(np.float32)), word
        while len(rest) >= _SHORTEST_PART and word.isalpha():
            ends = range(len(rest), _SHORTEST_PART - 1, -1)
            end = next((end for end in ends if rest[:end] in self._rows), 1)
            if end > 1:
                total = total + end / len(word) * self._word_vector(rest[:end])
            rest = rest[end:]
        return unit_length(total)

    def vector(self, term: str) -> Matrix:
        """Return the unit-length vector of any lower-case word or phrase."""
        words = [term] if term in self._rows else self._forms.respelt(term)
        vectors = [self._word(word) for word in words]
        if len(words) > 1 and (solid := "".join(words)).isalpha() and self.row(solid) is not None:
            # A phrase that is also written as one word, like "door mat", gets half of that vector.
            vectors += [self._word(solid)] * len(words)
        return unit_length(np.sum(vectors, axis=0))

    def embed(self, words: Sequence[str]) -> Vectors:
        """Return a table with the vector of each distinct term."""
        distinct = list(dict.fromkeys(words))
        row = np.dtype((np.float32, self.dimensions))
        return Vectors(
            distinct, np.fromiter(map(self.vector, distinct), row, len(distinct)), self.name
        )

    def closeness(self, one: str, other: str) -> float:
        """Return the cosine of two terms."""
        return float(self.vector(one) @ self.vector(other))

    def closeness_to_all(self, term: str) -> Matrix:
        """Return the term's cosine with each of `words`."""
        vector = self.vector(term)
        blocks = (slice(at, at + _BLOCK_ROWS) for at in range(0, len(self.words), _BLOCK_ROWS))
        return np.concatenate([unit_length(expand(self._arrays, rows)) @ vector for rows in blocks])
