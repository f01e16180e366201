"""The *fit lines* of a regression or a classification: written into programs, and taken off before the machine runs.

Such a line holds a decimal where others hold tags. Each SubmitNum line is a term, the last being term 0, and a weight
belongs to the nearest one above it.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..fitting.features import features_of, output_power
from ..fitting.weights import Fit
from ..kernels.arrays import Array, Floats, Ints, Mask
from ..kernels.jit import inline, kernel
from ..population import Population
from ..problems.decimals import decimal_near, decimal_value
from ..problems.problem import Problem
from .instruction_set import InstructionSet
from .instructions import FIXED, GUARDS, WORKING, Instruction, Op
from .tags import REGISTERS, TAG_BITS, TAG_MASK, preferences, tag_of

_decimal_value = inline(decimal_value)
_LARGEST_FLOAT = float(np.finfo(np.float64).max)
_ONLY_TAG_A = 2 ** (2 * TAG_BITS) - 1


def _reads(instruction: Instruction) -> int:
    """A bit for each tag whose register it reads; -1 unless it is plain arithmetic, a load, a copy or a submit."""
    op, tags = instruction.op, instruction.tags
    is_copy = op == Op.MOVE and instruction.source == instruction.target == WORKING
    if op <= Op.HAS_ELEMENT and "V" not in tags:
        return 7 if GUARDS[op] else 2 ** tags.count("N") - 1
    if is_copy or op == Op.SUBMIT_ITEM:
        return 1
    return 0 if instruction.source >= FIXED or instruction.is_fit else -1


def is_formula(program: Ints, instructions: InstructionSet) -> bool:
    """Whether its lines run once each, from the top, on numbers in the working registers."""
    return all(_reads(instructions.instructions[number]) >= 0 for number in (program & TAG_MASK).tolist())


class Formulas(NamedTuple):
    """What all of a problem's programs share."""

    encodings: Array
    reads: Ints
    nearest: Array
    preloaded: int
    step_limit: int
    scalings: Ints
    """[input]: the lines that a fit gives it for its power and its centre, or 0 where it needs none."""
    first_weight: int
    """The instruction for the first score's weights. Those of the other scores follow, and then the offsets."""
    ending: int
    """The line for the output's power, or 0."""
    choices: int
    """How many outputs a classification chooses among."""

    @staticmethod
    def of(problem: Problem, instructions: InstructionSet, preloaded: int, step_limit: int) -> Formulas:
        ops = instructions.encodings["op"].tolist()

        def line(op: Op, place: int, number: float) -> int:
            return int(decimal_near(number, 0)) << TAG_BITS | ops.index(op) + place if number else 0

        scalings = [
            [line(Op.POWER, it.input, it.power), line(Op.CENTRE, it.input, it.centre)] for it in features_of(problem)
        ]
        power = output_power(problem)
        return Formulas(
            encodings=instructions.encodings,
            reads=np.array([_reads(each) for each in instructions.instructions]),
            nearest=preferences()[0],
            preloaded=preloaded,
            step_limit=step_limit,
            scalings=np.array(scalings, np.int64).reshape(-1, 2),
            first_weight=ops.index(Op.WEIGHT),
            ending=line(Op.OUTPUT_POWER, 0, power),
            choices=len(problem.choices),
        )

    def written(self, genomes: Population, fit: Fit) -> Population:
        """A formula keeps only the lines that its weighed terms need."""
        _, scores, terms = fit.weights.shape
        added = np.count_nonzero(self.scalings) + scores * (terms + 1) + 1
        codes, ends = np.empty(len(genomes.codes) + len(genomes) * added, np.int64), np.zeros_like(genomes.offsets)
        _write(self, genomes.codes, genomes.offsets, fit.weights, fit.offsets, codes, ends)
        return Population(codes[: ends[-1]].copy(), ends)

    def for_machine(self, programs: Population) -> tuple[Population, int]:
        """Without fit lines, and with each submit's term as its last tag. Also the most terms that one has."""
        codes, ends = np.empty_like(programs.codes), np.zeros_like(programs.offsets)
        terms = _strip(self, programs.codes, programs.offsets, codes, ends)
        return Population(codes[: ends[-1]], ends), terms

    def term_sizes(self, code: Population, terms: int) -> Ints:
        """[program, term]: the operations and operands in its expression, were every line to run once from the top."""
        sizes = np.zeros((len(code), terms), np.int64)
        _measure(self, code.codes, code.offsets, sizes)
        return sizes

    def by_scaling(self, programs: Population) -> Iterator[tuple[Ints, Ints]]:
        """Some lines that scale inputs, with the programs that can run on inputs so scaled. Mostly that is all."""
        is_usual, others = _are_usual(self, programs.codes, programs.offsets), dict[tuple[int, ...], list[int]]()
        if is_usual.any():
            yield self.scalings.ravel(), np.flatnonzero(is_usual)
        for row in np.flatnonzero(~is_usual).tolist():
            ops = self.encodings["op"][programs[row] & TAG_MASK]
            others.setdefault(tuple(programs[row][(ops == Op.POWER) | (ops == Op.CENTRE)].tolist()), []).append(row)
        yield from ((np.array(lines, np.int64), np.array(rows)) for lines, rows in others.items())

    def scaled(self, inputs: Floats, lines: Ints) -> Floats:
        """A copy of `inputs[input, case]`, as the scaling among `lines` leaves them."""
        scaled = np.array(inputs, np.float64, order="C")
        _scale(self, lines, scaled)
        return scaled

    def outputs(self, programs: Population, terms: Floats) -> Floats:
        """[program, case], from `terms[program, term, case]`. A label or a boolean is given as its place."""
        outputs = np.empty((len(terms), terms.shape[2]))
        _weigh(self, programs.codes, programs.offsets, terms, outputs)
        return outputs


@inline
def _term_count(formulas: Formulas, lines: Ints) -> int:
    count = 0
    for line in lines:
        count += formulas.encodings[line & TAG_MASK].op == Op.SUBMIT_ITEM
    return count


@inline
def _find_needed(formulas: Formulas, lines: Ints, is_needed: Mask, is_read: Mask) -> None:
    """Mark the lines and the inputs that the submits marked in `is_needed` depend on; all, unless it is a formula."""
    is_formula, steps, live = True, 0, np.int64(0)
    for line in lines:
        is_formula &= formulas.reads[line & TAG_MASK] >= 0
        steps += formulas.encodings[line & TAG_MASK].op < Op.POWER
    is_formula &= steps <= formulas.step_limit
    for place in range(len(is_read)):
        is_read[place] = not is_formula
    for place in range(len(lines) - 1, -1, -1):
        line = lines[place]
        encoding = formulas.encodings[line & TAG_MASK]
        if not is_formula:
            is_needed[place] = True
        elif encoding.op < Op.POWER:
            if encoding.op != Op.SUBMIT_ITEM:
                target = 1 << _target(formulas, line)
                is_needed[place], live = live & target != 0, live & ~target
            for tag in range(3 if is_needed[place] else 0):
                live |= (formulas.reads[line & TAG_MASK] >> tag & 1) << np.int64(formulas.nearest[tag_of(line, tag)])
            if is_needed[place] and FIXED <= encoding.source < FIXED + len(is_read):
                is_read[np.int64(encoding.source) - FIXED] = True
    for register in range(REGISTERS if formulas.preloaded else 0):
        is_read[register % formulas.preloaded] |= live >> register & 1 != 0


@kernel
def _write(
    formulas: Formulas, genes: Ints, offsets: Ints, weights: Ints, constants: Ints, codes: Ints, ends: Ints
) -> None:
    is_needed, is_read = np.empty(len(genes), np.bool_), np.empty(len(formulas.scalings), np.bool_)
    scores, count, end = weights.shape[1], weights.shape[2], 0
    for program in range(len(offsets) - 1):
        lines, own = genes[offsets[program] : offsets[program + 1]], weights[program]
        terms = term = _term_count(formulas, lines)
        for place in range(len(lines)):
            term -= formulas.encodings[lines[place] & TAG_MASK].op == Op.SUBMIT_ITEM
            is_needed[place] = False
            for score in range(scores if term < min(count, terms) else 0):
                is_needed[place] |= own[score, term] != 0
        _find_needed(formulas, lines, is_needed, is_read)
        for place in range(2 * len(is_read)):
            end = _put(codes, end, formulas.scalings[place >> 1, place & 1] * is_read[place >> 1])
        for place in range(len(lines)):
            if is_needed[place]:
                codes[end], end = lines[place], end + 1
            if formulas.encodings[lines[place] & TAG_MASK].op == Op.SUBMIT_ITEM:
                terms -= 1
                for score in range(scores if terms < count else 0):
                    weight = own[score, terms]
                    end = _put(codes, end, weight << TAG_BITS | formulas.first_weight + score if weight else 0)
        for score in range(scores):
            end = _put(codes, end, constants[program, score] << TAG_BITS | formulas.first_weight + scores + score)
        ends[program + 1] = end = _put(codes, end, formulas.ending)


@inline
def _put(codes: Ints, end: Any, line: Any) -> Any:
    """0 stands for no line."""
    if line:
        codes[end] = line
    return end + (line != 0)


@kernel
def _strip(formulas: Formulas, lines: Ints, offsets: Ints, codes: Ints, ends: Ints) -> int:
    most = end = 0
    for program in range(len(offsets) - 1):
        own = lines[offsets[program] : offsets[program + 1]]
        term = _term_count(formulas, own)
        most = max(most, term)
        for line in own:
            op = formulas.encodings[line & TAG_MASK].op
            term -= op == Op.SUBMIT_ITEM
            if op < Op.POWER:
                codes[end] = line & _ONLY_TAG_A | term << 3 * TAG_BITS if op == Op.SUBMIT_ITEM else line
                end += 1
        ends[program + 1] = end
    return most


@kernel
def _measure(formulas: Formulas, codes: Ints, offsets: Ints, sizes: Ints) -> None:
    held = np.empty(REGISTERS, np.int64)
    for program in range(len(sizes)):
        for register in range(REGISTERS):
            held[register] = 1
        for place in range(offsets[program], offsets[program + 1]):
            line = codes[place]
            encoding, reads = formulas.encodings[line & TAG_MASK], formulas.reads[line & TAG_MASK]
            first, second = held[formulas.nearest[tag_of(line, 0)]], held[formulas.nearest[tag_of(line, 1)]]
            if encoding.op == Op.SUBMIT_ITEM:
                if tag_of(line, 2) < sizes.shape[1]:
                    sizes[program, tag_of(line, 2)] = first
            elif reads >= 0:
                size = 1 + first * (reads & 1) + second * (reads >> 1 & 1)
                # Where lines share operands the expression doubles, though the code does not.
                held[_target(formulas, line)] = min(size, 2 * (place - offsets[program]) + 3)


@inline
def _target(formulas: Formulas, line: Any) -> Any:
    return np.int64(formulas.nearest[tag_of(line, int(formulas.encodings[line & TAG_MASK].target_shift) >> 2)])


@inline
def _find_scalings(formulas: Formulas, lines: Ints, scalings: Ints) -> None:
    """As in `Formulas.scalings`. Where a program says one thing twice, the later line counts."""
    for place in range(len(scalings)):
        scalings[place, 0] = scalings[place, 1] = 0
    for line in lines:
        encoding = formulas.encodings[line & TAG_MASK]
        if encoding.op == Op.POWER or encoding.op == Op.CENTRE:
            scalings[encoding.source, np.int64(encoding.op == Op.CENTRE)] = line


@kernel
def _are_usual(formulas: Formulas, codes: Ints, offsets: Ints) -> Mask:
    """Whether each program scales the inputs that matter to it as a fit would."""
    usual, own = formulas.scalings, np.empty((len(formulas.scalings), 2), np.int64)
    is_needed, is_read = np.empty(len(codes), np.bool_), np.empty(len(usual), np.bool_)
    is_usual = np.empty(len(offsets) - 1, np.bool_)
    for program in range(len(is_usual)):
        lines, is_usual[program] = codes[offsets[program] : offsets[program + 1]], True
        for place in range(len(lines)):
            is_needed[place] = True
        _find_needed(formulas, lines, is_needed, is_read)
        _find_scalings(formulas, lines, own)
        for place in range(len(usual)):
            if is_read[place] and (own[place, 0] != usual[place, 0] or own[place, 1] != usual[place, 1]):
                is_usual[program] = False
    return is_usual


@kernel
def _scale(formulas: Formulas, lines: Ints, inputs: Floats) -> None:
    own = np.empty((len(inputs), 2), np.int64)
    _find_scalings(formulas, lines, own)
    for place in range(len(inputs)):
        factor, centre = 10.0 ** _decimal_value(own[place, 0] >> TAG_BITS), _decimal_value(own[place, 1] >> TAG_BITS)
        for case in range(inputs.shape[1]):
            inputs[place, case] = inputs[place, case] * factor - centre


@kernel
def _weigh(formulas: Formulas, codes: Ints, offsets: Ints, terms: Floats, outputs: Floats) -> None:
    cases, choices = terms.shape[2], formulas.choices
    scores = np.empty((max(choices - 1, 1), cases))
    for program in range(len(outputs)):
        lines, own, output = codes[offsets[program] : offsets[program + 1]], terms[program], outputs[program]
        for score in range(len(scores)):
            for case in range(cases):
                scores[score, case] = 0.0
        count = term = _term_count(formulas, lines)
        is_weighed, factor = False, 1.0
        for line in lines:
            encoding = formulas.encodings[line & TAG_MASK]
            op, score = encoding.op, encoding.source
            number = _decimal_value(line >> TAG_BITS) if op >= Op.POWER else 0.0
            term -= op == Op.SUBMIT_ITEM
            is_weighed |= op == Op.WEIGHT or op == Op.OFFSET
            if op == Op.OUTPUT_POWER:
                factor = 10.0**number
            elif op == Op.OFFSET:
                for case in range(cases):
                    scores[score, case] += number
            elif op == Op.WEIGHT and term < count:
                for case in range(cases):
                    scores[score, case] += number * own[term, case]
        for back in range(0 if is_weighed else count):
            for case in range(cases):
                scores[0, case] += own[count - 1 - back, case]
        for case in range(cases):
            if choices:
                output[case] = _winner(scores, case, choices) if is_weighed else np.floor(scores[0, case]) % choices
            else:
                output[case] = min(max(scores[0, case] * factor, -_LARGEST_FLOAT), _LARGEST_FLOAT) + 0.0


@inline
def _winner(scores: Floats, case: int, choices: int) -> float:
    winner, highest = 0.0, 0.0
    for score in range(choices - 1):
        if scores[score, case] > highest:
            winner, highest = score + 1.0, scores[score, case]
    return winner
