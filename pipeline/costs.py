"""Records each stage's time and memory. They vary between runs, so they are not DVC metrics."""

import json
import os
import platform
import re
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
from filelock import FileLock

from lexrel.files import write_json
from pipeline import paths

_SAMPLING_SECONDS = 0.5
# Stages with these prefixes are not recorded. The first two belong to `make ready`, and not to the
# reproduction. The last two may end after the report is written, which shows the recorded costs.
_UNRECORDED = ("ready-", "ship", "report", "mistakes")
_least_cpu_seconds = _repeats_cpu_seconds = 0.0


class _Meter(threading.Thread):
    """Samples the CPU time and the memory of this process and its workers."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.cpu_seconds = 0.0
        self.peak_bytes = 0

    def sample(self) -> None:
        resident, seconds = 0, 0.0
        for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
            with suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:4])  # This includes finished children.
                resident += process.memory_info().rss
        self.cpu_seconds = max(self.cpu_seconds, seconds)
        self.peak_bytes = max(self.peak_bytes, resident)

    def run(self) -> None:
        while True:
            self.sample()
            time.sleep(_SAMPLING_SECONDS)


def _machine() -> str:
    """Describe this machine's processor, memory and Python version in one line."""
    described = Path("/proc/cpuinfo").read_text() if sys.platform == "linux" else ""
    named = re.search(r"model name\s*: (.*)", described)
    processor = named[1] if named else platform.machine()
    memory = f"{psutil.virtual_memory().total / 2**30:.0f} GiB"
    return f"{processor}, {psutil.cpu_count()} cores, {memory}, Python {platform.python_version()}"


def read_costs() -> dict[str, dict[str, Any]]:
    """Return the recorded time, memory and machine of each stage, by the stage's name."""
    return json.loads(paths.COSTS.read_bytes()) if paths.COSTS.exists() else {}


def keep_last_cost() -> None:
    """Keep the stage's recorded cost, because this run reused work and its time would mislead."""
    os.environ.pop("DVC_STAGE", None)


def count_at_least(cpu_seconds: float, of_repeats: float) -> None:
    """Record at least this CPU time, because the stage took over work from earlier processes.

    `of_repeats` is the part of it that went into repeated splits.
    """
    global _least_cpu_seconds, _repeats_cpu_seconds
    _least_cpu_seconds, _repeats_cpu_seconds = cpu_seconds, of_repeats


@contextmanager
def recorded() -> Iterator[None]:
    """Record the cost of the stage that DVC is running, if it is running one and it succeeds."""
    if not (stage := os.environ.get("DVC_STAGE")) or stage.startswith(_UNRECORDED):
        yield
        return
    meter, start = _Meter(), time.monotonic()
    meter.start()
    try:
        yield
    except SystemExit as ended:  # Typer raises this even when a command succeeds.
        if ended.code:
            raise
    if stage := os.environ.get("DVC_STAGE"):
        meter.sample()
        cost = {
            "seconds": round(time.monotonic() - start, 1),
            "cpu_seconds": round(max(meter.cpu_seconds, _least_cpu_seconds), 1),
            "peak_megabytes": round(meter.peak_bytes / 1e6),
            "machine": _machine(),
        }
        if _repeats_cpu_seconds:
            cost["repeats_cpu_seconds"] = round(_repeats_cpu_seconds, 1)
        with FileLock(paths.DATA / "costs.lock"):
            write_json(paths.COSTS, dict(sorted((read_costs() | {stage: cost}).items())))
