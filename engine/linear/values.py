"""Finds a node's value when a branch or a submission needs it.

A value is one operation on other values, in every lane. Relatives compute mostly the same things, so values are kept
from one program to the next, and nearly all are found rather than computed. Values that come out equal are merged,
so that a mutation which changes nothing does not make all that follows from it new.
"""

from typing import Any

import numpy as np

from ..kernels.arrays import Floats, Ints
from ..kernels.bits import GOLDEN, scramble, unsigned_range
from ..kernels.calls import call_loop
from ..kernels.jit import called, inline, pasted
from .effects import change_vector, compare, from_numbers, from_vector
from .instructions import FIXED, OPERAND_MASKS, Op
from .memory import KEPT_NUMBERS, KEPT_VALUES, SLOTS, UNSET, WORDS, ZERO, Memory, Rules, is_vector, pack
from .tags import REGISTERS, tag_of


@inline
def add_value(memory: Memory, key: Any, rows: Any) -> Any:
    """A value that is true nowhere, with some rows of numbers set aside."""
    value = np.uint16(memory.values_used)
    memory.keys[value], memory.rows[value], memory.heights[value] = key, memory.rows_used, rows
    memory.equals[value] = value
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
def _compute(memory: Memory, numbers: Floats, key: Any, node: Any) -> None:
    op, a, b, c = key & 255, tag_of(key, 0), tag_of(key, 1), tag_of(key, 2)
    if op == Op.SUBMIT_ITEM:
        add_value(memory, key, 0)
        return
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
        _apply(memory, numbers, value, op, key >> 8 & 255, a, b, c)
    if not _merge(memory, numbers, value):
        note_truth(memory, numbers, value)


@pasted
def _filled_rows(memory: Memory, numbers: Floats, value: Any) -> Floats:
    """All but a vector's spare one."""
    return numbers[memory.rows[value] : memory.rows[value] + max(memory.heights[value] - 1, 1)]


@inline
def _bits(number: Any) -> Any:
    return np.float64(number).view(np.uint64)


@inline
def _merge(memory: Memory, numbers: Floats, value: Any) -> bool:
    """Give up the latest value for an earlier one with the same bits, if there is one."""
    own, lanes, total = _filled_rows(memory, numbers, value), unsigned_range(0, numbers.shape[1]), np.uint64(0)
    for row in range(len(own)):
        for lane in lanes:
            total += _bits(own[row, lane]) >> (lane & np.uint64(31))
        total = scramble(total + GOLDEN)
    key = np.int64(total) << 8 | Op.CONTENTS.value
    slot = slot_of(memory, key)
    if not memory.slots[slot]:
        memory.slots[slot] = add_value(memory, key, 0)
        memory.equals[memory.slots[slot]] = value
        return False
    earlier = memory.equals[memory.slots[slot]]
    other, differences = _filled_rows(memory, numbers, earlier), memory.heights[value] ^ memory.heights[earlier]
    for row in range(0 if differences else len(own)):
        for lane in lanes:
            differences |= _bits(own[row, lane]) ^ _bits(other[row, lane])
    if not differences:
        memory.equals[value] = earlier
        memory.rows_used -= memory.heights[value]
    return not differences


@pasted
def _apply(memory: Memory, numbers: Floats, value: Any, op: int, place: int, a: int, b: int, c: int) -> None:
    row, row_a, row_b = memory.rows[value], memory.rows[a], memory.rows[b]
    first, second, third, new = numbers[row_a], numbers[row_b], numbers[memory.rows[c]], numbers[row]
    vector = numbers[row_a + 1 : row_a + memory.heights[a]]
    if Op.USERS_1 <= op <= Op.USERS_3:
        call_loop(memory.loops[place], len(new), (first, second, third, new))
    elif op <= Op.HAS_ELEMENT:
        from_numbers(op, first, second, third, new, memory.integer_bound)
    elif op <= Op.DIFFERENT:
        compare(op, vector, numbers[row_b + 1 : row_b + memory.heights[b]], first, second, new)
    elif op < Op.MAKE_VECTOR:
        from_vector(op, vector, first, second, third, new)
    else:
        change_vector(op, vector, first, second, third, numbers[row + 1 :], new)


@inline
def load_cases(memory: Memory, numbers: Floats, rules: Rules, inputs: Floats, constants: Floats, cases: Ints) -> None:
    """Start afresh. Step `t` before the first has value t + 1: zero, and then each input and constant."""
    memory.values_used, memory.rows_used = 1, 0
    for step in range(rules.first_step):
        value, row = add_value(memory, 0, 1), step - 1
        lanes = numbers[step]
        for lane in range(len(cases)):
            lanes[lane] = (
                0 if row < 0 else inputs[row, cases[lane]] if row < len(inputs) else constants[row - len(inputs)]
            )
        note_truth(memory, numbers, value)
        memory.known[4 * step] = value
        if step:
            memory.registers[FIXED + row] = 4 * step
    memory.known[UNSET] = memory.known[ZERO]
    _forget(memory, rules)


@inline
def make_room(memory: Memory, numbers: Floats, rules: Rules) -> None:
    """Called before each path, since beyond these bounds there is room for one path only."""
    if memory.values_used > KEPT_VALUES or memory.rows_used * numbers.shape[1] > KEPT_NUMBERS:
        _forget(memory, rules)


@inline
def _forget(memory: Memory, rules: Rules) -> None:
    memory.values_used, memory.rows_used = rules.first_step + 1, rules.first_step
    for slot in range(SLOTS):
        memory.slots[slot] = 0
    for node in unsigned_range(4 * rules.first_step, 4 * rules.last_step):
        memory.known[node] = 0


@pasted
def value_of(memory: Memory, numbers: Floats, node: Any) -> Any:
    if not memory.known[np.uint64(node)]:
        _resolve(memory, numbers, np.int64(node))
    return memory.known[np.uint64(node)]


@inline
def slot_of(memory: Memory, key: Any) -> Any:
    """Where the value with this key is, or else where it would go."""
    slot = np.uint16(np.uint64(key) * GOLDEN >> np.uint64(48))
    while memory.slots[slot] and memory.keys[memory.slots[slot]] != key:
        slot = np.uint16(slot + 1)
    return slot


@called
def _resolve(memory: Memory, numbers: Floats, root: Any) -> None:
    """Make a node known, and first whatever it depends on."""
    node, depth = np.uint16(root), 0
    while True:
        key, unknown = _key(memory, node)
        if unknown:
            memory.wanted[depth & 0xFFFF] = node
            node, depth = np.uint16(unknown), depth + 1
            continue
        slot = slot_of(memory, key)
        if not memory.slots[slot]:
            memory.slots[slot] = memory.values_used  # at once, as merging may take a slot too
            _compute(memory, numbers, key, np.int64(node))
        memory.known[node] = memory.equals[memory.slots[slot]]
        if not depth:
            return
        depth -= 1
        node = memory.wanted[depth & 0xFFFF]


@inline
def _key(memory: Memory, node: Any) -> tuple[Any, Any]:
    """The key of a node's value, and one of its operands that is not known yet, or 0 if all are."""
    packed, known = memory.nodes[node], memory.known
    op = packed & 255
    if op == Op.MAKE_VECTOR:
        parts, total = memory.saved[node >> 2], GOLDEN
        for index in range(parts[REGISTERS]):
            if not known[parts[index]]:
                return 0, np.int64(parts[index])
            total = scramble(total + np.uint64(known[parts[index]]))
        return np.int64(total) << 8 | op, 0
    if Op.PASS_NUMBER <= op <= Op.IS_VECTOR:
        a = tag_of(packed, 0)
        return pack(Op.PASS_NUMBER, a if op == Op.PASS_NUMBER else is_vector(a) == (op == Op.IS_VECTOR), 0, 0), 0
    packed &= OPERAND_MASKS[op]
    a, b, c = tag_of(packed, 0), tag_of(packed, 1), tag_of(packed, 2)
    unknown = a if not known[a] else b if not known[b] else c if not known[c] else 0
    return pack(packed & 0xFFFF, known[a], known[b], known[c]), unknown
