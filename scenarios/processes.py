"""Worker processes on this machine, which end with their parent and need no `__main__` guard in a user's script."""

import os
import re
import signal
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from multiprocessing.connection import Pipe, wait
from typing import Any

from loky import ProcessPoolExecutor

_ATTEMPTS = 3
# loky would take a larger condition for a leak, and restart the worker.
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "PYTHONSAFEPATH": "1", "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}


@contextmanager
def process_pool(processes: int, quiet: bool = False) -> Iterator[Callable[..., Future[Any]]]:
    """Yields `submit(function, *arguments)`. The result of a call that keeps killing its worker is a text that says so.

    Each thread has an executor of one process, so that a death is known to be one call's, and stops no other.
    What the workers print goes to standard error, or with `quiet` nowhere.
    """
    threads, lock = ThreadPoolExecutor(processes, "pool"), threading.Lock()
    lifeline, our_end = Pipe(duplex=False)

    def start_worker() -> None:
        """It is nested so that it travels by value, and runs before the second that importing Numba takes."""

        def end_with_the_parent() -> None:
            wait([lifeline])  # the pipe closes however the parent dies
            os._exit(0)

        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
        if quiet:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        os.dup2(2, 1)  # what a plugin prints must not mix with the parent's output
        sys.stdout = sys.stderr
        threading.Thread(target=end_with_the_parent, daemon=True).start()

    workers: dict[int, Any] = defaultdict(lambda: ProcessPoolExecutor(1, initializer=start_worker, env=_ENVIRONMENT))

    def run(*call: Any) -> Any:
        for _ in range(_ATTEMPTS):
            try:
                with lock:
                    if our_end.closed:
                        return "the pool has closed"
                    future = workers[threading.get_ident()].submit(*call)
                return future.result()
            except BrokenExecutor as death:
                status = re.search(r"\((-?\d+)\)\}", str(death))  # loky has it only in words, and not on Windows
                with lock:
                    del workers[threading.get_ident()]
        return f"its worker process died {_ATTEMPTS} times" + (f", last with status {status[1]}" if status else "")

    try:
        yield partial(threads.submit, run)
    finally:
        with lock, lifeline, our_end:
            for worker in workers.values():
                worker.shutdown(kill_workers=True)
        threads.shutdown(cancel_futures=True)
