"""Changes to an error matrix. Each gives a new one, so that any can be undone."""

from itertools import count

import numpy as np

from ...scenarios.formats.matrices import Matrix

EXAMPLE = Matrix(
    np.array([[1, 1, 1, 1], [0, 0, 3, 3], [0, 2, 0, 4], [2, 0, 0, 5], [2, 2, 2, 2], [9, 9, 9, 0]]),
    list("ABCDEF"),
    [f"case {number}" for number in range(4)],
)
"""A has the best total and is best on no case. F has the worst total, and is the only one to pass case 3."""


def with_error(matrix: Matrix, row: int, column: int, error: float) -> Matrix:
    errors = matrix.errors.astype(np.result_type(matrix.errors, type(error)))
    errors[row, column] = error
    return Matrix(errors, matrix.programs, matrix.cases)


def with_copy(matrix: Matrix, axis: int, at: int) -> Matrix:
    """A copy of a program (axis 0) or a case (axis 1) goes at the end."""
    names = [matrix.programs, matrix.cases]
    own, taken = names[axis], set(names[axis])
    if axis == 0 and len(own) < 26 and own == [chr(ord("A") + number) for number in range(len(own))]:
        name = chr(ord("A") + len(own))
    else:
        name = next(name for number in count(len(own)) if (name := f"{'case ' * axis}{number}") not in taken)
    names[axis] = [*own, name]
    return Matrix(matrix.errors.take([*range(len(own)), at], axis), *names)


def without(matrix: Matrix, axis: int, at: int) -> Matrix:
    """The last program and the last case stay."""
    names = [matrix.programs, matrix.cases]
    if len(names[axis]) == 1:
        return matrix
    names[axis] = names[axis][:at] + names[axis][at + 1 :]
    return Matrix(np.delete(matrix.errors, at, axis), *names)
