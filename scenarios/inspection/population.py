"""A generation's programs: as a table that can be sorted and filtered, and against their children."""

import operator
import re
from dataclasses import dataclass

import numpy as np

from ...engine.evaluation import totals
from ...engine.explanation.listings import instruction_name, instructions_of
from ...engine.generation import Generation
from ...engine.kernels.arrays import Array, Floats, Ints, Mask
from ...engine.language import Language
from ...engine.population import count_marked
from ...engine.problems.problem import Problem
from ..runs.run import Frame
from .numbers import short_error

_COMPARISONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt, "=": operator.eq}
_CONDITION = re.compile(
    r"\b(program|size|error|sample|children|specialist)s?\b(?:\s*(<=|>=|<|>|=)=?\s*(\d+\.?\d*|\.\d+)?)?"
)


def columns_of(frame: Frame) -> dict[str, Array]:
    """What programs can be sorted by. The total error and the specialists are there only where they were measured."""
    generation, columns = frame.generation, {}
    if frame.errors is not None:
        columns["error"] = totals(frame.errors)
    if generation.errors is None:
        columns["sample"] = generation.sample_errors
    columns |= {"size": generation.sizes, "children": generation.children}
    if found := frame.specialists:
        columns["specialist"] = np.zeros(len(generation.programs), np.int64)
        columns["specialist"][found.programs] = found.elite.sum(axis=1)
    return columns | {"operator": generation.brood.origins, "program": np.arange(len(generation.programs))}


def matching(frame: Frame, language: Language, query: str) -> Mask:
    """The programs that meet each condition, such as `size<20`, and have each other word as operator or instruction."""
    query, columns, programs = (
        query.casefold().replace("★", " specialist "),
        columns_of(frame),
        frame.generation.programs,
    )
    found = np.ones(len(programs), np.bool_)
    for name, sign, number in _CONDITION.findall(query):
        if number or name == "specialist":
            found &= name in columns and _COMPARISONS[sign if number else ">"](columns[name], float(number or 0))
    if words := _CONDITION.sub(" ", query).split():
        instructions, places = np.unique(instructions_of(language, programs.codes), return_inverse=True)
        names = [instruction_name(language, instruction).casefold() for instruction in instructions.tolist()]
        for word in words:
            has_word = np.array([word in name for name in names])[places]
            origins = [
                origin for origin, name in frame.generation.brood.operator_names.items() if word in name.casefold()
            ]
            made_so = np.isin(columns["operator"], origins)
            found &= made_so | (np.diff(count_marked(has_word, programs.offsets)) > 0)
    return found


@dataclass(frozen=True, eq=False)
class PopulationTable:
    generation: Generation
    columns: dict[str, Array]
    order: Ints
    """The programs to show, from the top."""
    sort: str
    descending: bool

    @classmethod
    def of(cls, frame: Frame, found: Mask | None, sort: str, descending: bool) -> PopulationTable:
        """Where the column `sort` was not measured, the best come first."""
        columns = columns_of(frame)
        best_first = next(iter(columns))
        if sort not in columns:
            sort, descending = best_first, descending and sort == "error"
        order = np.lexsort([columns[best_first], -columns[sort] if descending else columns[sort]])
        return cls(frame.generation, columns, order if found is None else order[found[order]], sort, descending)

    def is_specialist(self, index: int) -> bool:
        return "specialist" in self.columns and bool(self.columns["specialist"][index])


def cases_passed(problem: Problem, generation: Generation) -> Ints:
    """How many of its cases each program passed."""
    passed = np.zeros(len(generation.programs), np.int64)
    for group in generation.groups:
        passed[group.programs] = problem.passes(group.measured()).sum(axis=1)
    return passed


def far_off(problem: Problem) -> tuple[float, ...]:
    """Three round errors that grade a regression's: about a tenth, a third and all of the answers' mean deviation."""
    answers = problem.numeric_answers[problem.training_cases]
    deviation = float((np.abs(answers / 2 - np.median(answers / 2)) / len(answers)).sum()) * 2 or 1
    return tuple(float(f"{deviation * share:.1g}") for share in (0.1, 0.3, 1))


def median_errors(generation: Generation) -> Floats:
    """For each training case of a regression, among the programs that ran it; NaN where nobody did."""
    medians = np.full(generation.training_size, np.nan)
    if generation.is_estimated:
        errors, ran = np.concatenate([group.measured() for group in generation.groups]), generation.runs_by_case > 0
        medians[ran] = np.nanmedian(errors[:, ran], axis=0)
        return medians
    for group in generation.groups:
        medians[group.cases] = np.median(group.errors, axis=0)
    return medians


def error_bands(generation: Generation, most: int) -> tuple[list[str], Ints]:
    """The programs, counted by their mean error on the cases that they ran. The last band takes the worst few."""
    errors = generation.sample_errors
    bounds = np.unique(np.linspace(errors.min(), np.quantile(errors, 0.95, method="lower"), most)[1:])
    names = [*(f"≤ {short_error(bound)}" for bound in bounds.tolist()), "more"]
    return names, np.bincount(np.searchsorted(bounds, errors), minlength=len(names))


def copies_made(generation: Generation) -> int:
    """How many children are exactly like their first parent."""
    return int(generation.offspring.unchanged_from(generation.brood.genomes).sum())


def offspring_sizes(language: Language, generation: Generation) -> Ints:
    """Of those that have a parent. In a regression or a classification, these lack the fit, which comes later."""
    return language.sizes(language.express(generation.offspring.genomes))[generation.offspring.parents[:, 0] >= 0]


def parent_sizes(language: Language, generation: Generation) -> Ints:
    """Of each child's first parent, counted in the same way."""
    sizes = language.sizes(language.express(generation.brood.genomes)) if generation.front else generation.sizes
    parents = generation.offspring.parents[:, 0]
    return sizes[parents[parents >= 0]]


def size_changes(language: Language, generation: Generation) -> dict[str, int]:
    """The children, counted by their size against their first parent's."""
    signs = np.sign(offspring_sizes(language, generation) - parent_sizes(language, generation))
    return dict(zip(("smaller", "the same", "larger"), np.bincount(signs + 1, minlength=3).tolist(), strict=True))
