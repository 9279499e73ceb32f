"""Times reading some words from a large text file of vectors, with lexrel and with gensim."""

import importlib.util
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.measuring import in_new_process, timed
from lexrel.errors import LexrelError
from lexrel.vectors.table import Matrix

Reader = Callable[[Path, list[str]], Matrix]


def measure(rows: int = 500_000, dimensions: int = 300, words: int = 25_000) -> dict[str, float]:
    if importlib.util.find_spec("gensim") is None:
        raise LexrelError(
            "the vectors benchmark needs gensim, which the 'dev' extra installs only up to "
            "Python 3.13: use such a Python, or name the other benchmarks"
        )
    chosen = np.random.default_rng(0).choice(rows, size=words, replace=False)
    wanted = [f"word{row}" for row in chosen]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "vectors.vec")
        _write(path, rows, dimensions)
        (our_seconds, ours), our_peak = in_new_process(_read, _lexrel, path, wanted)
        (their_seconds, theirs), their_peak = in_new_process(_read, _gensim, path, wanted)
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


def _read(load: Callable[[], Reader], path: Path, words: list[str]) -> tuple[float, Matrix]:
    return timed(load(), path, words)
