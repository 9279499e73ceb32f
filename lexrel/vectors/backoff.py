"""Estimates vectors for terms that a lexicon lacks.

An estimate depends only on the term and the lexicon, never on which other terms were asked for.
"""

import hashlib
from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from lexrel.vectors.lexicon import Lexicon, exact_row, look_up, split_term
from lexrel.vectors.morphology import Morphology
from lexrel.vectors.table import Matrix, unit_length

NGRAM_LENGTHS = (3, 4, 5)
# The typical length of the lexicon's vectors is measured on at most this many words.
NORM_SAMPLE = 1000


class Backoff:
    """Estimates the vector of an unknown term by the first method that works.

    A phrase gets the mean of its words. A single word gets what `subwords` gives, if the lexicon
    has such a method of its own, as fastText does. Failing that, it is built from the known words
    that it is made of, and as a last resort from hashes of its character n-grams.
    """

    def __init__(self, lexicon: Lexicon, subwords: Callable[[str], Matrix] | None = None) -> None:
        self._lexicon = lexicon
        self._subwords = subwords
        self._hashed = partial(hashed_ngrams, dimensions=lexicon.dimensions)
        self._morphology = Morphology(lexicon, self._hashed)

    def vector(self, term: str) -> Matrix:
        """Estimate a term's vector. It is never all zeros."""
        pieces = split_term(term)
        if len(pieces) > 1:
            estimate = np.mean([self._row_or_estimate(piece) for piece in pieces], axis=0)
        else:
            estimate = self._estimate_word(pieces[0] if pieces else term)
        return estimate if estimate.any() else self._typical_norm * self._hashed(term)

    def _row_or_estimate(self, word: str) -> Matrix:
        """The vector of one word of a phrase: its own row if it has one, or else an estimate."""
        row = look_up(self._lexicon, word)
        return self.vector(word) if row is None else row

    def _estimate_word(self, word: str) -> Matrix:
        if self._subwords is not None and (row := self._subwords(word)).any():
            return row
        direction = self._morphology.direction(word.lower())
        return self._typical_norm * (self._hashed(word) if direction is None else direction)

    @cached_property
    def _typical_norm(self) -> float:
        """The median length of the lexicon's vectors, to which estimates are scaled."""
        words = self._lexicon.sample()
        rows = (exact_row(self._lexicon, word) for word in words[:: len(words) // NORM_SAMPLE + 1])
        norms = [np.linalg.norm(row.astype(np.float64)) for row in rows if row is not None]
        return float(np.median(norms)) if norms else 1.0


def hashed_ngrams(word: str, dimensions: int) -> Matrix:
    """Sum a pseudo-random vector for each of a word's character n-grams, at unit length.

    Words that are spelt alike get similar vectors, and the result is the same on every machine.
    """
    marked = f"<{word.lower()}>"
    grams = [marked[at : at + n] for n in NGRAM_LENGTHS for at in range(len(marked) - n + 1)]
    # The whole word is added once or twice, to make the count odd. Each n-gram adds half-integers,
    # so an odd number of them can never sum to zero.
    grams += [marked, marked] if len(grams) % 2 else [marked]
    total = np.zeros(dimensions, dtype=np.float32)
    for gram in grams:
        noise = hashlib.shake_128(gram.encode()).digest(dimensions)
        total += np.frombuffer(noise, dtype=np.uint8) - np.float32(127.5)
    return unit_length(total)
