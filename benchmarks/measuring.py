"""Helpers that measure time and peak memory, and describe the hardware."""

import multiprocessing
import os
import platform
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import cpuinfo
import psutil
from joblib.externals.loky import get_reusable_executor

Result = TypeVar("Result")
# On Linux a child's peak memory starts from its parent's, so a small process launches the command.
_LAUNCH = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def timed(function: Callable[..., Result], *arguments: Any) -> tuple[float, Result]:
    start = time.perf_counter()
    result = function(*arguments)
    return time.perf_counter() - start, result


def command_cost(*arguments: str | os.PathLike[str]) -> tuple[float, float]:
    """The seconds and the peak megabytes of a run of `lexrel`."""
    command = [sys.executable, "-S", "-c", _LAUNCH, sys.executable, "-m", "lexrel", *arguments]
    seconds, peak = timed(subprocess.check_output, command)
    return seconds, int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6


def hardware() -> dict[str, str]:
    import torch

    return {
        "processor": cpuinfo.get_cpu_info().get("brand_raw", platform.machine()),
        "vector instructions": torch.backends.cpu.get_cpu_capability(),
        "cores": str(psutil.cpu_count()),
        "memory": f"{psutil.virtual_memory().total / 2**30:.0f} GiB",
        "GPU": torch.cuda.get_device_name() if torch.cuda.is_available() else "none",
        "system": f"{platform.system()} {platform.machine()}",
    }


def peak_megabytes() -> float:
    if sys.platform != "linux":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    # On Linux, ru_maxrss starts from the parent's peak.
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def _with_peak(function: Callable[..., Result], *arguments: Any) -> tuple[Result, float]:
    try:
        return function(*arguments), peak_megabytes()
    finally:
        # This process cannot end while joblib's idle workers wait for more jobs.
        get_reusable_executor(reuse=True).shutdown(kill_workers=True)


def in_new_process(function: Callable[..., Result], *arguments: Any) -> tuple[Result, float]:
    """Call a function in a new process, and return its result and the peak memory in megabytes."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_peak, function, *arguments).result()
