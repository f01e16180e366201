"""Runs a Push program on many cases side by side.

Cases share one path, with its exec stack and stack depths, for as long as they answer every question alike. Where they
differ, those that said no wait as a path of their own. One case alone is the same thing with one lane.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..kernels.arrays import Array, Floats, Ints
from ..kernels.bits import unsigned_range
from ..kernels.jit import bare_kernel, inline, pasted
from ..problems.scoring import Answers, Outputs, score
from .data_stacks import Stacks, apply_data, ask, capture, part
from .exec_stack import CELLS_PER_STEP, Exec, apply_exec, is_empty, load, open_list, take
from .instructions import (
    BOOLEANS_GAINED,
    BOOLEANS_TAKEN,
    INTEGERS_GAINED,
    INTEGERS_TAKEN,
    IS_EXEC,
    OP_BITS,
    OP_MASK,
    PRINT_LIMIT,
    QUESTIONS,
    Op,
    Question,
)

TOP_INTEGER, TOP_BOOLEAN, PRINTED = range(3)
_STRETCH = 12
"""Steps between the places where paths through straight code may join up again."""


class Rules(NamedTuple):
    step_limit: int
    max_points: int
    preloaded: int
    """How many inputs start on the integer stack."""
    output: int
    labels: int
    """If not 0, the top integer is taken modulo this."""


class Path(NamedTuple):
    """Lanes `start` to `stop`, and all that they share."""

    start: Any
    stop: Any
    steps: Any
    depth: Any
    flags: Any
    cursor: Any
    outer: Any
    free: Any


_STOP, _DEPTH, _FLAGS = map(Path._fields.index, ("stop", "depth", "flags"))


class Machine(NamedTuple):
    """One thread's working memory."""

    stacks: Stacks
    outputs: Outputs
    cells: Ints
    pending: Ints
    paths: Ints
    arrived: Ints

    @staticmethod
    def empty(rules: Rules, input_types: Sequence[str], lanes: int, tokens: int) -> "Machine":
        rows = rules.step_limit + len(input_types) + 1
        outputs = Outputs.empty(lanes, min(rules.step_limit, PRINT_LIMIT))
        stacks = Stacks(
            integers=_aligned(rows, lanes),
            booleans=_aligned(rows, lanes),
            slots=np.empty(lanes, np.uint32),
            inputs=np.empty((len(input_types), lanes)),
            input_ops=np.array([Op.BOOLEAN_INPUT if it == "boolean" else Op.INPUT for it in input_types], np.int64),
            captured=np.empty((2 * rows, lanes)),
            printed=outputs.items,
            printed_counts=np.empty(lanes, np.int64),
            printed_characters=np.empty(lanes, np.int64),
            answers=np.empty(lanes, np.int64),
        )
        cells = np.empty((tokens + CELLS_PER_STEP * rows, 4), np.int64)
        cells[0] = 0
        paths, arrived = np.empty((2, lanes, len(Path._fields)), np.int64)
        return Machine(stacks, outputs, cells, np.empty(tokens, np.int64), paths, arrived)


def _aligned(rows: int, lanes: int) -> Floats:
    """A matrix that starts on a cache line, so that vector loads do not straddle two."""
    memory = np.empty(rows * lanes + 8)
    skipped = -memory.ctypes.data % 64 // 8
    return memory[skipped : skipped + rows * lanes].reshape(rows, lanes)


@bare_kernel
def run_programs(
    machine: Machine,
    rules: Rules,
    codes: Ints,
    offsets: Ints,
    rows: Ints,
    inputs: Floats,
    cases: Ints,
    answers: Answers,
    errors: Floats,
) -> None:
    """Score programs on cases. The last path to end stays in `machine.paths[0]`, for the debugger."""
    stacks = machine.stacks
    for first in range(0, len(cases), len(stacks.slots)):
        block = cases[first : first + len(stacks.slots)]
        for row in range(len(inputs)):
            for lane in range(len(block)):
                stacks.inputs[row, lane] = inputs[row, block[lane]]
        for row in range(len(rows)):
            program = codes[offsets[rows[row]] : offsets[rows[row] + 1]]
            _reset(stacks, rules.preloaded, len(block))
            code, steps, straight = load(machine.cells, machine.pending, program, rules.step_limit)
            _save(machine.paths, 0, Path(0, len(block), steps, rules.preloaded, 0, code.cursor, code.outer, code.free))
            waiting: Any = np.int64(1)  # Numba would compile the helpers again for a bare literal
            end = steps + code.cursor
            while waiting:
                steps = steps + _STRETCH if straight and steps + _STRETCH < end else rules.step_limit
                arrived: Any = np.int64(0)
                while waiting:
                    path, waiting = _follow(stacks, machine.cells, machine.paths, waiting - 1, steps, rules.max_points)
                    if steps < rules.step_limit:
                        arrived = _arrive(machine.arrived, arrived, path)
                    else:
                        _read_outputs(stacks, path, rules, machine.outputs.values)
                        _save(machine.paths, waiting, path)
                waiting = _set_off(machine.arrived, arrived, machine.paths)
            score(machine.outputs, answers, block, errors[row, first:])


@inline
def _arrive(arrived: Ints, count: int, path: Path) -> int:
    """Note a path at the end of a stretch. It joins its neighbour if their stacks are equally deep."""
    if count and arrived[count - 1, _DEPTH] == path.depth and arrived[count - 1, _FLAGS] == path.flags:
        arrived[count - 1, _STOP] = path.stop
        return count
    _save(arrived, count, path)
    return count + 1


@inline
def _set_off(arrived: Ints, count: int, paths: Ints) -> int:
    """Make the paths that arrived wait again, with the leftmost lanes to run first."""
    for row in range(count):
        for column in range(paths.shape[1]):
            paths[count - 1 - row, column] = arrived[row, column]
    return count


@inline
def _reset(stacks: Stacks, preloaded: int, lanes: int) -> None:
    for lane in range(lanes):
        stacks.slots[lane] = lane
        stacks.printed_counts[lane] = stacks.printed_characters[lane] = 0
    for row in range(preloaded):
        for lane in range(lanes):
            stacks.integers[row, lane] = stacks.inputs[row, lane]


@inline
def _save(paths: Array, row: int, path: Path) -> None:
    for column in range(len(path)):
        paths[row, column] = path[column]


@pasted
def _follow(
    stacks: Stacks, cells: Ints, paths: Ints, waiting: int, last_step: int, max_points: int
) -> tuple[Path, int]:
    """Run `paths[waiting]` to its end, or to `last_step`. Returns how it ended, and how many paths now wait."""
    start, stop, steps, depth, flags, cursor, outer, free = paths[waiting]
    code = Exec(cursor, outer, free)
    while steps < last_step and not is_empty(code):
        before = code
        item, code = take(cells, code)
        op, value = item & OP_MASK, item >> OP_BITS
        steps += 1
        if op == Op.LIST:
            code = open_list(cells, code, value)
            continue
        if op == Op.INPUT or op == Op.IN:
            op = stacks.input_ops[np.uint64(value)]
        if (depth < INTEGERS_TAKEN[op]) | (flags < BOOLEANS_TAKEN[op]):
            continue

        answer = True
        if QUESTIONS[op]:
            middle = start + ask(QUESTIONS[op], stacks, depth, flags, start, stop, steps)
            answer = middle > start
            if answer and middle < stop:
                part(stacks, depth, flags, start, middle)
                _save(paths, waiting, Path(middle, stop, steps - 1, depth, flags, before[0], before[1], before[2]))
                waiting, stop = waiting + 1, middle
            if not answer and QUESTIONS[op] < Question.TRUE:
                continue

        if not IS_EXEC[op]:
            apply_data(op, value, stacks, depth, flags, start, stop)
        else:
            code, acted = apply_exec(op, cells, code, answer, 2 * steps, max_points)
            if not acted:
                continue
            if Op.EXEC_DO_RANGE <= op <= Op.EXEC_DO_TIMES:
                capture(op, stacks, depth, 2 * steps, start, stop)
            if op == Op.EXEC_WHILE and flags:
                flags -= 1
        depth = 0 if op == Op.INTEGER_FLUSH else depth + INTEGERS_GAINED[op]
        flags += BOOLEANS_GAINED[op]
    return Path(start, stop, steps, depth, flags, code.cursor, code.outer, code.free), waiting


@inline
def _read_outputs(stacks: Stacks, path: Path, rules: Rules, values: Floats) -> None:
    slots, lanes = stacks.slots, unsigned_range(path.start, path.stop)
    stack, size = (stacks.booleans, path.flags) if rules.output == TOP_BOOLEAN else (stacks.integers, path.depth)
    if rules.output == PRINTED:
        for lane in lanes:
            values[slots[lane]] = stacks.printed_counts[slots[lane]]
    elif size == 0:
        for lane in lanes:
            values[slots[lane]] = np.nan
    elif rules.labels:
        for lane in lanes:
            values[slots[lane]] = np.int64(stack[size - 1, lane]) % rules.labels
    else:
        for lane in lanes:
            values[slots[lane]] = stack[size - 1, lane]
