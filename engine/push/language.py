"""Push as a language for the loop, with programs as their own genomes."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from ..fitting.features import features_of, output_power
from ..fitting.weights import Fit
from ..generation import Origin
from ..kernels.arrays import Floats, Ints, Mask
from ..language import Language, Piece
from ..population import Population
from ..problems.decimals import decimal_near, decimal_value
from ..problems.problem import Problem
from ..problems.scoring import Answers, Outputs
from ..variation.operators import OPERATORS, Children, Operator
from .formulas import Formulas
from .genomes import without_fit
from .instructions import CLOSE, DECIMAL, INPUT, INTEGER, OPEN, ROW_BITS, ROW_MASK, ROWS, are_plain, token
from .interpreter import PRINTED, TOP_BOOLEAN, TOP_INTEGER, Machine, NotPlainError, Rules, run_programs
from .literals import Literals
from .outcomes import TypedMachine, score_plainly, sources_of
from .points import paired_cuts, program_sizes, random_cuts, single_cuts
from .random_code import Atoms, Generator, random_programs
from .state import PushState, state_after
from .subtree import replace_subtrees
from .text import parse, text, word
from .ultra import Ultra, ultra

_MOST_LANES = 200
_MOST_STACK_CELLS = 2_000_000


class Push(Language):
    name = "push"
    size_unit = "points"
    example = np.array([INTEGER])

    def __init__(
        self,
        problem: Problem,
        generators: Sequence[Generator],
        literals: Literals,
        max_size: int,
        step_limit: int,
        preloaded: int,
    ) -> None:
        self.atoms, self.literals, self.users = Atoms.of(generators), literals, literals.users
        self.is_plain = problem.is_plain and are_plain(self.atoms.tokens)
        """Whether its own programs can do without the heap, whose kernel is slower to compile."""
        self._sources = sources_of(problem)
        self.formulas: Formulas | None = None
        if problem.is_fitted:
            self._features, self._kind = features_of(problem), problem.kind
            power = output_power(problem)
            self.formulas = Formulas.of(problem, self._features, power, literals)
        self.input_count, self.input_types = problem.input_count, problem.input_types
        self.max_size = max_size
        self.step_limit = step_limit
        self.lanes = min(_MOST_LANES, _MOST_STACK_CELLS // step_limit)
        if not self.is_plain:  # its stacks can be deep, and a row of them is as wide as the lanes
            self.lanes = min(self.lanes, max(len(problem.training), _MOST_LANES // 2))
        output = {"boolean": TOP_BOOLEAN, "list": PRINTED}.get(problem.kind, TOP_INTEGER)
        self.rules = Rules(step_limit, max_size, preloaded, output, len(problem.labels))
        self._per_thread = threading.local()

    def random(self, count: int, key: int) -> Population:
        return Population(*random_programs(self.atoms, count, 1, self.max_size, key))

    def genome_of(self, program: Ints) -> Ints:
        genome = self._without_fit(program)
        self.require_size(self.size(genome), self.max_size)
        return genome

    def _without_fit(self, program: Ints) -> Ints:
        if not self.formulas:
            return program
        return without_fit(program, self.formulas, self._features, self.input_types, self._kind)

    def are_genomes(self, genomes: Population) -> bool:
        codes = genomes.codes
        depths = np.cumsum((codes == OPEN).astype(np.int64) - (codes == CLOSE))
        each_is_one_point = np.array_equal(np.flatnonzero(depths == 0) + 1, genomes.offsets[1:])
        return each_is_one_point and depths.min() >= 0 and self.are_atoms(codes[(codes != OPEN) & (codes != CLOSE)])

    def are_atoms(self, codes: Ints) -> bool:
        inputs = len(self.formulas.feature_offsets) - 1 if self.formulas else self.input_count
        known = {*map(token, ROWS.values()), *(token(INPUT, place) for place in range(inputs))}
        known |= {*self.literals.user_tokens.values()}
        return all(code in known or code in self.literals for code in np.unique(codes).tolist())

    def run(
        self, programs: Population, rows: Ints, inputs: Floats, cases: Ints, answers: Answers, errors: Floats
    ) -> Outputs:
        if self.is_plain:
            machine: Machine | None = getattr(self._per_thread, "machine", None)
            if machine is None or len(machine.pending) < programs.longest:
                tokens = max(programs.longest, 2 * self.max_size)
                machine = Machine.empty(self.rules, self.input_types, self.lanes, tokens, loops=self.literals.loops())
                self._per_thread.machine = machine
            with suppress(NotPlainError):  # a program from a file may have any instruction
                run_programs(
                    machine, self.rules, programs.codes, programs.offsets, rows, inputs, cases, answers, errors
                )
                return machine.outputs
        typed = self._typed(programs, 0)
        for own, columns, outcomes in typed.run(programs, rows, (inputs, np.empty(0)), cases):
            score_plainly(outcomes, typed.machine.outputs, answers, cases[columns], errors[own], columns.start)
        return typed.machine.outputs

    def outcomes(self, programs: Population, rows: Ints, problem: Problem, cases: Ints) -> Iterator[Piece]:
        return self._typed(programs, len(problem.packed_inputs[1])).run(programs, rows, problem.packed_inputs, cases)

    def terms(self, programs: Population, problem: Problem, terms: Floats) -> Ints:
        assert self.formulas
        (programs, sizes), inputs = self.formulas.unfitted(programs, terms.shape[1]), problem.packed_inputs
        typed = self._typed(programs, len(inputs[1]))
        deque(typed.run(programs, np.arange(len(programs)), inputs, problem.training_cases, terms), 0)
        return sizes

    def with_fit(self, programs: Population, fit: Fit) -> Population:
        assert self.formulas
        return self.formulas.written(programs, fit.weights, fit.offsets)[0]

    def constants(self, program: Ints) -> Floats:
        return np.array([decimal_value(code >> ROW_BITS) for code in program[program & ROW_MASK == DECIMAL].tolist()])

    def with_constants(self, program: Ints, constants: Floats) -> Ints:
        changed = program.copy()
        changed[program & ROW_MASK == DECIMAL] = [token(DECIMAL, decimal_near(it, 0)) for it in constants.tolist()]
        return changed

    def _typed(self, programs: Population, input_items: int) -> TypedMachine:
        typed: TypedMachine | None = getattr(self._per_thread, "typed", None)
        if typed is None or not typed.has_room(self.literals, programs.longest, input_items):
            tokens = 2 * max(programs.longest, self.max_size)
            typed = self._per_thread.typed = TypedMachine(
                self.rules, self.input_types, self._sources, self.literals, self.lanes, tokens, input_items
            )
        return typed

    def state_after(self, program: Ints, inputs: Sequence[Any], steps: int) -> PushState:
        return state_after(program, inputs, self.input_types, self.rules._replace(step_limit=steps), self.literals)

    def sizes(self, programs: Population) -> Ints:
        return program_sizes(programs.codes, programs.offsets)

    def random_cuts(self, programs: Population, key: int) -> Mask:
        return random_cuts(programs.codes, programs.offsets, key)

    def single_cuts(self, program: Ints, position: int) -> Iterator[Mask]:
        yield from single_cuts(program, position)
        if self.formulas:
            yield from paired_cuts(program, position)

    def parse(self, text: str) -> Ints:
        return parse(text, self.input_count, self.literals)

    def text(self, program: Ints) -> str:
        return text(program, self.literals)

    def users_in(self, program: Ints) -> list[str]:
        return [name for name, code in self.literals.user_tokens.items() if code in program]

    def word(self, code: int) -> str:
        return word(code, self.literals)

    def operator(
        self, origin: Origin, parents: int, kernel: Callable[..., tuple[Ints, Ints, Mask]], settings: object
    ) -> Operator:
        def vary(genomes: Population, rows: Ints, key: int, first_child: int) -> Children:
            *children, oversize = kernel(settings, self.atoms, genomes.codes, genomes.offsets, rows, key, first_child)
            return Population(*children), oversize

        return Operator(origin, parents, vary)


@OPERATORS["tree"].register("ultra")
def _ultra(
    push: Push, *, alternation_rate: float, alignment_deviation: float, mutation_rate: float, padding: str
) -> Operator:
    settings = Ultra(alternation_rate, alignment_deviation, mutation_rate, padding == "tokens", push.max_size)
    return push.operator(Origin.ULTRA, 2, ultra, settings)


@OPERATORS["tree"].register("mutation")
def _subtree_mutation(push: Push) -> Operator:
    return push.operator(Origin.MUTATION, 1, replace_subtrees, push.max_size)


@OPERATORS["tree"].register("crossover")
def _subtree_crossover(push: Push) -> Operator:
    return push.operator(Origin.CROSSOVER, 2, replace_subtrees, push.max_size)
