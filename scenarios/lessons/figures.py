"""The figures of a live run that a lesson can quote."""

import math
from collections.abc import Callable
from functools import cached_property, partial

from ...engine.evaluation import as_number, totals
from ...engine.kernels.arrays import Array
from ...engine.population import Population
from ...engine.selection.probabilities.specialist import specialist_survival
from ...engine.variation.simplification import Simplification
from ..records.series import COLUMNS
from ..runs.run import Frame, Run
from ..runs.summary import all_errors, best_index
from .board import best_child


def favourite_specialist(frame: Frame) -> int | None:
    """The specialist that was selected most often, if any was selected."""
    if frame.specialists is None or not frame.specialists.parents.any():
        return None
    programs = frame.specialists.programs
    return int(programs[frame.generation.children[programs].argmax()])


class Reading:
    """A run at one generation. Each figure is worked out when it is asked for, and is NaN where there is none."""

    def __init__(self, run: Run, frame: Frame) -> None:
        self.run, self.scenario, self.frame = run, run.scenario, run.examine(frame)
        self.generation = frame.generation

    def __getitem__(self, name: str) -> float | str:
        value = _DERIVED[name](self) if name in _DERIVED else self.frame.figures.get(name)
        return math.nan if value is None else value

    @cached_property
    def best(self) -> Simplification:
        index = best_index(self.scenario, self.generation, self.frame.errors)
        return self.scenario.simplify(self.generation.programs[index])

    def outcome(self) -> str:
        if (solution := self.generation.solution) and (verdict := self.run.verdict()):
            return f"found {verdict.found} in generation {solution.generation:,}"
        return f"has no solution by generation {self.generation.number:,}"

    def equation(self, scheme: str) -> float:
        settings, cases = self.scenario.settings, self.generation.training_size
        return specialist_survival(settings.population, cases, 1 / self.scenario.sampling.rate)[scheme]

    def failures(self, part: str) -> int:
        """How many cases the best program fails: those of the sample, or of the training or validation set."""
        problem = self.scenario.problem
        sets = {"sample": self.generation.groups[0].first_sample, "training": problem.training_cases}
        cases = sets.get(part, problem.validation_cases)
        program = Population.of([self.best.original.program])
        return int((~problem.passes(self.scenario.evaluator.errors(program, cases))).sum())

    @cached_property
    def totals(self) -> Array:
        return totals(all_errors(self.scenario, self.generation, self.frame.errors))

    def child(self, name: str) -> float | str | None:
        if (birth := best_child(self.scenario, self.frame)) is None:
            return None
        relative = birth.parent if name.startswith("parent") else birth.child
        return relative.total if name.endswith("error") else relative.name

    def specialist(self, name: str) -> float | None:
        index, errors, children = favourite_specialist(self.frame), self.frame.errors, self.generation.children
        if index is None or errors is None:
            return None
        sums = self.totals
        better = sums < sums[index]
        figures = {"error": sums[index], "children": children[index], "better": better.sum()}
        return as_number((figures | {"childless": (children[better] == 0).sum()})[name])


_DERIVED: dict[str, Callable[[Reading], float | str | None]] = {
    "population": lambda it: len(it.generation.programs),
    "cases": lambda it: it.generation.training_size,
    "validation_cases": lambda it: len(it.scenario.problem.validation),
    "sample": lambda it: len(it.generation.groups[0].first_sample),
    "cohorts": lambda it: len(it.generation.groups),
    "solved": lambda it: int(it.generation.solution is not None),
    "outcome": Reading.outcome,
    "sweeps": lambda it: it.frame.figures.get("mrca_changes"),
    "best": lambda it: str(best_index(it.scenario, it.generation, it.frame.errors)),
    "favourite": lambda it: str(it.generation.children.argmax()),
    "favourite_children": lambda it: int(it.generation.children.max()),
    **{name: partial(Reading.child, name=name) for name in ("child", "child_error", "parent", "parent_error")},
    "best_size": lambda it: it.best.original.size,
    "simplified_size": lambda it: it.best.simplified.size,
    "needed_share": lambda it: it.best.simplified.size / it.best.original.size,
    "sample_failures": lambda it: it.failures("sample"),
    "training_failures": lambda it: it.failures("training"),
    "validation_failures": lambda it: it.failures("validation"),
    "training_passes": lambda it: len(it.scenario.problem.training) - it.failures("training"),
    "validation_passes": lambda it: len(it.scenario.problem.validation) - it.failures("validation"),
    "sample_passers": lambda it: sum(
        int(it.scenario.evaluator.solves(group.measured(0.0)).sum()) for group in it.generation.groups
    ),
    "specialist": lambda it: None if (index := favourite_specialist(it.frame)) is None else str(index),
    "specialist_error": lambda it: it.specialist("error"),
    "specialist_children": lambda it: it.specialist("children"),
    "better_than_specialist": lambda it: it.specialist("better"),
    "better_and_childless": lambda it: it.specialist("childless"),
    "lone_survival_all": lambda it: it.equation("all"),
    "lone_survival_down_sampled": lambda it: it.equation("down-sampled"),
    "lone_survival_cohort": lambda it: it.equation("cohort"),
}
FIGURE_NAMES = (*COLUMNS, *_DERIVED)
