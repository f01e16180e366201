"""Computes a new value in every lane."""

from typing import Any

import numpy as np

from ..arrays import Floats
from ..bits import unsigned_range
from ..jit import inline, pasted
from .effects import change_vector, from_numbers, from_vector, same_elements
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
    elif op <= Op.HAS_ELEMENT:
        from_numbers(op, numbers[memory.rows[a]], numbers[memory.rows[b]], numbers[memory.rows[c]], numbers[row])
    else:
        _with_vectors(memory, numbers, row, op, a, b, c)
    note_truth(memory, numbers, value)
    return value


@inline
def _with_vectors(memory: Memory, numbers: Floats, row: Any, op: int, a: int, b: int, c: int) -> None:
    first, second, third = numbers[memory.rows[a]], numbers[memory.rows[b]], numbers[memory.rows[c]]
    of_a, of_b, of_new = numbers[memory.rows[a] + 1 :], numbers[memory.rows[b] + 1 :], numbers[row + 1 :]
    for lane in range(numbers.shape[1]):
        vector = of_a[:, lane]
        if op <= Op.DIFFERENT:
            same = (memory.heights[a] > 1) == (memory.heights[b] > 1) and first[lane] == second[lane]
            if same and memory.heights[a] > 1:
                same = same_elements(vector, of_b[:, lane], first[lane])
            numbers[row, lane] = same == (op == Op.SAME)
        elif op < Op.MAKE_VECTOR:
            numbers[row, lane] = from_vector(op, vector, first[lane], second[lane], third[lane])
        else:
            numbers[row, lane] = change_vector(op, vector, first[lane], second[lane], third[lane], of_new[:, lane])
