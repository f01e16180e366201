"""The tracer of linear programs: from inputs through the machine to the output, with any fit lines."""

import sys
from collections.abc import Sequence

import numpy as np

from ...evaluation import Evaluator
from ...kernels.arrays import Ints
from ...linear.instructions import SUBMISSION, Op
from ...linear.language import Linear
from ...linear.tags import TAG_BITS, TAG_MASK
from ...population import Population
from ...problems.decimals import decimal_value
from ...problems.problem import Problem
from . import linear_operations as do
from .expressions import NONE, Expression, Operation, constant
from .linear_machine import Code, Machine
from .operations import CHOICE, FLOAT, LESS, MAX, MIN, TUPLE
from .paths import Tracer, Trail
from .progressions import INTEGERS
from .scores import winner

_IN_TURN = Operation("in turn", "{0}[math.floor({1}) % len({0})]", lambda choices, _: constant(choices.detail[0]).kind)


def linear_tracer(evaluator: Evaluator, program: Ints) -> Tracer:
    language, problem = evaluator.language, evaluator.problem
    assert isinstance(language, Linear)
    formulas = language.formulas
    code = Code(language, formulas.for_machine(Population.of([program]))[0][0] if formulas else program)
    fit = _FitLines(language, program) if formulas else None

    def trace(trail: Trail) -> list[Expression]:
        machine = Machine.starting(code, trail, fit.scaled(trail.inputs) if fit else list(trail.inputs))
        while machine.goes_on():
            machine.step()
        return [fit.output(machine.items, problem) if fit else _output(machine, problem)]

    return trace


def _choices(problem: Problem) -> list[Expression]:
    return [constant(it) for it in problem.choices]


def _output(machine: Machine, problem: Problem) -> Expression:
    if machine.items:
        return INTEGERS(*(machine.code.whole(item) for item, _ in machine.items))
    if (submitted := machine.registers[SUBMISSION]) is None:
        return NONE
    return choices[submitted.detail] if (choices := _choices(problem)) else machine.code.whole(submitted)


class _FitLines:
    """The same sums as in `linear.formulas`, in the same order, so that they round alike."""

    def __init__(self, language: Linear, program: Ints) -> None:
        self._numbers: dict[tuple[Op, int], float] = {}
        self._addends: list[tuple[int, float, int | None]] = []
        """A score, a number, and the term that it weighs, if any."""
        lines = [(language.instructions.instructions[it & TAG_MASK], it >> TAG_BITS) for it in program.tolist()]
        self._terms = term = sum(instruction.op == Op.SUBMIT_ITEM for instruction, _ in lines)
        for instruction, decimal in lines:
            term -= instruction.op == Op.SUBMIT_ITEM
            if instruction.op in (Op.WEIGHT, Op.OFFSET):
                weighed = term if instruction.op == Op.WEIGHT else None
                self._addends.append((instruction.source, float(decimal_value(decimal)), weighed))
            elif instruction.is_fit:
                self._numbers[instruction.op, instruction.source] = float(decimal_value(decimal))

    def scaled(self, inputs: Sequence[Expression]) -> list[Expression]:
        centres = (do.number(self._numbers.get((Op.CENTRE, place), 0.0)) for place in range(len(inputs)))
        scaled = (self._times_power(do.exact(it), Op.POWER, place) for place, it in enumerate(inputs))
        return list(map(do.subtract, scaled, centres, strict=True))

    def output(self, items: Sequence[tuple[Expression, int]], problem: Problem) -> Expression:
        choices, terms = _choices(problem), [do.ZERO] * (self._terms + 1)
        for item, term in reversed(items):
            terms[term] = do.add(terms[term], do.BOUNDED(item))
        scores = [do.ZERO] * max(len(choices) - 1, 1)
        for score, number, weighed in self._addends or [(0, 1.0, it) for it in reversed(range(self._terms))]:
            factor = do.ONE if weighed is None else terms[weighed]
            plus = do.add if number >= 0 or scores[score] is do.ZERO else do.subtract
            scores[score] = plus(scores[score], do.multiply(do.number(number if plus is do.add else -number), factor))
        if not choices:
            output, largest = FLOAT(self._times_power(scores[0], Op.OUTPUT_POWER, 0)), sys.float_info.max
            return MIN(MAX(output, constant(-largest)), constant(largest))
        if not self._addends:
            return _IN_TURN(TUPLE(*choices), scores[0])
        if len(choices) == 2:
            return CHOICE(LESS(do.ZERO, scores[0]), choices[1], choices[0])
        return winner(dict(zip(problem.labels, [do.ZERO, *scores], strict=False)))

    def _times_power(self, value: Expression, op: Op, place: int) -> Expression:
        with np.errstate(over="ignore"):
            return do.multiply(value, do.number(float(np.float64(10) ** self._numbers.get((op, place), 0.0))))
