"""A selection that really happened, and why its winner won."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...engine.columns import column_name
from ...engine.evaluation import totals
from ...engine.generation import Generation
from ...engine.kernels.arrays import Array, Ints, Mask
from ...engine.kernels.bits import classes, hash_rows
from ...engine.measures.specialists import find_specialists
from ...engine.selection.methods import Method
from ...engine.selection.traces import Trace
from ..runs.run import Run
from ..runs.summary import all_errors
from .numbers import chance, figure, percent

_NAMED_CASES = 4
_NAMED_WEIGHTS = 3


@dataclass(frozen=True, eq=False)
class Candidates:
    """A generation's programs, as they do on all the training cases."""

    generation: Generation
    method: Method
    totals: Array
    specialists: Ints
    kinds: Ints
    """Programs of one kind have the same errors, as selection saw them."""

    @classmethod
    def of(cls, run: Run, generation: Generation) -> Candidates:
        scenario = run.maker_of(generation.number)
        errors = all_errors(scenario, generation)
        kinds = np.empty(len(errors), np.int64)
        for group in generation.groups:
            kinds[group.programs] = classes(hash_rows(group.errors))[0]
        specialists = find_specialists(errors, scenario.settings.measures.rare_share)[0]
        return cls(generation, scenario.method, totals(errors), specialists, kinds)

    def next_specialist_event(self, event: int) -> int | None:
        events = np.flatnonzero(np.isin(self.generation.selections, self.specialists))
        return int(events[np.searchsorted(events, event, "right") % len(events)]) if len(events) else None


class Pool(NamedTuple):
    """One program for each kind that stays or goes at a step: those that stay first, by total error."""

    programs: Ints
    stays: Mask
    counts: Ints
    errors: Array | None
    estimated: Mask
    """Whether the error shown rests on an estimate."""


def selection_behind(generation: Generation, index: int) -> tuple[int, int]:
    """The generation and the event that chose a program's first parent. Generation 0 gives its own first."""
    return max(generation.number - 1, 0), max(int(generation.brood.events[index, 0]), 0)


@dataclass(frozen=True, eq=False)
class Replay:
    """One selection of a generation, step by step."""

    candidates: Candidates
    event: int
    trace: Trace

    @cached_property
    def child(self) -> int | None:
        """The program of the next generation that the winner became a parent of, unless a written one replaced it."""
        children = np.nonzero(self.candidates.generation.offspring.events == self.event)[0]
        return int(children[0]) if len(children) else None

    @property
    def entrants(self) -> Ints:
        return self.candidates.generation.groups[self.trace.group].programs

    def cut(self, row: int) -> tuple[Ints, Ints]:
        """The pool before and after a row: 0 is the start, then come the steps, and last the draw."""
        steps = self.trace.steps
        if row > len(steps):
            return self.trace.finalists, np.array([self.trace.winner])
        return (steps[row - 1].pool, steps[row - 1].survivors) if row else (self.entrants, self.entrants)

    def pool(self, row: int) -> Pool:
        steps, (pool, survivors) = self.trace.steps, self.cut(row)
        stays, sums = np.isin(pool, survivors), self.candidates.totals[pool]
        order = np.lexsort([sums, pool != self.trace.winner])
        _, firsts, counts = np.unique((2 * self.candidates.kinds[pool] + stays)[order], True, return_counts=True)
        firsts = order[firsts]
        ranked = np.lexsort([pool[firsts], sums[firsts], ~stays[firsts]])
        rows = firsts[ranked]
        step = steps[row - 1] if 0 < row <= len(steps) else None
        errors, estimated = (step.errors[rows], step.estimated[rows]) if step else (None, np.zeros(len(rows), np.bool_))
        return Pool(pool[rows], stays[rows], counts[ranked], errors, estimated)

    def verdict(self) -> str:
        """Why the winner won, in a sentence or two."""
        basis = ", going by errors that are partly estimates" * self.candidates.generation.is_estimated
        return f"Program {self.trace.winner} {self._reason()}{basis}. {self._standing()}"

    def _name(self, column: int) -> str:
        return column_name(column, self.candidates.generation.width)

    def _reason(self) -> str:
        method, trace = self.candidates.method, self.trace
        tied = len(trace.finalists)
        draw = f", and then won a draw among the {tied:,} left" * (tied > 1)
        if trace.weights is not None:
            heaviest = list(zip(trace.steps[0].columns, trace.weights.tolist(), strict=True))[:_NAMED_WEIGHTS]
            shown = [heaviest[0], *(pair for pair in heaviest[1:] if pair[1] >= 0.01)]
            weights = ", ".join(f"{percent(weight)} on case {self._name(column)}" for column, weight in shown)
            return f"had the lowest mean error under this selection's weights ({weights}){draw}"
        if trace.chance is not None:
            return (
                f"was drawn, at a chance of {chance(trace.chance, 1)}, from the {tied:,} that are best on some case "
                "and that no program with other errors equals or beats on every case"
            )
        if not (method.is_lexicase or method.is_tournament):
            return f"was picked by the method {method.name}, which has no steps to replay"
        if method.is_tournament:
            return f"had the lowest total error of the {len(trace.steps[0].pool):,} in its tournament{draw}"
        deciding = [step for step in trace.steps if len(step.survivors) < len(step.pool)]
        if not deciding:
            return f"won a draw among {tied:,} that no case parted" if tied > 1 else "had no rival"
        cases = [self._name(column) for step in deciding for column in step.columns]
        named = ", ".join(cases[:_NAMED_CASES]) + f" and {len(cases) - _NAMED_CASES} more" * (len(cases) > _NAMED_CASES)
        how = "near enough to the best" if method.name == "epsilon" else "among the best"
        return f"stayed {how} on case{'s' * (len(cases) > 1)} {named}{', taken in turn' * (len(deciding) > 1)}{draw}"

    def _standing(self) -> str:
        sums, winner = self.candidates.totals, self.trace.winner
        better, best = int((sums < sums[winner]).sum()), int(self.entrants[sums[self.entrants].argmin()])
        total = figure(sums[winner].item())
        if not better:
            return f"No program has a lower total error than its {total}."
        kind = "It is a specialist: " if winner in self.candidates.specialists else "Yet "
        have = "has" if better == 1 else "have"
        standing = f"{kind}{better:,} of {len(sums):,} {have} a lower total error than its {total}"
        out = next((step for step in self.trace.steps if best in step.pool and best not in step.survivors), None)
        if out is None or len(out.cases) > 1 or sums[best] >= sums[winner]:
            return f"{standing}."
        case = self._name(out.columns[0])
        return f"{standing}; program {best}, with {figure(sums[best].item())}, went out on case {case}."
