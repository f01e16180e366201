"""Errors from a user's function. That is slow, so it sees each distinct output of a case once."""

from collections.abc import Callable, Iterable
from numbers import Real

import numpy as np

from .errors import InputError, excerpt
from .functions import CaseContext, Function, as_float
from .kernels.arrays import Floats, Ints
from .language import Piece
from .problems.error_functions import hash_outcomes
from .problems.problem import ErrorFunction, Output, Problem


def plain_errors(
    function: ErrorFunction, problem: Problem, cases: Ints, behaviours: Floats, list_of: Callable[[int, int], Output]
) -> Floats:
    """A list is known only by its hash, so `list_of(row, column)` runs its program again."""
    errors = np.empty_like(behaviours)
    for column, case in enumerate(cases):
        values, firsts, labels = np.unique(behaviours[:, column], return_index=True, return_inverse=True)
        outputs = [list_of(row, column) for row in firsts] if problem.kind == "list" else map(problem.decode, values)
        errors[:, column] = np.array([_error_of(function, output, problem, case) for output in outputs])[labels]
    return errors


def typed_errors(function: ErrorFunction, problem: Problem, cases: Ints, pieces: Iterable[Piece], rows: int) -> Floats:
    """Each output is read while its piece holds."""
    errors = np.empty((rows, len(cases)))
    scored: dict[tuple[int, float], float] = {}
    for piece in pieces:
        (values, items), own = piece.outcomes, cases[piece.cases].tolist()
        for row, hashes in enumerate(hash_outcomes(piece.outcomes, problem.kinds).tolist()):
            keys = list(zip(own, hashes, strict=True))
            for place, key in enumerate(keys):
                if key not in scored:
                    scored[key] = _error_of(function, problem.unpacked(values[row, place], items), problem, key[0])
            errors[piece.rows, piece.cases][row] = [scored[key] for key in keys]
    return errors


def _error_of(function: ErrorFunction, output: Output, problem: Problem, case: int) -> float:
    expected = problem.cases.answers[case]
    if isinstance(function, Function) and function.has_context:
        error = function(output, expected, context=CaseContext(case))
    else:
        error = function(output, expected)
    if not isinstance(error, Real | np.bool_) or as_float(error) < 0:
        complaint = f"gave {excerpt(error)}, but must give a number: 0 for a pass, or more"
        raise function.fault(complaint) if isinstance(function, Function) else InputError(f"problem.error {complaint}")
    return np.inf if error != error else as_float(error) + 0.0
