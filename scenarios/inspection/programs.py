"""One program of a run: its simplified form, its outputs and its ancestors."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...engine.evaluation import totals
from ...engine.generation import Generation, Origin
from ...engine.kernels.arrays import Floats, Ints, Mask
from ...engine.population import Population
from ...engine.problems.problem import Output
from ...engine.variation.simplification import Simplification
from ..explaining import Explanation
from ..runs.ancestry import Ancestor, ancestors
from ..runs.run import Frame, Run
from ..runs.summary import best_index
from ..runs.timeline import Progress
from ..scenario import Scenario
from ..verdicts import GENERALISES, verdict_of
from .fits import Drafted, Fit, Found, best_so_far, fit_of, located

Chosen = tuple[Generation, int | Found]
"""A program, by its place in a generation, or as one that a fitted run had kept by then."""


@dataclass(frozen=True, eq=False)
class Inspection:
    generation: Generation
    index: int | Found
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
    task: str
    fit: Fit | None
    """Of the original, in a regression or a classification."""
    explanations: tuple[Explanation, Explanation]
    """Of the original and the simplified form. Their parts take time when first asked for."""

    @property
    def title(self) -> str:
        if isinstance(self.index, Drafted):
            return "From the editor"
        if isinstance(self.index, Found):
            which = "Best of the run" if self.is_best else "On the front"
            return f"{which}, {self.index.origin}"
        generation, solution = self.generation, self.generation.solution
        solves = solution and (solution.generation, solution.index) == (generation.number, self.index)
        rank = ", the solution" if solves else ", the best" if self.is_best else ""
        return f"Program {self.index} of generation {generation.number:,}{rank}"

    @property
    def sample(self) -> list[int]:
        """The cases on which selection judged it, where an exact task left some out."""
        if isinstance(self.index, Found) or self.task != "exact":
            return []
        cases = next(group.cases for group in self.generation.groups if self.index in group.programs)
        return cases.tolist() if len(cases) < self.generation.training_size else []

    @property
    def verdict(self) -> str | None:
        """Whether it generalises, if it passes the training cases."""
        original, simplified = self.simplification.original, self.simplification.simplified
        if not original.solves:
            return None
        verdict = verdict_of(original.generalises, self.task)
        spoilt = verdict is GENERALISES and not simplified.generalises
        return verdict.label + ", but not once simplified" * spoilt


def inspect(
    scenario: Scenario, generation: Generation, index: int | Found | None = None, is_last: bool = False
) -> Inspection:
    """Look at a program; by default the generation's best, or a fitted run's best so far.

    In a run's last generation, that one is given as the run's summary has it.
    """
    is_best, problem, evaluator = index is None, scenario.problem, scenario.evaluator
    if index is None:
        index = best_so_far(scenario, generation, is_last) if problem.is_fitted else best_index(scenario, generation)
    program, cases = index.program if isinstance(index, Found) else generation.programs[index], problem.all_cases
    result = scenario.simplify(program)
    removed_at = np.full(len(program), len(result.steps))
    size, sizes = result.original.size, []
    for number, step in enumerate(result.steps):
        if step.accepted:
            removed_at[step.removed] = number
            size = scenario.language.size(program[removed_at > number])
        sizes.append(size)
    outputs, simplified = (evaluator.outputs(form, cases) for form in (program, result.simplified.program))
    errors = result.original.errors
    behaviour = outputs, simplified, errors, problem.passes(errors)
    fit = fit_of(evaluator, program) if problem.is_fitted else None
    explanations = scenario.explain(program), scenario.explain(result.simplified.program)
    return Inspection(
        generation, index, is_best, result, *behaviour, removed_at, sizes, problem.task, fit, explanations
    )


_BATCH = 60


class Member(NamedTuple):
    ancestor: Ancestor
    size: int
    error: float


class Lineage:
    """A program's ancestors, found a few at a time."""

    def __init__(self, run: Run, inspection: Inspection) -> None:
        self.members: list[Member] = []
        """The program itself, and then its first parents. For a `Found` one, even the first takes a search."""
        self.run, self._inspection, self.complete = run, inspection, False
        self._rest: Iterator[Ancestor] | None = None
        if not isinstance(inspection.index, Found):
            self._begin(inspection.generation, inspection.index)

    def _begin(self, generation: Generation, index: int) -> None:
        original = self._inspection.simplification.original
        itself = replace(Ancestor.of(generation, index), program=original.program)
        self._generation, self.complete = generation, bool(generation.brood.parents[index, 0] < 0)
        self.members.append(Member(itself, original.size, original.total_error))

    def search(self, progress: Progress = lambda done, total: None) -> None:
        """Find a few more. A search that was broken off cannot go on, so the next starts from the oldest member."""
        if not self.members and isinstance(found := self._inspection.index, Found):
            self._begin(*located(self.run, found, progress))
        run, scenario, oldest = self.run, self.run.scenario, self.members[-1].ancestor
        self._progress, rest, self._rest = progress, self._rest, None
        if rest is None:
            frame = Frame(self._generation) if len(self.members) == 1 else run.frame_at(oldest.generation, progress)
            rest = ancestors(run.timeline, frame, oldest.index, lambda done, total: self._progress(done, total))
        for ancestor in islice(rest, _BATCH):
            errors = scenario.evaluator.errors(Population.of([ancestor.program]), scenario.problem.training_cases)
            self.members.append(Member(ancestor, scenario.language.size(ancestor.program), totals(errors)[0].item()))
        oldest = self.members[-1].ancestor
        self._rest, self.complete = rest, oldest.generation <= run.first_generation or oldest.origin == Origin.WRITTEN
