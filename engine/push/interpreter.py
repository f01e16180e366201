"""Runs a Push program on many cases side by side.

Cases share one path, with its exec stack and stack depths, for as long as they answer every question alike. Where they
differ, those that said no wait as a path of their own. One case alone is the same thing with one lane.

`follow` is compiled twice: without a heap for plain Push, which leaves out every other instruction, and with one in
`outcomes.py`.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..kernels.arrays import Array, Floats, Ints
from ..kernels.bits import unsigned_range
from ..kernels.jit import bare_kernel, inline, pasted
from ..problems.scoring import Answers, Outputs, score
from ..problems.values import LONGEST
from .data_stacks import Places, Stacks, apply_data, ask, ask_user, capture, depth_of, part
from .exec_stack import CELLS_PER_STEP, COLUMNS, Exec, apply_exec, load, open_list, take
from .heap import MOST_ON_A_STACK, USED, Heap, copy_items
from .instructions import (
    BELOW_A,
    BLOCKS,
    FAR,
    FAR_MASK,
    FIRST_TYPED_USER_ROW,
    FIRST_USER_ROW,
    GIVES_BELOW,
    GIVES_TO,
    GROWTH,
    IN,
    INPUT,
    INPUT_ROWS,
    LIST,
    NUMBERS,
    OP,
    PLAIN_ROWS,
    PRINT_INTEGER_TEXT,
    QUESTION,
    ROW_BITS,
    ROW_MASK,
    ROWS,
    STACK_A,
    SUBJECT,
    USER_BITS,
)
from .operations import Op, Question, Stack
from .scalars import tame
from .typed_stacks import apply_typed, work_out

TOP_INTEGER, TOP_BOOLEAN, PRINTED = range(3)
_PRINT_INTEGER = ROWS["print_integer"]
_STRETCH = 12
"""Steps between the places where paths through straight code may join up again."""


class NotPlainError(Exception):
    """The program needs the kernel that has a heap."""


class Rules(NamedTuple):
    step_limit: int
    max_points: int
    preloaded: int
    """How many inputs start on the integer stack."""
    output: int
    labels: int
    """If not 0, the top integer is taken modulo this."""


class Path(NamedTuple):
    """Lanes `start` to `stop`, and all that they share. A waiting path's row has its stacks' tops after these."""

    start: Any
    stop: Any
    steps: Any
    cursor: Any
    outer: Any
    free: Any
    size: Any
    used: Any


_STOP, TOPS = 1, len(Path._fields)


class Machine(NamedTuple):
    """One thread's working memory."""

    stacks: Stacks
    outputs: Outputs
    cells: Ints
    pending: Ints
    paths: Ints
    piles: Array
    """That of each of `paths`."""
    arrived: Ints

    @staticmethod
    def empty(
        rules: Rules,
        input_types: Sequence[str],
        lanes: int,
        tokens: int,
        typed: bool = False,
        loops: Sequence[int] = (),
    ) -> Machine:
        steps, kinds = rules.step_limit + len(input_types) + 1, tuple(range(len(Stack) if typed else 2))
        # Only copying fills a stack of vectors, and that stops at `max_points`.
        most = [MOST_ON_A_STACK if kind <= Stack.STRING else min(rules.max_points, MOST_ON_A_STACK) for kind in kinds]
        floors = np.cumsum([0, *(steps + typed * max(items, 0) for items in most)])
        outputs = Outputs.empty(lanes, min(rules.step_limit, LONGEST))
        stacks = Stacks(
            kinds=kinds,
            items=_aligned(int(floors[-1]), lanes),
            floors=floors[:-1],
            tops=np.empty(len(kinds), np.int64),
            slots=np.empty(lanes, np.uint32),
            inputs=np.empty((len(input_types), lanes)),
            input_rows=np.array([INPUT_ROWS[name] for name in input_types], np.int64),
            captured=np.empty((2 * steps, lanes)),
            printed=outputs.items,
            printed_counts=np.empty(lanes, np.int64),
            printed_characters=np.empty(lanes, np.int64),
            answers=np.empty(lanes, np.int64),
            loops=np.array(loops, np.int64),
        )
        cells = np.empty((tokens + CELLS_PER_STEP * steps, len(COLUMNS)), np.int64)
        cells[0] = 0
        paths, arrived = np.empty((2, lanes, TOPS + len(kinds)), np.int64)
        piles = np.empty((lanes, typed * MOST_ON_A_STACK), np.int32)
        return Machine(stacks, outputs, cells, np.empty(tokens, np.int64), paths, piles, arrived)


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
            reset(stacks, rules.preloaded, len(block))
            code, steps, straight = load(machine.cells, machine.pending, program, rules.step_limit)
            save(machine.paths, 0, Path(0, len(block), steps, code.cursor, code.outer, code.free, code.size, 0), stacks)
            waiting: Any = np.int64(1)  # Numba would compile the helpers again for a bare literal
            end = steps + code.cursor
            while waiting:
                steps = steps + _STRETCH if straight and steps + _STRETCH < end else rules.step_limit
                arrived: Any = np.int64(0)
                while waiting:
                    path, waiting = follow(machine, None, waiting - 1, steps, rules.max_points)
                    if steps < rules.step_limit:
                        arrived = _arrive(machine.arrived, arrived, path, stacks)
                    else:
                        _read_outputs(stacks, path, rules, machine.outputs.values)
                        save(machine.paths, waiting, path, stacks)
                waiting = _set_off(machine.arrived, arrived, machine.paths)
            score(machine.outputs, answers, block, errors[row, first:])


@inline
def _arrive(arrived: Ints, count: int, path: Path, stacks: Stacks) -> int:
    """Note a path at the end of a stretch. It joins its neighbour if their stacks are equally deep."""
    alike = count > 0
    for stack in range(len(stacks.kinds) if count else 0):
        alike &= arrived[count - 1, TOPS + stack] == stacks.tops[stack]
    if alike:
        arrived[count - 1, _STOP] = path.stop
        return count
    save(arrived, count, path, stacks)
    return count + 1


@inline
def _set_off(arrived: Ints, count: int, paths: Ints) -> int:
    """Make the paths that arrived wait again, with the leftmost lanes to run first."""
    for row in range(count):
        for column in range(paths.shape[1]):
            paths[count - 1 - row, column] = arrived[row, column]
    return count


@inline
def reset(stacks: Stacks, preloaded: int, lanes: int) -> None:
    for lane in range(lanes):
        stacks.slots[lane] = lane
        stacks.printed_counts[lane] = stacks.printed_characters[lane] = 0
    for stack in range(len(stacks.kinds)):
        stacks.tops[stack] = stacks.floors[stack]
    stacks.tops[Stack.INTEGER.value] += preloaded
    for row in range(preloaded):
        for lane in range(lanes):
            stacks.items[row, lane] = stacks.inputs[row, lane]


@inline
def save(paths: Array, row: int, path: Path, stacks: Stacks) -> None:
    for column in range(len(path)):
        paths[row, column] = path[column]
    for stack in range(len(stacks.kinds)):
        paths[row, TOPS + stack] = stacks.tops[stack]


@inline
def _places(stacks: Stacks, numbers: Array) -> tuple[Places, bool]:
    """Where an instruction's arguments and result lie, and whether the arguments are all there."""
    tops, floors = stacks.tops, stacks.floors
    first, second, third = numbers[STACK_A], numbers[STACK_A + 1], numbers[STACK_A + 2]
    a, b, c = tops[first] - numbers[BELOW_A], tops[second] - numbers[BELOW_A + 1], tops[third] - numbers[BELOW_A + 2]
    at = Places(np.uint64(a), np.uint64(b), np.uint64(c), np.uint64(tops[numbers[GIVES_TO]] - numbers[GIVES_BELOW]))
    return at, (a >= floors[first]) & (b >= floors[second]) & (c >= floors[third])


@pasted
def follow(machine: Machine, heap: Heap | None, waiting: int, last_step: int, max_points: int) -> tuple[Path, int]:
    """Run `paths[waiting]` to its end, or to `last_step`. Returns how it ended, and how many paths now wait."""
    stacks, cells, paths = machine.stacks, machine.cells, machine.paths
    saved, pile = paths[waiting], machine.piles[waiting]
    start, stop, steps, code = saved[0], saved[1], saved[2], Exec(saved[3], saved[4], saved[5], saved[6])
    for stack in range(len(stacks.kinds)):
        stacks.tops[stack] = saved[TOPS + stack]
    if heap is not None:
        heap.marks[USED] = saved[7]  # what later paths made is no longer needed
    while steps < last_step and code.size:
        before = code
        item, code = take(cells, pile, code)
        row, value = item & ROW_MASK, item >> ROW_BITS
        steps += 1
        if row == LIST:
            code = open_list(cells, code, value)
            continue
        if row == INPUT or row == IN:
            row = stacks.input_rows[np.uint64(value)]
        elif heap is not None:
            row = value & FAR_MASK if row == FAR else PRINT_INTEGER_TEXT if row == _PRINT_INTEGER else row
        elif row >= PLAIN_ROWS:
            if row != FAR or not FIRST_USER_ROW <= value & FAR_MASK < FIRST_TYPED_USER_ROW:
                raise NotPlainError
            row = value & FAR_MASK
        numbers = NUMBERS[np.uint64(row)]
        op, question = numbers[OP], numbers[QUESTION]
        at, has_arguments = _places(stacks, numbers)
        if not has_arguments:
            continue
        answer = True
        if question:
            middle, used, is_users = stop, 0, question == Question.HAS_RESULT
            if is_users:
                middle = start + ask_user((item >> USER_BITS) - 1, stacks, at, start, stop)
            elif question < Question.DEFINED:
                middle = start + ask(question, stacks, at, start, stop, steps)
            if heap is not None:
                used = heap.marks[USED]
                if question >= Question.DEFINED:
                    middle = start + work_out(
                        numbers, item, stacks, heap, cells, pile, code, at, start, stop, max_points
                    )
            answer = middle > start
            if answer and middle < stop:
                stacks.tops[numbers[GIVES_TO]] += is_users  # its results are written, perhaps above the top
                part(stacks, start, middle)
                stacks.tops[numbers[GIVES_TO]] -= is_users
                others = Path(middle, stop, steps - 1, before[0], before[1], before[2], before[3], used)
                save(paths, waiting, others, stacks)
                waiting, stop = waiting + 1, middle
                if heap is not None:
                    copy_items(pile, 0, min(before.size, len(pile)), machine.piles[waiting], 0)
                    pile = machine.piles[waiting]
                if question >= Question.DEFINED:  # the results are in the lanes' old order
                    code, steps = before, steps - 1
                    continue
            if not answer and question < Question.TRUE:
                continue
        if op < Op.LITERAL:
            apply_data(op, value, numbers[SUBJECT], stacks, at, start, stop)
            if heap is not None:
                _tame_floats(numbers, stacks, at, start, stop)
        elif Op.EXEC_POP <= op <= Op.EXEC_DO_TIMES:
            code, acted = apply_exec(op, numbers[BLOCKS], cells, pile, code, answer, 2 * steps, max_points)
            if not acted:
                continue
            if op >= Op.EXEC_DO_RANGE:
                capture(op, stacks, at, 2 * steps, start, stop)
            if op == Op.EXEC_WHILE and depth_of(stacks, Stack.BOOLEAN.value):
                stacks.tops[Stack.BOOLEAN.value] -= 1
        elif heap is not None:
            if question and np.isnan(heap.results[start]):
                continue
            code = apply_typed(numbers, item, stacks, heap, cells, pile, code, at, start, stop, 2 * steps)
        for stack in range(len(stacks.kinds)):
            stacks.tops[stack] += GROWTH[np.uint64(row), stack]
    return Path(start, stop, steps, code.cursor, code.outer, code.free, code.size, 0), waiting


@inline
def _tame_floats(numbers: Array, stacks: Stacks, at: Places, start: int, stop: int) -> None:
    """Floats share the integers' arithmetic."""
    if numbers[GIVES_TO] == Stack.FLOAT and Op.ADD <= numbers[OP] <= Op.COPY:
        for lane in unsigned_range(start, stop):
            stacks.items[at.result, lane] = tame(stacks.items[at.result, lane])


@inline
def _read_outputs(stacks: Stacks, path: Path, rules: Rules, values: Floats) -> None:
    slots, lanes = stacks.slots, unsigned_range(path.start, path.stop)
    stack = Stack.BOOLEAN.value if rules.output == TOP_BOOLEAN else Stack.INTEGER.value
    top = np.uint64(stacks.tops[stack] - 1)
    if rules.output == PRINTED:
        for lane in lanes:
            values[slots[lane]] = stacks.printed_counts[slots[lane]]
    elif not depth_of(stacks, stack):
        for lane in lanes:
            values[slots[lane]] = np.nan
    elif rules.labels:
        for lane in lanes:
            values[slots[lane]] = np.int64(stacks.items[top, lane]) % rules.labels
    else:
        for lane in lanes:
            values[slots[lane]] = stacks.items[top, lane]
