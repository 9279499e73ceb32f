import multiprocessing
import os

from benchmarks.measuring import _with_peak
from lexrel.training.fanout import fan_out


def test_a_measurement_leaves_no_worker_to_hold_its_process_open(monkeypatch):
    monkeypatch.setenv("LEXREL_JOBS", "2")
    workers, _ = _with_peak(lambda: set(fan_out(os.getpid, [()] * 4, "workers")))
    assert workers
    assert not workers & {child.pid for child in multiprocessing.active_children()}
