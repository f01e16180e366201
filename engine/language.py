"""What the loop, the simplifier and the screens need from a programming language."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .errors import InputError, TextError
from .fitting.weights import Fit
from .kernels.arrays import Floats, Ints, Mask
from .population import Population
from .problems.problem import Output, Problem
from .problems.scoring import Answers, Outputs
from .problems.values import Outcomes

if TYPE_CHECKING:  # a change there need not recompile the kernels
    from .user_instructions import UserInstruction


MAX_CHARACTERS = 2_000_000


def check_length(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise TextError(1, f"the program's text is over the limit of {MAX_CHARACTERS:,} characters")


class Piece(NamedTuple):
    """The outcomes of some of the programs on some of the cases. Long texts for all would not fit in memory."""

    rows: slice
    cases: slice
    outcomes: Outcomes


class Language(ABC):
    """Makes, runs, shrinks, prints and parses programs. Operators vary genomes, which `express` makes programs of."""

    name: str
    size_unit: str
    step_limit: int
    lanes: int
    """How many cases run side by side."""
    example: Ints
    """The codes of some small program."""
    users: tuple[UserInstruction, ...] = ()
    """The users' instructions that it has."""

    @abstractmethod
    def random(self, count: int, key: int) -> Population:
        """The genomes of generation 0."""

    def express(self, genomes: Population) -> Population:
        return genomes

    @abstractmethod
    def genome_of(self, program: Ints) -> Ints:
        """The genome whose expression behaves as the program does, without any fit. Raises `InputError` for none."""

    def require_size(self, size: int, limit: int, key: str = "max_size", unit: str | None = None) -> None:
        if size > limit:
            raise InputError(f"its genome has {size:,} {unit or self.size_unit}, and program.{key} is {limit:,}")

    @abstractmethod
    def are_genomes(self, genomes: Population) -> bool:
        """Whether codes from a file are safe to hand to the kernels."""

    @abstractmethod
    def run(
        self, programs: Population, rows: Ints, inputs: Floats, cases: Ints, answers: Answers, errors: Floats
    ) -> Outputs:
        """Fill `errors[i, j]` for program `rows[i]` on `cases[j]`. For one program, returns its last lanes' outputs."""

    def outcomes(self, programs: Population, rows: Ints, problem: Problem, cases: Ints) -> Iterator[Piece]:
        """For a problem that is not plain. Each piece holds only until the next is asked for."""
        raise NotImplementedError

    def terms(self, programs: Population, problem: Problem, terms: Floats) -> Ints | None:
        """For a fitted problem: fill `terms[program, term, training case]`, with NaN where there is none.

        Returns the length of each term's code, if that can be told.
        """
        raise NotImplementedError

    def with_fit(self, programs: Population, fit: Fit) -> Population:
        """Programs that read raw inputs and give the output itself. They run as any others do."""
        raise NotImplementedError

    def constants(self, program: Ints) -> Floats:
        """Those that can be tuned."""
        return np.empty(0)

    def with_constants(self, program: Ints, constants: Floats) -> Ints:
        return program

    def list_output(self, items: Floats) -> Output:
        listed: list[int] = items.astype(np.int64).tolist()
        return listed

    @abstractmethod
    def sizes(self, programs: Population) -> Ints: ...

    def size(self, program: Ints) -> int:
        return int(self.sizes(Population.of([program]))[0])

    @abstractmethod
    def random_cuts(self, programs: Population, key: int) -> Mask:
        """One simplification step's proposal for each program, as the codes to keep."""

    def random_genome_cuts(self, genomes: Population, key: int) -> Mask:
        return self.random_cuts(genomes, key)

    @abstractmethod
    def single_cuts(self, program: Ints, position: int) -> Iterator[Mask]:
        """Every smallest deletion that starts at one code, as the codes to keep."""

    @abstractmethod
    def parse(self, text: str) -> Ints: ...

    @abstractmethod
    def text(self, program: Ints) -> str: ...

    def users_in(self, program: Ints) -> list[str]:
        """The names of the users' instructions that a program holds."""
        return []

    def readable_text(self, program: Ints) -> str:
        """For a person to edit. It parses to a program that behaves the same."""
        return self.text(program)
