"""A classifier's output: a score for each label, and the label that wins."""

from collections.abc import Mapping
from functools import cache

from .expressions import Expression, Operation, constant

_WINNER = Operation("winner", "max({0}, key={0}.get)", "string")


@cache
def _scores(labels: int) -> Operation:
    pairs = ", ".join(f"{{{2 * place}}}: {{{2 * place + 1}}}" for place in range(labels))
    return Operation("scores", "{{" + pairs + "}}", "scores")


def winner(scores: Mapping[str, Expression]) -> Expression:
    """Of equal scores, the first wins."""
    return _WINNER(_scores(len(scores))(*(it for label, score in scores.items() for it in (constant(label), score))))
