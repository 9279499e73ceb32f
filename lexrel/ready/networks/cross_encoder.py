"""The ready model's cross-encoder, a small transformer that reads both terms of a pair."""

from collections.abc import Sequence

import numpy as np

from lexrel.ready.labels import FINE, MIRROR
from lexrel.ready.networks.runtime import BATCH_TOKENS, Runtime
from lexrel.ready.pieces import PairReader

# A pair is also run in reverse, unless the first pass gives a label this probability.
_CONFIDENT = 0.9
# This is the answer for terms that differ in what the network cannot read, such as another script.
_FALLBACK = np.log([0.6 if label == "other" else 0.4 / (len(FINE) - 1) for label in FINE])


def log_softmax(logits: np.ndarray) -> np.ndarray:
    """Turn each row into log probabilities. SciPy has this too, but is slow to import."""
    return logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)


class SmallNetwork:
    """The cross-encoder. `graph` is the content of its ONNX file."""

    def __init__(self, graph: bytes, reader: PairReader) -> None:
        self._runtime, self._reader = Runtime(graph), reader

    def _one_way(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """Return the log probabilities from one pass, with each pair in the order given."""
        batches = self._reader.batches(pairs, BATCH_TOKENS)
        inputs = ((rows, batch._asdict()) for rows, batch in batches)
        return log_softmax(self._runtime.fill(np.empty((len(pairs), len(FINE))), inputs))

    def can_compare(self, left: str, right: str) -> bool:
        """Whether the terms differ only in text that the network can read."""
        return self._reader.unread(left) == self._reader.unread(right)

    def log_probabilities(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """Return a column for each fine label. (b, a) gets exactly the mirror image of (a, b)."""
        # Each pair is run in alphabetical order, whichever way it was asked.
        ordered = [(min(pair), max(pair)) for pair in pairs]
        logs = self._one_way(ordered)
        doubtful = np.flatnonzero(logs.max(axis=1) < np.log(_CONFIDENT))
        backwards = self._one_way([ordered[row][::-1] for row in doubtful])[:, MIRROR]
        logs[doubtful] = log_softmax((logs[doubtful] + backwards) / 2)
        logs[[not self.can_compare(*pair) for pair in pairs]] = _FALLBACK
        is_reversed = np.array([left > right for left, right in pairs], dtype=bool)
        return np.where(is_reversed[:, None], logs[:, MIRROR], logs)
