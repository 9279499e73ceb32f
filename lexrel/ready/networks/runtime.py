"""Runs an ONNX graph on the CPU, so that no row's result depends on the others in its batch."""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import TypeAlias

import numpy as np
import onnxruntime

from lexrel.fanout import local_cores

# The positions of some texts, and the graph's inputs for them. The input `tokens` holds their token
# embeddings, of shape (texts, tokens, width).
Batch: TypeAlias = tuple[list[int], Mapping[str, np.ndarray]]

# A batch holds about this many tokens.
BATCH_TOKENS = 256
_MAX_THREADS = 8
# A batch takes memory by the square of its length in tokens. This bounds the sum of those squares
# over the batches that are under way at once.
_SQUARED_TOKENS_AT_ONCE = 3000


def _waves(batches: Iterable[Batch]) -> Iterator[list[Batch]]:
    """Yield groups of batches that fit in memory together. The longest texts go one at a time."""
    wave: list[Batch] = []
    room = _SQUARED_TOKENS_AT_ONCE
    for rows, inputs in batches:
        needed = inputs["tokens"].shape[1] ** 2
        if wave and needed > room:
            yield wave
            wave, room = [], _SQUARED_TOKENS_AT_ONCE
        wave.append((rows, inputs))
        room -= needed
    yield wave


class Runtime:
    """An onnxruntime session that runs several batches at once, each in its own thread."""

    def __init__(self, graph: bytes) -> None:
        # `lexrel.telemetry` comes too late for a program that has imported onnxruntime already.
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # onnxruntime's own threads would not survive a fork, so each batch gets a thread instead.
        options.intra_op_num_threads = 1
        # With memory patterns, it would reserve a block for each shape of batch that it meets.
        options.enable_mem_pattern = False
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def _run(self, batch: Batch) -> tuple[list[int], np.ndarray]:
        rows, inputs = batch
        if len(rows) == 1:
            # A batch of one runs through kernels that round differently, and quantisation would
            # magnify that. So the row is doubled.
            inputs = {name: array.repeat(2, axis=0) for name, array in inputs.items()}
        return rows, self._session.run(None, inputs)[0][: len(rows)]

    def fill(self, output: np.ndarray, batches: Iterable[Batch]) -> np.ndarray:
        """Write each batch's results into its rows of `output`, and return that."""
        with ThreadPoolExecutor(min(local_cores(), _MAX_THREADS)) as pool:
            for wave in _waves(batches):
                for rows, found in pool.map(self._run, wave):
                    output[rows] = found
        return output
