"""A local worker process: jobs come on standard input, and outcomes leave on standard output."""

import os
import pickle
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue

from .jobs import Job, run_job


def serve() -> None:
    outcomes = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a plugin prints must not mix with the outcomes
    jobs: SimpleQueue[Job] = SimpleQueue()
    threading.Thread(target=_listen, args=(jobs,), daemon=True).start()
    with suppress(BrokenPipeError):
        while True:
            pickle.dump(run_job(jobs.get()), outcomes)
            outcomes.flush()
    os._exit(0)


def _listen(jobs: "SimpleQueue[Job]") -> None:
    """The input ends when the study's process does, however it dies, and that ends the worker in mid-run."""
    source = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    try:
        while True:
            jobs.put(pickle.load(source))
    finally:
        os._exit(0)
