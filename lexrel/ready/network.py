"""The ready model's network, run by onnxruntime on the CPU."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime

from lexrel.fanout import local_cores
from lexrel.ready.labels import FINE, MIRROR
from lexrel.ready.pieces import Batch, PairReader

_BATCH_TOKENS = 256
_MAX_THREADS = 8
# A batch takes memory by the square of its length in tokens. This bounds the sum of those squares
# over the batches that are under way at once.
_SQUARED_TOKENS_AT_ONCE = 3000
# The network also reads a pair in reverse, unless the first reading gives a label this probability.
_SURE = 0.9
# This is the answer for terms that differ in what the network cannot read, such as another script.
_NO_OPINION = np.log([0.6 if label == "other" else 0.4 / (len(FINE) - 1) for label in FINE])


def log_softmax(logits: np.ndarray) -> np.ndarray:
    return logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)


def _waves(batches: Iterable[tuple[list[int], Batch]]) -> Iterator[list[tuple[list[int], Batch]]]:
    """Yield groups of batches that fit in memory together. The longest pairs go one at a time."""
    wave: list[tuple[list[int], Batch]] = []
    room = _SQUARED_TOKENS_AT_ONCE
    for rows, batch in batches:
        needed = batch.tokens.shape[1] ** 2
        if wave and needed > room:
            yield wave
            wave, room = [], _SQUARED_TOKENS_AT_ONCE
        wave.append((rows, batch))
        room -= needed
    yield wave


class SmallNetwork:
    def __init__(self, graph: bytes, reader: PairReader) -> None:
        # `lexrel.telemetry` comes too late for a program that has imported onnxruntime already.
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # onnxruntime's own threads would not survive a fork, so each batch gets a thread instead.
        options.intra_op_num_threads = 1
        # With memory patterns, it would reserve a block for each shape of batch that it meets.
        options.enable_mem_pattern = False
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._reader = reader

    def _run(self, batch: tuple[list[int], Batch]) -> tuple[list[int], np.ndarray]:
        rows, inputs = batch[0], batch[1]._asdict()
        if len(rows) == 1:
            # A batch of one runs through kernels that round differently, and quantisation would
            # magnify that. So the row is doubled.
            inputs = {name: array.repeat(2, axis=0) for name, array in inputs.items()}
        return rows, self._session.run(None, inputs)[0][: len(rows)]

    def _one_way(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        logits = np.empty((len(pairs), len(FINE)))
        with ThreadPoolExecutor(min(local_cores(), _MAX_THREADS)) as pool:
            for wave in _waves(self._reader.batches(pairs, _BATCH_TOKENS)):
                for rows, found in pool.map(self._run, wave):
                    logits[rows] = found
        return log_softmax(logits)

    def log_probabilities(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """Return a column for each fine label. (b, a) gets exactly the mirror image of (a, b)."""
        ordered = [(min(pair), max(pair)) for pair in pairs]
        logs = self._one_way(ordered)
        doubtful = np.flatnonzero(logs.max(axis=1) < np.log(_SURE))
        backwards = self._one_way([ordered[row][::-1] for row in doubtful])[:, MIRROR]
        logs[doubtful] = log_softmax((logs[doubtful] + backwards) / 2)
        unread = self._reader.unread
        logs[[unread(left) != unread(right) for left, right in pairs]] = _NO_OPINION
        turned = np.array([left > right for left, right in pairs], dtype=bool)
        return np.where(turned[:, None], logs[:, MIRROR], logs)
