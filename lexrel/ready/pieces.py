"""Pairs as the ready network reads them: [CLS] left [SEP] right, with each term's word vector."""

import gzip
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from lexrel.ready.compact import CompactWords, expand
from lexrel.vectors.table import Matrix

# The first rows of the token table. No text is read as one of them.
OPENING, SEPARATOR, UNKNOWN = range(3)
# The network's memory grows with the square of a pair's tokens. A permitted phrase of English
# seldom has more than these, but a string of symbols can have hundreds.
MAX_TERM_TOKENS = 32
_REMEMBERED_TERMS = 20_000


class Batch(NamedTuple):
    """Pairs with one number of tokens, so that nothing is padded."""

    # Pairs by tokens by width.
    tokens: Matrix
    # Pairs by tokens by 2: which term a token belongs to.
    sides: Matrix
    # Pairs by 2 by dimensions.
    vectors: Matrix


class _Term(NamedTuple):
    tokens: list[int]
    vector: Matrix
    unread: list[str]


class PairReader:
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
        """The parts that the network never sees: what its vocabulary lacks, and a long tail."""
        return self._term(term).unread

    def batches(
        self, pairs: Sequence[tuple[str, str]], most_tokens: int
    ) -> Iterator[tuple[list[int], Batch]]:
        """Each batch with the numbers of its pairs."""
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
