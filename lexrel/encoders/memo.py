"""Costly vectors, computed once on all cores and kept, so that an interrupted run resumes."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Protocol

import numpy as np

from lexrel.fanout import fan_out
from lexrel.files import cache_folder
from lexrel.fingerprint import code_digest, digest
from lexrel.sources.verify import content_digest
from lexrel.vectors.table import Vectors, VectorSource

CHUNK = 2048


class FrozenNetwork(VectorSource, Protocol):
    @property
    def folder(self) -> Path:
        """Its weights, tokenizer and configuration."""


def _compute(source: VectorSource, keys: list[str], folder: Path) -> None:
    source.embed(keys).save(folder / f"{digest(keys)}.safetensors")


def embed_once(source: FrozenNetwork, keys: Sequence[str]) -> Vectors:
    """`source.embed(keys)`. Other settings, weights or code compute them anew."""
    # A snapshot of the hub is named by its revision, which spares reading it.
    pinned = f"@{source.folder.name}" in source.name
    made_by = digest(
        source.name,
        None if pinned else content_digest(source.folder),
        code_digest(type(source).__module__),
        [version(library) for library in ("torch", "transformers")],
    )
    folder = cache_folder() / "encoded" / made_by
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
