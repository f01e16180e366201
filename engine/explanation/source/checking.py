"""Runs a source beside the kernel."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...errors import excerpt
from ...evaluation import Evaluator
from ...kernels.arrays import Ints
from ...problems.problem import Cases, Output
from .paths import Declined


def kernel_outputs(evaluator: Evaluator, program: Ints, rows: Sequence[Sequence[Any]]) -> list[Output]:
    problem = evaluator.problem
    cases = Cases.of(rows, [None] * len(rows), problem.input_types, problem.is_fitted)
    asked = replace(problem, training=cases, validation=cases.take(np.arange(0)))
    return replace(evaluator, problem=asked).outputs(program, asked.training_cases)


def agreements(text: str, evaluator: Evaluator, program: Ints, rows: Sequence[Sequence[Any]]) -> list[bool]:
    """For each row, true if the source gives the kernel's output, and false if it raises. Else it is declined."""
    scope: dict[str, Any] = {}
    exec(text, scope)  # our own text: users' names and strings are only identifiers and literals in it
    agreed = []
    for row, expected in zip(rows, kernel_outputs(evaluator, program, rows), strict=True):
        try:
            output = scope["solve"](*row)
        except ArithmeticError, LookupError, ValueError:
            agreed.append(False)
            continue
        if output != expected or type(output) is not type(expected):
            raise Declined(f"its source gave {excerpt(output)} for {excerpt(row)}, but it gives {excerpt(expected)}")
        agreed.append(True)
    return agreed
