"""Tag-based linear GP as a language for the loop."""

import threading
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..generation import Origin
from ..kernels.arrays import Floats, Ints, Mask
from ..language import Language
from ..population import Population
from ..problems.problem import Output, Problem
from ..problems.scoring import Answers, Outputs
from ..variation.operators import OPERATORS, Children, Operator
from ..variation.simplification import random_flat_cuts
from .instruction_set import InstructionSet
from .machine import run_programs
from .memory import Machine, lanes_for, new_machine, rules_for
from .mutation import Rates, mutate, random_programs
from .tags import TAG_MASK
from .text import parse, text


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
        self.instructions = instructions
        self.max_size = max_size
        self.step_limit = step_limit
        self.rules = rules_for(instructions, problem.input_count, step_limit, preloaded, wide)
        self.lanes = lanes_for(instructions, self.rules)
        self._per_thread = _PerThread()

    def random(self, count: int, key: int) -> Population:
        return Population(*random_programs(self.instructions.drawn, count, self.max_size, key))

    def are_genomes(self, genomes: Population) -> bool:
        return bool(genomes.lengths.all() and np.isin(genomes.codes & TAG_MASK, self.instructions.drawn).all())

    def run(
        self, programs: Population, rows: Ints, inputs: Floats, cases: Ints, answers: Answers, errors: Floats
    ) -> Outputs:
        own = self._per_thread
        if own.machine is None or len(own.machine.layout.lines) <= programs.longest:
            longest = max(programs.longest, self.max_size)
            own.machine, own.loaded = new_machine(self.instructions, self.rules, self.lanes, longest), None
        codes, offsets, constants = programs.codes, programs.offsets, self.instructions.fixed_values
        for first in range(0, len(cases), self.lanes):
            block, last, own.loaded = cases[first : first + self.lanes], own.loaded, None
            loaded = _Loaded(inputs, answers, block.tobytes())
            # Only an output that is scored anew is written out, and a lone program's list is what its caller reads.
            afresh = not (last and last.is_same(loaded)) or (answers.is_list and len(rows) == 1)
            fitted = own.machine.with_lanes(len(block))
            run_programs(
                fitted, self.rules, codes, offsets, rows, inputs, constants, block, answers, errors, first, afresh
            )
            own.loaded = loaded
        return own.machine.outputs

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


@OPERATORS["linear"].register("mutation")
def _mutation(language: Linear, *, rates: Rates) -> Operator:
    def vary(genomes: Population, parents: Ints, key: int, first_child: int) -> Children:
        drawn, codes, offsets = language.instructions.drawn, genomes.codes, genomes.offsets
        children = mutate(rates, drawn, language.max_size, codes, offsets, parents, key, first_child)
        return Population(*children), np.zeros(len(parents), np.bool_)

    return Operator(Origin.MUTATION, 1, vary, cost_a_code=2)
