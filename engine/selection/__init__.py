"""Case sampling, selection methods, traces and probabilities."""

from .methods import Method
from .probabilities import chances
from .sampling import Sampling
from .selectors import batch_lexicase, epsilon_lexicase, lexicase, tournament, truncated_lexicase

__all__ = [
    "Method",
    "Sampling",
    "batch_lexicase",
    "chances",
    "epsilon_lexicase",
    "lexicase",
    "tournament",
    "truncated_lexicase",
]
