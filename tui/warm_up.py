"""Loads in the background what a key press would otherwise wait for."""

import gc
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from . import screens


@cache
def warm_up() -> None:
    """Load Numba, with a kernel that every language needs, and every screen."""
    import_module(".lessons.player", __package__)
    import numpy as np

    from ..engine.population import Population

    Population.of([np.zeros(1, np.int64)]).take(np.zeros(1, np.int64))
    for module in iter_modules(screens.__path__):
        import_module(f".{module.name}", screens.__name__)
    # A full collection that visited all this would hold up a key for a tenth of a second.
    gc.freeze()
