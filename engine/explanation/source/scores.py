"""A classifier's output: a score for each label, and the label that wins."""

from collections.abc import Mapping

from .expressions import Expression, Operation, constant
from .operations import TUPLE

SCORES = Operation("scores", "dict([{all}])", "scores")
WINNER = Operation("winner", "max({0}, key={0}.get)", "string")


def winner(scores: Mapping[str, Expression]) -> Expression:
    """Of equal scores, the first wins."""
    return WINNER(SCORES(*(TUPLE(constant(label), score) for label, score in scores.items())))
