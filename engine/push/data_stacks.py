"""What instructions do to the integer and boolean stacks, on a range of cases side by side.

A stack is a matrix with a row an item and a column (a lane) a case. Integers are held as doubles: everything within
±10^12 is exact there, as are the floors of quotients, and a product that is too large clamps to the right end.
"""

from typing import Any, NamedTuple

import numpy as np

from ..kernels.arrays import Array, Floats, Ints
from ..kernels.bits import unsigned_range
from ..kernels.jit import inline
from ..problems.problem import LARGEST_INTEGER
from .instructions import PRINT_LIMIT, Op, Question

_LARGEST = float(LARGEST_INTEGER)
_LONGEST_NUMBER = len(str(-LARGEST_INTEGER))


class Stacks(NamedTuple):
    integers: Floats
    booleans: Floats
    slots: Array
    """Lanes get shuffled as cases part ways. This is each lane's first place, by which the arrays below go."""
    inputs: Floats
    input_ops: Ints
    captured: Floats
    printed: Floats
    printed_counts: Ints
    printed_characters: Ints
    answers: Array


@inline
def _clamp(value: Any) -> Any:
    return min(max(value, -_LARGEST), _LARGEST)


@inline
def _characters(value: Any) -> int:
    count, bound = 2 if value < 0 else 1, 10.0
    while abs(value) >= bound:
        count, bound = count + 1, bound * 10
    return count


@inline
def ask(question: int, stacks: Stacks, depth: int, flags: int, start: int, stop: int, steps: int) -> int:
    """Put a question to each lane, and count the lanes that say yes."""
    integers, answers, lanes = stacks.integers, stacks.answers, unsigned_range(start, stop)
    top = np.uint64(depth - 1)
    if question == Question.NOT_ZERO:
        for lane in lanes:
            answers[lane] = integers[top, lane] != 0
    elif question == Question.POSITIVE:
        for lane in lanes:
            answers[lane] = integers[top, lane] > 0
    elif question == Question.UNEQUAL:
        for lane in lanes:
            answers[lane] = integers[top, lane] != integers[np.uint64(depth - 2), lane]
    elif question == Question.TRUE:
        if not flags:
            return 0
        for lane in lanes:
            answers[lane] = stacks.booleans[np.uint64(flags - 1), lane] != 0
    else:
        if steps * _LONGEST_NUMBER <= PRINT_LIMIT:
            return stop - start
        for lane in lanes:
            used = stacks.printed_characters[stacks.slots[lane]]
            answers[lane] = used + _characters(integers[top, lane]) <= PRINT_LIMIT
    count = 0
    for lane in lanes:
        count += answers[lane]
    return count


@inline
def part(stacks: Stacks, depth: int, flags: int, start: int, middle: int) -> None:
    """Move the lanes that said yes in front of `middle`."""
    integers, booleans, slots = stacks.integers, stacks.booleans, stacks.slots
    other = np.uint64(middle)
    for lane in unsigned_range(start, middle):
        if stacks.answers[lane]:
            continue
        while not stacks.answers[other]:
            other += np.uint64(1)
        slots[lane], slots[other] = slots[other], slots[lane]
        for row in range(depth):
            integers[row, lane], integers[row, other] = integers[row, other], integers[row, lane]
        for row in range(flags):
            booleans[row, lane], booleans[row, other] = booleans[row, other], booleans[row, lane]
        other += np.uint64(1)


@inline
def capture(op: int, stacks: Stacks, depth: int, row: int, start: int, stop: int) -> None:
    """Note the literals of the list that a counting loop builds."""
    for lane in unsigned_range(start, stop):
        slot, top = stacks.slots[lane], stacks.integers[depth - 1, lane]
        if op == Op.EXEC_DO_RANGE:
            index = stacks.integers[depth - 2, lane]
            stacks.captured[row, slot], stacks.captured[row + 1, slot] = index + (1 if top > index else -1), top
        else:
            stacks.captured[row, slot] = top - 1


@inline
def apply_data(op: int, value: int, stacks: Stacks, depth: int, flags: int, start: int, stop: int) -> None:
    """Write what a literal or data instruction gives. The caller checks its arguments and moves the stacks' tops."""
    integers, booleans, lanes = stacks.integers, stacks.booleans, unsigned_range(start, stop)
    # Instructions that both stacks have are written once, for `stack`. Its rows are c b a, with a on top.
    on_booleans = op == Op.BOOLEAN or op == Op.BOOLEAN_INPUT or Op.BOOLEAN_AND <= op <= Op.BOOLEAN_ROT
    stack, size = (booleans, flags) if on_booleans else (integers, depth)
    new, a, b, c = np.uint64(size), np.uint64(size - 1), np.uint64(size - 2), np.uint64(size - 3)
    new_flag = np.uint64(flags)

    if op == Op.INTEGER or op == Op.BOOLEAN or op == Op.INTEGER_STACKDEPTH:
        constant = float(depth if op == Op.INTEGER_STACKDEPTH else value)
        for lane in lanes:
            stack[new, lane] = constant
    elif op == Op.INPUT or op == Op.BOOLEAN_INPUT or op == Op.CAPTURED:
        source = stacks.captured if op == Op.CAPTURED else stacks.inputs
        for lane in lanes:
            stack[new, lane] = source[np.uint64(value), stacks.slots[lane]]
    elif op == Op.INTEGER_ADD or op == Op.INTEGER_SUB:
        sign = 1.0 if op == Op.INTEGER_ADD else -1.0
        for lane in lanes:
            stack[b, lane] = _clamp(stack[b, lane] + sign * stack[a, lane])
    elif op == Op.INTEGER_MULT:
        for lane in lanes:
            stack[b, lane] = _clamp(stack[b, lane] * stack[a, lane])
    elif op == Op.INTEGER_DIV:
        for lane in lanes:
            stack[b, lane] = np.trunc(stack[b, lane] / stack[a, lane])
    elif op == Op.INTEGER_MOD:
        for lane in lanes:
            stack[b, lane] -= stack[a, lane] * np.floor(stack[b, lane] / stack[a, lane])
    elif op == Op.INTEGER_MIN or op == Op.BOOLEAN_AND:
        for lane in lanes:
            stack[b, lane] = min(stack[b, lane], stack[a, lane])
    elif op == Op.INTEGER_MAX or op == Op.BOOLEAN_OR:
        for lane in lanes:
            stack[b, lane] = max(stack[b, lane], stack[a, lane])
    elif op == Op.INTEGER_DUP or op == Op.BOOLEAN_DUP:
        for lane in lanes:
            stack[new, lane] = stack[a, lane]
    elif op == Op.INTEGER_SWAP or op == Op.BOOLEAN_SWAP:
        for lane in lanes:
            stack[b, lane], stack[a, lane] = stack[a, lane], stack[b, lane]
    elif op == Op.INTEGER_ROT or op == Op.BOOLEAN_ROT:
        for lane in lanes:
            stack[c, lane], stack[b, lane], stack[a, lane] = stack[b, lane], stack[a, lane], stack[c, lane]
    elif op == Op.INTEGER_YANK or op == Op.INTEGER_YANKDUP or op == Op.INTEGER_SHOVE:
        _apply_indexed(op, integers, depth, start, stop)
    elif op == Op.INTEGER_INC or op == Op.INTEGER_DEC:
        change = 1.0 if op == Op.INTEGER_INC else -1.0
        for lane in lanes:
            stack[a, lane] = _clamp(stack[a, lane] + change)
    elif Op.INTEGER_EQ <= op <= Op.INTEGER_GTE or op == Op.BOOLEAN_XOR or op == Op.BOOLEAN_EQ:
        if_less, if_equal, if_greater = _comparison(op)
        result = b if on_booleans else new_flag
        for lane in lanes:
            left, right = stack[b, lane], stack[a, lane]
            booleans[result, lane] = if_less if left < right else if_equal if left == right else if_greater
    elif op == Op.BOOLEAN_NOT:
        for lane in lanes:
            stack[a, lane] = 1 - stack[a, lane]
    elif op == Op.INTEGER_FROMBOOLEAN:
        for lane in lanes:
            stack[new, lane] = booleans[np.uint64(flags - 1), lane]
    elif op == Op.BOOLEAN_FROMINTEGER:
        for lane in lanes:
            booleans[new_flag, lane] = stack[a, lane] != 0
    elif op == Op.PRINT_INTEGER:
        for lane in lanes:
            slot = stacks.slots[lane]
            stacks.printed[slot, stacks.printed_counts[slot]] = stack[a, lane]
            stacks.printed_counts[slot] += 1
            stacks.printed_characters[slot] += _characters(stack[a, lane])


@inline
def _comparison(op: int) -> tuple[float, float, float]:
    """A comparison's result when the second item is less than, equal to and greater than the top one."""
    return (
        1.0 if op == Op.INTEGER_LT or op == Op.INTEGER_LTE or op == Op.BOOLEAN_XOR else 0.0,
        0.0 if op == Op.INTEGER_LT or op == Op.INTEGER_GT or op == Op.BOOLEAN_XOR else 1.0,
        1.0 if op == Op.INTEGER_GT or op == Op.INTEGER_GTE or op == Op.BOOLEAN_XOR else 0.0,
    )


@inline
def _apply_indexed(op: int, stack: Floats, depth: int, start: int, stop: int) -> None:
    """Yank and shove go a row at a time, and each lane takes part as far down as its own index reaches."""
    lanes, index = unsigned_range(start, stop), np.uint64(depth - 1)
    deepest: Any = 0
    if depth > 2:
        for lane in lanes:
            deepest = max(deepest, np.int32(min(max(stack[index, lane], 0.0), depth - 2.0)))
    if op == Op.INTEGER_YANKDUP:
        for lane in lanes:
            below = np.int32(min(max(stack[index, lane], 0.0), deepest))
            stack[index, lane] = stack[np.uint64(depth - 2 - below), lane]
        return
    for turn in range(deepest):
        reach = turn + 1 if op == Op.INTEGER_SHOVE else deepest - turn
        lower, upper = np.uint64(depth - 2 - reach), np.uint64(depth - 1 - reach)
        for lane in lanes:
            under, over, moves = stack[lower, lane], stack[upper, lane], stack[index, lane] >= reach
            stack[lower, lane], stack[upper, lane] = over if moves else under, under if moves else over
