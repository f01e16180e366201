"""Case sampling, selection methods, traces and probabilities."""

from .selectors import batch_lexicase, epsilon_lexicase, lexicase, tournament, truncated_lexicase

__all__ = ["batch_lexicase", "epsilon_lexicase", "lexicase", "tournament", "truncated_lexicase"]
