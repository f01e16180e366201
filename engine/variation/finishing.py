"""Last touches to a run's best program."""

from ..evaluation import Evaluator
from ..kernels.arrays import Ints


def finished(evaluator: Evaluator, program: Ints) -> Ints:
    return program
