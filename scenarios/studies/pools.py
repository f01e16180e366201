"""Where jobs run: in worker processes on this machine, or on a Dask cluster."""

import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from typing import Any

from ...engine.errors import InputError, excerpt
from ..arguments import as_whole
from ..processes import process_pool
from .replicates import Outcome, ReplicateJob, run_job

Submit = Callable[[ReplicateJob], Any]
"""Starts a job, and returns a future with `add_done_callback`, `done` and `result`."""

_CONNECT_SECONDS = 15


@contextmanager
def local_pool(jobs: int, quiet: bool = False) -> Iterator[Submit]:
    """`quiet` drops whatever plugins print."""
    with process_pool(as_whole("jobs", jobs, 1), quiet) as submit:
        yield partial(submit, run_job)


@contextmanager
def dask_pool(address: str) -> Iterator[Submit]:
    """The cluster is left running. Dask gives a lost worker's jobs to the others."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask. In a clone of Lexiscope: pip install ".[cluster]"') from None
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
