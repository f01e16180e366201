"""How cases and outputs read on a screen."""

from ...engine.kernels.arrays import Ints
from ...engine.problems.problem import Output, Problem
from ..text import single_line


def shown(output: Output) -> str:
    if isinstance(output, bool):
        return str(output).lower()
    return "nothing" if output is None else single_line(str(output))


def case_name(problem: Problem, case: int) -> str:
    return str(case) if case < len(problem.training) else f"v{case - len(problem.training)}"


def case_inputs(problem: Problem, case: int) -> str:
    return " ".join(map(shown, problem.inputs_of(case)))


def cases_named(cases: Ints) -> str:
    return " ".join(map(str, cases.tolist())) if len(cases) < 4 else f"{len(cases)} cases"
