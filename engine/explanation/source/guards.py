"""The bounds that inputs are taken to have. The narrower they are, the more clamps and limits fold away."""

import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

from ...problems.problem import Problem
from ...problems.values import ELEMENTS, LARGEST_INTEGER, LONGEST
from .expressions import Expression, input_at

_LIMITS = 10**9, 10**6, 10**4, 10**3, 10**2, 10


class Domain(NamedTuple):
    inputs: list[Expression]
    guarded: list[Expression]
    """Those with narrower bounds than their type's, which the source must therefore test."""

    @property
    def is_natural(self) -> bool:
        """Whether it rules out some integer's being negative."""
        return any(it.kind == "integer" and it.bounds.low == 0 for it in self.inputs)

    def holds(self, row: Sequence[Any]) -> bool:
        sizes = ((it.bounds, _size(row[it.detail], it.kind)) for it in self.inputs if it.kind != "char")
        return all(low <= size <= high for (low, high), size in sizes)


def domains(problem: Problem, rows: Sequence[Sequence[Any]]) -> list[Domain]:
    """From the widest, which needs no guard, to the narrowest that holds the rows with room to spare."""
    kinds = problem.input_types
    largest = sys.float_info.max if problem.is_fitted else LARGEST_INTEGER
    usual = {"integer": (-largest, largest), "float": (-float(largest), float(largest))}
    widest = [
        input_at(at, kind, (0, LONGEST) if kind in ELEMENTS else usual.get(kind)) for at, kind in enumerate(kinds)
    ]
    found = [Domain(widest, [])]
    sizes = {at: [_size(row[at], kind) for row in rows] for at, kind in enumerate(kinds) if kind in (*usual, *ELEMENTS)}
    needed = 2 * max((abs(size) for own in sizes.values() for size in own), default=largest)
    for limit in (it for it in _LIMITS if it >= needed):
        inputs = list(widest)
        for at in sizes:
            if kinds[at] == "float":
                inputs[at] = input_at(at, "float", (-float(limit), float(limit)))
            elif kinds[at] == "integer":
                inputs[at] = input_at(at, "integer", (-limit, limit))
            elif limit < LONGEST and not problem.is_fitted:
                inputs[at] = input_at(at, kinds[at], (0, limit))
        found.append(Domain(inputs, [it for it in inputs if it not in widest]))
    # Without negative integers, Python's // and % are the kernels' too.
    natural = [at for at, own in sizes.items() if kinds[at] == "integer" and min(own) >= 0]
    for domain in found[1:] if natural else []:
        inputs = [
            input_at(at, "integer", (0, it.bounds.high)) if at in natural else it for at, it in enumerate(domain.inputs)
        ]
        found.append(Domain(inputs, [it for it in inputs if it not in widest]))
    return found


def _size(value: Any, kind: str) -> Any:
    return len(value) if kind in ELEMENTS else value
