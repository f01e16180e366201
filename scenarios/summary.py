"""The JSON summary of a run, as `--json` prints it and `run.json` holds it."""

import math
from typing import Any

from ..engine.evaluation import totals
from ..engine.generation import Evaluations, Generation
from ..engine.simplification import Assessed
from .scenario import Scenario


def finite(error: float | None) -> float | None:
    """JSON has no infinity."""
    return error if error is not None and math.isfinite(error) else None


def describe(program: Assessed) -> dict[str, Any]:
    return {
        "program": program.text,
        "size": program.size,
        "total_error": finite(program.total_error),
        "validation_error": finite(program.validation_error),
    }


def best_index(scenario: Scenario, generation: Generation) -> int:
    """The generation's solution if it has one, else its program with the lowest total error on all the cases."""
    if generation.solution is not None and generation.solution.generation == generation.number:
        return generation.solution.index
    errors = generation.errors
    if errors is None:
        errors = scenario.evaluator.errors(generation.programs, scenario.problem.training_cases)
    return int(totals(errors).argmin())


def summarise(scenario: Scenario, generation: Generation, evaluations: Evaluations) -> dict[str, Any]:
    solution = generation.solution
    result = scenario.simplify(solution.program if solution else generation.programs[best_index(scenario, generation)])
    validation_error = result.original.validation_error
    return {
        "seed": scenario.settings.seed,
        "solved": solution is not None,
        "solved_at": solution.generation if solution else None,
        "generalised": None if validation_error is None else validation_error == 0,
        "generation": generation.number,
        "evaluations": evaluations._asdict(),
        "best": describe(result.original),
        "simplified": describe(result.simplified),
        "mean_size": float(generation.sizes.mean()),
        "fingerprint": generation.fingerprint,
    }
