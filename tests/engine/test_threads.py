"""Jobs that threads share."""

import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiscope.engine.kernels.threads import Threads

MILLISECOND, HOUR = 1e6, 3.6e12
PATIENCE = 30


@given(st.integers(1, 16), st.integers(0, 3000), st.floats(0, 1e9))
def test_pieces_cover_every_item_once_and_in_order(threads, count, cost_each):
    pieces = Threads(threads).pieces(count, cost_each)
    assert [item for start, stop in pieces for item in range(start, stop)] == list(range(count))


def test_long_work_is_cut_short_enough_for_ctrl_c():
    assert max(stop - start for start, stop in Threads().pieces(10_000, MILLISECOND)) <= 250


@given(st.integers(1, 16), st.floats(MILLISECOND, 100 * MILLISECOND))
def test_long_work_leaves_no_thread_idle_in_its_last_round(threads, cost_each):
    assert len(Threads(threads).pieces(1000, cost_each)) % threads == 0


def test_short_work_does_not_go_to_every_core():
    assert [len(Threads(64).pieces(1000, cost_each)) for cost_each in (100, 2500, MILLISECOND)] == [1, 5, 64]


def test_results_keep_their_order_though_the_first_piece_ends_last():
    second_done = threading.Event()

    def work(start, stop):
        return (second_done.set() or "second") if start else second_done.wait(PATIENCE) and "first"

    assert Threads(2).spread(work, 2, MILLISECOND) == ["first", "second"]


def test_a_failure_on_either_thread_is_raised():
    for failing in (0, 1):
        both, ran = threading.Barrier(2), []

        def work(start, stop, failing=failing, both=both, ran=ran):
            ran.append(start)
            if start < 2:
                both.wait(PATIENCE)
            return 1 / (start - failing)

        with pytest.raises(ZeroDivisionError):
            Threads(2).spread(work, 2, HOUR)
        assert sorted(ran) == [0, 1]
