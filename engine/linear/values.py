"""Values that are computed only when a branch or a submission needs them, which spares all dead code.

A register holds a node: an operation and the nodes that it reads. Step `t` owns nodes 4t to 4t + 3, of which the last
is its vector, so nothing is ever allocated and no program can outgrow the memory set aside for the step limit.
"""

from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array, Floats, Ints
from ..bits import unsigned_range
from ..jit import inline
from .effects import change_vector, from_numbers, from_vector, same_elements
from .instructions import OPERANDS, Op
from .tags import REGISTERS, tag_of

ZERO, UNSET = 0, 1
ALIKE = 2**15 - 1
"""In `known`: the same in every lane, and held in lane 0 alone."""
EVERYWHERE = ALIKE - 1


class Values(NamedTuple):
    nodes: Ints
    """Laid out as lines are, with the operands in place of the tags."""
    known: Array
    """How far along `lanes` a node has been computed. Paths run from left to right, so one bound is enough."""
    numbers: Floats
    """[node, lane]: a number, or a vector's length."""
    elements: Floats
    """[step, lane, index]"""
    saved: Array
    """[step]: the registers that a Call set aside, or the parts of a MakeVector followed by their count."""
    lanes: Array
    """The lanes, ordered so that each path's are one range. A last entry, 0, serves values that are alike."""
    wanted: Ints


@inline
def is_vector(node: Any) -> Any:
    return node & 3 == 3


@inline
def define(values: Values, node: Any, op: Any, a: Any, b: Any, c: Any) -> Any:
    values.nodes[np.uint64(node)] = np.int64(op) | np.int64(a) << 16 | np.int64(b) << 32 | np.int64(c) << 48
    values.known[np.uint64(node)] = 0
    return node


@inline
def lane_mask(values: Values, node: Any) -> Any:
    """And a lane with this to find where the node holds its value."""
    return np.uint16(0 if values.known[node] == ALIKE else 0xFFFF)


@inline
def demand(values: Values, node: Any, start: int, stop: int) -> None:
    """Compute a node, and first whatever it depends on, for `lanes[start:stop]`."""
    wanted, known = values.wanted, values.known
    wanted[0], top = node, np.int64(known[node] < stop)
    while top:
        node = np.uint64(wanted[top - 1])
        if known[node] >= stop:
            top -= 1
            continue
        packed, waiting, alike = values.nodes[node], top, True
        op, parts = packed & 255, values.saved[node >> 2]
        for index in range(parts[REGISTERS] if op == Op.MAKE_VECTOR else OPERANDS[op]):
            operand = parts[index] if op == Op.MAKE_VECTOR else tag_of(packed, index)
            wanted[top] = operand
            top += known[np.uint64(operand)] < stop
            alike &= known[np.uint64(operand)] == ALIKE
        if top == waiting:
            last = len(values.lanes) - 1
            _compute(values, node, packed, last if alike else start, last + 1 if alike else stop)
            known[node], top = ALIKE if alike else stop, top - 1


@inline
def _compute(values: Values, node: Any, packed: Any, start: int, stop: int) -> None:
    numbers, elements, lanes = values.numbers, values.elements, values.lanes
    op, a, b, c = packed & 255, tag_of(packed, 0), tag_of(packed, 1), tag_of(packed, 2)
    if op == Op.PASS_NUMBER or op == Op.IS_NUMBER or op == Op.IS_VECTOR:
        numbers[node, 0] = a if op == Op.PASS_NUMBER else is_vector(a) == (op == Op.IS_VECTOR)
        return
    if op == Op.MAKE_VECTOR:
        _make_vector(values, node, start, stop)
        return
    mask_a, mask_b, mask_c = lane_mask(values, a), lane_mask(values, b), lane_mask(values, c)
    if op <= Op.HAS_ELEMENT:
        for place in unsigned_range(start, stop):
            lane = lanes[place]
            numbers[node, lane] = from_numbers(
                op, numbers[a, lane & mask_a], numbers[b, lane & mask_b], numbers[c, lane & mask_c]
            )
        return
    for place in unsigned_range(start, stop):
        lane = lanes[place]
        first, second, third = numbers[a, lane & mask_a], numbers[b, lane & mask_b], numbers[c, lane & mask_c]
        vector = elements[a >> 2, lane & mask_a]
        if op <= Op.DIFFERENT:
            same = is_vector(a) == is_vector(b) and first == second
            if same and is_vector(a):
                same = same_elements(vector, elements[b >> 2, lane & mask_b], first)
            numbers[node, lane] = same == (op == Op.SAME)
        elif op < Op.MAKE_VECTOR:
            numbers[node, lane] = from_vector(op, vector, first, second, third)
        else:
            numbers[node, lane] = change_vector(op, vector, first, second, third, elements[node >> 2, lane])


@inline
def _make_vector(values: Values, node: Any, start: int, stop: int) -> None:
    step, lanes = node >> 2, values.lanes
    for index in range(values.saved[step, REGISTERS]):
        part = values.saved[step, index]
        mask = lane_mask(values, part)
        for place in unsigned_range(start, stop):
            values.elements[step, lanes[place], index] = values.numbers[part, lanes[place] & mask]
    for place in unsigned_range(start, stop):
        values.numbers[node, lanes[place]] = values.saved[step, REGISTERS]


@inline
def part_by(values: Values, node: Any, start: int, stop: int) -> int:
    """Move the lanes in which a known node is not 0 to the front, and return where they end."""
    lanes = values.lanes
    if values.known[node] == ALIKE:
        return stop if values.numbers[node, 0] != 0 else start
    middle = start
    for place in unsigned_range(start, stop):
        lane = lanes[place]
        lanes[place], lanes[np.uint64(middle)] = lanes[np.uint64(middle)], lane
        middle += values.numbers[node, lane] != 0
    return middle
