"""Errors, cases and users' text, made fit for a terminal."""

import re
from typing import TYPE_CHECKING

from ..engine.errors import InputError

if TYPE_CHECKING:
    from ..engine.kernels.arrays import Ints
    from ..engine.problems.problem import Output, Problem

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """Text in which no escape sequence can act on the terminal."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def single_line(text: str) -> str:
    """Printable, with each stretch of white space as one space."""
    return " ".join(printable(text).split())


def explain(error: BaseException) -> str:
    if isinstance(error, OSError):
        return error.strerror or str(error)
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"


def shown(output: "Output") -> str:
    if isinstance(output, bool):
        return str(output).lower()
    return "nothing" if output is None else single_line(str(output))


def case_name(problem: "Problem", case: int) -> str:
    return str(case) if case < len(problem.training) else f"v{case - len(problem.training)}"


def case_inputs(problem: "Problem", case: int) -> str:
    return " ".join(map(shown, problem.inputs_of(case)))


def cases_named(cases: "Ints") -> str:
    return " ".join(map(str, cases.tolist())) if len(cases) < 4 else f"{len(cases)} cases"
