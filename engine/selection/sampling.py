"""Splits a generation into groups, each some programs and the cases that they run on.

Down-sampled, cohort and reduced lexicase follow Ferguson et al. (2020), and informed down-sampling Boldi et al. (2024).
A sample for each program follows Lalejini et al. (2024).
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import pairwise
from numbers import Integral, Real
from typing import NamedTuple

import numpy as np

from ..context import Context
from ..errors import InputError, unknown
from ..functions import Function
from ..kernels.arrays import Ints, Mask
from ..kernels.rng import permutation
from ..registry import Registry
from ..taxa import MAX_DEPTH, Taxa
from .informed import farthest_first

Groups = list[tuple[Ints, Ints]]
"""Each group's programs and cases, in ascending order."""


ESTIMATES = ("none", "ancestor")


def share_of(share: float, count: int) -> int:
    """A share of a count, with halves rounded up, and at least one."""
    return max(1, int(share * count + 0.5 + 1e-9))


def _bounds(count: int, parts: int) -> list[tuple[int, int]]:
    """Cut `count` items into parts whose sizes differ by at most one."""
    return list(pairwise(count * part // parts for part in range(parts + 1)))


@dataclass(frozen=True, eq=False)
class Sample:
    groups: Groups
    probe: Mask | None = None
    probed: int = 0
    """The evaluations that taking a new probe cost."""
    ran: Mask | None = None
    """[program, training case], if programs run only some of their group's cases."""

    @property
    def evaluations(self) -> int:
        """Without the probe's."""
        if self.ran is not None:
            return int(np.count_nonzero(self.ran))
        return sum(len(members) * len(cases) for members, cases in self.groups)

    @property
    def ran_by_group(self) -> list[Mask | None]:
        return [None if self.ran is None else self.ran[members] for members, _ in self.groups]

    @property
    def sizes(self) -> list[int]:
        return [len(members) for members, _ in self.groups]


class Request(NamedTuple):
    """What a scheme draws a generation's sample from."""

    population: int
    cases: int
    key: int
    generation: int
    probe: Mask | None
    passes_of: Callable[[Ints], Mask] | None
    """Which of all the cases some programs pass, for a new probe."""
    taxa: Taxa | None = None

    def everybody_on(self, cases: Ints) -> Groups:
        return [(np.arange(self.population), np.sort(cases))]


class SchemeEntry(NamedTuple):
    draw: Callable[[Sampling, Request], Sample]
    parameters: tuple[str, ...] = ("rate",)
    """The keys of `[sampling]` that it reads."""
    is_uniform: bool = False
    """Whether every set of cases is as likely as any other, which exact probabilities rest on."""
    needs_estimates: bool = False
    """Whether each program has cases of its own, so that only estimates let them be compared."""


@dataclass(frozen=True)
class Sampling:
    scheme: str = "all"
    rate: float = 1.0
    probe_share: float = 0.01
    probe_every: int = 100
    function: Function | None = None
    estimate: str | None = None
    """What selection has for a case that a program did not run. By default, what the scheme needs."""
    depth: int = 8
    """How many ancestors an estimate may go back."""
    context: Context | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        if self.function is None and self.scheme not in SCHEMES:
            raise InputError(unknown("scheme", self.scheme, SCHEMES))
        if not isinstance(self.rate, Real) or not 0 < self.rate <= 1:
            raise InputError(f"rate is a share of the cases, above 0 and at most 1, not {self.rate!r}")
        is_needed = self.function is None and SCHEMES[self.scheme].needs_estimates
        object.__setattr__(self, "estimate", self.estimate or ("ancestor" if is_needed else "none"))
        if self.estimate not in ESTIMATES:
            raise InputError(unknown("estimate", str(self.estimate), ESTIMATES))
        if is_needed and self.estimate == "none":
            raise InputError(
                f'sampling.estimate: the scheme {self.scheme} needs "ancestor", as its programs run different cases'
            )
        if not isinstance(self.depth, Integral) or not 0 <= self.depth <= MAX_DEPTH:
            raise InputError(f"depth is a number of ancestors from 0 to {MAX_DEPTH}, not {self.depth!r}")

    @property
    def is_estimating(self) -> bool:
        return self.estimate != "none" and self.scheme != "all"

    @property
    def is_fixed(self) -> bool:
        """Whether every generation draws with generation 0's key."""
        return self.scheme == "reduced"

    @property
    def cohorts(self) -> int:
        return share_of(1 / self.rate, 1) if self.scheme == "cohort" else 1

    @property
    def has_context(self) -> bool:
        return bool(self.function and self.function.has_context)

    def within(self, context: Context | None) -> Sampling:
        """For one generation of a run."""
        return replace(self, context=context) if self.has_context else self

    def is_uniform(self, cases: int) -> bool:
        return self.function is None and (SCHEMES[self.scheme].is_uniform or self.sample_size(cases) == cases)

    def sample_size(self, cases: int) -> int:
        return cases if self.scheme == "all" else share_of(self.rate, cases)

    def shapes(self, programs: int, cases: int) -> Counter[tuple[int, int]]:
        """How many of a generation's groups have each number of programs and of cases."""
        if self.scheme != "cohort":
            return Counter([(programs, self.sample_size(cases))])
        sizes = ([stop - start for start, stop in _bounds(count, self.cohorts)] for count in (programs, cases))
        return Counter(zip(*sizes, strict=True))

    def check(self, population: int, cases: int) -> None:
        if self.cohorts > min(population, cases):
            raise InputError(
                f"sampling.rate: {self.rate:g} makes {self.cohorts} cohorts, "
                f"but there are only {population} program(s) and {cases} case(s) to share among them"
            )

    def sample(
        self,
        population: int,
        cases: int,
        key: int,
        generation: int,
        probe: Mask | None,
        passes_of: Callable[[Ints], Mask] | None = None,
        taxa: Taxa | None = None,
    ) -> Sample:
        """Draw a generation's groups."""
        draw = _function_sample if self.function else SCHEMES[self.scheme].draw
        return draw(self, Request(population, cases, key, generation, probe, passes_of, taxa))


def _random_cases(sampling: Sampling, request: Request) -> Sample:
    cases, size = request.cases, sampling.sample_size(request.cases)
    return Sample(
        request.everybody_on(np.arange(cases) if size == cases else permutation(request.key, 0, cases)[:size])
    )


def _cohorts(sampling: Sampling, request: Request) -> Sample:
    programs, order = permutation(request.key, 1, request.population), permutation(request.key, 0, request.cases)
    pairs = zip(_bounds(len(programs), sampling.cohorts), _bounds(len(order), sampling.cohorts), strict=True)
    return Sample([(np.sort(programs[slice(*own)]), np.sort(order[slice(*its)])) for own, its in pairs])


def _informed(sampling: Sampling, request: Request) -> Sample:
    size, probe, probed = sampling.sample_size(request.cases), request.probe, 0
    if size == request.cases:
        return _random_cases(sampling, request)
    if probe is None or request.generation % sampling.probe_every == 0:
        assert request.passes_of is not None
        count = max(2, share_of(sampling.probe_share, request.population))
        probe = request.passes_of(permutation(request.key, 1, request.population)[:count])
        probed = probe.size
    return Sample(request.everybody_on(farthest_first(probe, size, request.key)), probe, probed)


def _ancestor_based(sampling: Sampling, request: Request) -> Sample:
    size, taxa = sampling.sample_size(request.cases), request.taxa or Taxa.founded(request.population)
    ran = None if size == request.cases else taxa.stalest(request.cases, size, sampling.depth, request.key)
    return Sample(request.everybody_on(np.arange(request.cases)), ran=ran)


def _individual(sampling: Sampling, request: Request) -> Sample:
    """To a program without a past, every case is as stale as any other."""
    return _ancestor_based(sampling, request._replace(taxa=None))


def _function_sample(sampling: Sampling, request: Request) -> Sample:
    assert sampling.function is not None
    probed = 0

    def passes_of(programs: Ints) -> Mask:
        nonlocal probed
        assert request.passes_of is not None
        probed += len(programs) * request.cases
        return request.passes_of(programs)

    whole = sampling.context or Context.bare(request.population, request.cases)
    context = replace(whole.on(whole.programs, whole.cases), passes_of=passes_of)
    rng = np.random.default_rng(request.key)
    given = sampling.function(request.generation, request.cases, sampling.rate, rng, context=context)
    listed, fault = list(given) if isinstance(given, Iterable) else [given], sampling.function.fault

    def checked(cases: object) -> Ints:
        own = list(cases) if isinstance(cases, Iterable) else []
        is_whole = all(isinstance(case, Integral) and not isinstance(case, bool) for case in own)
        if not (own and is_whole and min(own) >= 0 and max(own) < request.cases):
            raise fault(f"must return case numbers from 0 to {request.cases - 1}")
        return np.unique(np.array(own, np.int64))

    if not any(isinstance(case, Iterable) for case in listed):
        return Sample(request.everybody_on(checked(listed)), probed=probed)
    if not sampling.is_estimating:
        raise fault(
            "must return one flat list of cases; "
            'a sample for each program is not supported without sampling.estimate = "ancestor"'
        )
    if len(listed) != request.population:
        raise fault(f"gave {len(listed):,} samples for {request.population:,} programs")
    ran = np.zeros((request.population, request.cases), np.bool_)
    for program, own in enumerate(listed):
        ran[program, checked(own)] = True
    return Sample(request.everybody_on(np.arange(request.cases)), probed=probed, ran=ran)


SCHEMES = Registry(
    "scheme",
    {
        "all": SchemeEntry(_random_cases, (), is_uniform=True),
        "down-sampled": SchemeEntry(_random_cases, is_uniform=True),
        "cohort": SchemeEntry(_cohorts, is_uniform=True),
        "reduced": SchemeEntry(_random_cases, is_uniform=True),
        "informed": SchemeEntry(_informed, ("rate", "probe_share", "probe_every")),
        "individual": SchemeEntry(_individual, needs_estimates=True),
        "ancestor-based": SchemeEntry(_ancestor_based, needs_estimates=True),
    },
)
