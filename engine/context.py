"""What a function that asks for `context` is told. Only `state` can be changed, and each context has its own copy."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, is_dataclass, replace
from functools import cache
from typing import Any, Self

import numpy as np

from .columns import columns_of_cases
from .errors import InputError, excerpt
from .generation import FamilyTree, Generation, History, Offspring
from .kernels.arrays import Ints, Mask
from .language import Language

_MOST_BYTES = 100_000_000


def read_only[Value](value: Value) -> Value:
    """The same records around views of the same arrays, which cannot be written."""
    held: Any = value
    if isinstance(held, np.ndarray):
        held = held.view()
        held.flags.writeable = False
    elif isinstance(held, tuple):
        held = getattr(type(held), "_make", tuple)(map(read_only, held))
    elif is_dataclass(held):
        held = copy.copy(held)
        vars(held).update({name: read_only(part) for name, part in vars(held).items()})
    return held  # type: ignore[no-any-return]


def copied(state: Mapping[str, Any]) -> dict[str, Any]:
    """In one layout, so that sums come out as they would after a checkpoint."""
    return {name: value.copy("C") if isinstance(value, np.ndarray) else value for name, value in state.items()}


@dataclass(frozen=True, eq=False, repr=False)
class Context:
    generation: int
    programs: Ints
    """The group's, by their places in the generation. `sizes`, `parents` and `taxa` have an entry for each."""
    cases: Ints
    all_sizes: Callable[[], Ints]
    all_parents: Ints
    case_count: int
    """All the training cases, whatever the sample."""
    width: int = 1
    """The error columns of one case."""
    previous: Generation | None = None
    tree: FamilyTree | None = None
    """That of `previous`, whose offspring these programs are."""
    state: dict[str, Any] = field(default_factory=dict)
    language: Language | None = None
    passes_of: Callable[[Ints], Mask] | None = None
    genes_of: Callable[[int], list[str]] | None = None

    @classmethod
    def of(
        cls,
        number: int,
        brood: Offspring,
        sizes: Callable[[], Ints],
        cases: int,
        width: int,
        history: History,
        language: Language,
    ) -> Self:
        """For a whole generation, as it begins."""
        everything = np.arange(len(brood.genomes)), np.arange(cases), cache(sizes), brood.parents, cases, width
        return cls(number, *everything, *read_only((history.previous, history.tree)), copied(history.state), language)

    @classmethod
    def again(cls, generation: Generation, history: History, language: Language) -> Self:
        """For a generation that has been made."""
        number, cases = generation.number, generation.training_size
        return cls.of(number, generation.brood, lambda: generation.sizes, cases, generation.width, history, language)

    @classmethod
    def bare(cls, programs: int, cases: int) -> Self:
        """For an error matrix that belongs to no run."""
        sizes = np.ones(programs, np.int64)
        return cls(0, np.arange(programs), np.arange(cases), lambda: sizes, np.full((programs, 2), -1), cases)

    def on(self, programs: Ints, cases: Ints) -> Self:
        """For one group. Its `state` is the same dictionary."""
        return replace(self, programs=programs.copy(), cases=cases.copy())

    @property
    def column_count(self) -> int:
        return self.case_count * self.width

    @property
    def columns(self) -> Ints:
        """The error columns of `cases`, by their places among all `column_count`."""
        return columns_of_cases(self.cases, self.width).copy()  # the user's own, never `cases` itself

    @property
    def sizes(self) -> Ints:
        return self.all_sizes()[self.programs]

    @property
    def parents(self) -> Ints:
        """Two columns of places in `previous`, with -1 where there is no such parent."""
        return self.all_parents[self.programs]

    @property
    def taxa(self) -> Ints:
        """Nodes of `tree`."""
        return self.tree.offspring[self.programs] if self.tree else self.programs.copy()

    def probe(self, programs: Any) -> Mask:
        """[program, training case]: which cases some programs pass. The runs count as evaluations."""
        if self.passes_of is None:
            raise InputError("only a sampling scheme can probe")
        rows = np.asarray(programs)
        if rows.ndim != 1 or rows.dtype.kind not in "iu" or ((rows < 0) | (rows >= len(self.all_parents))).any():
            raise InputError(f"probe takes a list of programs from 0 to {len(self.all_parents) - 1}")
        return self.passes_of(rows.astype(np.int64))

    def random_genes(self, count: int) -> list[str]:
        """Drawn as those of generation 0 are."""
        if self.genes_of is None:
            raise InputError("only a variation operator can draw genes")
        return self.genes_of(count)

    def complaint(self) -> str | None:
        """What in `state` a checkpoint could not keep."""
        for name, value in self.state.items():
            if type(name) is not str:
                return f"left the key {excerpt(name)} in context.state, whose keys must be text"
            is_plain = type(value) in (bool, int, float, np.ndarray) or isinstance(value, np.generic)
            if not is_plain or np.asarray(value).dtype.kind not in "biufc":
                what = f"an array of {value.dtype}" if type(value) is np.ndarray else f"a {type(value).__name__}"
                what = "an integer beyond 64 bits" if type(value) is int else what
                return f"left {what} in context.state[{excerpt(name)}], which keeps only numbers and arrays of numbers"
        if sum(getattr(value, "nbytes", 8) for value in self.state.values()) > _MOST_BYTES:
            return f"left more than the limit of {_MOST_BYTES // 10**6} MB in context.state"
        return None
