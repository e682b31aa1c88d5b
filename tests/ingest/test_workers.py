import operator
import os
import signal
import time

import numpy as np
import psutil
import pytest

from tarapp.ingest.workers import Failure, Staged, Workers


def test_results_keep_their_order_and_an_error_costs_one_task():
    with Workers(2) as workers:
        results = list(workers.map(int, ["1", "two", *map(str, range(3, 40))], batch=3))
    assert isinstance(results.pop(1), Failure)
    assert results == [1, *range(3, 40)]


def test_either_half_of_a_staged_task_may_fail():
    with Workers(1) as workers:
        results = list(workers.map(Staged(int, chr), ["65", "x", "-1", "66"], batch=4))
    assert [result if isinstance(result, str) else None for result in results] == ["A", None, None, "B"]


def test_a_hang_costs_one_task_of_its_batch():
    with Workers(1, seconds=0.5) as workers:
        before, hung, after = workers.map(time.sleep, [0, 600, 0], batch=3)
    assert (before, after) == (None, None)
    assert hung.over_limit


@pytest.mark.skipif(os.name != "posix", reason="needs a signal that is ignored")
def test_a_crash_costs_one_task_of_its_batch():
    with Workers(1) as workers:
        results = list(workers.map(signal.raise_signal, [signal.SIGWINCH, signal.SIGKILL, signal.SIGWINCH], batch=3))
    assert [isinstance(result, Failure) for result in results] == [False, True, False]


def test_a_task_over_the_memory_limit_is_stopped():
    with Workers(1, memory=1 << 20) as workers:
        [result] = workers.map(time.sleep, [600])
    assert "memory" in result.reason


def test_arrays_arrive_whole_and_can_be_changed():
    arrays = [np.arange(300_000)[::-1].copy(), np.zeros(0), np.asfortranarray(np.eye(3)), np.arange(9)[::2]]
    with Workers(1) as workers:
        assert list(workers.map(np.ndarray.sort, arrays, batch=4)) == [None] * 4
        assert all(map(np.array_equal, workers.map(np.copy, arrays, batch=3), arrays))


def test_a_standing_pool_keeps_its_worker_until_it_closes(monkeypatch):
    monkeypatch.setattr("tarapp.ingest.workers._IDLE_SECONDS", 1e-9)
    with Workers(1, standing=True) as workers:
        first, second = workers.map(operator.call, [os.getpid] * 2)
    assert first == second
    assert not psutil.pid_exists(first)
