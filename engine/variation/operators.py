"""Decides which operator makes each child, and hands the selected parents to the operators."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from ..evaluation import Evaluator
from ..generation import Group, Offspring, Origin
from ..kernels.arrays import Floats, Ints
from ..kernels.jit import kernel
from ..kernels.rng import new_stream, start, subkey, uniform
from ..language import Children, Operator
from ..population import Population
from ..selections import Selections
from ..trials import Trial
from .simplification import simplify_genomes


def _copy(genomes: Population, parents: Ints, key: int, first_child: int) -> Children:
    return genomes.take(parents[:, 0]), np.zeros(len(parents), np.bool_)


REPRODUCTION = Operator("reproduction", 1, _copy, cost_a_code=1)
SIMPLIFICATION = Operator("simplification", 1, _copy, cost_a_code=1)
"""A copy, which the variation then simplifies."""


@dataclass(frozen=True)
class Plan:
    """Children are ordered by operator. Each has a row of selection events, with -1 for no second parent."""

    children_by_operator: list[int]
    events_by_group: list[int]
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

    def plan(self, group_sizes: list[int], population: int, key: int) -> Plan:
        """Each group makes its share of the population, which is as many children as it has members."""
        ends = np.cumsum(group_sizes) * population // sum(group_sizes)
        children, events_by_group, events = _plan(ends, self._thresholds, self._parent_counts, key)
        return Plan(children.tolist(), events_by_group.tolist(), events)

    def breed(
        self,
        evaluator: Evaluator,
        genomes: Population,
        selections: Selections,
        plan: Plan,
        key: int,
        ahead: Trial | None,
    ) -> Offspring:
        """Helpers that make the first operator's children go on to run them for `ahead`."""
        made: list[Population] = []
        parents, origins, first = np.empty_like(plan.events), [], 0
        for operator, count in zip(self.operators, plan.children_by_operator, strict=True):
            own, origin = slice(first, first + count), Origin[operator.name.upper()]
            make = partial(_make, operator, genomes, selections, plan.events[own], parents[own], subkey(key, origin))
            cost = operator.parents * selections.cost_each + operator.cost_a_code * len(genomes.codes) / len(genomes)
            spread = ahead.relay if ahead and not made and operator is not SIMPLIFICATION else evaluator.threads.spread
            parts, oversize = zip(*spread(make, count, 100 + cost), strict=True)
            if operator is SIMPLIFICATION and count:
                copies = Population.join(parts)
                errors = _training_errors(evaluator, copies, parents[own, 0], selections.groups, len(genomes))
                parts = (simplify_genomes(evaluator, copies, errors, self.simplification_steps, subkey(key, origin)),)
            made += parts
            origins.append(np.where(np.concatenate(oversize), np.int8(Origin.OVERSIZE), np.int8(origin)))
            first += count
        return Offspring(Population.join(made), np.concatenate(origins), parents, plan.events)


def _make(
    operator: Operator,
    genomes: Population,
    selections: Selections,
    events: Ints,
    parents: Ints,
    key: int,
    start: int,
    stop: int,
) -> Children:
    """Select the parents of some of an operator's children, note them in `parents`, and make the children."""
    parents[start:stop] = selections.winners(events[start:stop])
    return operator.vary(genomes, parents[start:stop], key, start)


def _training_errors(
    evaluator: Evaluator, copies: Population, parents: Ints, groups: Sequence[Group], population: int
) -> Floats:
    """Simplification compares all the training cases: on a sample alone it would be a harmful mutation."""
    cases = evaluator.problem.training_cases
    if groups[0].errors.shape == (population, len(cases)):
        return groups[0].errors[parents]
    return evaluator.errors(evaluator.language.express(copies), cases)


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
