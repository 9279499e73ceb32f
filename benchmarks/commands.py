"""Every command on a small and a large input, through the command line and through Python.

The command line's time includes starting up. Python's is that of a program that has already made
one such call, on other input.
"""

import contextlib
import io
import os
import shlex
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

import lexrel
from benchmarks.inputs import sample_pairs, sample_terms
from benchmarks.measuring import command_cost, in_new_process, timed
from lexrel.pairs.audit import leakage
from lexrel.pairs.reader import read_pairs
from lexrel.pairs.table import sides
from lexrel.vectors.reader import read_vectors
from lexrel.vectors.table import Vectors
from lexrel.vectors.writer import write_word2vec

# The numbers of pairs and of terms in each input.
SIZES = {"warm-up": (300, 50), "small": (300, 50), "large": (10_000, 3000)}
PAIRS, TERMS, VECTORS = Path("pairs.tsv"), Path("terms.txt"), Path("vectors.txt")
# Each command's arguments, in a folder that holds those three files.
COMMAND_LINES = {
    "predict": f"--input {PAIRS}",
    "related": f"tool --words {TERMS}",
    "synonyms": f"{TERMS}",
    "taxonomy": f"{TERMS}",
    "train": f"{PAIRS} --arch fusion-lite --out model",
    "evaluate": f"{PAIRS} --positive hypernym",
    "export": f"--words {TERMS} --output exported.vec",
    "audit": f"{PAIRS} {PAIRS}",
    "convert": f"{PAIRS}",
    "vectors": f"{VECTORS} tool",
}


def _python_call(command: str) -> Callable[[], object]:
    """Return the command's work as a call of the library, with the ready model already loaded."""
    from lexrel.cli import app

    relator = lexrel.load()

    def terms() -> list[str]:
        return TERMS.read_text(encoding="utf-8").splitlines()

    calls: dict[str, Callable[[], object]] = {
        "predict": lambda: deque(relator.predict_many(sides(read_pairs(PAIRS)))),
        "related": lambda: relator.related("tool", "synonym", candidates=terms()),
        "synonyms": lambda: relator.synonyms(terms()),
        "taxonomy": lambda: relator.taxonomy(terms()),
        "train": lambda: lexrel.train(PAIRS, arch="fusion-lite"),
        "audit": lambda: leakage(read_pairs(PAIRS), read_pairs(PAIRS)),
        "convert": lambda: read_pairs(PAIRS),
        "vectors": lambda: read_vectors(VECTORS, ["tool"]),
    }
    # `evaluate` and `export` have no Python interface, so their commands run in this process.
    arguments = [command, *shlex.split(COMMAND_LINES[command])]
    return calls.get(command, lambda: app(arguments, standalone_mode=False))


@contextlib.contextmanager
def _with_empty_cache(folder: Path) -> Iterator[None]:
    """Work in the folder, where no run can reuse the vectors that an earlier one computed."""
    with (
        contextlib.chdir(folder),
        TemporaryDirectory() as cache,
        patch.dict(os.environ, LEXREL_CACHE=cache),
    ):
        yield


def _python_seconds(command: str, folder: Path) -> dict[str, float]:
    call, seconds = _python_call(command), {}
    for size in SIZES:
        with _with_empty_cache(folder / size), contextlib.redirect_stdout(io.StringIO()):
            seconds[size] = timed(call)[0]
    return seconds


def _write_inputs(folder: Path, pairs: int, terms: int, seed: int) -> None:
    folder.mkdir()
    sample_pairs(pairs, seed).write_csv(folder / PAIRS, separator="\t")
    words = sample_terms(terms, seed)
    (folder / TERMS).write_text("\n".join(words), encoding="utf-8")
    # The wanted word comes last, so that the whole file is read.
    words = [*(f"word{number}" for number in range(pairs)), "tool"]
    matrix = np.random.default_rng(seed).normal(size=(len(words), 300)).astype(np.float32)
    write_word2vec(Vectors(words, matrix), folder / VECTORS)


def measure() -> dict[str, float]:
    figures = {}
    with TemporaryDirectory() as scratch:
        for seed, (size, counts) in enumerate(SIZES.items()):
            _write_inputs(Path(scratch, size), *counts, seed)
        for command, line in COMMAND_LINES.items():
            # This goes first, so that the warm-up call does any downloading.
            in_python, _ = in_new_process(_python_seconds, command, Path(scratch))
            for size in ("small", "large"):
                with _with_empty_cache(Path(scratch, size)):
                    seconds, peak = command_cost(command, *shlex.split(line))
                figures[f"command_{command}_{size}_seconds"] = seconds
                figures[f"command_{command}_{size}_peak_mb"] = peak
                figures[f"command_{command}_{size}_python_seconds"] = in_python[size]
    return figures
