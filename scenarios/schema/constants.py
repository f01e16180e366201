"""The entries of Push's `program.constants`."""

import re
from functools import cache
from typing import Any

import numpy as np

from ...engine.errors import InputError, excerpt, unknown
from ...engine.problems.constants import RANDOM_CONSTANTS
from ...engine.problems.draws import CaseRng
from ...engine.problems.values import checked, type_of
from ...engine.push.literals import Literals, read_literal
from ...engine.push.random_code import Generator

_DRAWS = 2000
"""A random float, string or vector is one of this many, which are the same in every run."""
_FORMS = """a number, a boolean, a Push literal such as '"text"', a list of those, or a range like "-5..5\""""


def constant_generator(constant: Any, literals: Literals) -> Generator:
    if isinstance(constant, str) and (ends := re.fullmatch(r"\s*(-?[\d.]*\d)\s*\.\.\s*(-?[\d.]*\d)\s*", constant)):
        (low, kind), (high, other) = map(_literal, ends.groups())
        if low > high:
            raise InputError(f"{excerpt(constant)} should be {_FORMS}")
        if kind == other == "integer":
            return range(low, high + 1)
        draws = np.random.RandomState(0).uniform(low, high, _DRAWS).tolist()
        return [literals.token(float(f"{draw:.5g}"), "float") for draw in draws]
    if isinstance(constant, str) and constant.startswith("random "):
        return [literals.token(*literal) for literal in _drawn(constant.removeprefix("random "))]
    choices = constant if isinstance(constant, list | tuple) and constant else [constant]
    return [literals.token(*_literal(choice)) for choice in choices]


def checked_constant(constant: Any) -> Any:
    try:
        constant_generator(constant, Literals())
    except InputError as error:
        raise ValueError(str(error)) from None
    return constant


def _literal(constant: Any) -> tuple[Any, str]:
    if isinstance(constant, int | float):
        return checked(constant, type_of(constant)), type_of(constant)
    if isinstance(constant, str) and (literal := read_literal(constant)):
        return literal
    raise InputError(f"{excerpt(constant)} should be {_FORMS}")


@cache
def _drawn(name: str) -> list[tuple[Any, str]]:
    if name not in RANDOM_CONSTANTS:
        raise InputError(unknown("random constant", name, RANDOM_CONSTANTS))
    (kind, draw), rng = RANDOM_CONSTANTS[name], CaseRng()
    return [(checked(draw(rng), kind), kind) for _ in range(_DRAWS)]
