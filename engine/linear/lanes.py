"""Computes a new value in every lane."""

from typing import Any

import numpy as np

from ..arrays import Floats
from ..bits import unsigned_range
from ..jit import inline, pasted
from .effects import change_vector, compare, from_numbers, from_vector
from .instructions import Op
from .memory import WORDS, Memory
from .tags import REGISTERS, tag_of


@inline
def add_value(memory: Memory, key: Any, rows: Any) -> Any:
    """A value that is true nowhere, with some rows of numbers set aside."""
    value = np.uint16(memory.values_used)
    memory.keys[value], memory.rows[value], memory.heights[value] = key, memory.rows_used, rows
    for word in range(WORDS):
        memory.truths[value, word] = 0
    memory.values_used += 1
    memory.rows_used += rows
    return value


@inline
def note_truth(memory: Memory, numbers: Floats, value: Any) -> None:
    lanes = numbers[memory.rows[value]]
    for first in range(0, len(lanes), 64):
        truth = np.uint64(0)
        for lane in unsigned_range(0, min(64, len(lanes) - first)):
            truth |= np.uint64(lanes[np.uint64(first) + lane] != 0) << lane
        memory.truths[value, first >> 6] = truth


@pasted
def compute(memory: Memory, numbers: Floats, key: Any, node: Any) -> Any:
    op, a, b, c = key & 255, tag_of(key, 0), tag_of(key, 1), tag_of(key, 2)
    if op == Op.SUBMIT_ITEM:
        return add_value(memory, key, 0)
    parts, height = memory.saved[node >> 2], 1
    if op >= Op.MAKE_VECTOR:
        height = 2 + parts[REGISTERS] if op == Op.MAKE_VECTOR else memory.heights[a] + (op == Op.APPEND)
    value = add_value(memory, key, height)
    row = memory.rows[value]
    if op == Op.PASS_NUMBER or op == Op.MAKE_VECTOR:
        for lane in range(numbers.shape[1]):
            numbers[row, lane] = a if op == Op.PASS_NUMBER else parts[REGISTERS]
        for index in range(height - 2):
            part = memory.rows[memory.known[parts[index]]]
            for lane in range(numbers.shape[1]):
                numbers[row + 1 + index, lane] = numbers[part, lane]
    else:
        _apply(memory, numbers, value, op, a, b, c)
    note_truth(memory, numbers, value)
    return value


@pasted
def _apply(memory: Memory, numbers: Floats, value: Any, op: int, a: int, b: int, c: int) -> None:
    row, row_a, row_b = memory.rows[value], memory.rows[a], memory.rows[b]
    first, second, third, new = numbers[row_a], numbers[row_b], numbers[memory.rows[c]], numbers[row]
    vector = numbers[row_a + 1 : row_a + memory.heights[a]]
    if op <= Op.HAS_ELEMENT:
        from_numbers(op, first, second, third, new, memory.integer_bound)
    elif op <= Op.DIFFERENT:
        compare(op, vector, numbers[row_b + 1 : row_b + memory.heights[b]], first, second, new)
    elif op < Op.MAKE_VECTOR:
        from_vector(op, vector, first, second, third, new)
    else:
        change_vector(op, vector, first, second, third, numbers[row + 1 :], new)
