"""What to run and what it left behind: scenarios, case files, run records and studies."""

from importlib import import_module
from typing import TYPE_CHECKING

from ..engine.errors import InputError
from .plugins import error_function, instruction, measure, sampling_scheme, selection_method, variation_operator

if TYPE_CHECKING:
    from .loading import load
    from .runs.run import Run
    from .scenario import Results, Scenario

__all__ = [
    "InputError",
    "Results",
    "Run",
    "Scenario",
    "error_function",
    "instruction",
    "load",
    "measure",
    "sampling_scheme",
    "selection_method",
    "variation_operator",
]

# Imported on first use, so that the app can list the library before Numba has loaded.
_HOMES = {"load": "loading", "Run": "runs.run", "Results": "scenario", "Scenario": "scenario"}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
