"""Weighs the numbers that a program leaves, its *terms*, so that they fit the training rows.

With one term this is linear scaling (Keijzer, 2003). Terms are taken one at a time, for as long as each explains more
than chance would. A regression weighs them by least squares, and a classification by linear discriminant analysis.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ..kernels.arrays import Floats, Ints
from ..kernels.bits import unsigned_range
from ..kernels.jit import inline, kernel
from ..problems.decimals import decimal_near, decimal_value
from ..problems.values import LARGEST_INTEGER

_decimal_near, _decimal_value = inline(decimal_near), inline(decimal_value)
_INDEPENDENT = 1e-7
"""The least share of a term's variance that the chosen terms must leave unexplained."""
_EXACT = 1e-13
_TERM_COST, _GENE_COST, _USUAL_SIZE = 4.0, 1.5, 4
_LEAST_ROWS = 7.0
_RIDGE = 1e-3
"""Keeps a discriminant finite where a term parts the classes perfectly."""
_ROUNDING = 2e-3
"""Weights have just enough digits to move an output by no more than this share of its error."""


class Fit(NamedTuple):
    """For each program, some *scores*: each is a weighted sum of its terms, plus an offset. All are decimals.

    A regression has one score, which is the output. In a classification the first label scores 0, each other has a
    score, and the first with the highest wins.
    """

    weights: Ints
    """[program, score, term]; 0 for a term that is not used."""
    offsets: Ints
    losses: Floats
    """About what each program's total training error comes to."""


class _Room(NamedTuple):
    means: Floats
    total: Floats
    """The terms' sums of products about their means."""
    within: Floats
    """What is left of those where the answer is known."""
    rest: Floats
    """Both again, less what the chosen terms explain."""
    by_answer: Floats
    """[label, term]: its mean in that class. For a regression, its products with the answer."""
    chosen: Ints
    solved: Floats
    scores: Floats


def fitted(terms: Floats, sizes: Ints | None, answers: Floats, labels: int) -> Fit:
    """`terms` is [program, term, case], and is overwritten. With `labels`, each answer is a label's place.

    `sizes` has the length of each term's code, where a language can tell.
    """
    (programs, count, cases), scores = terms.shape, max(labels - 1, 1)
    fit = Fit(np.zeros((programs, scores, count), np.int64), np.zeros((programs, scores), np.int64), np.empty(programs))
    square = count, count
    room = _Room(
        means=np.empty(count),
        total=np.empty(square),
        within=np.empty(square),
        rest=np.empty((2, *square)),
        by_answer=np.empty((max(labels, 1), count)),
        chosen=np.empty(count, np.int64),
        solved=np.empty(count),
        scores=np.empty((3, cases)),
    )
    mean = 0.0 if labels else float(answers.mean())
    classes = np.bincount(answers.astype(np.int64), minlength=labels).astype(np.float64) if labels else np.empty(0)
    # A longer term was picked from more candidates, so it must raise twice the log likelihood by more.
    costs = _TERM_COST + _GENE_COST * (np.full((programs, count), _USUAL_SIZE) if sizes is None else sizes)
    hurdles = 1 + costs * max(labels - 1, 1) ** 0.5 / cases
    squares = (answers - mean) ** 2
    answer_rows = np.inf if labels else float(squares.sum() ** 2 / ((squares**2).sum() or 1))
    rows = min(_LEAST_ROWS, cases / 10, 0.7 * answer_rows)
    _fit(terms, answers - mean, mean, classes, hurdles, rows, room, fit)
    return fit


@kernel
def _fit(
    terms: Floats,
    answers: Floats,
    mean: float,
    classes: Floats,
    hurdles: Floats,
    least_rows: float,
    room: _Room,
    fit: Fit,
) -> None:
    variation = _dot(answers, answers)
    for program in range(len(terms)):
        own, weights, offsets = terms[program], fit.weights[program], fit.offsets[program]
        _centre(own, least_rows, room)
        _within(own, answers, variation, classes, room)
        count, unexplained = _choose(room, len(answers), hurdles[program])
        if len(classes):
            _discriminate(room, count, classes, weights, offsets)
        else:
            _regress(room, count, mean, variation / len(answers), unexplained, weights[0], offsets)
        fit.losses[program] = _loss(own, answers, mean, len(classes) > 0, room, weights, offsets)


@inline
def _dot(first: Floats, second: Floats) -> float:
    """Four sums in a fixed order: quick, and the same on every processor."""
    a = b = c = d = 0.0
    for quarter in unsigned_range(0, len(first) >> 2):
        at, one = quarter << np.uint64(2), np.uint64(1)
        a, b = a + first[at] * second[at], b + first[at + one] * second[at + one]
        at += np.uint64(2)
        c, d = c + first[at] * second[at], d + first[at + one] * second[at + one]
    for last in unsigned_range(len(first) & ~3, len(first)):
        a += first[last] * second[last]
    return (a + b) + (c + d)


@inline
def _centre(terms: Floats, least_rows: float, room: _Room) -> None:
    """A term that is missing, constant or at the limit of a stack gets no variance, and so is never chosen.

    Nor is one whose variance lies in a few rows, such as a quotient near its pole: it would learn just those by heart.
    """
    cases, ones = terms.shape[1], room.scores[0]
    for case in range(cases):
        ones[case] = 1.0
    for term in range(len(terms)):
        values = terms[term]
        room.means[term] = mean = _dot(values, ones) / cases if values[0] == values[0] else np.nan
        for case in range(cases if mean == mean else 0):
            values[case] -= mean
        squares = _dot(values, values) if mean == mean else 0.0
        is_usable = cases * (1e-16 + 1e-14 * mean * mean) < squares < LARGEST_INTEGER**2 / 4
        for case in range(cases if is_usable else 0):
            room.scores[1, case] = values[case] * values[case]
        is_usable = is_usable and squares * squares >= least_rows * _dot(room.scores[1], room.scores[1])
        room.total[term, term] = squares if is_usable else 0.0
        for other in range(term):
            product = _dot(values, terms[other]) if is_usable and room.total[other, other] else 0.0
            room.total[term, other] = room.total[other, term] = product


@inline
def _within(terms: Floats, answers: Floats, variation: float, classes: Floats, room: _Room) -> None:
    by_answer = room.by_answer
    for term in range(len(terms)):
        for label in range(len(by_answer)):
            by_answer[label, term] = 0.0
        if room.total[term, term] and not len(classes):
            by_answer[0, term] = _dot(terms[term], answers)
        elif room.total[term, term]:
            for case in range(len(answers)):
                by_answer[np.uint64(answers[case]), term] += terms[term, case] / classes[np.uint64(answers[case])]
    for term in range(len(terms)):
        for other in range(len(terms)):
            left = room.total[term, other] * (1 + _RIDGE * (term == other and len(classes) > 0))
            for label in range(len(by_answer)):
                weight = classes[label] if len(classes) else 1 / variation if variation else 0.0
                left -= weight * by_answer[label, term] * by_answer[label, other]
            room.within[term, other] = room.rest[1, term, other] = left
            room.rest[0, term, other] = room.total[term, other]


@inline
def _choose(room: _Room, cases: int, hurdles: Floats) -> tuple[int, float]:
    """Forward selection by Wilks's lambda, which for a regression is the share of the variance left. Returns it too."""
    rest, count, unexplained = room.rest, 0, 1.0
    while unexplained > _EXACT and count < cases - 2:
        best, least = -1, 1.0
        for term in range(len(room.total)):
            if rest[0, term, term] > _INDEPENDENT * room.total[term, term]:
                share = hurdles[term] * max(rest[1, term, term] / rest[0, term, term], _EXACT / 2)
                best, least = (term, share) if share < least else (best, least)
        if best < 0:
            break
        room.chosen[count], count, unexplained = best, count + 1, unexplained * least / hurdles[best]
        for matrix in range(2):
            _eliminate(rest[matrix], best)
    return count, unexplained


@inline
def _eliminate(matrix: Floats, pivot: int) -> None:
    for row in range(len(matrix)):
        factor = matrix[row, pivot] / matrix[pivot, pivot]
        for column in range(len(matrix) if row != pivot else 0):
            matrix[row, column] -= factor * matrix[pivot, column]
    matrix[pivot, pivot] = 0.0


@inline
def _solve(products: Floats, room: _Room, count: int) -> None:
    """Divide `room.solved` by the chosen terms' products, in place."""
    matrix, solved = room.rest[0], room.solved
    for row in range(count):
        for column in range(count):
            matrix[row, column] = products[room.chosen[row], room.chosen[column]]
    for pivot in range(count):
        for row in range(count):
            factor = matrix[row, pivot] / matrix[pivot, pivot] if row != pivot else 0.0
            solved[row] -= factor * solved[pivot]
            for column in range(pivot, count):
                matrix[row, column] -= factor * matrix[pivot, column]
    for row in range(count):
        solved[row] /= matrix[row, row]


@inline
def _rounded(number: Any, step: Any) -> Any:
    return _decimal_near(number, step) if abs(number) <= LARGEST_INTEGER else 0


@inline
def _write(room: _Room, count: int, offset: float, step: float, weights: Ints) -> Any:
    """Round the solved weights, and give the offset that suits them. `step` is how far a score may move."""
    for place in range(count):
        term = room.chosen[place]
        weights[term] = _rounded(room.solved[place], step / math.sqrt(room.total[term, term] / room.scores.shape[1]))
        offset -= _decimal_value(weights[term]) * room.means[term]
    return _rounded(offset, step)


@inline
def _regress(
    room: _Room, count: int, mean: float, variance: float, unexplained: float, weights: Ints, offsets: Ints
) -> None:
    for place in range(count):
        room.solved[place] = room.by_answer[0, room.chosen[place]]
    _solve(room.total, room, count)
    step = math.sqrt(variance) * max(_ROUNDING * math.sqrt(unexplained), 1e-9)
    offsets[0] = _write(room, count, mean, step, weights)


@inline
def _discriminate(room: _Room, count: int, classes: Floats, weights: Ints, offsets: Ints) -> None:
    means, cases = room.by_answer, room.scores.shape[1]
    for label in range(1, len(classes)):
        for place in range(count):
            room.solved[place] = cases * (means[label, room.chosen[place]] - means[0, room.chosen[place]])
        _solve(room.within, room, count)
        offset = math.log(max(classes[label], 1e-9) / max(classes[0], 1e-9))
        for place in range(count):
            offset -= room.solved[place] * (means[label, room.chosen[place]] + means[0, room.chosen[place]]) / 2
        offsets[label - 1] = _write(room, count, offset, 0.02, weights[label - 1])


@inline
def _loss(
    terms: Floats, answers: Floats, mean: float, has_labels: bool, room: _Room, weights: Ints, offsets: Ints
) -> Any:
    score, highest, winner, cases = room.scores[0], room.scores[1], room.scores[2], range(len(answers))
    for case in cases:
        highest[case] = winner[case] = 0.0
    for row in range(len(offsets)):
        offset = _decimal_value(offsets[row]) - mean
        for term in range(len(terms)):
            offset += _decimal_value(weights[row, term]) * room.means[term] if weights[row, term] else 0.0
        for case in cases:
            score[case] = offset
        for term in range(len(terms)):
            weight = _decimal_value(weights[row, term])
            for case in range(len(answers) if weight else 0):
                score[case] += weight * terms[term, case]
        for case in cases:
            winner[case], highest[case] = (
                row + 1.0 if score[case] > highest[case] else winner[case],
                max(highest[case], score[case]),
            )
    for case in cases:
        score[case], highest[case] = (
            np.float64(winner[case] != answers[case]) if has_labels else abs(score[case] - answers[case]),
            1.0,
        )
    return _dot(score, highest)
