"""Where jobs run: in worker processes on this machine, or on a Dask cluster."""

import os
import pickle
import re
import signal
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import Pipe, wait
from typing import Any

from loky import ProcessPoolExecutor

from ...engine.errors import InputError, excerpt
from ..arguments import as_whole
from .replicates import Outcome, ReplicateJob, run_job

Submit = Callable[[ReplicateJob], Any]
"""Starts a job, and returns a future with `add_done_callback`, `done` and `result`."""

_ATTEMPTS = 3
_CONNECT_SECONDS = 15
# loky would take a larger condition for a leak, and restart the worker.
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "PYTHONSAFEPATH": "1", "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}


@contextmanager
def local_pool(jobs: int) -> Iterator[Submit]:
    """Each thread has an executor of one process, so that a death is known to be one job's, and stops no other."""
    threads, lock = ThreadPoolExecutor(as_whole("jobs", jobs, 1), "study"), threading.Lock()
    lifeline, our_end = Pipe(duplex=False)

    def start_worker() -> None:
        """It is nested so that it travels by value, and runs before the second that importing Numba takes."""

        def end_with_the_study() -> None:
            wait([lifeline])  # the pipe closes however the study's process dies
            os._exit(0)

        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the study to act on
        os.dup2(2, 1)  # what a plugin prints must not mix with the study's output
        sys.stdout = sys.stderr
        threading.Thread(target=end_with_the_study, daemon=True).start()

    workers: dict[int, Any] = defaultdict(lambda: ProcessPoolExecutor(1, initializer=start_worker, env=_ENVIRONMENT))

    def run(job: ReplicateJob) -> Any:
        for _ in range(_ATTEMPTS):
            try:
                with lock:
                    if our_end.closed:
                        return "the study has stopped"
                    future = workers[threading.get_ident()].submit(run_job, job)
                return future.result()
            except BrokenExecutor as death:
                status = re.search(r"\((-?\d+)\)\}", str(death))  # loky has it only in words, and not on Windows
                with lock:
                    del workers[threading.get_ident()]
        return f"its worker process died {_ATTEMPTS} times" + (f", last with status {status[1]}" if status else "")

    try:
        yield lambda job: threads.submit(run, job)
    finally:
        with lock, lifeline, our_end:
            for worker in workers.values():
                worker.shutdown(kill_workers=True)
        threads.shutdown(cancel_futures=True)


@contextmanager
def dask_pool(address: str) -> Iterator[Submit]:
    """The cluster is left running. Dask gives a lost worker's jobs to the others."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install 'lexiscope[cluster]'") from None
    if not address.strip():
        raise InputError("--scheduler: give an address, such as tcp://HOST:8786")
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"--scheduler {excerpt(address)}: cannot reach a Dask scheduler there: {error}") from None

    def submit(job: ReplicateJob) -> Any:
        try:
            # Dask searches tuples for tasks of its own, so the job travels as bytes.
            return client.submit(_run_pickled, pickle.dumps(job), pure=False)
        except Exception as error:  # the scheduler is gone, and Dask has no narrower class for that
            lost: Future[Outcome] = Future()
            lost.set_exception(error)
            return lost

    with client:
        yield submit


def _run_pickled(job: bytes) -> Outcome | str:
    return run_job(pickle.loads(job))
