"""Costly vectors, computed once on all cores and kept, so that an interrupted run resumes."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from lexrel.files import cache_folder
from lexrel.training.fanout import fan_out
from lexrel.vectors.table import Vectors

if TYPE_CHECKING:
    from lexrel.vectors.sources import VectorSource

CHUNK = 2048


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:20]


def _compute(source: "VectorSource", keys: list[str], folder: Path) -> None:
    source.embed(keys).save(folder / f"{_digest(repr(keys))}.safetensors")


def embed_once(source: "VectorSource", keys: Sequence[str]) -> Vectors:
    """`source.embed(keys)`, for a source whose name determines its vectors."""
    folder = cache_folder() / "encoded" / _digest(source.name)
    rows = {key: row for row, key in enumerate(dict.fromkeys(keys))}
    known = {key for path in folder.glob("*.safetensors") for key in Vectors.load(path).words}
    missing = [key for key in rows if key not in known]
    jobs = [(source, missing[at : at + CHUNK], folder) for at in range(0, len(missing), CHUNK)]
    list(fan_out(_compute, jobs, "encoding"))
    matrix = np.empty((0, 0), dtype=np.float32)
    for path in sorted(folder.glob("*.safetensors")):
        chunk = Vectors.load(path)
        if not matrix.size:
            matrix = np.empty((len(rows), chunk.dimensions), dtype=np.float32)
        wanted = [key for key in chunk.words if key in rows]
        matrix[[rows[key] for key in wanted]] = chunk.rows(wanted)
    return Vectors(list(rows), matrix, source.name)
