"""Signed word vectors, in which synonyms point the same way and antonyms opposite ways.

They were learnt from lists of both, and so also reach the antonyms of a word's synonyms.
"""

from collections.abc import Mapping

import numpy as np

from lexrel.ready.compact import CompactWords, expand
from lexrel.ready.lexicon.forms import Forms
from lexrel.vectors.table import unit_length


class SignedWords:
    def __init__(self, arrays: Mapping[str, np.ndarray], forms: Forms) -> None:
        self._arrays, self._table = arrays, CompactWords(arrays, forms)

    def agreement(self, one: str, other: str) -> float:
        """Return the words' cosine, or 0 if one of them has no vector."""
        rows = [self._table.row(one), self._table.row(other)]
        if None in rows or rows[0] == rows[1]:
            return 0.0
        left, right = unit_length(expand(self._arrays, np.array(rows)))
        return float(left @ right)

    def extremes(self, word: str, sign: int, count: int) -> list[str]:
        """Return the words that agree most with this one or, for a `sign` of -1, least."""
        if self._table.row(word) is None:
            return []
        rows = np.argsort(-sign * self._table.closeness_to_all(word), kind="stable")[:count]
        return [self._table.words[row] for row in rows]
