"""One program of a run: its simplified form, its outputs and its ancestors."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...engine.evaluation import totals
from ...engine.generation import Generation, Origin
from ...engine.kernels.arrays import Floats, Ints, Mask
from ...engine.population import Population
from ...engine.problems.problem import Output
from ...engine.variation.simplification import Simplification
from ..runs.ancestry import Ancestor, ancestors
from ..runs.run import Frame, Run
from ..runs.summary import best_index
from ..runs.timeline import Progress
from ..scenario import Scenario
from ..verdicts import GENERALISES, verdict_of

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
    """These four run through the training cases and on into the validation cases."""
    simplified_outputs: list[Output]
    errors: Floats
    """Every error column, case after case."""
    passes: Mask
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
        if not original.solves:
            return None
        verdict = verdict_of(original.generalises)
        spoilt = verdict is GENERALISES and not simplified.generalises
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
    passes = scenario.problem.passes(errors)
    return Inspection(generation, index, is_best, result, outputs, simplified, errors, passes, removed_at, sizes)


_BATCH = 60


class Member(NamedTuple):
    ancestor: Ancestor
    size: int
    error: float


class Lineage:
    """A program's ancestors, found a few at a time."""

    def __init__(self, run: Run, inspection: Inspection) -> None:
        generation, index, original = inspection.generation, inspection.index, inspection.simplification.original
        itself = Ancestor(generation.number, index, original.program, Origin(generation.brood.origins[index]))
        self.members = [Member(itself, original.size, original.total_error)]
        """The program itself, and then its first parents."""
        self.complete = not generation.number
        self.run, self._generation = run, generation
        self._rest: Iterator[Ancestor] | None = None

    def search(self, progress: Progress = lambda done, total: None) -> None:
        """Find a few more. A search that was broken off cannot go on, so the next starts from the oldest member."""
        run, scenario, oldest = self.run, self.run.scenario, self.members[-1].ancestor
        self._progress, rest, self._rest = progress, self._rest, None
        if rest is None:
            frame = Frame(self._generation) if len(self.members) == 1 else run.frame_at(oldest.generation, progress)
            rest = ancestors(run, frame, oldest.index, lambda done, total: self._progress(done, total))
        for ancestor in islice(rest, _BATCH):
            errors = scenario.evaluator.errors(Population.of([ancestor.program]), scenario.problem.training_cases)
            self.members.append(Member(ancestor, scenario.language.size(ancestor.program), totals(errors)[0].item()))
        self._rest, self.complete = rest, self.members[-1].ancestor.generation <= run.first_generation
