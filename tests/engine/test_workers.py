"""Jobs that threads share."""

import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiscope.engine.kernels.threads import Threads

MILLISECOND, HOUR = 1e6, 3.6e12
PATIENCE = 30


@given(st.integers(1, 16), st.integers(0, 3000), st.floats(0, 1e9), st.sampled_from([(1,), (1.2,), (0.4, 0.3)]))
def test_pieces_cover_every_item_once_and_in_order(threads, count, cost_each, last):
    pieces = Threads(threads).pieces(count, cost_each, last)
    assert [item for start, stop in pieces for item in range(start, stop)] == list(range(count))


def test_long_work_is_cut_short_enough_for_ctrl_c():
    assert max(stop - start for start, stop in Threads().pieces(10_000, MILLISECOND)) <= 250


@given(st.integers(1, 16), st.floats(MILLISECOND, 100 * MILLISECOND))
def test_long_work_leaves_no_thread_idle_in_its_last_round(threads, cost_each):
    assert len(Threads(threads).pieces(1000, cost_each)) % threads == 0


def test_short_work_does_not_go_to_every_core():
    assert [len(Threads(64).pieces(1000, cost_each)) for cost_each in (100, 2500, MILLISECOND)] == [1, 5, 64]


def test_results_keep_their_order_though_the_first_task_ends_last():
    second_done = threading.Event()
    tasks = [lambda: second_done.wait(PATIENCE) and "first", lambda: second_done.set() or "second"]
    assert Threads(2).job(tasks, MILLISECOND).finish() == ["first", "second"]


def test_a_started_job_runs_without_the_caller_and_reports_a_helpers_failure():
    ran = threading.Event()
    job = Threads(2).job([lambda: ran.set() or 1 / 0], MILLISECOND)
    job.start()
    assert ran.wait(PATIENCE)
    with pytest.raises(ZeroDivisionError):
        job.finish()


def test_a_long_job_waits_for_the_caller():
    workers, ran, passed = Threads(2), [], threading.Event()
    job = workers.job([lambda: ran.append(1)], HOUR)
    job.start()
    workers.job([passed.set], MILLISECOND).start()
    assert passed.wait(PATIENCE)
    assert not ran
    job.finish()
    assert ran == [1]


def test_a_busy_helper_is_not_waited_for():
    workers, release = Threads(2), threading.Event()
    busy = workers.job([lambda: release.wait(PATIENCE)], MILLISECOND)
    busy.start()
    assert workers.spread(lambda start, stop: (start, stop), 2, MILLISECOND) == [(0, 1), (1, 2)]
    release.set()
    assert busy.finish() == [True]


def test_an_interruption_drops_the_tasks_that_wait():
    workers, release, passed, ran = Threads(2), threading.Event(), threading.Event(), []

    def interrupted():
        raise KeyboardInterrupt

    workers.job([lambda: release.wait(PATIENCE)], MILLISECOND).start()
    with pytest.raises(KeyboardInterrupt):
        workers.job([interrupted, lambda: ran.append(1)], MILLISECOND).finish()
    workers.job([passed.set], MILLISECOND).start()
    release.set()
    assert passed.wait(PATIENCE)
    assert not ran
