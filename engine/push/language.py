"""Push as a language for the loop, with programs as their own genomes."""

import threading
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ..kernels.arrays import Floats, Ints, Mask
from ..language import Children, Language, Operator
from ..population import Population
from ..problems.problem import LARGEST_INTEGER, Problem
from ..problems.scoring import Answers, Outputs
from .instructions import CLOSE, OP_BITS, OP_MASK, OPEN, Op
from .interpreter import PRINTED, TOP_BOOLEAN, TOP_INTEGER, Machine, Rules, run_programs
from .points import program_sizes, random_cuts, single_cuts
from .random_code import Atoms, Generator, random_programs
from .subtree import replace_subtrees
from .text import parse, text
from .ultra import Ultra, ultra

_MOST_LANES = 200
_MOST_STACK_CELLS = 2_000_000


class Push(Language):
    name = "push"
    size_unit = "points"

    def __init__(
        self, problem: Problem, generators: Sequence[Generator], max_size: int, step_limit: int, preloaded: int
    ) -> None:
        self.atoms = Atoms.of(generators)
        self.input_count, self.input_types = problem.input_count, problem.input_types
        self.max_size = max_size
        self.step_limit = step_limit
        self.lanes = min(_MOST_LANES, _MOST_STACK_CELLS // step_limit)
        output = {"boolean": TOP_BOOLEAN, "list": PRINTED}.get(problem.kind, TOP_INTEGER)
        self.rules = Rules(step_limit, max_size, preloaded, output, len(problem.labels))
        self._per_thread = threading.local()

    def random(self, count: int, key: int) -> Population:
        return Population(*random_programs(self.atoms, count, 1, self.max_size, key))

    def are_genomes(self, genomes: Population) -> bool:
        codes = genomes.codes
        depths = np.cumsum((codes == OPEN).astype(np.int64) - (codes == CLOSE))
        each_is_one_point = np.array_equal(np.flatnonzero(depths == 0) + 1, genomes.offsets[1:])
        return each_is_one_point and depths.min() >= 0 and self.are_atoms(codes[(codes != OPEN) & (codes != CLOSE)])

    def are_atoms(self, codes: Ints) -> bool:
        ops, values = codes & OP_MASK, codes >> OP_BITS
        most = np.select(
            [ops == Op.INTEGER, ops == Op.BOOLEAN, ops == Op.INPUT], [LARGEST_INTEGER, 1, self.input_count - 1]
        )
        return bool(
            (
                (ops >= Op.INTEGER)
                & (ops < Op.BOOLEAN_INPUT)
                & (values <= most)
                & (values >= -most * (ops == Op.INTEGER))
            ).all()
        )

    def run(
        self, programs: Population, rows: Ints, inputs: Floats, cases: Ints, answers: Answers, errors: Floats
    ) -> Outputs:
        machine: Machine | None = getattr(self._per_thread, "machine", None)
        if machine is None or len(machine.pending) < programs.longest:
            tokens = max(programs.longest, 2 * self.max_size)
            machine = self._per_thread.machine = Machine.empty(self.rules, self.input_types, self.lanes, tokens)
        run_programs(machine, self.rules, programs.codes, programs.offsets, rows, inputs, cases, answers, errors)
        return machine.outputs

    def sizes(self, programs: Population) -> Ints:
        return program_sizes(programs.codes, programs.offsets)

    def random_cuts(self, programs: Population, key: int) -> Mask:
        return random_cuts(programs.codes, programs.offsets, key)

    def single_cuts(self, program: Ints, position: int) -> Iterator[Mask]:
        return single_cuts(program, position)

    def parse(self, text: str) -> Ints:
        return parse(text, self.input_count)

    def text(self, program: Ints) -> str:
        return text(program)

    def ultra(
        self, alternation_rate: float, alignment_deviation: float, mutation_rate: float, pad_tokens: bool
    ) -> Operator:
        settings = Ultra(alternation_rate, alignment_deviation, mutation_rate, pad_tokens, self.max_size)
        return self._operator("ultra", 2, ultra, settings)

    def mutation(self) -> Operator:
        return self._operator("mutation", 1, replace_subtrees, self.max_size)

    def crossover(self) -> Operator:
        return self._operator("crossover", 2, replace_subtrees, self.max_size)

    def _operator(
        self, name: str, parent_count: int, vary: Callable[..., tuple[Ints, Ints, Mask]], settings: object
    ) -> Operator:
        def variation(genomes: Population, parents: Ints, key: int, first_child: int) -> Children:
            codes, offsets, oversize = vary(
                settings, self.atoms, genomes.codes, genomes.offsets, parents, key, first_child
            )
            return Population(codes, offsets), oversize

        return Operator(name, parent_count, variation)
