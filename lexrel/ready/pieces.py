"""Turns pairs into the cross-encoder's input: [CLS] left [SEP] right, and two word vectors.

The network's training uses this code, so a change to it makes that training out of date.
"""

import gzip
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from lexrel.ready.compact import CompactWords, expand
from lexrel.vectors.table import Matrix

# These special tokens are the first rows of the token table. No text is tokenised as them.
OPENING, SEPARATOR, UNKNOWN = range(3)
# A term is cut off here, since memory grows with the square of a pair's length. An English phrase
# seldom has more tokens, but a string of symbols can have hundreds.
MAX_TERM_TOKENS = 32
_REMEMBERED_TERMS = 20_000


class Batch(NamedTuple):
    """The network's input. All its pairs have the same number of tokens, so none is padded."""

    # The token embeddings, of shape (pairs, tokens, width).
    tokens: Matrix
    # Which term each token belongs to, one-hot, of shape (pairs, tokens, 2).
    sides: Matrix
    # The two terms' word vectors, of shape (pairs, 2, dimensions).
    vectors: Matrix


class _Term(NamedTuple):
    tokens: list[int]
    vector: Matrix
    # The parts of the term that the tokens do not represent.
    unread: list[str]


class PairReader:
    """Tokenises pairs and batches them, for both training and prediction.

    `tokenizer` is a gzipped tokenizer.json, and `table` holds the quantised token embeddings.
    """

    def __init__(
        self, tokenizer: bytes, table: Mapping[str, np.ndarray], words: CompactWords
    ) -> None:
        self._tokenizer = Tokenizer.from_buffer(gzip.decompress(tokenizer))
        self._table, self._words = table, words
        self._term = lru_cache(_REMEMBERED_TERMS)(self._read)

    def _read(self, term: str) -> _Term:
        read = self._tokenizer.encode(term)
        ids, spans = read.ids[:MAX_TERM_TOKENS], read.offsets
        unread = [term[slice(*spans[at])] for at, token in enumerate(ids) if token == UNKNOWN]
        if len(spans) > MAX_TERM_TOKENS:
            unread.append(term[spans[MAX_TERM_TOKENS][0] :])
        return _Term(ids, self._words.vector(term), unread)

    def unread(self, term: str) -> list[str]:
        """Return the parts of a term that are outside the vocabulary, or past the length limit."""
        return self._term(term).unread

    def batches(
        self, pairs: Sequence[tuple[str, str]], most_tokens: int
    ) -> Iterator[tuple[list[int], Batch]]:
        """Yield batches of about `most_tokens`, each with the positions of its pairs in `pairs`."""
        by_length = defaultdict(list)
        for row, pair in enumerate(pairs):
            (left, left_vector, _), (right, right_vector, _) = map(self._term, pair)
            tokens = [OPENING, *left, SEPARATOR, *right]
            sides = [0] * (1 + len(left)) + [1] * (1 + len(right))
            by_length[len(tokens)].append((row, tokens, sides, (left_vector, right_vector)))
        for length, read in by_length.items():
            size = max(1, most_tokens // length)
            for start in range(0, len(read), size):
                rows, ids, owners, vectors = map(np.array, zip(*read[start:][:size], strict=True))
                one_hot = np.eye(2, dtype=np.float32)[owners]
                yield rows.tolist(), Batch(expand(self._table, ids), one_hot, vectors)
