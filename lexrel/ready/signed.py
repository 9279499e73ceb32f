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
        self._arrays, self._forms, self._table = arrays, forms, CompactWords(arrays, forms)

    def _rows(self, word: str) -> set[int]:
        spellings = (word, *(found.lemma for found in self._forms.lemmas(word)))
        return {row for row in map(self._table.row, spellings) if row is not None}

    def signed_cosine(self, one: str, other: str) -> float:
        """Return the cosine, among those of the words and their lemmas, that is farthest from 0.

        It is 0 if a word has no vector.
        """
        rows, other_rows = self._rows(one), self._rows(other)
        if not rows or not other_rows or rows & other_rows:
            return 0.0
        left, right = (
            unit_length(expand(self._arrays, np.array([*r]))) for r in (rows, other_rows)
        )
        return float(max((left @ right.T).flat, key=abs))

    def extremes(self, word: str, sign: int, count: int) -> list[str]:
        """Return the words that agree most with this one or, for a `sign` of -1, least."""
        if self._table.row(word) is None:
            return []
        rows = np.argsort(-sign * self._table.closeness_to_all(word), kind="stable")[:count]
        return [self._table.words[row] for row in rows]
