import socket

import pytest
from distributed import LocalCluster

from lexrel import fanout
from lexrel.errors import LexrelError
from lexrel.fanout import fan_out
from tests import jobs


def test_a_cluster_gives_the_local_results_even_when_a_worker_dies(tmp_path, monkeypatch):
    local = list(fan_out(jobs.train, [(seed,) for seed in range(6)], "local"))
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        monkeypatch.setenv("LEXREL_SCHEDULER", cluster.scheduler_address)
        assert len(set(fan_out(jobs.process_id, [()] * 12, "workers"))) == 2
        with monkeypatch.context() as patch:
            patch.chdir(tmp_path)
            remote = list(fan_out(jobs.train, [(seed, seed == 3) for seed in range(6)], "remote"))
    assert (tmp_path / "killed").exists()
    assert remote == local


def test_a_scheduler_that_is_not_there_is_named(monkeypatch):
    monkeypatch.setattr(fanout, "CONNECT_SECONDS", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("LEXREL_SCHEDULER", f"tcp://127.0.0.1:{unused.getsockname()[1]}")
        with pytest.raises(LexrelError, match="cannot reach the Dask scheduler"):
            list(fan_out(abs, [(1,)], "jobs"))


@pytest.mark.parametrize("value", ["0", "many"])
def test_a_bad_worker_count_is_named(monkeypatch, value):
    monkeypatch.setenv("LEXREL_JOBS", value)
    with pytest.raises(LexrelError, match="LEXREL_JOBS"):
        list(fan_out(abs, [(1,), (2,)], "jobs"))
