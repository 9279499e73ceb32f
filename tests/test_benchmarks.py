import json
import multiprocessing
import os
import sys

import pytest

from benchmarks import __main__ as command
from benchmarks import vectors
from benchmarks.measuring import _with_peak
from lexrel.errors import LexrelError
from lexrel.fanout import fan_out


def test_a_measurement_leaves_no_worker_to_hold_its_process_open(monkeypatch):
    monkeypatch.setenv("LEXREL_JOBS", "2")
    workers, _ = _with_peak(lambda: set(fan_out(os.getpid, [()] * 4, "workers")))
    assert workers
    assert not workers & {child.pid for child in multiprocessing.active_children()}


def test_a_benchmark_run_alone_leaves_the_others_their_own_machine(monkeypatch, tmp_path):
    output = tmp_path / "benchmarks.json"
    earlier = {"train_speedup": 2.0, "training_machine": {"processor": "first"}}
    output.write_text(json.dumps(earlier))
    monkeypatch.setattr(command, "OUTPUT", output)
    monkeypatch.setattr(command, "hardware", lambda: {"processor": "second"})
    monkeypatch.setattr(command, "in_new_process", lambda _: ({"search_speedup": 3.0}, 0))
    command.main(["search"])
    assert json.loads(output.read_text()) == earlier | {
        "search_speedup": 3.0,
        "search_machine": {"processor": "second"},
    }


def test_the_vectors_benchmark_says_that_it_needs_gensim(monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    with pytest.raises(LexrelError, match="needs gensim"):
        vectors.measure(rows=2, dimensions=2, words=1)
