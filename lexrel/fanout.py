"""Independent jobs on all cores, or on a Dask cluster.

Each job gets one thread, so neither the number of workers nor their place changes a result.
"""

import contextlib
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from lexrel.errors import LexrelError, require
from lexrel.progress import track

Result = TypeVar("Result")
CONNECT_SECONDS = 10
# Jobs in one process take turns, as they share its working folder, thread limits and torch seed.
_ONE_JOB_A_PROCESS = threading.RLock()


def _run(function: Callable[..., Result], arguments: tuple[Any, ...], folder: Path) -> Result:
    with _ONE_JOB_A_PROCESS, contextlib.chdir(folder), contextlib.ExitStack() as restore:
        if torch := sys.modules.get("torch"):
            restore.callback(torch.set_num_threads, torch.get_num_threads())
            torch.set_num_threads(1)
        with threadpool_limits(1):
            return function(*arguments)


def _local_workers() -> int:
    given = os.environ.get("LEXREL_JOBS") or "-1"
    if given != "-1" and not (given.isdecimal() and int(given)):
        raise LexrelError(f"LEXREL_JOBS must be a positive whole number, not '{given}'")
    return int(given)


def local_cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return (allowed or 1) if (workers := _local_workers()) == -1 else workers


@contextlib.contextmanager
def _backend(single_job: bool) -> Iterator[None]:
    from joblib import parallel_config

    address = os.environ.get("LEXREL_SCHEDULER")
    if not address:
        workers = 1 if single_job else _local_workers()
        with parallel_config("loky", n_jobs=workers, inner_max_num_threads=1):
            yield
        return
    distributed = require("distributed", "cluster")
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise LexrelError(f"cannot reach the Dask scheduler at {address}: {error}") from None
    with client, parallel_config("dask", n_jobs=-1, wait_for_workers_timeout=60):
        yield


def fan_out(
    function: Callable[..., Result],
    jobs: Iterable[tuple[Any, ...]],
    description: str,
    in_order: bool = True,
) -> Iterator[Result]:
    """Yield `function(*job)` for each job.

    `LEXREL_JOBS` caps the local workers. `LEXREL_SCHEDULER` names a Dask scheduler, whose
    workers must see the current folder at the same path.
    """
    from joblib import Parallel, delayed  # Late, since the ready model starts without it.

    total = len(jobs) if isinstance(jobs, list) else None
    if total == 0:
        return
    with _backend(single_job=total == 1):
        # A job stays one tuple. joblib would scatter large bare arguments to a Dask worker, and
        # they would die with it.
        results = Parallel(
            return_as="generator" if in_order else "generator_unordered", batch_size=1
        )(delayed(_run)(function, job, Path.cwd()) for job in jobs)
        yield from track(results, description, total)
