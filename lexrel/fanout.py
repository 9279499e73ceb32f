"""Runs independent jobs in parallel, on all local cores or on a Dask cluster.

Each job gets one thread, so its result does not depend on how many workers there are or where.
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
_JOB_LOCK = threading.RLock()


def _run_job(function: Callable[..., Result], arguments: tuple[Any, ...], folder: Path) -> Result:
    """Run one job inside a worker, on one thread and with `folder` as the working folder."""
    with _JOB_LOCK, contextlib.chdir(folder), contextlib.ExitStack() as restore:
        if torch := sys.modules.get("torch"):
            restore.callback(torch.set_num_threads, torch.get_num_threads())
            torch.set_num_threads(1)
        with threadpool_limits(1):
            return function(*arguments)


def _local_workers() -> int:
    """Read `LEXREL_JOBS`. The default is -1, which is joblib's way to say all cores."""
    given = os.environ.get("LEXREL_JOBS") or "-1"
    if given != "-1" and not (given.isdecimal() and int(given)):
        raise LexrelError(f"LEXREL_JOBS must be a positive whole number, not '{given}'")
    return int(given)


def local_cores() -> int:
    """The number of cores to use: `LEXREL_JOBS`, or else all that this process may run on."""
    if (workers := _local_workers()) != -1:
        return workers
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextlib.contextmanager
def _backend(single_job: bool) -> Iterator[None]:
    """Point joblib at the Dask scheduler in `LEXREL_SCHEDULER`, or else at local processes."""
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
    """Yield `function(*job)` for each job, in the jobs' order or else as each one finishes.

    `description` labels the progress bar. `LEXREL_JOBS` caps the local workers. `LEXREL_SCHEDULER`
    names a Dask scheduler, whose workers must see the current folder at the same path.
    """
    from joblib import Parallel, delayed  # Imported here, because the base install lacks it.

    total = len(jobs) if isinstance(jobs, list) else None
    if total == 0:
        return
    with _backend(single_job=total == 1):
        # A job's arguments are passed as one tuple. If they were passed one by one, joblib would
        # store the large ones on a Dask worker, and they would be lost if that worker died.
        results = Parallel(
            return_as="generator" if in_order else "generator_unordered", batch_size=1
        )(delayed(_run_job)(function, job, Path.cwd()) for job in jobs)
        yield from track(results, description, total)
