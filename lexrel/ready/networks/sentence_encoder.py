"""The ready model's sentence encoder, which gives a whole phrase one vector."""

import gzip
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from tokenizers import Tokenizer

from lexrel.ready.compact import expand
from lexrel.ready.networks.runtime import BATCH_TOKENS, Batch, Runtime
from lexrel.vectors.table import Matrix, Vectors

# The vectors of about this many texts are cached, since a list's terms come back in many pairs.
_CACHED_TEXTS = 40_000


class SentenceEncoder:
    """A `VectorSource` of unit-length vectors. It ignores letter case and accents."""

    name = "the ready model's sentence encoder"

    def __init__(self, graph: bytes, tokenizer: bytes, table: Mapping[str, np.ndarray]) -> None:
        self._runtime, self._table = Runtime(graph), table
        self._tokenizer = Tokenizer.from_buffer(gzip.decompress(tokenizer))
        self.dimensions = len(table["centre"])
        self._cache: dict[str, np.ndarray] = {}

    def _batches(self, texts: Sequence[str]) -> Iterator[Batch]:
        """Batch the texts by their number of tokens, so that none is padded."""
        by_length = defaultdict(list)
        for row, text in enumerate(texts):
            tokens = self._tokenizer.encode(text).ids
            by_length[len(tokens)].append((row, tokens))
        for length, tokenised in by_length.items():
            size = BATCH_TOKENS // length
            for start in range(0, len(tokenised), size):
                rows, ids = zip(*tokenised[start : start + size], strict=True)
                yield list(rows), {"tokens": expand(self._table, np.array(ids))}

    def rows(self, texts: Sequence[str]) -> Matrix:
        """Return a vector for each text. Only those that are not in the cache are encoded."""
        found = {text: self._cache.get(text) for text in texts}
        if new := [text for text, vector in found.items() if vector is None]:
            encoded = np.empty((len(new), self.dimensions), np.float16)
            vectors = dict(zip(new, self._runtime.fill(encoded, self._batches(new)), strict=True))
            found |= vectors
            if len(self._cache) > _CACHED_TEXTS:
                self._cache = {}
            self._cache |= vectors
        return np.array([found[text] for text in texts], np.float32).reshape(-1, self.dimensions)

    def embed(self, words: Sequence[str]) -> Vectors:
        """Return a table with the vector of each distinct term."""
        distinct = list(dict.fromkeys(words))
        return Vectors(distinct, self.rows(distinct), self.name)

    def cosines(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """Return the cosine of each pair's two texts."""
        rows = self.rows([text for pair in pairs for text in pair])
        return (rows[::2] * rows[1::2]).sum(axis=1)
