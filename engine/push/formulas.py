"""Writes a fit into Push programs. Their terms are the top floats, the first on top."""

from typing import Any, NamedTuple

import numpy as np

from ..fitting.features import Feature
from ..kernels.arrays import Ints
from ..kernels.jit import inline, kernel
from ..population import Population, copy_span
from ..problems.decimals import decimal_of
from ..problems.problem import Problem
from .instructions import CLOSE, DECIMAL, INPUT, INTEGER, OPEN, ROW_BITS, ROW_MASK, ROWS, TABLE, row_of, token
from .literals import Literals
from .operations import Op, Question, Stack

_row_of = inline(row_of)
_NAMES = "add", "sub", "mult", "swap", "yankdup", "max", "lt", "gt", "times10", "fromboolean"
_ADD, _SUB, _MULT, _SWAP, _YANKDUP, _MAX, _LT, _GT, _TIMES_TEN, _FROM_BOOLEAN = (
    token(ROWS[f"float_{name}"]) for name in _NAMES
)
_ONE = decimal_of(1.0)
_KEEP_THE_HIGHER = np.array(
    [token(INTEGER, 1), _YANKDUP, token(INTEGER, 1), _YANKDUP, _LT, _MAX, token(ROWS["integer_fromboolean"])]
)
_KEEP_ITS_LABEL = np.array([token(ROWS["integer_mult"]), token(ROWS["integer_max"])])
_MAY_DO_NOTHING = (Op.FLOAT_DIV, Op.FLOAT_MOD)
_ARGUMENTS = np.array(
    [
        len(each.takes)
        if {*each.takes, *each.gives} == {Stack.FLOAT}
        and len(each.gives) == 1
        and each.op not in (*_MAY_DO_NOTHING, Op.OUTPUT)
        and each.question != Question.HAS_RESULT
        else -1
        for each in TABLE
    ]
)
"""How many floats a function of floats takes; -1 for any other instruction."""
_ARGUMENTS[INPUT] = 0
_LARGEST_POWER = 6


class Formulas(NamedTuple):
    """What all of a problem's programs share."""

    features: Ints
    """The code that each input of a genome stands for, one after another."""
    feature_offsets: Ints
    ending: Ints
    labels: int

    @staticmethod
    def of(problem: Problem, features: list[Feature], power: int, literals: Literals) -> Formulas:
        codes = Population.of([np.array(_code_of(it, problem.input_types[it.input], literals)) for it in features])
        ending = (
            [token(DECIMAL), _GT] if problem.kind == "boolean" else [token(INTEGER, power), _TIMES_TEN] * bool(power)
        )
        return Formulas(codes.codes, codes.offsets, np.array(ending, np.int64), len(problem.labels))

    def most_added(self, terms: int) -> int:
        """The most tokens that a fit adds to a program."""
        return max(self.labels - 1, 1) * (5 * terms + 12) + len(self.ending) + 4

    def unfitted(self, programs: Population, terms: int) -> tuple[Population, Ints]:
        """With only the features written out."""
        count = len(programs)
        return self.written(programs, np.empty((count, 0, terms), np.int64), np.empty((count, 0), np.int64))

    def written(self, programs: Population, weights: Ints, offsets: Ints) -> tuple[Population, Ints]:
        """The programs with a fit's weights and offsets, and the number of genes in each of their terms."""
        longest, terms = int(np.diff(self.feature_offsets).max()), weights.shape[2]
        codes = np.empty(longest * len(programs.codes) + len(programs) * self.most_added(terms), np.int64)
        ends, sizes = _write_programs(self, programs.codes, programs.offsets, programs.longest, weights, offsets, codes)
        return Population(codes[: ends[-1]].copy(), ends), sizes


def _code_of(feature: Feature, kind: str, literals: Literals) -> list[int]:
    code = [token(INPUT, feature.input)]
    if feature.category is not None:
        return [*code, literals.token(feature.category, "string"), token(ROWS["string_eq"]), _FROM_BOOLEAN]
    if kind != "float":
        return [*code, token(ROWS[f"float_from{kind}"])]
    centre = float(f"{feature.centre * 10.0**-feature.power:.11g}")
    if abs(feature.power) > _LARGEST_POWER or abs(centre) > 1e11:
        scaled = [*code, token(INTEGER, feature.power), _TIMES_TEN]
        return scaled + [literals.token(feature.centre, "float"), _SUB] * bool(feature.centre)
    code += [literals.token(centre, "float"), _SUB] * bool(centre)
    return code + [literals.token(float(f"1e{feature.power}"), "float"), _MULT] * bool(feature.power)


@kernel
def _write_programs(
    formulas: Formulas,
    genes: Ints,
    offsets: Ints,
    longest: int,
    weights: Ints,
    constants: Ints,
    codes: Ints,
) -> tuple[Ints, Ints]:
    ends, sizes = np.zeros(len(offsets), np.int64), np.zeros((len(weights), weights.shape[2]), np.int64)
    owners, starts = np.empty(longest + 1, np.int64), np.empty(longest + 1, np.int64)
    used, scores, count = np.empty(weights.shape[2], np.int64), weights.shape[1], weights.shape[2]
    for program in range(len(offsets) - 1):
        body, own = genes[offsets[program] : offsets[program + 1]], weights[program]
        body = body[1:-1] if body[0] == OPEN else body
        is_formula = _find_terms(body, starts, owners)
        for place in range(len(body)):
            term = owners[place] if is_formula else place % count
            if 0 <= term < count:
                sizes[program, term] += 1
        kept = 0
        for term in range(count):
            # Code of any other kind cannot be taken apart, so all its terms stay.
            is_used = not scores
            for row in range(scores):
                for other in range(term, term + 1 if is_formula else count):
                    is_used |= own[row, other] != 0
            used[kept], kept = term, kept + is_used
        end = ends[program] + 1
        codes[end - 1] = OPEN
        for place in range(len(body)):
            is_needed = not is_formula
            for index in range(kept):
                is_needed |= used[index] == owners[place]
            if is_needed and body[place] & ROW_MASK == INPUT:
                bounds = formulas.feature_offsets[body[place] >> ROW_BITS :]
                end = copy_span(formulas.features, bounds[0], bounds[1], codes, end)
            elif is_needed:
                codes[end], end = body[place], end + 1
        if scores and formulas.labels:
            end = _write_contest(own, constants[program], used[:kept], codes, end)
        elif scores:
            end = _write_sum(own[0], constants[program, 0], used[:kept], codes, end)
        end = copy_span(formulas.ending, 0, len(formulas.ending) if scores else 0, codes, end)
        codes[end], ends[program + 1] = CLOSE, end + 1
    return ends, sizes


@inline
def _find_terms(body: Ints, starts: Ints, owners: Ints) -> bool:
    """Whether the code is only functions of floats. If so, say which term each token is part of, or -1."""
    depth = 0
    for place in range(len(body)):
        is_bracket = body[place] == OPEN or body[place] == CLOSE
        arguments = _ARGUMENTS[_row_of(body[place])]
        if arguments < 0 and not is_bracket:
            return False
        owners[place] = -1 if is_bracket or arguments > depth else 0
        if not owners[place]:
            starts[depth], depth = place, depth + 1 - arguments
    term = 0
    for place in range(len(body) - 1, -1, -1):
        if not owners[place]:
            owners[place], term = term, term + (place == starts[depth - 1 - term])
    return True


@inline
def _put(codes: Ints, end: Any, first: Any, second: Any) -> Any:
    codes[end], codes[end + 1] = first, second
    return end + 2


@inline
def _write_sum(weights: Ints, offset: Any, terms: Ints, codes: Ints, end: Any) -> Any:
    """The offset comes last, so that there is an output whatever else happens."""
    for place in range(len(terms)):
        codes[end], end = _SWAP, end + (place > 0)
        if weights[terms[place]] != _ONE:
            end = _put(codes, end, weights[terms[place]] << ROW_BITS | DECIMAL, _MULT)
        codes[end], end = _ADD, end + (place > 0)
    return _put(codes, end, offset << ROW_BITS | DECIMAL, _ADD) - (not len(terms))


@inline
def _write_contest(weights: Ints, offsets: Ints, terms: Ints, codes: Ints, end: Any) -> Any:
    """The highest score so far lies on the terms, and its label on the integer stack."""
    end = _put(codes, end, DECIMAL, INTEGER)
    for row in range(len(offsets)):
        codes[end], end = offsets[row] << ROW_BITS | DECIMAL, end + 1
        for place in range(len(terms)):
            if weights[row, terms[place]]:
                end = _put(codes, end, place + 2 << ROW_BITS | INTEGER, _YANKDUP)
                end = _put(codes, end, weights[row, terms[place]] << ROW_BITS | DECIMAL, _MULT)
                codes[end], end = _ADD, end + 1
        end = copy_span(_KEEP_THE_HIGHER, 0, len(_KEEP_THE_HIGHER), codes, end)
        codes[end] = row + 1 << ROW_BITS | INTEGER
        end = copy_span(_KEEP_ITS_LABEL, 0, 2, codes, end + 1)
    return end
