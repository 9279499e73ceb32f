"""Computes a transformer's vectors on all cores, and caches them in chunks.

No vector is computed twice, so an interrupted run resumes where it stopped.
"""

from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from lexrel.encoders.device import Device, torch_device
from lexrel.encoders.hub import is_snapshot
from lexrel.fanout import Result, fan_out
from lexrel.files import cache_folder
from lexrel.fingerprint import code_digest, digest
from lexrel.progress import track
from lexrel.sources.verify import content_digest
from lexrel.vectors.table import Vectors, VectorSource

CHUNK = 2048


class FrozenNetwork(VectorSource, Protocol):
    """A `VectorSource` that runs a pretrained transformer, and whose vectors can be cached."""

    # The folder that holds its weights, tokenizer and configuration.
    folder: Path
    # The model's name with its exact revision, or the path of a local model.
    pinned: str
    device: Device

    @property
    def recipe(self) -> object:
        """The settings that decide its vectors."""


def run_jobs(
    function: Callable[..., Result], jobs: list[tuple[Any, ...]], device: Device, description: str
) -> list[Result]:
    """Run jobs that use a transformer on every core, or in this process if it is on a GPU.

    With a GPU, each further process would load another copy of the network onto it.
    """
    if torch_device(device) == "cuda":
        return [function(*job) for job in track(jobs, description, len(jobs))]
    return list(fan_out(function, jobs, description))


def _compute(source: VectorSource, keys: list[str], folder: Path) -> None:
    """Embed one chunk of keys, and save it in the cache's folder."""
    # This import is late, because it needs torch, which the base install lacks.
    from lexrel.encoders.products import packed_weights

    with packed_weights():
        source.embed(keys).save(folder / f"{digest(keys)}.safetensors")


def embed_once(
    source: FrozenNetwork, keys: Sequence[str], if_all_cached: Callable[[], None] = lambda: None
) -> Vectors:
    """Return `source.embed(keys)`, computing only the rows that are not yet in the cache.

    Rows are reused only if the settings, the weights, the code and the libraries' versions are the
    same. `if_all_cached` is called when there is nothing to compute.
    """
    cache_key = digest(
        source.recipe,
        None if is_snapshot(source.folder, source.pinned) else content_digest(source.folder),
        code_digest(type(source).__module__),
        [version(library) for library in ("torch", "transformers")],
    )
    folder = cache_folder() / "encoded" / cache_key
    rows = {key: row for row, key in enumerate(dict.fromkeys(keys))}
    cached = {key for path in folder.glob("*.safetensors") for key in Vectors.load(path).words}
    missing = [key for key in rows if key not in cached]
    if not missing:
        if_all_cached()
    jobs = [(source, missing[at : at + CHUNK], folder) for at in range(0, len(missing), CHUNK)]
    run_jobs(_compute, jobs, source.device, "encoding")
    matrix = np.empty((0, 0), dtype=np.float32)
    for path in sorted(folder.glob("*.safetensors")):
        chunk = Vectors.load(path)
        if not matrix.size:
            matrix = np.empty((len(rows), chunk.dimensions), dtype=np.float32)
        wanted = [key for key in chunk.words if key in rows]
        matrix[[rows[key] for key in wanted]] = chunk.rows(wanted)
    return Vectors(list(rows), matrix, source.name)
