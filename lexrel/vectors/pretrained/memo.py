"""Costly vectors, computed once on all cores and kept, so that an interrupted run resumes."""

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
    # The folder that holds its weights, tokenizer and configuration.
    folder: Path
    pinned: str
    device: Device

    @property
    def recipe(self) -> object:
        """The settings that decide its vectors."""


def run_jobs(
    function: Callable[..., Result], jobs: list[tuple[Any, ...]], device: Device, description: str
) -> list[Result]:
    """Run the jobs on every core, or with a GPU in this process, to load the network only once."""
    if torch_device(device) == "cuda":
        return [function(*job) for job in track(jobs, description, len(jobs))]
    return list(fan_out(function, jobs, description))


def _compute(source: VectorSource, keys: list[str], folder: Path) -> None:
    source.embed(keys).save(folder / f"{digest(keys)}.safetensors")


def embed_once(
    source: FrozenNetwork, keys: Sequence[str], if_all_kept: Callable[[], None] = lambda: None
) -> Vectors:
    """Return `source.embed(keys)`, computing only the rows that are not yet in the cache.

    Rows are reused only if the settings, the weights and the code are the same. `if_all_kept` is
    called when there is nothing to compute.
    """
    made_by = digest(
        source.recipe,
        None if is_snapshot(source.folder, source.pinned) else content_digest(source.folder),
        code_digest(type(source).__module__),
        [version(library) for library in ("torch", "transformers")],
    )
    folder = cache_folder() / "encoded" / made_by
    rows = {key: row for row, key in enumerate(dict.fromkeys(keys))}
    known = {key for path in folder.glob("*.safetensors") for key in Vectors.load(path).words}
    missing = [key for key in rows if key not in known]
    if not missing:
        if_all_kept()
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
