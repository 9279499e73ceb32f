"""Signed word vectors, in which synonyms point the same way and antonyms opposite ways.

They were trained on lists of both, and so also reach the antonyms of a word's synonyms.
"""

from collections.abc import Mapping

import numpy as np

from lexrel.ready.caching import cache_methods
from lexrel.ready.compact import CompactWords, expand
from lexrel.ready.lexicon.forms import Forms, with_lemmas
from lexrel.vectors.table import unit_length


class SignedWords:
    """The table of signed vectors, read from the arrays of signed.npz."""

    def __init__(self, arrays: Mapping[str, np.ndarray], forms: Forms) -> None:
        self._arrays, self._forms, self._table = arrays, forms, CompactWords(arrays, forms)
        cache_methods(self, "_rows")

    def _rows(self, word: str) -> list[int]:
        """Return the table's rows for the word and its lemmas."""
        rows = map(self._table.row, with_lemmas(self._forms, word))
        return list({row for row in rows if row is not None})

    def signed_cosine(self, one: str, other: str) -> float:
        """Return the cosine, among those of the words and their lemmas, that is farthest from 0.

        It is 0 if a word has no vector, or if the two are forms of one word.
        """
        rows = self._rows(one), self._rows(other)
        if not all(rows) or not set(rows[0]).isdisjoint(rows[1]):
            return 0.0
        left, right = (unit_length(expand(self._arrays, np.array(each))) for each in rows)
        return float(max((left @ right.T).flat, key=abs))

    def extremes(self, word: str, sign: int, count: int) -> list[str]:
        """Return the word's likeliest synonyms or, for a `sign` of -1, its likeliest antonyms."""
        if self._table.row(word) is None:
            return []
        rows = np.argsort(-sign * self._table.closeness_to_all(word), kind="stable")[:count]
        return [self._table.words[row] for row in rows]
