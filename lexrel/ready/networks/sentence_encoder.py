"""The ready model's sentence encoder, which gives a whole phrase one vector."""

import gzip
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from tokenizers import Tokenizer

from lexrel.ready.compact import expand
from lexrel.ready.networks.runtime import BATCH_TOKENS, Batch, Runtime
from lexrel.vectors.table import Matrix, Vectors

# The vectors of this many texts are kept, since a list's terms come back in many pairs.
_REMEMBERED_TEXTS = 40_000


class SentenceEncoder:
    """A `VectorSource` of unit-length vectors. It ignores letter case and accents."""

    name = "the ready model's sentence encoder"

    def __init__(self, graph: bytes, tokenizer: bytes, table: Mapping[str, np.ndarray]) -> None:
        self._runtime, self._table = Runtime(graph), table
        self._tokenizer = Tokenizer.from_buffer(gzip.decompress(tokenizer))
        self.dimensions = len(table["centre"])
        self._remembered: dict[str, np.ndarray] = {}

    def _batches(self, texts: Sequence[str]) -> Iterator[Batch]:
        """Batch the texts by their number of tokens, so that none is padded."""
        by_length = defaultdict(list)
        for row, text in enumerate(texts):
            tokens = self._tokenizer.encode(text).ids
            by_length[len(tokens)].append((row, tokens))
        for length, read in by_length.items():
            size = BATCH_TOKENS // length
            for start in range(0, len(read), size):
                rows, ids = zip(*read[start : start + size], strict=True)
                yield list(rows), {"tokens": expand(self._table, np.array(ids))}

    def rows(self, texts: Sequence[str]) -> Matrix:
        """Return a vector for each text. Only those that are not remembered are encoded."""
        found = {text: self._remembered.get(text) for text in texts}
        if new := [text for text, vector in found.items() if vector is None]:
            encoded = np.empty((len(new), self.dimensions), np.float16)
            vectors = dict(zip(new, self._runtime.fill(encoded, self._batches(new)), strict=True))
            found |= vectors
            if len(self._remembered) > _REMEMBERED_TEXTS:
                self._remembered = {}
            self._remembered |= vectors
        return np.array([found[text] for text in texts], np.float32).reshape(-1, self.dimensions)

    def embed(self, words: Sequence[str]) -> Vectors:
        distinct = list(dict.fromkeys(words))
        return Vectors(distinct, self.rows(distinct), self.name)

    def cosines(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        rows = self.rows([text for pair in pairs for text in pair])
        return (rows[::2] * rows[1::2]).sum(axis=1)
