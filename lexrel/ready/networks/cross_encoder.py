"""The ready model's network, run by onnxruntime on the CPU."""

from collections.abc import Sequence

import numpy as np

from lexrel.ready.labels import FINE, MIRROR
from lexrel.ready.networks.runtime import BATCH_TOKENS, Runtime
from lexrel.ready.pieces import PairReader

# The network also reads a pair in reverse, unless the first reading gives a label this probability.
_SURE = 0.9
# This is the answer for terms that differ in what the network cannot read, such as another script.
_NO_OPINION = np.log([0.6 if label == "other" else 0.4 / (len(FINE) - 1) for label in FINE])


def log_softmax(logits: np.ndarray) -> np.ndarray:
    return logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)


class SmallNetwork:
    def __init__(self, graph: bytes, reader: PairReader) -> None:
        self._runtime, self._reader = Runtime(graph), reader

    def _one_way(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        batches = self._reader.batches(pairs, BATCH_TOKENS)
        inputs = ((rows, batch._asdict()) for rows, batch in batches)
        return log_softmax(self._runtime.fill(np.empty((len(pairs), len(FINE))), inputs))

    def can_compare(self, left: str, right: str) -> bool:
        """Whether the terms are equal in all that the network cannot read."""
        return self._reader.unread(left) == self._reader.unread(right)

    def log_probabilities(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """Return a column for each fine label. (b, a) gets exactly the mirror image of (a, b)."""
        ordered = [(min(pair), max(pair)) for pair in pairs]
        logs = self._one_way(ordered)
        doubtful = np.flatnonzero(logs.max(axis=1) < np.log(_SURE))
        backwards = self._one_way([ordered[row][::-1] for row in doubtful])[:, MIRROR]
        logs[doubtful] = log_softmax((logs[doubtful] + backwards) / 2)
        logs[[not self.can_compare(*pair) for pair in pairs]] = _NO_OPINION
        turned = np.array([left > right for left, right in pairs], dtype=bool)
        return np.where(turned[:, None], logs[:, MIRROR], logs)
