"""All that the screens show about one program, gathered on the engine's thread."""

from dataclasses import dataclass

import numpy as np

from ...engine.generation import Generation, Origin
from ...engine.kernels.arrays import Floats, Ints
from ...engine.population import Population
from ...engine.problems.problem import Output
from ...engine.variation.simplification import Simplification
from ...scenarios.runs.summary import best_index
from ...scenarios.scenario import Scenario
from ...scenarios.verdicts import GENERALISES, verdict_of

Chosen = tuple[Generation, int]
"""A program, by its place in a generation."""


def operator_name(origin: int) -> str:
    return Origin(origin).name.lower()


@dataclass(frozen=True, eq=False)
class Inspection:
    generation: Generation
    index: int
    is_best: bool
    """Whether it was picked for that."""
    simplification: Simplification
    outputs: list[Output]
    """These three run through the training cases and on into the validation cases."""
    simplified_outputs: list[Output]
    errors: Floats
    removed_at: Ints
    """For each code of the original, the step that removed it; past the last step if none did."""
    sizes: list[int]
    """The program's size after each step."""

    @property
    def title(self) -> str:
        generation, solution = self.generation, self.generation.solution
        solves = solution and (solution.generation, solution.index) == (generation.number, self.index)
        rank = ", the solution" if solves else ", the best" if self.is_best else ""
        return f"Program {self.index} of generation {generation.number:,}{rank}"

    @property
    def verdict(self) -> str | None:
        """Whether it generalises, if it passes the training cases."""
        original, simplified = self.simplification.original, self.simplification.simplified
        if original.total_error != 0:
            return None
        verdict = verdict_of(original.validation_error)
        spoilt = verdict is GENERALISES and simplified.validation_error != 0
        return verdict.label + ", but not once simplified" * spoilt


def inspect(scenario: Scenario, generation: Generation, index: int | None = None) -> Inspection:
    """Look at a program; by default, the generation's best."""
    is_best = index is None
    index = best_index(scenario, generation) if index is None else index
    program, evaluator, cases = generation.programs[index], scenario.evaluator, scenario.problem.all_cases
    result = scenario.simplify(program)
    removed_at = np.full(len(program), len(result.steps))
    size, sizes = result.original.size, []
    for number, step in enumerate(result.steps):
        if step.accepted:
            removed_at[step.removed] = number
            size = scenario.language.size(program[removed_at > number])
        sizes.append(size)
    outputs, simplified = (evaluator.outputs(form, cases) for form in (program, result.simplified.program))
    errors = evaluator.errors(Population.of([program]), cases)[0]
    return Inspection(generation, index, is_best, result, outputs, simplified, errors, removed_at, sizes)
