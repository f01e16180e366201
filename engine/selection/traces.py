"""Goes through a selection that really happened, by drawing again from the stream that it drew from."""

from dataclasses import dataclass, replace

import numpy as np

from ..generation import Generation
from ..kernels.arrays import Array, Floats, Ints, Mask
from ..kernels.rng import keys, permutation, subkey
from .dalex_events import weights_of
from .filtering import all_alike, filter_pool
from .methods import Method
from .tournament_events import entrants


@dataclass(frozen=True, eq=False)
class TraceStep:
    """Programs are numbered in their generation, and cases and columns among those of all the training cases."""

    columns: Ints
    """One error column, a batch, or all of them: under DALex, the heaviest first."""
    cases: Ints
    """The case of each."""
    pool: Ints
    errors: Array
    """Each candidate's total error on those columns; under DALex, its weighted mean."""
    survivors: Ints
    estimated: Mask
    """The candidates whose error rests on an estimate."""

    @property
    def is_best_estimated(self) -> bool:
        return bool(self.estimated[self.errors == self.errors.min()].all())


@dataclass(frozen=True, eq=False)
class Trace:
    group: int
    steps: list[TraceStep]
    """Empty for a user's own method, or where all the programs have the same errors."""
    finalists: Ints
    """Those among whom the winner was drawn at random."""
    winner: int
    weights: Floats | None = None
    """DALex: those of its one step's columns, which add up to 1."""
    chance: float | None = None
    """Plexicase: the winner's, in the draw among the finalists."""


def trace(method: Method, seed: int, generation: Generation, event: int) -> Trace:
    """Selection number `event` of a generation. `method` and `seed` are those that made the generation."""
    index, event = generation.locate(event)
    group, key = generation.groups[index], subkey(keys(seed, generation.number).selection, index)
    pool, steps, named, ran = np.arange(len(group.programs)), [], group.columns, group.cases_run

    def step(columns: Ints, before: Ints, after: Ints) -> TraceStep:
        errors = group.errors[before][:, columns].sum(axis=1)
        estimated = ~ran[before[:, None], columns // group.width].all(axis=1)
        own = named[columns]
        return TraceStep(own, own // group.width, group.programs[before], errors, group.programs[after], estimated)

    winner, weights, chance = group.selected[event], None, None
    if method.name == "dalex" and method.is_compiled:
        pressure = method.values["pressure"]
        weights = weights_of(len(named), pressure, key, event)
        order = np.argsort(-weights, kind="stable")
        weights, everybody = weights[order] / weights.sum(), pool
        means = (group.errors[:, order[weights > 0]] * weights[weights > 0]).sum(axis=1)
        sums = method.total_ranks(group.errors)
        # Cases too light to show in a mean still part different errors.
        is_tied = (group.errors == group.errors[winner]).all(axis=1) if pressure else sums == sums[winner]
        pool = np.flatnonzero(is_tied)
        steps.append(replace(step(order, everybody, pool), errors=means))
    elif method.name == "plexicase" and method.is_compiled:
        assert method.entry.chances
        chances, everybody = method.entry.chances(method, group.errors), pool
        pool, chance = np.flatnonzero(chances), float(chances[winner])
        steps.append(step(np.arange(len(named)), everybody, pool))
    elif method.is_tournament:
        drawn, ranks = np.unique(entrants(len(pool), method.size, key, event)), method.total_ranks(group.errors)
        pool = drawn[ranks[drawn] == ranks[drawn].min()]
        steps.append(step(np.arange(len(named)), drawn, pool))
    elif method.is_lexicase:
        rule = method.rule(group.errors)
        order = permutation(key, event, len(named))[: rule.depth]
        for used in range(0, rule.depth, rule.batch):
            if all_alike(rule, pool):
                break
            columns, before = order[used : used + rule.batch], pool
            pool = filter_pool(rule, columns, before)
            steps.append(step(columns, before, pool))
    return Trace(index, steps, group.programs[pool], int(group.programs[winner]), weights, chance)
