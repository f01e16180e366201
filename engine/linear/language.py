"""Tag-based linear GP as a language for the loop."""

import threading
from collections.abc import Iterator

import numpy as np

from ..arrays import Floats, Ints, Mask
from ..flat_cuts import random_flat_cuts
from ..language import Language, Operator
from ..population import Population
from ..problems.problem import Output, Problem
from ..problems.scoring import Answers, Outputs
from .instruction_set import InstructionSet
from .machine import run_programs
from .memory import Machine, lanes_for, new_machine, rules_for
from .mutation import Rates, mutate, random_programs
from .tags import TAG_MASK
from .text import parse, text


class Linear(Language):
    name = "linear"
    size_unit = "lines"

    def __init__(
        self, problem: Problem, instructions: InstructionSet, max_size: int, step_limit: int, preloaded: int
    ) -> None:
        self.instructions = instructions
        self.max_size = max_size
        self.step_limit = step_limit
        self.rules = rules_for(instructions, problem.input_count, step_limit, preloaded)
        self.lanes = lanes_for(instructions, self.rules)
        self._per_thread = threading.local()

    def random(self, count: int, key: int) -> Population:
        return Population(*random_programs(self.instructions.drawn, count, self.max_size, key))

    def are_genomes(self, genomes: Population) -> bool:
        return bool(genomes.lengths.all() and np.isin(genomes.codes & TAG_MASK, self.instructions.drawn).all())

    def run(
        self, programs: Population, rows: Ints, inputs: Floats, cases: Ints, answers: Answers, errors: Floats
    ) -> Outputs:
        machine: Machine | None = getattr(self._per_thread, "machine", None)
        if machine is None or len(machine.layout.lines) <= programs.longest:
            longest = max(programs.longest, self.max_size)
            machine = self._per_thread.machine = new_machine(self.instructions, self.rules, self.lanes, longest)
        codes, offsets, constants = programs.codes, programs.offsets, self.instructions.fixed_values
        for first in range(0, len(cases), self.lanes):
            block = cases[first : first + self.lanes]
            fitted = machine.with_lanes(len(block))
            run_programs(fitted, self.rules, codes, offsets, rows, inputs, constants, block, answers, errors, first)
        return machine.outputs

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

    def mutation(self, rates: Rates) -> Operator:
        def variation(genomes: Population, parents: Ints, key: int, first_child: int) -> tuple[Population, Mask]:
            drawn, codes, offsets = self.instructions.drawn, genomes.codes, genomes.offsets
            children = mutate(rates, drawn, self.max_size, codes, offsets, parents, key, first_child)
            return Population(*children), np.zeros(len(parents), np.bool_)

        return Operator("mutation", 1, variation, cost_a_code=2)
