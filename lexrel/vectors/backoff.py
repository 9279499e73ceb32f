"""Vectors for terms that a lexicon lacks. Each depends on the term and the lexicon alone."""

import hashlib
from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from lexrel.vectors.lexicon import Lexicon, exact, look_up, parts
from lexrel.vectors.morphology import Morphology
from lexrel.vectors.table import Matrix, unit_length

NGRAM_LENGTHS = (3, 4, 5)
NORM_SAMPLE = 1000


class Backoff:
    def __init__(self, lexicon: Lexicon, subwords: Callable[[str], Matrix] | None = None) -> None:
        """`subwords` is the lexicon's own way with unknown words, where it has one."""
        self._lexicon = lexicon
        self._subwords = subwords
        self._hashed = partial(hashed_ngrams, dimensions=lexicon.dimensions)
        self._morphology = Morphology(lexicon, self._hashed)

    def vector(self, term: str) -> Matrix:
        pieces = parts(term)
        if len(pieces) > 1:
            estimate = np.mean([self._part(piece) for piece in pieces], axis=0)
        else:
            estimate = self._word(pieces[0] if pieces else term)
        return estimate if estimate.any() else self._typical_norm * self._hashed(term)

    def _part(self, word: str) -> Matrix:
        row = look_up(self._lexicon, word)
        return self.vector(word) if row is None else row

    def _word(self, word: str) -> Matrix:
        if self._subwords is not None and (row := self._subwords(word)).any():
            return row
        direction = self._morphology.direction(word.lower())
        return self._typical_norm * (self._hashed(word) if direction is None else direction)

    @cached_property
    def _typical_norm(self) -> float:
        words = self._lexicon.sample()
        rows = (exact(self._lexicon, word) for word in words[:: len(words) // NORM_SAMPLE + 1])
        norms = [np.linalg.norm(row.astype(np.float64)) for row in rows if row is not None]
        return float(np.median(norms)) if norms else 1.0


def hashed_ngrams(word: str, dimensions: int) -> Matrix:
    """A unit vector that is near those of words spelt alike, and the same on every machine."""
    marked = f"<{word.lower()}>"
    grams = [marked[at : at + n] for n in NGRAM_LENGTHS for at in range(len(marked) - n + 1)]
    # Each n-gram adds half-integers, so an odd number of n-grams can never sum to zero.
    grams += [marked] * (1 + len(grams) % 2)
    total = np.zeros(dimensions, dtype=np.float32)
    for gram in grams:
        noise = hashlib.shake_128(gram.encode()).digest(dimensions)
        total += np.frombuffer(noise, dtype=np.uint8) - np.float32(127.5)
    return unit_length(total)
