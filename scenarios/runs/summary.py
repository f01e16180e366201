"""The JSON summary of a run, as `--json` prints it and `run.json` holds it."""

import math
from functools import lru_cache
from typing import Any

from ...engine.assessment import Assessed, assess
from ...engine.evaluation import totals
from ...engine.fitting.front import Front
from ...engine.generation import Evaluations, Generation
from ...engine.kernels.arrays import Floats, Ints
from ...engine.measures.monitor import Frame
from ...engine.variation.tuning import tuned_front
from ..scenario import Scenario
from ..scores import SCORE_KEYS

_PROGRAM = {"program": str, "size": int, "total_error": int | float | None, "validation_error": int | float | None}
_SHAPE = {
    "seed": int,
    "task": str,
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


def shape_of(task: Any) -> dict[str, Any]:
    """A summary's keys, with the type of each."""
    if not (isinstance(task, str) and task in SCORE_KEYS):
        return _SHAPE
    program = _PROGRAM | dict(zip(SCORE_KEYS[task], (int | float, int | float | None), strict=True))
    return _SHAPE | {"best": program, "simplified": program, "front": [program]}


def finite(error: float | None) -> float | None:
    """JSON has no infinity."""
    return error if error is not None and math.isfinite(error) else None


def scores(program: Assessed, task: str) -> dict[str, float | None]:
    """Its R² or accuracy on the training and the validation cases, by key. An exact task has neither."""
    return dict(zip(SCORE_KEYS[task], program.score, strict=True)) if program.score else {}


def describe(program: Assessed, task: str) -> dict[str, Any]:
    return {
        "program": program.text,
        "size": program.size,
        "total_error": finite(program.total_error),
        "validation_error": finite(program.validation_error),
    } | scores(program, task)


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
    """The run's solution; else the best of a fitted run so far, or of an exact run's latest generation."""
    generation = frame.generation
    if generation.front:
        return fitted_result(scenario, generation)
    if generation.solution:
        return generation.solution.program
    return generation.programs[best_index(scenario, generation, frame.errors)]


def fitted_result(scenario: Scenario, generation: Generation) -> Ints:
    assert generation.front
    if not generation.solution or scenario.problem.task == "classification":
        return final_front(scenario, generation.front).best
    # Code that does nothing on the training rows, such as a `min` that they never reach, would bend a curve elsewhere.
    return scenario.simplify(generation.solution.program).simplified.program


@lru_cache(1)
def final_front(scenario: Scenario, front: Front) -> Front:
    return tuned_front(scenario.evaluator, front)


def assessed_front(scenario: Scenario, generation: Generation) -> list[Assessed]:
    """The front of error against size so far, smallest first and with tuned constants. An exact task has none."""
    programs = final_front(scenario, generation.front).programs if generation.front else ()
    return [assess(scenario.evaluator, programs[place]) for place in range(len(programs))]


def is_summary(document: dict[str, Any]) -> bool:
    """Whether a document from a file holds a whole summary."""

    def fits(value: Any, shape: Any) -> bool:
        if isinstance(shape, dict):
            return isinstance(value, dict) and all(key in value and fits(value[key], shape[key]) for key in shape)
        if isinstance(shape, list):
            return isinstance(value, list) and all(fits(each, shape[0]) for each in value)
        return isinstance(value, shape) and not (isinstance(value, float) and not math.isfinite(value))

    return fits(document, shape_of(document.get("task")))


def summarise(scenario: Scenario, frame: Frame) -> dict[str, Any]:
    generation, solution = frame.generation, frame.generation.solution
    result, task = scenario.simplify(best_program(scenario, frame)), scenario.problem.task
    front = [describe(program, task) for program in assessed_front(scenario, generation)]
    return {
        "seed": scenario.settings.seed,
        "task": task,
        "solved": solution is not None,
        "solved_at": solution.generation if solution else None,
        "generalised": result.original.generalises,
        "generalised_simplified": result.simplified.generalises,
        "generation": generation.number,
        "evaluations": frame.evaluations._asdict(),
        "best": describe(result.original, task),
        "simplified": describe(result.simplified, task),
        "mean_size": float(generation.sizes.mean()),
        "fingerprint": generation.fingerprint,
    } | ({"front": front} if front else {})
