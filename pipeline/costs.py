"""What each stage took in time and memory. It is kept out of the metrics, since it varies."""

import json
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil
from filelock import FileLock

from lexrel.files import write_json
from pipeline import paths

_SAMPLING_SECONDS = 0.5


class _Meter(threading.Thread):
    """Samples this process and its workers."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.cpu_seconds: dict[int, float] = {}
        self.peak_bytes = 0

    def sample(self) -> None:
        resident = 0
        for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
            with suppress(psutil.Error):
                self.cpu_seconds[process.pid] = sum(process.cpu_times()[:2])
                resident += process.memory_info().rss
        self.peak_bytes = max(self.peak_bytes, resident)

    def run(self) -> None:
        while True:
            self.sample()
            time.sleep(_SAMPLING_SECONDS)


def read_costs() -> dict[str, dict[str, float]]:
    return json.loads(paths.COSTS.read_bytes()) if paths.COSTS.exists() else {}


@contextmanager
def recorded() -> Iterator[None]:
    """Record the cost of the stage that DVC is running, if it is running one and it succeeds."""
    stage = os.environ.get("DVC_STAGE")
    if stage is None:
        yield
        return
    meter, start = _Meter(), time.monotonic()
    meter.start()
    try:
        yield
    except SystemExit as ended:  # Typer ends every command so
        if ended.code:
            raise
    meter.sample()
    cost = {
        "seconds": round(time.monotonic() - start, 1),
        "cpu_seconds": round(sum(meter.cpu_seconds.values()), 1),
        "peak_megabytes": round(meter.peak_bytes / 1e6),
    }
    with FileLock(paths.DATA / "costs.lock"):
        write_json(paths.COSTS, dict(sorted((read_costs() | {stage: cost}).items())))
