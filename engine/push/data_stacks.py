"""What instructions do to the data stacks, on a range of cases side by side.

All the stacks lie in one matrix, with a row for each item and a column (a *lane*) for each case, so an operation is
written once for any stack. Integers are held as doubles: everything within ±10^12 is exact there, as are the floors of
quotients, and a product that is too large clamps to the right end.
"""

from typing import Any, NamedTuple

import numpy as np

from ..kernels.arrays import Array, Floats, Ints
from ..kernels.bits import unsigned_range
from ..kernels.calls import call_loop
from ..kernels.jit import inline
from ..problems.values import LARGEST_INTEGER, LONGEST
from .operations import Op, Question, Stack

_LARGEST = float(LARGEST_INTEGER)
_LONGEST_NUMBER = len(str(-LARGEST_INTEGER))


class Stacks(NamedTuple):
    kinds: tuple[int, ...]
    """The stacks that there are. Its length is known when a kernel is compiled."""
    items: Floats
    floors: Array
    """Each stack's first row."""
    tops: Array
    """The row above each stack's top item, on the path that is running."""
    slots: Array
    """Lanes get shuffled as cases part ways. This is each lane's first place, by which the arrays below go."""
    inputs: Floats
    input_rows: Ints
    captured: Floats
    printed: Floats
    printed_counts: Ints
    printed_characters: Ints
    answers: Array
    loops: Ints
    """The address of each of the users' instructions."""


class Places(NamedTuple):
    """The rows of an instruction's arguments, deepest first, and of its result."""

    a: Any
    b: Any
    c: Any
    result: Any


@inline
def clamp(value: Any) -> Any:
    return min(max(value, -_LARGEST), _LARGEST)


@inline
def _characters(value: Any) -> int:
    count, bound = 2 if value < 0 else 1, 10.0
    while abs(value) >= bound:
        count, bound = count + 1, bound * 10
    return count


@inline
def depth_of(stacks: Stacks, stack: Any) -> Any:
    return np.int64(stacks.tops[np.uint64(stack)]) - stacks.floors[np.uint64(stack)]


@inline
def ask(question: Any, stacks: Stacks, at: Places, start: int, stop: int, steps: int) -> int:
    """Put a question to each lane, and count the lanes that say yes."""
    items, answers, lanes = stacks.items, stacks.answers, unsigned_range(start, stop)
    if question == Question.NOT_ZERO or question == Question.TRUE:
        if question == Question.TRUE and not depth_of(stacks, Stack.BOOLEAN.value):
            return 0
        row = at.b if question == Question.NOT_ZERO else np.uint64(stacks.tops[Stack.BOOLEAN.value] - 1)
        for lane in lanes:
            answers[lane] = items[row, lane] != 0
    elif question == Question.POSITIVE:
        for lane in lanes:
            answers[lane] = items[at.a, lane] > 0
    elif question == Question.UNEQUAL:
        for lane in lanes:
            answers[lane] = items[at.a, lane] != items[at.b, lane]
    else:
        if steps * _LONGEST_NUMBER <= LONGEST:
            return stop - start
        for lane in lanes:
            used = stacks.printed_characters[stacks.slots[lane]]
            answers[lane] = used + _characters(items[at.a, lane]) <= LONGEST
    count = 0
    for lane in lanes:
        count += answers[lane]
    return count


@inline
def ask_user(place: Any, stacks: Stacks, at: Places, start: int, stop: int) -> Any:
    """Run a user's instruction, and count the lanes in which it has a result. The others stay as they were."""
    items, first = stacks.items, np.uint64(start)
    rows = items[at.a, first:], items[at.b, first:], items[at.c, first:], items[at.result, first:]
    return call_loop(stacks.loops[np.uint64(place)], stop - start, rows + (stacks.answers[first:],))  # noqa: RUF005


@inline
def part(stacks: Stacks, start: int, middle: int) -> None:
    """Move the lanes that said yes in front of `middle`."""
    items, slots = stacks.items, stacks.slots
    other = np.uint64(middle)
    for lane in unsigned_range(start, middle):
        if stacks.answers[lane]:
            continue
        while not stacks.answers[other]:
            other += np.uint64(1)
        slots[lane], slots[other] = slots[other], slots[lane]
        for stack in range(len(stacks.kinds)):
            for row in unsigned_range(stacks.floors[stack], stacks.tops[stack]):
                items[row, lane], items[row, other] = items[row, other], items[row, lane]
        other += np.uint64(1)


@inline
def capture(op: Any, stacks: Stacks, at: Places, row: int, start: int, stop: int) -> None:
    """Note the literals of the list that a counting loop builds."""
    for lane in unsigned_range(start, stop):
        slot, first = stacks.slots[lane], stacks.items[at.a, lane]
        if op == Op.EXEC_DO_RANGE:
            last = stacks.items[at.b, lane]
            stacks.captured[row, slot], stacks.captured[row + 1, slot] = first + (1 if last > first else -1), last
        else:
            stacks.captured[row, slot] = first - 1


@inline
def apply_data(op: Any, value: Any, subject: Any, stacks: Stacks, at: Places, start: int, stop: int) -> None:
    """Write what a literal or data instruction gives. The caller checks its arguments and moves the stacks' tops.

    A result that replaces its first argument is written to row `a` by that name, or the loop would not vectorise.
    """
    items, lanes, (a, b, c, result) = stacks.items, unsigned_range(start, stop), at
    if op == Op.CONSTANT or op == Op.STACKDEPTH:
        constant = float(value if op == Op.CONSTANT else depth_of(stacks, subject))
        for lane in lanes:
            items[result, lane] = constant
    elif op == Op.INPUT or op == Op.CAPTURED:
        source = stacks.captured if op == Op.CAPTURED else stacks.inputs
        for lane in lanes:
            items[result, lane] = source[np.uint64(value), stacks.slots[lane]]
    elif op == Op.DUP or op == Op.COPY:
        target = result + np.uint64(op == Op.DUP)
        for lane in lanes:
            items[target, lane] = items[a, lane]
    elif op == Op.SWAP:
        for lane in lanes:
            items[a, lane], items[b, lane] = items[b, lane], items[a, lane]
    elif op == Op.ROT:
        for lane in lanes:
            items[a, lane], items[b, lane], items[c, lane] = items[b, lane], items[c, lane], items[a, lane]
    elif op == Op.YANK or op == Op.YANKDUP or op == Op.SHOVE:
        _apply_indexed(op, items, at, np.int64(a) - stacks.floors[subject], start, stop)
    elif op == Op.FLUSH:
        stacks.tops[subject] = stacks.floors[subject]
    elif op == Op.ADD or op == Op.SUB:
        sign = 1.0 if op == Op.ADD else -1.0
        for lane in lanes:
            items[a, lane] = clamp(items[a, lane] + sign * items[b, lane])
    elif op == Op.MULT:
        for lane in lanes:
            items[a, lane] = clamp(items[a, lane] * items[b, lane])
    elif op == Op.DIV:
        for lane in lanes:
            items[a, lane] = np.trunc(items[a, lane] / items[b, lane])
    elif op == Op.MOD:
        for lane in lanes:
            items[a, lane] -= items[b, lane] * np.floor(items[a, lane] / items[b, lane])
    elif op == Op.MIN:
        for lane in lanes:
            items[a, lane] = min(items[a, lane], items[b, lane])
    elif op == Op.MAX:
        for lane in lanes:
            items[a, lane] = max(items[a, lane], items[b, lane])
    elif op == Op.INC or op == Op.DEC:
        change = 1.0 if op == Op.INC else -1.0
        for lane in lanes:
            items[a, lane] = clamp(items[a, lane] + change)
    elif Op.EQ <= op <= Op.GTE:
        if_less, if_equal, if_greater = _comparison(op)
        for lane in lanes:
            left, right = items[a, lane], items[b, lane]
            items[result, lane] = if_less if left < right else if_equal if left == right else if_greater
    elif op == Op.NOT or op == Op.IS_NOT_ZERO:
        for lane in lanes:
            items[result, lane] = (items[a, lane] == 0) == (op == Op.NOT)
    elif op == Op.PRINT_INTEGER:
        for lane in lanes:
            slot = stacks.slots[lane]
            stacks.printed[slot, stacks.printed_counts[slot]] = items[a, lane]
            stacks.printed_counts[slot] += 1
            stacks.printed_characters[slot] += _characters(items[a, lane])
    elif op != Op.POP and op != Op.NONE:
        raise NotImplementedError("a Push instruction has no effect in apply_data")


@inline
def _comparison(op: Any) -> tuple[float, float, float]:
    """A comparison's result when the second item is less than, equal to and greater than the top one."""
    return (
        1.0 if op == Op.LT or op == Op.LTE or op == Op.NE else 0.0,
        0.0 if op == Op.LT or op == Op.GT or op == Op.NE else 1.0,
        1.0 if op == Op.GT or op == Op.GTE or op == Op.NE else 0.0,
    )


@inline
def _apply_indexed(op: Any, items: Floats, at: Places, beneath: int, start: int, stop: int) -> None:
    """Yank and shove go a row at a time, and each lane takes part as far down as its own index reaches.

    `beneath` counts the items under the top one.
    """
    lanes, top, index = unsigned_range(start, stop), np.int64(at.a), at.b
    deepest: Any = 0
    if beneath:
        for lane in lanes:
            deepest = max(deepest, np.int32(min(max(items[index, lane], 0.0), beneath)))
    if op == Op.YANKDUP:
        for lane in lanes:
            below = np.int32(min(max(items[index, lane], 0.0), deepest))
            items[np.uint64(top + 1), lane] = items[np.uint64(top - below), lane]
        return
    for turn in range(deepest):
        reach = turn + 1 if op == Op.SHOVE else deepest - turn
        lower, upper = np.uint64(top - reach), np.uint64(top + 1 - reach)
        for lane in lanes:
            under, over, moves = items[lower, lane], items[upper, lane], items[index, lane] >= reach
            items[lower, lane], items[upper, lane] = over if moves else under, under if moves else over
