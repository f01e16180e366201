"""What a replicate's `seconds` count."""

import time

import numba

from lexiscope.scenarios.studies.replicates import working_seconds


def test_compiling_is_left_out_and_other_work_is_not():
    def share_counted(work):
        counted, spent = working_seconds(), time.thread_time()
        work()
        return (working_seconds() - counted) / (time.thread_time() - spent)

    compiling = share_counted(lambda: numba.njit(lambda count: sum([1.5] * count)).compile((numba.int64,)))
    assert 0 <= compiling < 0.5 < share_counted(lambda: sum(range(3_000_000)))
