"""The selection methods: each picks parents from one group's error matrix."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from numbers import Real
from typing import Annotated, Any, NamedTuple, Self

import numpy as np

from ..context import Context
from ..errors import InputError, excerpt, unknown
from ..evaluation import Scores
from ..functions import Function, Within
from ..generation import Group
from ..kernels.arrays import Array, Floats, Ints
from ..kernels.bits import hash_rows
from ..kernels.rng import subkey
from ..kernels.threads import Threads
from ..registry import Registry
from .dalex_events import contest_of, select_dalex
from .epsilon import near_elite, select_epsilon
from .error_vectors import ErrorVectors, distinct_vectors
from .filtering import Rule, deviations
from .matrices import adds_exactly, as_ranks, summable
from .plain_lexicase import select_lexicase
from .plexicase_events import plexicase_chances, select_by_chances
from .sampling import Sample, share_of
from .tournament_events import select_tournament

MethodFunction = Callable[[Array, int, np.random.Generator], Sequence[int]]
"""(errors, count, rng) -> the rows of `count` parents."""

VARIANTS = ("static", "semi-dynamic", "dynamic")
Pressure = Annotated[float, Within(0), "DALex: how unequal the cases' weights are. 0 weighs all alike."]
Alpha = Annotated[float, Within(0), "Plexicase: the power to which the probabilities are raised."]


class Events(NamedTuple):
    """A group's selection events, ready to be drawn in any order and on any thread."""

    draw: Callable[[Ints], Ints]
    """Event numbers -> their winning rows."""
    cost_each: float = 0


class MethodEntry(NamedTuple):
    prepare: Callable[[Method, Array, int, int, Ints | None], Events]
    """(method, errors, count, key, the rows' hashes if the errors are an evaluator's) -> the events."""
    parameters: tuple[str, ...] = ()
    """The keys of `[selection]` that it reads."""
    is_lexicase: bool = False
    """Whether `Method.rule` describes it. These have traces case by case, and exact probabilities."""
    chances: Callable[[Method, Array], Floats] | None = None
    """(method, errors) -> each row's chance in one event, if a formula gives it."""
    function: Function | None = None
    """Its further typed parameters become keys of `[selection]`, and `Method.function` has their values."""

    @classmethod
    def of(cls, function: MethodFunction) -> Self:
        """A built-in method that is written as a user's would be."""
        return cls(_function_events, function=Function.of(function, "selection.method", 3))

    @classmethod
    def compiled(cls, name: str, events: Callable[..., Events]) -> Self:
        """The same for one that draws in kernels: (errors, count, key, hashes, its parameters) -> the events."""
        return cls(_compiled_events, function=Function.of(events, "selection.method", 4, name))


@dataclass(frozen=True)
class Method:
    name: str = "lexicase"
    depth: float = 0.1
    """Truncated: the share of the cases that an event uses."""
    variant: str = "semi-dynamic"
    """Epsilon: where ε and the best come from."""
    size: int = 0
    """Cases in a batch (2 by default), or entrants in a tournament (7)."""
    function: Function | None = None
    """A user's own method, which `name` then stands for, or a built-in one's with its parameters' values."""
    context: Context | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        if self.function is None and self.name not in METHODS:
            raise InputError(unknown("method", self.name, METHODS))
        object.__setattr__(self, "function", self.function or METHODS[self.name].function)
        if self.variant not in VARIANTS:
            raise InputError(unknown("variant", self.variant, VARIANTS))
        if not 0 < self.depth <= 1 or self.size < 0:
            raise InputError("depth is a share of the cases, above 0 and at most 1, and size cannot be negative")
        object.__setattr__(self, "size", self.size or (2 if self.name == "batch" else 7))

    @property
    def entry(self) -> MethodEntry:
        entry = METHODS.get(self.name)
        is_own = not self.function or (entry and entry.function and entry.function.call is self.function.call)
        return entry if entry and is_own else MethodEntry(_function_events)

    @property
    def values(self) -> dict[str, Any]:
        """Of its function's parameters."""
        if self.function is None:
            return {}
        return {it.name: self.function.arguments.get(it.name, it.default) for it in self.function.parameters}

    def given(self, **values: float) -> Method:
        """With other numbers for those, as in `Method("dalex").given(pressure=3)`."""
        for name, value in values.items():
            if name not in self.values:
                raise InputError(f"the method {self.name} takes no {name} here")
            if not (isinstance(value, Real) and 0 <= float(value) < np.inf):
                raise InputError(f"{name} is a finite number, 0 or more, not {value!r}")
        numbers = self.values | {name: float(value) for name, value in values.items()}
        return replace(self, function=self.function and self.function.bound(numbers))

    @property
    def is_compiled(self) -> bool:
        """Whether kernels draw its events, each apart from the others."""
        return self.entry.prepare is not _function_events

    @property
    def is_lexicase(self) -> bool:
        return self.entry.is_lexicase

    @property
    def is_tournament(self) -> bool:
        return self.entry.prepare is _tournament_events

    @property
    def has_context(self) -> bool:
        return bool(self.function and self.function.has_context)

    def within(self, context: Context | None) -> Method:
        """For one generation of a run."""
        return replace(self, context=context) if self.has_context else self

    def on(self, programs: Ints, cases: Ints) -> Method:
        """For one group of that generation."""
        return replace(self, context=self.context.on(programs, cases)) if self.context else self

    def select_parents(
        self, sample: Sample, scores: Sequence[Scores], counts: Sequence[int], key: int, threads: Threads
    ) -> tuple[Group, ...]:
        """Each group of a generation, with the winners of its `counts` events."""
        return tuple(
            Group(
                members,
                cases,
                errors,
                self.on(members, cases).select(errors, count, subkey(key, index), threads, hashes),
                ran,
            )
            for index, ((members, cases), (errors, hashes), count, ran) in enumerate(
                zip(sample.groups, scores, counts, sample.ran_by_group, strict=True)
            )
        )

    def select(
        self, errors: Array, count: int, key: int, threads: Threads | None = None, hashes: Ints | None = None
    ) -> Ints:
        """The winning row of each of `count` events. Event `i` draws from the stream (key, i)."""
        draw, cost_each = self.entry.prepare(self, errors, count, key, hashes)
        parts = (threads or Threads()).spread(lambda start, stop: draw(np.arange(start, stop)), count, cost_each)
        return np.concatenate(parts)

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


def _ranked(errors: Array, hashes: Ints | None) -> tuple[Ints, ErrorVectors]:
    """An evaluator's errors are never negative, and so are their own ranks."""
    ranks, hashes = (as_ranks(errors), hash_rows(errors)) if hashes is None else (errors.view(np.int64), hashes)
    return ranks, distinct_vectors(ranks, hashes)


def _lexicase_events(method: Method, errors: Array, count: int, key: int, hashes: Ints | None) -> Events:
    depth = method.cases_used(errors.shape[1])
    return Events(partial(select_lexicase, *_ranked(errors, hashes), depth, key), 100 + 3 * depth)


def _epsilon_or_batch_events(method: Method, errors: Array, count: int, key: int, hashes: Ints | None) -> Events:
    if method.name == "epsilon" and method.variant == "static":
        return _lexicase_events(Method(), method.rule(errors).values.T.copy(), count, key, None)
    distinct = _ranked(errors, hashes)[1]
    rule = method.rule(errors[distinct.firsts], np.diff(distinct.starts))
    shortcuts = 1 if rule.dynamic else rule.depth
    if rule.batch > 1 and not adds_exactly(rule.values, rule.batch):
        shortcuts = 0  # a rounded or infinite sum can tie with that of the lowest errors
    draw = partial(select_epsilon, rule, distinct, near_elite(rule), shortcuts, key)
    return Events(draw, len(distinct.firsts) + 20 * rule.depth)


def _tournament_events(method: Method, errors: Array, count: int, key: int, hashes: Ints | None) -> Events:
    """As in Clojush: entrants are drawn with replacement, and the last drawn wins a tie."""
    return Events(select_tournament(method.total_ranks(errors), method.size, key, count).take)


def _tournament_chances(method: Method, errors: Array) -> Floats:
    _, labels, counts = np.unique(method.total_ranks(errors), return_inverse=True, return_counts=True)
    no_better = np.cumsum(counts[::-1])[::-1] / len(errors)
    chances: Floats = (-np.diff(no_better**method.size, append=0) / counts)[labels]
    return chances


def _dalex(errors: Array, count: int, key: int, hashes: Ints | None, pressure: Pressure = 20.0) -> Events:
    ranks, distinct = _ranked(errors, hashes)
    contest = contest_of(errors, ranks, distinct)
    draw = partial(select_dalex, contest, distinct, pressure, key)
    return Events(draw, 20 * len(contest.cases) + contest.values.size / 8)


def _plexicase(errors: Array, count: int, key: int, hashes: Ints | None, alpha: Alpha = 1.0) -> Events:
    return Events(select_by_chances(plexicase_chances(*_ranked(errors, hashes), alpha), key, count).take)


def _plexicase_chances(method: Method, errors: Array) -> Floats:
    return plexicase_chances(*_ranked(errors, None), method.values["alpha"])


def _compiled_events(method: Method, errors: Array, count: int, key: int, hashes: Ints | None) -> Events:
    assert method.function is not None
    events: Events = method.function(errors, count, key, hashes)
    return events


def _function_events(method: Method, errors: Array, count: int, key: int, hashes: Ints | None) -> Events:
    assert method.function is not None
    context = method.context or (Context.bare(*errors.shape) if method.has_context else None)
    given = method.function(errors.copy(), count, np.random.default_rng(key), context=context)
    try:
        chosen = np.asarray(given) if count else np.empty(0, np.int64)
    except ValueError:  # lists of unequal lengths
        raise method.function.fault(f"must return one flat list of rows, but returned {excerpt(given)}") from None
    if chosen.shape != (count,) or chosen.dtype.kind not in "iu" or ((chosen < 0) | (chosen >= len(errors))).any():
        raise method.function.fault(
            f"must return {count} rows from 0 to {len(errors) - 1}, but returned {_told(given)}"
        )
    return Events(chosen.astype(np.int64).take)


def _told(given: Any) -> str:
    rows = np.asarray(given)
    if rows.ndim != 1:
        return f"an array of shape {rows.shape}" if rows.ndim else excerpt(given)
    if len(rows) and rows.dtype.kind in "iu":
        return f"{len(rows)}, from {rows.min()} to {rows.max()}"
    return f"{len(rows)} values of type {rows.dtype}" if len(rows) else "none"


METHODS = Registry(
    "method",
    {
        "lexicase": MethodEntry(_lexicase_events, is_lexicase=True),
        "truncated": MethodEntry(_lexicase_events, ("depth",), is_lexicase=True),
        "epsilon": MethodEntry(_epsilon_or_batch_events, ("variant",), is_lexicase=True),
        "batch": MethodEntry(_epsilon_or_batch_events, ("size",), is_lexicase=True),
        "tournament": MethodEntry(_tournament_events, ("size",), chances=_tournament_chances),
        "dalex": MethodEntry.compiled("dalex", _dalex),
        "plexicase": MethodEntry.compiled("plexicase", _plexicase)._replace(chances=_plexicase_chances),
    },
)
