"""The JSON summary of a run, as `--json` prints it and `run.json` holds it."""

import math
from typing import Any

from ...engine.evaluation import totals
from ...engine.generation import Evaluations, Generation
from ...engine.kernels.arrays import Floats, Ints
from ...engine.measures.monitor import Frame
from ...engine.variation.simplification import Assessed
from ..scenario import Scenario

_PROGRAM = {"program": str, "size": int, "total_error": int | float | None, "validation_error": int | float | None}
SHAPE = {
    "seed": int,
    "solved": bool,
    "solved_at": int | None,
    "generalised": bool | None,
    "generalised_simplified": bool | None,
    "generation": int,
    "evaluations": dict.fromkeys(Evaluations._fields, int),
    "best": _PROGRAM,
    "simplified": _PROGRAM,
    "mean_size": int | float,
    "fingerprint": str,
}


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


def all_errors(scenario: Scenario, generation: Generation, measured: Floats | None = None) -> Floats:
    """Every program's errors on all the training cases. They are run only if neither the search nor a measure did."""
    known = generation.errors if measured is None else measured
    return scenario.evaluator.errors(generation.programs, scenario.problem.training_cases) if known is None else known


def best_index(scenario: Scenario, generation: Generation, errors: Floats | None = None) -> int:
    """The generation's solution if it has one, else its program with the lowest total error on all the cases."""
    if generation.solution is not None and generation.solution.generation == generation.number:
        return generation.solution.index
    return int(totals(all_errors(scenario, generation, errors)).argmin())


def best_program(scenario: Scenario, frame: Frame) -> Ints:
    """The run's solution, from whichever generation, or else this generation's best."""
    generation, solution = frame.generation, frame.generation.solution
    return solution.program if solution else generation.programs[best_index(scenario, generation, frame.errors)]


def is_summary(document: dict[str, Any]) -> bool:
    """Whether a document from a file holds a whole summary."""

    def fits(value: Any, shape: Any) -> bool:
        if isinstance(shape, dict):
            return isinstance(value, dict) and all(key in value and fits(value[key], shape[key]) for key in shape)
        return isinstance(value, shape) and not (isinstance(value, float) and not math.isfinite(value))

    return fits(document, SHAPE)


def summarise(scenario: Scenario, frame: Frame) -> dict[str, Any]:
    generation, solution = frame.generation, frame.generation.solution
    result = scenario.simplify(best_program(scenario, frame))
    return {
        "seed": scenario.settings.seed,
        "solved": solution is not None,
        "solved_at": solution.generation if solution else None,
        "generalised": result.original.generalises,
        "generalised_simplified": result.simplified.generalises,
        "generation": generation.number,
        "evaluations": frame.evaluations._asdict(),
        "best": describe(result.original),
        "simplified": describe(result.simplified),
        "mean_size": float(generation.sizes.mean()),
        "fingerprint": generation.fingerprint,
    }
