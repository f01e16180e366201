"""A run's specialists: how many survive over time, why a generation has none, and what becomes of each."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...engine.columns import column_name
from ...engine.evaluation import totals
from ...engine.generation import Generation
from ...engine.kernels.arrays import Floats, Ints, Mask
from ...engine.measures.specialists import find_specialists
from ..runs.run import Frame, Run
from ..runs.summary import all_errors
from .numbers import counted


class Tally(NamedTuple):
    """The specialists of some measured generations, taken together."""

    generations: int
    specialists: int
    parents: int

    @property
    def observed(self) -> float | None:
        return self.parents / self.specialists if self.specialists else None


@dataclass(frozen=True, eq=False)
class Survival:
    """Specialists' survival in the measured generations up to one. Each specialist counts once a generation."""

    column: Callable[[str], Floats]
    """A figure by generation, with NaN where it was not measured."""
    generations: Ints
    """Those that were measured."""

    @classmethod
    def of(cls, column: Callable[[str], Floats]) -> Survival:
        return cls(column, np.flatnonzero(~np.isnan(column("specialists"))))

    def since(self, first: int) -> Survival:
        return Survival(self.column, self.generations[self.generations >= first])

    def in_own_run(self, run: Run, number: int) -> Survival:
        """Without what a fork's source made, once generation `number` is the fork's own."""
        return self.since(run.first_generation + 1) if run.timeline.fork and number > run.first_generation else self

    def _measured(self, name: str) -> Floats:
        return self.column(name)[self.generations]

    @property
    def tally(self) -> Tally:
        counts = (int(np.nansum(self._measured(name))) for name in ("specialists", "specialist_parents"))
        return Tally(len(self.generations), *counts)

    def expected(self, scheme: str | None = None) -> float | None:
        """Under one of the compared schemes, or else under the run's own."""
        shares = self.pooled("expected_survival" + (f"_{scheme.replace('-', '_')}" if scheme else ""), 1)[1]
        return float(shares[0]) if len(shares) else None

    def pooled(self, name: str, most: int) -> tuple[Floats, Floats]:
        """A share at no more than `most` points in time. Neighbours are pooled, each by its number of specialists."""
        shares = self._measured(name)
        known = ~np.isnan(shares)
        numbers, weights, shares = self.generations[known], self._measured("specialists")[known], shares[known]
        if len(numbers) <= most:
            return numbers.astype(float), shares
        spells = (numbers - numbers[0]) * most // (numbers[-1] - numbers[0] + 1)
        sizes, times, sums = (np.bincount(spells, weights * each) for each in (1, numbers, shares))
        return times[sizes > 0] / sizes[sizes > 0], sums[sizes > 0] / sizes[sizes > 0]


class Absence(NamedTuple):
    """Why a generation has no specialist, and the programs that come nearest."""

    brief: str
    reason: str
    programs: Ints
    columns: Ints
    """The rare error columns, or else the one on which the fewest are elite."""

    @classmethod
    def of(cls, generation: Generation, errors: Floats, rare_share: float) -> Absence:
        elite, columns = errors == errors.min(axis=0), find_specialists(errors, rare_share)[1]
        is_rare = bool(len(columns))
        columns = columns if is_rare else elite.sum(axis=0).argmin(keepdims=True)
        programs = np.flatnonzero(elite[:, columns].any(axis=1))
        count, parents = len(programs), np.count_nonzero(generation.children[programs])
        if is_rare:
            brief = "only good programs lead rare cases"
            reason = (
                f"{counted(len(columns), 'rare case')}, led by {counted(count, 'program')} with a total error no worse "
                f"than the median; {parents:,} got a child."
            )
            return cls(brief, f"There {'is' if len(columns) == 1 else 'are'} {reason}", programs, columns)
        if count == len(errors):
            return cls("all programs tie on every case", "All programs tie on every case.", programs, columns)
        reason = (
            f"No case is rare. Even on case {column_name(columns[0], generation.width)}, the best error is shared "
            f"by {count:,}, over {rare_share * 100:.3g}% of the programs; {parents:,} of them got a child."
        )
        return cls("no case is rare", reason, programs, columns)


class Child(NamedTuple):
    position: int
    """In the next generation."""
    operator: str
    total_error: float
    kept: int
    """On how many of its parent's cases it does at least as well."""
    selections: int | None
    """How often it is selected in its turn; None if no generation follows."""


class Holding(NamedTuple):
    """An error column on which a program is elite."""

    column: int
    error: float
    elite: int
    """How many programs are, with this one."""
    was_run: bool
    """Whether the program was run on it in this generation."""


@dataclass(frozen=True, eq=False)
class Fates:
    """A generation's specialists, or else the programs that come nearest, with their cases and their children."""

    generation: Generation
    programs: Ints
    """Those that were selected most come first."""
    absence: Absence | None
    totals: Floats
    """Of every program."""
    _errors: Floats
    _columns: Ints
    _elite: Mask
    """[program, one of `_columns`]."""
    _children: Ints
    _child_errors: Floats
    _following: Generation | None

    @classmethod
    def of(cls, run: Run, frame: Frame) -> Fates:
        """This runs the children, and makes the next generation's selections on the side. Nothing is counted."""
        generation, scenario = frame.generation, run.maker_of(frame.generation.number)
        errors, rare_share = all_errors(scenario, generation, frame.errors), scenario.settings.measures.rare_share
        (programs, columns, _), absence = find_specialists(errors, rare_share), None
        if not len(programs):
            absence = Absence.of(generation, errors, rare_share)
            programs, columns = absence.programs, absence.columns
        programs = programs[np.argsort(-generation.children[programs], kind="stable")]
        children = np.flatnonzero(np.isin(generation.offspring.parents, programs).any(axis=1))
        evaluator, child_errors, following = run.scenario.evaluator, errors[:0], None
        if len(children):
            expressed = evaluator.express(generation.offspring.genomes.take(children))
            child_errors = evaluator.errors(expressed, evaluator.problem.training_cases)
            following = None if frame.stopped or run.cannot_recompute else run.evolution.following(generation)
        elite = errors[:, columns] == errors[:, columns].min(axis=0)
        return cls(
            generation, programs, absence, totals(errors), errors, columns, elite, children, child_errors, following
        )

    def holdings(self, program: int) -> list[Holding]:
        """The rarest first."""
        generation, held = self.generation, self._elite[program]
        ran = {case for group in generation.groups for case in group.cases_of(group.programs == program).tolist()}
        found = [
            Holding(column, self._errors[program, column].item(), elite, column // generation.width in ran)
            for column, elite in zip(
                self._columns[held].tolist(), self._elite[:, held].sum(axis=0).tolist(), strict=True
            )
        ]
        return sorted(found, key=lambda holding: holding.elite)

    def children(self, program: int) -> list[Child]:
        """Those that it is either parent of."""
        offspring, columns = self.generation.offspring, self._columns[self._elite[program]]
        own = (offspring.parents[self._children] == program).any(axis=1)
        errors = self._child_errors[own]
        kept = (errors[:, columns] <= self._errors[program, columns]).sum(axis=1).tolist()
        positions, following = self._children[own].tolist(), self._following
        return [
            Child(
                child, offspring.operator_of(child), total, count, int(following.children[child]) if following else None
            )
            for child, total, count in zip(positions, totals(errors).tolist(), kept, strict=True)
        ]

    def heir_of(self, program: int) -> int | None:
        """The place in `programs` of the first child of a program of the generation before."""
        places = np.flatnonzero((self.generation.brood.parents[self.programs] == program).any(axis=1))
        return int(places[0]) if len(places) else None
