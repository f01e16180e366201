"""The selection methods: each picks parents from one group's error matrix."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..errors import InputError, unknown
from ..kernels.arrays import Array, Ints
from ..kernels.bits import hash_rows
from ..kernels.jit import kernel
from ..kernels.rng import below, new_stream, start
from ..kernels.threads import Threads
from .epsilon import near_elite, select_epsilon
from .error_vectors import ErrorVectors, distinct_vectors
from .filtering import Rule, deviations
from .matrices import adds_exactly, as_ranks, summable
from .sampling import share_of
from .standard import select_lexicase

MethodFunction = Callable[[Array, int, np.random.Generator], Sequence[int]]
"""(errors, count, rng) -> the rows of `count` parents."""

LEXICASES = ("lexicase", "truncated", "epsilon", "batch")
METHODS = (*LEXICASES, "tournament")
VARIANTS = ("static", "semi-dynamic", "dynamic")


@dataclass(frozen=True)
class Selector:
    """A matrix that is ready for `count` events, which may be drawn in any order and on any thread."""

    draw: Callable[[Ints], Ints]
    """Event numbers -> their winning rows."""
    count: int
    cost_each: float

    def all(self, threads: Threads) -> Ints:
        parts = threads.spread(lambda start, stop: self.draw(np.arange(start, stop)), self.count, self.cost_each)
        return np.concatenate(parts)


@dataclass(frozen=True)
class Method:
    name: str = "lexicase"
    depth: float = 0.1
    """Truncated: the share of the cases that an event uses."""
    variant: str = "semi-dynamic"
    """Epsilon: where ε and the best come from."""
    size: int = 0
    """Cases in a batch (2 by default), or entrants in a tournament (7)."""
    function: MethodFunction | None = None

    def __post_init__(self) -> None:
        if self.function is None and self.name not in METHODS:
            raise InputError(unknown("method", self.name, METHODS))
        if self.variant not in VARIANTS:
            raise InputError(unknown("variant", self.variant, VARIANTS))
        if not 0 < self.depth <= 1 or self.size < 0:
            raise InputError("depth is a share of the cases, above 0 and at most 1, and size cannot be negative")
        object.__setattr__(self, "size", self.size or (2 if self.name == "batch" else 7))

    @property
    def is_lexicase(self) -> bool:
        """Whether `rule` describes it. Only these and tournaments have traces and exact probabilities."""
        return self.function is None and self.name in LEXICASES

    @property
    def is_tournament(self) -> bool:
        return self.function is None and self.name == "tournament"

    def select(self, errors: Array, count: int, key: int, threads: Threads | None = None) -> Ints:
        """The winning row of each of `count` events. Event `i` draws from the stream (key, i)."""
        return self.selector(errors, count, key).all(threads or Threads())

    def selector(self, errors: Array, count: int, key: int, hashes: Ints | None = None) -> Selector:
        """`hashes` are given only with an evaluator's errors, which are never negative and so are their own ranks."""
        if self.function is not None:
            return Selector(self._custom(self.function, errors, count, key).take, count, 0)
        if self.is_tournament:
            return Selector(select_tournament(self.total_ranks(errors), self.size, key, count).take, count, 0)
        if self.name == "epsilon" and self.variant == "static":
            return Method().selector(self.rule(errors).values.T.copy(), count, key)
        ranks, hashes = (as_ranks(errors), hash_rows(errors)) if hashes is None else (errors.view(np.int64), hashes)
        distinct, depth = distinct_vectors(ranks, hashes), self.cases_used(errors.shape[1])
        if self.name in ("epsilon", "batch"):
            return Selector(self._tolerant_events(errors, distinct, key), count, len(distinct.firsts) + 20 * depth)
        return Selector(partial(select_lexicase, ranks, distinct, depth, key), count, 100 + 3 * depth)

    def _tolerant_events(self, errors: Array, distinct: ErrorVectors, key: int) -> Callable[[Ints], Ints]:
        rule = self.rule(errors[distinct.firsts], np.diff(distinct.starts))
        shortcuts = 1 if rule.dynamic else rule.depth
        if rule.batch > 1 and not adds_exactly(rule.values, rule.batch):
            shortcuts = 0  # a rounded or infinite sum can tie with that of the lowest errors
        return partial(select_epsilon, rule, distinct, near_elite(rule), shortcuts, key)

    def cases_used(self, cases: int) -> int:
        return share_of(self.depth, cases) if self.name == "truncated" else cases

    def total_ranks(self, errors: Array) -> Ints:
        with np.errstate(over="ignore", invalid="ignore"):
            return as_ranks(summable(errors, errors.shape[1]).sum(axis=1))

    def rule(self, errors: Array, counts: Ints | None = None) -> Rule:
        """This lexicase method as a rule for narrowing a pool. Each row may stand for several programs."""
        cases = errors.shape[1]
        batch = self.size if self.name == "batch" else 1
        values = np.array(summable(errors, batch).T, order="C")
        counts = np.ones(len(errors), np.int64) if counts is None else counts
        rule = Rule(values, counts, np.zeros(cases), False, batch, self.cases_used(cases))
        if self.name != "epsilon":
            return rule
        if self.variant == "dynamic":
            return rule._replace(dynamic=True)
        tolerances = deviations(rule)
        if self.variant == "semi-dynamic":
            return rule._replace(tolerances=tolerances)
        best = np.fmin.reduce(values, axis=1, keepdims=True)
        with np.errstate(invalid="ignore"):
            passes = (values == best) | (values - best <= tolerances[:, None])
        return rule._replace(values=(~passes).astype(values.dtype))

    def _custom(self, function: MethodFunction, errors: Array, count: int, key: int) -> Ints:
        chosen = np.asarray(function(errors.copy(), count, np.random.default_rng(key)))
        if chosen.shape != (count,) or chosen.dtype.kind not in "iu" or ((chosen < 0) | (chosen >= len(errors))).any():
            raise InputError(f"selection.method: {self.name!r} must return {count} rows from 0 to {len(errors) - 1}")
        return chosen.astype(np.int64)


@kernel
def entrants(programs: int, size: int, key: int, event: int) -> Ints:
    stream = new_stream()
    start(stream, key, event)
    drawn = np.empty(size, np.int64)
    for index in range(size):
        drawn[index] = below(stream, programs)
    return drawn


@kernel
def select_tournament(ranks: Ints, size: int, key: int, count: int) -> Ints:
    winners = np.empty(count, np.int64)
    for event in range(count):
        drawn = entrants(len(ranks), size, key, event)
        winners[event] = drawn[0]
        for program in drawn:
            if ranks[program] <= ranks[winners[event]]:
                winners[event] = program
    return winners
