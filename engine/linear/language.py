"""Tag-based linear GP as a language for the loop."""

import threading
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..fitting.weights import Fit
from ..generation import Origin
from ..kernels.arrays import Floats, Ints, Mask
from ..language import Language, Piece
from ..population import Population
from ..problems.problem import Output, Problem
from ..problems.scoring import Answers, Outputs
from ..problems.values import Outcomes
from ..variation.operators import OPERATORS, Children, Operator
from ..variation.simplification import random_flat_cuts
from .formulas import Formulas
from .instruction_set import InstructionSet
from .listing import readable_text
from .machine import run_programs
from .memory import Machine, Rules, lanes_for, new_machine, rules_for
from .mutation import Rates, mutate, random_programs
from .tags import REGISTERS, TAG_MASK
from .text import parse, text

NO_TERMS, _NO_ERRORS = np.empty((0, 0, 0)), np.empty((0, 0))
_NO_ANSWERS = Answers(0, False, 0.0, np.empty(0), np.empty(0), np.empty(0, np.int64))
_TERMS_IN_A_PIECE = 2**20


class _Loaded(NamedTuple):
    """What a machine's kept values were found on."""

    inputs: Floats
    answers: Answers
    cases: bytes

    def is_same(self, other: _Loaded) -> bool:
        return self.inputs is other.inputs and self.answers is other.answers and self.cases == other.cases


class _PerThread(threading.local):
    machine: Machine | None = None
    loaded: _Loaded | None = None


class Linear(Language):
    name = "linear"
    size_unit = "lines"
    example = np.zeros(1, np.int64)

    def __init__(
        self,
        problem: Problem,
        instructions: InstructionSet,
        max_size: int,
        step_limit: int,
        preloaded: int,
        wide: bool = False,
    ) -> None:
        self.instructions, self.users = instructions, instructions.users
        self.max_size = max_size
        self.step_limit = step_limit
        self.formulas = Formulas.of(problem, instructions, preloaded, step_limit) if problem.is_fitted else None
        filled = REGISTERS if problem.is_fitted and preloaded else preloaded
        self.rules = rules_for(instructions, problem.input_count, step_limit, preloaded, filled, wide)
        self.lanes = lanes_for(instructions, self.rules)
        self._per_thread = _PerThread()

    def random(self, count: int, key: int) -> Population:
        return Population(*random_programs(self.instructions.drawn, count, self.max_size, key))

    def genome_of(self, program: Ints) -> Ints:
        if self.formulas:
            usual = self.formulas.scalings.ravel()
            if not np.array_equal(next(self.formulas.by_scaling(Population.of([program])))[0], usual):
                lines = "; ".join(self.text(usual[usual != 0]).splitlines()) or "none"
                raise InputError(
                    f"a genome reads its inputs as this run scales them, and the lines for that are: {lines}"
                )
            program = program[np.isin(program & TAG_MASK, self.instructions.drawn)]
            if not len(program):
                raise InputError("it has only fit lines, and a genome needs a line of code")
        self.require_size(len(program), self.max_size)
        return program

    def are_genomes(self, genomes: Population) -> bool:
        return bool(genomes.lengths.all() and np.isin(genomes.codes & TAG_MASK, self.instructions.drawn).all())

    def run(
        self, programs: Population, rows: Ints, inputs: Floats, cases: Ints, answers: Answers, errors: Floats
    ) -> Outputs:
        machine, own = self._machine(programs), self._per_thread
        codes, offsets, constants = programs.codes, programs.offsets, self.instructions.fixed_values
        for first in range(0, len(cases), self.lanes):
            block, last, own.loaded = cases[first : first + self.lanes], own.loaded, None
            loaded = _Loaded(inputs, answers, block.tobytes())
            # Only an output that is scored anew is written out, and a lone program's list is what its caller reads.
            afresh = not (last and last.is_same(loaded)) or (answers.is_list and len(rows) == 1)
            work = codes, offsets, rows, inputs, constants, block
            run_programs(machine.with_lanes(len(block)), self.rules, *work, answers, errors, NO_TERMS, first, afresh)
            own.loaded = loaded
        return machine.outputs

    def _machine(self, programs: Population) -> Machine:
        own = self._per_thread
        if own.machine is None or len(own.machine.layout.lines) <= programs.longest:
            longest = max(programs.longest, self.max_size)
            own.machine, own.loaded = new_machine(self.instructions, self.rules, self.lanes, longest), None
        return own.machine

    def terms(self, programs: Population, problem: Problem, terms: Floats) -> Ints:
        assert self.formulas
        inputs = self.formulas.scaled(problem.input_rows[:, : terms.shape[2]], self.formulas.scalings.ravel())
        code = self.formulas.for_machine(programs)[0]
        self.find_terms(self._machine(code), self.rules, code, inputs, terms)
        return self.formulas.term_sizes(code, terms.shape[1])

    def with_fit(self, programs: Population, fit: Fit) -> Population:
        assert self.formulas
        return self.formulas.written(programs, fit)

    def outcomes(self, programs: Population, rows: Ints, problem: Problem, cases: Ints) -> Iterator[Piece]:
        formulas = self.formulas
        assert formulas
        for first in range(0, len(cases), self.lanes):
            columns = slice(first, min(first + self.lanes, len(cases)))
            inputs = problem.input_rows[:, cases[columns]]
            # A program has no more terms than lines, and mostly far fewer.
            at_once = max(_TERMS_IN_A_PIECE // (inputs.shape[1] * max(programs.longest, 1)), 1)
            for start in range(0, len(rows), at_once):
                some = programs.take(rows[start : start + at_once])
                values = np.empty((len(some), inputs.shape[1], 1))
                for scaling, places in formulas.by_scaling(some):
                    code, count = formulas.for_machine(alike := some.take(places))
                    terms = np.empty((len(alike), count, inputs.shape[1]))
                    self.find_terms(self._machine(code), self.rules, code, formulas.scaled(inputs, scaling), terms)
                    values[places, :, 0] = formulas.outputs(alike, terms)
                yield Piece(slice(start, start + len(some)), columns, Outcomes(values, np.empty(0)))

    def find_terms(self, machine: Machine, rules: Rules, code: Population, inputs: Floats, terms: Floats) -> None:
        """Fill `terms` from programs that are ready for the machine, on every column of the scaled `inputs`."""
        terms.fill(0)
        for first in range(0, inputs.shape[1], self.lanes):
            block = np.arange(first, min(first + self.lanes, inputs.shape[1]))
            work = code.codes, code.offsets, np.arange(len(code)), inputs, self.instructions.fixed_values, block
            run_programs(machine.with_lanes(len(block)), rules, *work, _NO_ANSWERS, _NO_ERRORS, terms, first, True)

    def list_output(self, items: Floats) -> Output:
        return super().list_output(items) or None

    def sizes(self, programs: Population) -> Ints:
        return programs.lengths

    def random_cuts(self, programs: Population, key: int) -> Mask:
        return random_flat_cuts(programs.offsets, key)

    def single_cuts(self, program: Ints, position: int) -> Iterator[Mask]:
        if len(program) > 1:
            yield np.arange(len(program)) != position

    def parse(self, text: str) -> Ints:
        return parse(text, self.instructions)

    def text(self, program: Ints) -> str:
        return text(program, self.instructions)

    def users_in(self, program: Ints) -> list[str]:
        return [each.name for each in self.users if self.instructions.numbers[each.name] in program & TAG_MASK]

    def readable_text(self, program: Ints) -> str:
        return readable_text(program, self.instructions)


@OPERATORS["linear"].register("mutation")
def _mutation(language: Linear, *, rates: Rates) -> Operator:
    def vary(genomes: Population, parents: Ints, key: int, first_child: int) -> Children:
        drawn, codes, offsets = language.instructions.drawn, genomes.codes, genomes.offsets
        children = mutate(rates, drawn, language.max_size, codes, offsets, parents, key, first_child)
        return Population(*children), np.zeros(len(parents), np.bool_)

    return Operator(Origin.MUTATION, 1, vary, cost_a_code=2)
