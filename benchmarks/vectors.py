"""Some words out of a large text file: lexrel's reader against gensim's loader."""

import json
import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from lexrel.vectors.table import Matrix

Reader = Callable[[Path, list[str]], Matrix]


def measure(rows: int = 500_000, dimensions: int = 300, words: int = 25_000) -> dict[str, float]:
    chosen = np.random.default_rng(0).choice(rows, size=words, replace=False)
    wanted = [f"word{row}" for row in chosen]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "vectors.vec")
        _write(path, rows, dimensions)
        our_seconds, our_peak, ours = _in_new_process(_lexrel, path, wanted)
        their_seconds, their_peak, theirs = _in_new_process(_gensim, path, wanted)
    np.testing.assert_array_equal(ours, theirs)
    return {
        "vectors_speedup": their_seconds / our_seconds,
        "vectors_seconds": our_seconds,
        "vectors_gensim_seconds": their_seconds,
        "vectors_memory_share": our_peak / their_peak,
        "vectors_peak_mb": our_peak,
        "vectors_gensim_peak_mb": their_peak,
    }


def _write(path: Path, rows: int, dimensions: int) -> None:
    # Four decimals, as in fastText's published files. Formatting every row anew would take minutes.
    values = np.random.default_rng(0).normal(scale=0.1, size=(1009, dimensions))
    pool = [" ".join(f"{value:.4f}" for value in row) for row in values]
    with path.open("w") as file:
        file.write(f"{rows} {dimensions}\n")
        file.writelines(f"word{row} {pool[row % len(pool)]}\n" for row in range(rows))


def _lexrel() -> Reader:
    from lexrel.vectors.reader import read_vectors

    return lambda path, words: read_vectors(path, words).matrix


def _gensim() -> Reader:
    from gensim.models import KeyedVectors

    return lambda path, words: KeyedVectors.load_word2vec_format(path)[words]


def _in_new_process(
    load: Callable[[], Reader], path: Path, words: list[str]
) -> tuple[float, float, Matrix]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_timed, load, path, words).result()


def _timed(load: Callable[[], Reader], path: Path, words: list[str]) -> tuple[float, float, Matrix]:
    read = load()
    start = time.perf_counter()
    matrix = read(path, words)
    return time.perf_counter() - start, _peak_megabytes(), matrix


def _peak_megabytes() -> float:
    if sys.platform != "linux":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    # On Linux, ru_maxrss starts from the parent's peak.
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


if __name__ == "__main__":
    print(json.dumps(measure(*map(int, sys.argv[1:])), indent=2))
