"""How a program fits the rows of a regression or a classification, and the front of error against size."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...engine.errors import InputError
from ...engine.evaluation import Evaluator
from ...engine.fitting.scores import Score, score_of
from ...engine.generation import Generation
from ...engine.kernels.arrays import Floats, Ints, Mask
from ...engine.population import Population
from ...engine.problems.problem import Cases, Output, Problem
from ..runs.run import Run
from ..runs.summary import final_front, fitted_result
from ..runs.timeline import Progress
from ..scenario import Scenario

_CURVE_POINTS = 480


@dataclass(frozen=True, eq=False)
class Found:
    """A program that a run has kept, though its generation may be long gone."""

    program: Ints
    generation: int
    """When it was first seen."""
    evolved: Ints
    """As it was then. The end of a run may tune or simplify it."""

    @property
    def origin(self) -> str:
        is_changed = not np.array_equal(self.program, self.evolved)
        return f"{'refined ' * is_changed}from generation {self.generation:,}"


class Drafted(Found):
    """A program from the editor, which is in no generation."""


def _front(scenario: Scenario, generation: Generation, is_last: bool) -> list[Found]:
    """The best first. In a run's last generation, they are as its summary has them."""
    assert generation.front is not None
    evolved = generation.front
    front = final_front(scenario, evolved) if is_last else evolved
    places = enumerate(np.searchsorted(evolved.sizes, front.sizes).tolist())
    return [Found(front.programs[at], int(front.generations[at]), evolved.programs[was]) for at, was in places][::-1]


def best_so_far(scenario: Scenario, generation: Generation, is_last: bool = False) -> Found:
    """Of a fitted run: a regression's exact fit, or else the best of its front."""
    if not (solution := generation.solution) or scenario.problem.task == "classification":
        return _front(scenario, generation, is_last)[0]
    program = fitted_result(scenario, generation) if is_last else solution.program
    return Found(program, solution.generation, solution.program)


def located(run: Run, found: Found, progress: Progress | None = None) -> tuple[Generation, int]:
    """Its generation, which may have to be rebuilt, and its place there."""
    if isinstance(found, Drafted):
        raise InputError("it was written in the editor, and has no parent")
    generation = run.frame_at(found.generation, progress).generation
    programs = generation.programs
    return generation, int(np.flatnonzero(programs.hashes == Population.of([found.evolved]).hashes[0])[0])


class FrontRow(NamedTuple):
    found: Found
    size: int
    score: Score


def front_rows(scenario: Scenario, generation: Generation, is_last: bool = False) -> list[FrontRow]:
    """The best first, and so the smallest last."""
    front, problem = _front(scenario, generation, is_last), scenario.problem
    programs = Population.of([found.program for found in front])
    scores = (score_of(problem, errors) for errors in scenario.evaluator.errors(programs, problem.all_cases))
    return list(map(FrontRow, front, scenario.language.sizes(programs).tolist(), scores, strict=True))


@dataclass(frozen=True, eq=False)
class Scatter:
    """A point for each row: its input and its answer if there is a `curve`, and else its answer and the prediction."""

    x: Floats
    y: Floats
    """NaN where the program gave no output."""
    held_out: Mask
    curve: tuple[Floats, Floats] | None
    """The program's outputs across the range of the one input."""


@dataclass(frozen=True, eq=False)
class Confusion:
    """Counts of rows by [answer, prediction]. A last column has those for which the program gave no output."""

    labels: tuple[str, ...]
    training: Ints
    held_out: Ints


@dataclass(frozen=True, eq=False)
class Fit:
    score: Score
    figure: Scatter | Confusion


def fit_of(evaluator: Evaluator, program: Ints) -> Fit:
    problem = evaluator.problem
    score = score_of(problem, evaluator.errors(Population.of([program]), problem.all_cases)[0])
    answers, held_out = problem.numeric_answers, problem.all_cases >= len(problem.training)
    if problem.task == "regression" and problem.input_types == ("float",):
        inputs = problem.input_rows[0]
        return Fit(score, Scatter(inputs, answers, held_out, _curve(evaluator, program, inputs)))
    outputs = evaluator.outputs(program, problem.all_cases)
    if problem.task == "regression":
        return Fit(score, Scatter(answers, np.array(outputs, np.float64), held_out, None))
    return Fit(score, _confusion(problem, outputs))


def _curve(evaluator: Evaluator, program: Ints, inputs: Floats) -> tuple[Floats, Floats]:
    shares = np.linspace(0, 1, _CURVE_POINTS)
    x = inputs.min() * (1 - shares) + inputs.max() * shares  # the range itself may overflow
    across = evaluator.on(Cases(x.astype(object)[:, None], [0.0] * len(x)))
    return x, np.array(across.outputs(program, across.problem.training_cases), np.float64)


def _confusion(problem: Problem, outputs: Sequence[Output]) -> Confusion:
    values = problem.choices
    places: dict[object, int] = {value: place for place, value in enumerate(values)}
    predictions = np.array([places.get(output, len(values)) for output in outputs])
    cells, shape = problem.numeric_answers.astype(np.int64) * (len(values) + 1) + predictions, (len(values), -1)
    training, held_out = (
        np.bincount(cells[cases], minlength=len(values) * (len(values) + 1)).reshape(shape)
        for cases in (problem.training_cases, problem.validation_cases)
    )
    return Confusion(problem.labels or ("false", "true"), training, held_out)
