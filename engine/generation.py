"""The immutable records that the loop hands to measures, run records and the app."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from .columns import columns_of_cases
from .errors import InputError
from .evaluation import totals
from .fitting.front import Front
from .kernels.arrays import Array, Floats, Ints, Mask
from .population import Population
from .taxa import Taxa

STREAM_VERSION = 1
"""Raised whenever a scenario and seed would give other programs than before."""


class Origin(IntEnum):
    """How a program was made. Records store these numbers."""

    RANDOM = 0
    SIMPLIFICATION = 1
    REPRODUCTION = 2
    OVERSIZE = 3
    """The child was too large, so its first parent took its place."""
    ULTRA = 4
    MUTATION = 5
    CROSSOVER = 6
    UMAD = 7
    ALTERNATION = 8
    WRITTEN = 9
    """A person gave it, so it has no parent."""


FIRST_OWN_ORIGIN = 64
"""Users' operators are numbered on from here, up to the 127 that an origin can hold."""


class Evaluations(NamedTuple):
    """Runs of one program on one case, counted as the papers count them, whatever a shortcut saved."""

    search: int = 0
    simplification: int = 0
    solution_check: int = 0
    measurement: int = 0

    @property
    def charged(self) -> int:
        return self.search + self.simplification

    def plus(self, other: Evaluations) -> Evaluations:
        return Evaluations(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))


@dataclass(frozen=True, eq=False)
class Offspring:
    """A population before it is evaluated, and where each member came from."""

    genomes: Population
    origins: Array
    parents: Ints
    """Two columns of positions in the previous generation, -1 where there is no such parent."""
    events: Ints
    """The selections that chose those parents, numbered on through the previous generation's groups."""
    own_operators: tuple[str, ...] = ()
    """The names of the users' operators that made it, in the order of their origins."""

    @property
    def operator_names(self) -> dict[int, str]:
        """By origin."""
        return {int(it): it.name.lower() for it in Origin} | dict(enumerate(self.own_operators, FIRST_OWN_ORIGIN))

    def operator_of(self, member: int) -> str:
        return self.operator_names[int(self.origins[member])]

    def with_written(self, genomes: Population) -> Offspring:
        """With these in place of the first members that were not written themselves."""
        count = len(self.genomes)
        if len(genomes) > count:
            raise InputError(f"{len(genomes):,} programs do not fit in a population of {count:,}")
        places, order = np.argsort(self.origins == Origin.WRITTEN, kind="stable")[: len(genomes)], np.arange(count)
        origins, parents, events = self.origins.copy(), self.parents.copy(), self.events.copy()
        order[places], origins[places] = count + np.arange(len(genomes)), Origin.WRITTEN
        parents[places] = events[places] = -1
        return Offspring(
            Population.join([self.genomes, genomes]).take(order), origins, parents, events, self.own_operators
        )

    def unchanged_from(self, genomes: Population) -> Mask:
        """Which are exactly like their first parent, who is among `genomes`."""
        parents = self.parents[:, 0]
        return np.asarray((self.genomes.hashes == genomes.hashes[parents]) & (parents >= 0))


@dataclass(frozen=True, eq=False)
class Group:
    """Programs that compete with each other on the same cases."""

    programs: Ints
    cases: Ints
    errors: Floats
    """A row for each program, with every error column of each case."""
    selected: Ints
    """The winner of each selection event, as a row of `errors`."""
    ran: Mask | None = None
    """[program, case], if only some of the errors come from this generation's runs. The others are estimates."""

    @property
    def cases_run(self) -> Mask:
        """[program, case]."""
        return np.ones((len(self.programs), len(self.cases)), np.bool_) if self.ran is None else self.ran

    @property
    def first_sample(self) -> Ints:
        """The cases that its first program ran. Unless each has a sample of its own, the others ran the same."""
        return self.cases if self.ran is None else self.cases[self.ran[0]]

    def cases_of(self, rows: Mask) -> Ints:
        """The cases that any of some of its programs ran."""
        return self.cases[self.cases_run[rows].any(axis=0)]

    def measured(self, elsewhere: float = np.nan) -> Floats:
        """The errors, with `elsewhere` in place of each estimate."""
        if self.ran is None:
            return self.errors
        return np.where(self.ran.repeat(self.width, axis=1) if self.width > 1 else self.ran, self.errors, elsewhere)

    @property
    def width(self) -> int:
        """How many error columns a case gives."""
        return int(self.errors.shape[1]) // len(self.cases)

    @property
    def columns(self) -> Ints:
        """Where its errors stand among those on all the training cases."""
        return columns_of_cases(self.cases, self.width)

    @cached_property
    def totals(self) -> Array:
        """Of the measured errors."""
        return totals(self.measured(0.0))


@dataclass(frozen=True, eq=False)
class Solution:
    generation: int
    index: int
    program: Ints


class FamilyTree(Protocol):
    """As much of `measures.phylogeny.Tree` as the loop needs."""

    @property
    def offspring(self) -> Ints: ...

    def after(self, generation: Generation) -> FamilyTree: ...


@dataclass(frozen=True, eq=False)
class History:
    """What a generation's functions may know of the run so far. It is kept only if one asks for `context`."""

    previous: Generation | None
    """It has no history of its own, so only one is ever held."""
    tree: FamilyTree
    state: Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class State:
    """All that generation `number` depends on, besides the scenario and the seed."""

    number: int
    offspring: Offspring
    evaluations: Evaluations = field(default_factory=Evaluations)
    fingerprint: str = ""
    solution: Solution | None = None
    probe: Mask | None = None
    """Informed down-sampling: which cases each probed program passed."""
    front: Front | None = None
    """Of a regression or a classification, over all the generations before."""
    taxa: Taxa | None = None
    """Where errors are estimated from ancestors: what the lines of `offspring` remember."""
    history: History | None = field(default=None, kw_only=True)


@dataclass(frozen=True, eq=False)
class Generation:
    """One evaluated generation, with the selections and the offspring made from it."""

    number: int
    brood: Offspring
    """Its own genomes, which are the offspring of the generation before."""
    programs: Population
    sizes: Ints
    groups: tuple[Group, ...]
    training_size: int
    next: State
    history: History | None = None
    """As it was when this generation began."""

    def without_history(self) -> Generation:
        return replace(self, history=None, next=replace(self.next, history=None))

    def with_history(self, before: History, state: Mapping[str, Any]) -> Generation:
        """`state` is what its functions left."""
        after = History(self.without_history(), before.tree.after(self), state)
        return replace(self, history=before, next=replace(self.next, history=after))

    @property
    def offspring(self) -> Offspring:
        return self.next.offspring

    @property
    def evaluations(self) -> Evaluations:
        return self.next.evaluations

    @property
    def fingerprint(self) -> str:
        """A running hash of every program and error so far."""
        return self.next.fingerprint

    @property
    def solution(self) -> Solution | None:
        """The run's first solution, from this generation or an earlier one."""
        return self.next.solution

    @property
    def front(self) -> Front | None:
        """Of a regression or a classification, up to and with this generation."""
        return self.next.front

    @property
    def width(self) -> int:
        return self.groups[0].width

    @property
    def is_estimated(self) -> bool:
        """Whether selection saw estimates among its errors."""
        return self.groups[0].ran is not None

    @property
    def errors(self) -> Floats | None:
        """Every program's errors on every training case, or None where the search ran only a sample."""
        first = self.groups[0]
        is_whole = (len(first.programs), len(first.cases)) == (len(self.programs), self.training_size)
        return first.errors if is_whole and not self.is_estimated else None

    @cached_property
    def sample_errors(self) -> Floats:
        """Each program's mean error a case, on the cases that it ran."""
        means = np.empty(len(self.programs))
        for group in self.groups:
            means[group.programs] = group.totals / (len(group.cases) if group.ran is None else group.ran.sum(axis=1))
        return means

    @cached_property
    def runs_by_case(self) -> Ints:
        """How many programs ran each training case."""
        runs = np.zeros(self.training_size, np.int64)
        for group in self.groups:
            runs[group.cases] += len(group.programs) if group.ran is None else group.ran.sum(axis=0)
        return runs

    @cached_property
    def selections(self) -> Ints:
        """The program that won each selection event."""
        return np.concatenate([group.programs[group.selected] for group in self.groups])

    @cached_property
    def children(self) -> Ints:
        """How many times each program was selected as a parent."""
        return np.bincount(self.selections, minlength=len(self.programs))

    def locate(self, event: int) -> tuple[int, int]:
        """The group in which a selection event happened, and the event's number there."""
        for index, group in enumerate(self.groups):
            if 0 <= event < len(group.selected):
                return index, event
            event -= len(group.selected)
        raise IndexError("this generation has no such selection event")
