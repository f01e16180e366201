"""Where jobs run: in worker processes on this machine, or on a Dask cluster."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any

from ...engine.errors import InputError, excerpt
from ..arguments import as_whole
from .jobs import Job, run_job
from .study import Outcome

Submit = Callable[[Job], Any]
"""Starts a job, and returns a future with `add_done_callback`, `done` and `result`."""

_ATTEMPTS = 3
_CONNECT_SECONDS = 15
# Ctrl-C is for the study to act on. Threads stay in its process group, so that Ctrl-Z and job control reach them.
_WORKER = f"from signal import *; signal(SIGINT, SIG_IGN); from {__package__}.worker import serve; serve()"


class _Processes:
    """A process for each thread that asks, so that a death is known to be one job's, and stops no other."""

    def __init__(self) -> None:
        self._by_thread: dict[int, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()
        self._closed = False

    def run(self, job: Job) -> Outcome | str:
        for _ in range(_ATTEMPTS):
            process = self._own()
            assert process.stdin and process.stdout
            try:
                pickle.dump(job, process.stdin)
                process.stdin.flush()
                outcome: Outcome | str = pickle.load(process.stdout)
                return outcome
            except (OSError, EOFError, pickle.UnpicklingError):
                with self._lock:
                    _reap(self._by_thread.pop(threading.get_ident()))
        return f"its worker process died {_ATTEMPTS} times, last with status {process.returncode}"

    def _own(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._closed:
                raise RuntimeError("the study has stopped")
            if threading.get_ident() not in self._by_thread:
                self._by_thread[threading.get_ident()] = subprocess.Popen(
                    [sys.executable, "-P", "-c", _WORKER],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
                )
            return self._by_thread[threading.get_ident()]

    def kill(self) -> None:
        with self._lock:
            self._closed = True
            for process in self._by_thread.values():
                process.kill()

    def reap(self) -> None:
        for process in self._by_thread.values():
            _reap(process)


def _reap(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:
        process.kill()
    process.wait()


@contextmanager
def local_pool(jobs: int) -> Iterator[Submit]:
    processes, threads = _Processes(), ThreadPoolExecutor(as_whole("jobs", jobs, 1), "study")
    try:
        yield lambda job: threads.submit(processes.run, job)
    finally:
        processes.kill()
        threads.shutdown(cancel_futures=True)
        processes.reap()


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

    def submit(job: Job) -> Any:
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
