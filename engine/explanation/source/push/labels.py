"""The label that an integer stands for. A fitted classifier's is that of its highest score."""

from collections.abc import Callable, Sequence
from functools import reduce

from ..expressions import Expression, constant
from ..operations import EQUAL, INTEGER, LESS, MAX, MULTIPLY
from ..scores import winner
from .scalars import MODULO, ONE, ZERO


def label_of(number: Expression, labels: Sequence[str], holds: Callable[[Expression], bool]) -> Expression:
    scores = _scores(number)
    if scores and len(scores) > 1 and max(scores) < len(labels):
        return winner({labels[place]: score for place, score in scores.items()})
    chosen = MODULO(number, constant(len(labels)))
    return constant(
        next((it for place, it in enumerate(labels[:-1]) if holds(EQUAL(chosen, constant(place)))), labels[-1])
    )


def _scores(number: Expression) -> dict[int, Expression] | None:
    """Each label's score, if the number is the outcome of the contest that a fit writes."""
    if number is ZERO:
        return {0: constant(0.0)}
    earlier, last = number.operands if number.operation is MAX else (ZERO, number)
    place, won = last.operands if last.operation is MULTIPLY else (ONE, last)
    if won.operation is not INTEGER or won.operands[0].operation is not LESS or not place.is_constant:
        return None
    scores, (best, score) = _scores(earlier), won.operands[0].operands
    if not scores or place.detail <= max(scores) or best is not reduce(MAX, scores.values()):
        return None
    return scores | {place.detail: score}
