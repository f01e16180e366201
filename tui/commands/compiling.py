"""`compile`: every kernel now, for a class's machines or a cluster's image."""

from .options import Threads
from .output import compile_progress, say


def compile_all(threads: Threads = None) -> None:
    """Compile every kernel now, so that no run has to wait for one."""
    from ...engine.kernels import cache
    from ...scenarios.loading import compile_everything

    with compile_progress():
        compile_everything(threads)
    say(f"The kernels are compiled, in {cache.folder()}")
