"""Finds a node's value when a branch or a submission needs it.

A value is one operation on other values, in every lane. Relatives compute mostly the same things, so values are kept
from one program to the next, and nearly all are found rather than computed. Values that come out equal are merged,
so that a mutation which changes nothing does not make all that follows from it new.
"""

from typing import Any

import numpy as np

from ..kernels.arrays import Array, Floats, Ints
from ..kernels.bits import GOLDEN, ONE, scramble, unsigned_range
from ..kernels.calls import call_loop
from ..kernels.jit import called, inline, pasted
from .effects import from_numbers
from .instructions import FIXED, OPERAND_MASKS, Op
from .memory import KEPT_ELEMENTS, KEPT_NUMBERS, KEPT_VALUES, SLOTS, UNSET, WORDS, ZERO, Memory, Rules, is_vector, pack
from .tags import REGISTERS, tag_of
from .vectors import are_alike, change_vector, compare, float_bits, from_vector, resize


@inline
def add_value(memory: Memory, key: Any, rows: Any) -> Any:
    """A value that is true nowhere, with some rows of numbers set aside."""
    value = np.uint16(memory.values_used)
    memory.keys[value], memory.rows[value], memory.equals[value] = key, memory.rows_used, value
    memory.spans[value, 0] = memory.spans[value, 1] = memory.elements_used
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
    value = add_value(memory, key, 1)
    if op == Op.PASS_NUMBER or op == Op.MAKE_VECTOR:
        parts, row = memory.saved[node >> 2], memory.rows[value]
        for lane in range(numbers.shape[1]):
            numbers[row, lane] = a if op == Op.PASS_NUMBER else parts[REGISTERS]
        if op == Op.MAKE_VECTOR:
            vector = _add_elements(memory, value, np.int64(parts[REGISTERS]))
            for index in range(parts[REGISTERS]):
                vector[index] = memory.rows[memory.known[parts[index]]]
    else:
        _apply(memory, numbers, value, op, key >> 8 & 255, a, b, c)
    if not _merge(memory, numbers, value):
        note_truth(memory, numbers, value)


def elements_of(memory: Memory, value: Any) -> Array:
    return memory.elements[memory.spans[value, 0] : memory.spans[value, 1]]


_elements_of = pasted(elements_of)


@pasted
def _add_elements(memory: Memory, value: Any, longest: Any) -> Array:
    """Make the latest value a vector."""
    memory.elements_used += longest + 1
    memory.spans[value, 1], memory.elements[memory.elements_used - 1] = memory.elements_used, 0
    return _elements_of(memory, value)


@inline
def _merge(memory: Memory, numbers: Floats, value: Any) -> bool:
    """Give up the latest value for an earlier one with the same bits, and a vector's same rows, if there is one."""
    own, vector, total = numbers[memory.rows[value]], _elements_of(memory, value), np.uint64(0)
    for lane in unsigned_range(0, len(own)):
        total += float_bits(own[lane]) >> (lane & np.uint64(31))
    for row in vector:
        total = (total + row + ONE) * GOLDEN
    key = np.int64(scramble(total + GOLDEN)) << 8 | Op.CONTENTS.value
    slot = slot_of(memory, key)
    if not memory.slots[slot]:
        memory.slots[slot] = add_value(memory, key, 0)
        memory.equals[memory.slots[slot]] = value
        return False
    earlier = memory.equals[memory.slots[slot]]
    other = _elements_of(memory, earlier)
    alike = len(vector) == len(other) and are_alike(own, numbers[memory.rows[earlier]])
    for index in range(len(vector) if alike else 0):
        alike &= vector[index] == other[index]
    if alike:
        memory.equals[value] = earlier
        memory.rows_used, memory.elements_used = memory.rows[value], memory.spans[value, 0]
    return alike


@pasted
def _apply(memory: Memory, numbers: Floats, value: Any, op: int, place: int, a: int, b: int, c: int) -> None:
    first, second, third = numbers[memory.rows[a]], numbers[memory.rows[b]], numbers[memory.rows[c]]
    vector, new = _elements_of(memory, a), numbers[memory.rows[value]]
    if Op.USERS_1 <= op <= Op.USERS_3:
        call_loop(memory.loops[place], len(new), (first, second, third, new))
    elif op <= Op.HAS_ELEMENT:
        from_numbers(op, first, second, third, new, memory.integer_bound)
    elif op <= Op.DIFFERENT:
        compare(op, numbers, vector, _elements_of(memory, b), first, second, new)
    elif op < Op.MAKE_VECTOR:
        from_vector(op, numbers, vector, first, second, third, new)
    else:
        changed = _add_elements(memory, value, resize(op, first, second, new))
        for index in range(len(changed) - 1):  # an index that is new can share the row that is appended
            changed[index] = vector[index] if index < len(vector) - 1 else memory.rows[b]
        memory.rows_used = change_vector(op, numbers, vector, first, second, third, changed, memory.rows_used)


@inline
def load_cases(memory: Memory, numbers: Floats, rules: Rules, inputs: Floats, constants: Floats, cases: Ints) -> None:
    """Start afresh. Step `t` before the first has value t + 1: zero, and then each input and constant."""
    memory.values_used, memory.rows_used, memory.elements_used = 1, 0, 0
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
    is_full = memory.values_used > KEPT_VALUES or memory.elements_used > KEPT_ELEMENTS
    if is_full or memory.rows_used * numbers.shape[1] > KEPT_NUMBERS:
        _forget(memory, rules)


@inline
def _forget(memory: Memory, rules: Rules) -> None:
    memory.values_used, memory.rows_used, memory.elements_used = rules.first_step + 1, rules.first_step, 0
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
