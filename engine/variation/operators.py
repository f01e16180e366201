"""Decides which operator makes each child, and hands the selected parents to the operators."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from ..context import Context
from ..evaluation import Evaluator
from ..functions import Function
from ..generation import Group, Offspring, Origin
from ..kernels.arrays import Floats, Ints, Mask
from ..kernels.jit import kernel
from ..kernels.rng import new_stream, start, subkey, uniform
from ..population import Population
from ..registry import Registry, parameters_of
from .simplification import simplify_genomes

Children = tuple[Population, Mask]
"""Genomes, and which were oversize. An oversize child comes back as a copy of its first parent."""


class Operator(NamedTuple):
    origin: int
    parents: int
    vary: Callable[..., Children]
    """(genomes, a row of parents for each child, key, index of the first child) -> the children."""
    cost_a_code: float = 15
    """Rough nanoseconds for each code of a parent."""
    function: Function | None = None
    """A user's own. Its `vary` makes all its children in one call, and also takes a context for each."""


OPERATORS: dict[str, Registry[Callable[..., Operator]]] = {
    genome: Registry("operator") for genome in ("tree", "plushy", "linear")
}
"""For each kind of genome. An entry makes its operator from the language and from keys of `[variation]`."""


def _copy(genomes: Population, parents: Ints, key: int, first_child: int) -> Children:
    return genomes.take(parents[:, 0]), np.zeros(len(parents), np.bool_)


@OPERATORS["tree"].register("reproduction")
@OPERATORS["plushy"].register("reproduction")
def _reproduction(language: Any) -> Operator:
    return Operator(Origin.REPRODUCTION, 1, _copy, cost_a_code=1)


SIMPLIFICATION = Operator(Origin.SIMPLIFICATION, 1, _copy, cost_a_code=1)
"""A copy, which `Variation` then simplifies."""


def operators_for(language: Any, genome: str, weights: Mapping[str, float], settings: object) -> dict[Operator, float]:
    """The operators that have a weight, in the order of `weights`."""
    makers = {OPERATORS[genome][name]: weight for name, weight in weights.items() if weight}
    return {
        make(language, **{key: getattr(settings, key) for key in parameters_of(make)}): weight
        for make, weight in makers.items()
    }


@dataclass(frozen=True)
class Plan:
    """Children are ordered by operator. Each has a row of selection events, with -1 for no second parent."""

    children_by_operator: list[int]
    parents_by_group: list[int]
    events: Ints


@dataclass(frozen=True)
class Variation:
    operators: Sequence[Operator]
    shares: Sequence[float]
    simplification_steps: int = 1

    @cached_property
    def _thresholds(self) -> Floats:
        return np.cumsum([share / sum(self.shares) for share in self.shares])

    @cached_property
    def _parent_counts(self) -> Ints:
        return np.array([operator.parents for operator in self.operators])

    @cached_property
    def functions(self) -> list[Function]:
        """Of the users' operators, in the order of their origins."""
        return [operator.function for operator in self.operators if operator.function]

    def plan(self, group_sizes: list[int], population: int, key: int) -> Plan:
        """Each group makes its share of the population, which is as many children as it has members."""
        ends = np.cumsum(group_sizes) * population // sum(group_sizes)
        children, events_by_group, events = _plan(ends, self._thresholds, self._parent_counts, key)
        return Plan(children.tolist(), events_by_group.tolist(), events)

    def vary(
        self,
        genomes: Population,
        groups: Sequence[Group],
        plan: Plan,
        key: int,
        evaluator: Evaluator,
        context: Context | None = None,
    ) -> Offspring:
        # The last entry answers for -1, which stands for no second parent.
        parents = np.concatenate([*(group.programs[group.selected] for group in groups), [-1]])[plan.events]
        made: list[Population] = []
        origins, first = [], 0
        for operator, count in zip(self.operators, plan.children_by_operator, strict=True):
            own, own_key = parents[first : first + count], subkey(key, operator.origin)
            cost_each = 100 + operator.cost_a_code * len(genomes.codes) / len(genomes)
            make = partial(_make, operator, genomes, own, own_key)
            if operator.function:
                told = _contexts(context, groups, own) if context and operator.function.has_context else ()
                pieces = [operator.vary(genomes, own, own_key, 0, told)]
            else:
                pieces = evaluator.threads.spread(make, count, cost_each)
            parts, oversize = zip(*pieces, strict=True)
            if operator is SIMPLIFICATION and count:
                copies = Population.join(parts)
                errors = _training_errors(evaluator, copies, own[:, 0], groups, len(genomes))
                parts = (simplify_genomes(evaluator, copies, errors, self.simplification_steps, own_key),)
            made += parts
            origins.append(np.where(np.concatenate(oversize), np.int8(Origin.OVERSIZE), np.int8(operator.origin)))
            first += count
        names = tuple(function.name for function in self.functions)
        return Offspring(Population.join(made), np.concatenate(origins), parents, plan.events, names)


def _contexts(context: Context, groups: Sequence[Group], parents: Ints) -> Iterator[Context]:
    """For each child: its parents, and the cases of their group."""
    cases = {program: group.cases for group in groups for program in group.programs.tolist()}
    return (context.on(row[row >= 0], cases[row[0]]) for row in parents)


def _make(operator: Operator, genomes: Population, parents: Ints, key: int, start: int, stop: int) -> Children:
    return operator.vary(genomes, parents[start:stop], key, start)


def _training_errors(
    evaluator: Evaluator, copies: Population, parents: Ints, groups: Sequence[Group], population: int
) -> Floats:
    """Simplification compares all the training cases: on a sample alone it would be a harmful mutation."""
    cases = evaluator.problem.training_cases
    if (len(groups[0].programs), len(groups[0].cases)) == (population, len(cases)) and groups[0].ran is None:
        return groups[0].errors[parents]
    return evaluator.errors(evaluator.express(copies), cases)


@kernel
def _plan(group_ends: Ints, thresholds: Floats, parent_counts: Ints, key: int) -> tuple[Ints, Ints, Ints]:
    population = group_ends[-1]
    stream = new_stream()
    start(stream, key, 0)
    operators = np.zeros(population, np.int64)
    children = np.zeros(len(thresholds), np.int64)
    for child in range(population):
        draw = uniform(stream)
        for threshold in thresholds[:-1]:
            operators[child] += draw >= threshold
        children[operators[child]] += 1
    slots = np.zeros(len(thresholds), np.int64)
    for operator in range(1, len(thresholds)):
        slots[operator] = slots[operator - 1] + children[operator - 1]
    events_by_group = np.zeros(len(group_ends), np.int64)
    events = np.empty((population, 2), np.int64)
    group = event = 0
    for child in range(population):
        while child >= group_ends[group]:
            group += 1
        operator = operators[child]
        events[slots[operator], 0] = event
        events[slots[operator], 1] = event + 1 if parent_counts[operator] == 2 else -1
        slots[operator] += 1
        event += parent_counts[operator]
        events_by_group[group] += parent_counts[operator]
    return children, events_by_group, events
