"""Goes through a selection that really happened, by drawing again from the stream that it drew from."""

from dataclasses import dataclass

import numpy as np

from ..generation import Generation
from ..kernels.arrays import Array, Ints
from ..kernels.rng import keys, permutation, subkey
from .filtering import all_alike, filter_pool
from .methods import Method, entrants


@dataclass(frozen=True, eq=False)
class TraceStep:
    """Programs are numbered in their generation, and cases and columns among those of all the training cases."""

    columns: Ints
    """One error column, a batch, or all of a tournament's."""
    cases: Ints
    """The case of each."""
    pool: Ints
    errors: Array
    """Each candidate's total error on those columns."""
    survivors: Ints


@dataclass(frozen=True, eq=False)
class Trace:
    group: int
    steps: list[TraceStep]
    """Empty for a user's own method, or where all the programs have the same errors."""
    finalists: Ints
    """Those among whom the winner was drawn at random."""
    winner: int


def trace(method: Method, seed: int, generation: Generation, event: int) -> Trace:
    """Selection number `event` of a generation. `method` and `seed` are those that made the generation."""
    index, event = generation.locate(event)
    group, key = generation.groups[index], subkey(keys(seed, generation.number).selection, index)
    pool, steps, named = np.arange(len(group.programs)), [], group.columns

    def step(columns: Ints, before: Ints, after: Ints) -> TraceStep:
        errors = group.errors[before][:, columns].sum(axis=1)
        return TraceStep(
            named[columns], named[columns] // group.width, group.programs[before], errors, group.programs[after]
        )

    if method.is_tournament:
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
    return Trace(index, steps, group.programs[pool], int(group.programs[group.selected[event]]))
