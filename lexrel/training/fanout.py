"""Independent jobs on all cores. Each job gets one thread, so their number changes no result."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from joblib import Parallel, delayed, parallel_config
from threadpoolctl import threadpool_limits

from lexrel.progress import track

Result = TypeVar("Result")


def _on_one_thread(function: Callable[..., Result], arguments: tuple[Any, ...]) -> Result:
    with threadpool_limits(1):
        return function(*arguments)


def fan_out(
    function: Callable[..., Result], jobs: Iterable[tuple[Any, ...]], description: str
) -> Iterator[Result]:
    """Yield `function(*job)` for each job, in order. `LEXREL_JOBS` caps the worker count."""
    total = len(jobs) if isinstance(jobs, list) else None
    workers = 1 if total == 1 else int(os.environ.get("LEXREL_JOBS", "-1"))
    with parallel_config(backend="loky", inner_max_num_threads=1):
        results = Parallel(n_jobs=workers, return_as="generator", batch_size=1)(
            delayed(_on_one_thread)(function, job) for job in jobs
        )
        yield from track(results, description, total)
