"""The clock for a replicate's `seconds`, on which a worker's first run costs no more than its others."""

import threading
import time
from typing import Any

from numba.core import event


class _Compiling(event.Listener, threading.local):  # type: ignore[misc]
    """Numba holds its lock while it compiles or loads a kernel, and takes it again within."""

    depth, seconds = 0, 0.0

    def on_start(self, started: Any) -> None:
        self.seconds -= 0 if self.depth else time.thread_time()
        self.depth += 1

    def on_end(self, ended: Any) -> None:
        self.depth -= 1
        self.seconds += 0 if self.depth else time.thread_time()


_COMPILING = _Compiling()
event.register("numba:compiler_lock", _COMPILING)


def working_seconds() -> float:
    """This thread's CPU time, without what went on compiling and loading kernels."""
    return time.thread_time() - _COMPILING.seconds
