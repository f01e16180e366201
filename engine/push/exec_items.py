"""The instructions that treat exec as one more stack: they reach into it, and compare or print its items."""

from typing import Any

import numpy as np

from ..kernels.arrays import Array, Floats, Ints
from ..kernels.bits import unsigned_range
from ..kernels.jit import called, inline
from ..problems.decimals import decimal_value
from ..problems.values import TYPES
from .exec_stack import ITEM, NEXT, POINTS, Exec, pile_up, take
from .heap import Heap, copy_items
from .instructions import (
    CAPTURED_ROWS,
    CLOSE,
    GIVES_TO,
    IN,
    INPUT,
    LIST,
    NUMBERS,
    OP,
    OPEN,
    ROW_BITS,
    ROW_MASK,
    TABLE,
    row_of,
    user_place,
)
from .operations import Op, Stack
from .printing import write_value
from .sequences import same

_row_of, _user_place, _decimal_value = inline(row_of), inline(user_place), inline(decimal_value)
_ROW_COUNT = len(TABLE)
_CAPTURED_ROWS = np.array([CAPTURED_ROWS.get(name, 0) for name in TYPES])
_SPACE, _OPEN, _CLOSE = map(ord, " ()")
_NO_LITERAL = -1


@inline
def points_of(cells: Array, item: Any) -> Any:
    return 1 + cells[item >> ROW_BITS if item & ROW_MASK == LIST else 0, POINTS]


@called
def spell_out(cells: Array, item: Any, tokens: Ints, rests: Ints) -> tuple[Any, Any]:
    """Write an item as a program's tokens. Returns their number, and whether any of them differs between cases."""
    count = depth = 0
    varies = False
    while True:
        is_list = item & ROW_MASK == LIST
        tokens[count], rests[depth] = OPEN if is_list else item, item >> ROW_BITS
        count, depth = count + 1, depth + is_list
        varies |= NUMBERS[item & ROW_MASK, OP] == Op.CAPTURED
        while depth and not rests[depth - 1]:
            tokens[count], count, depth = CLOSE, count + 1, depth - 1
        if not depth:
            return count, varies
        item, rests[depth - 1] = cells[rests[depth - 1], ITEM], cells[rests[depth - 1], NEXT]


@inline
def _literal(code: Any, heap: Heap, captured: Floats, slot: Any) -> tuple[Any, Any]:
    """A token's stack and value in one case."""
    numbers, value = NUMBERS[code & ROW_MASK], code >> ROW_BITS
    if numbers[OP] == Op.CAPTURED:
        return np.int64(numbers[GIVES_TO]), captured[value, slot]
    if numbers[OP] == Op.DECIMAL:
        return np.int64(numbers[GIVES_TO]), _decimal_value(value)
    if numbers[OP] == Op.LITERAL:
        return np.int64(numbers[GIVES_TO]), heap.literals[value]
    return np.int64(numbers[GIVES_TO]) if numbers[OP] == Op.CONSTANT else _NO_LITERAL, float(value)


@inline
def are_equal(heap: Heap, count: Any, captured: Floats, slot: Any) -> Any:
    """Whether the two items that are spelled out are equal."""
    for place in range(count):
        one, other = heap.tokens[0, place], heap.tokens[1, place]
        if one != other:
            (stack, a), (other_stack, b) = _literal(one, heap, captured, slot), _literal(other, heap, captured, slot)
            if stack == _NO_LITERAL or stack != other_stack:
                return False
            if a != b and (stack < Stack.STRING or not same(heap.items, a, b, stack == Stack.VECTOR_STRING)):
                return False
    return True


@inline
def write_item(heap: Heap, count: Any, captured: Floats, slot: Any, free: Any, limit: Any) -> Any:
    """Write the text of the item that is spelled out, and return its end. It gives up soon after passing `limit`."""
    items, end, before = heap.items, free, OPEN
    for code in heap.tokens[0, :count]:
        if end > limit:
            break
        items[end] = _SPACE
        end, before = end + (before != OPEN and code != CLOSE), code
        if code == OPEN or code == CLOSE:
            items[end], end = _OPEN if code == OPEN else _CLOSE, end + 1
            continue
        stack, value = _literal(code, heap, captured, slot)
        is_input, as_literal = code & ROW_MASK == INPUT, count > 1 and stack != _NO_LITERAL
        if stack == _NO_LITERAL:
            name = IN if is_input else _row_of(code) if _user_place(code) < 0 else _ROW_COUNT + _user_place(code)
            stack, value = np.int64(Stack.STRING.value), heap.names[name]
        end = write_value(items, end, stack, value, as_literal, limit)
        if is_input:
            end = write_value(items, end, np.int64(Stack.INTEGER.value), (code >> ROW_BITS) + 1.0, as_literal, limit)
    return end


@inline
def rearranged(op: Any, cells: Array, pile: Array, stack: Exec, count: Any) -> Exec:
    """Yank, shove or copy items. `count` is a depth or a number of copies, and is known to be within the stack."""
    pile_up(cells, pile, stack)
    size, top = stack.size, stack.size - 1
    if op == Op.EXEC_YANK:
        cell = pile[top - count]
        pile[copy_items(pile, size - count, size, pile, top - count)] = cell
    elif op == Op.EXEC_SHOVE:
        cell = pile[top]
        copy_items(pile, top - count, top, pile, size - count)
        pile[top - count] = cell
    elif op == Op.EXEC_DUP_ITEMS:
        size = copy_items(pile, size - count, size, pile, size)
    elif op == Op.EXEC_DUP_TIMES:
        cell, size = pile[top], top + count
        for place in unsigned_range(top, size):
            pile[place] = cell
    else:
        pile[size], size = pile[count if op == Op.EXEC_DEEPDUP else top - count], size + 1
    return Exec(0, 0, stack.free, size)


@inline
def iterated(cells: Array, pile: Array, stack: Exec, iterator: Any, subject: Any, length: Any, captured: Any) -> Exec:
    """The next turn of a loop over a sequence, whose other elements are in row `captured`."""
    body, (cursor, outer, free, size) = take(cells, pile, stack)
    items = body, iterator, captured << ROW_BITS | _CAPTURED_ROWS[subject], body
    count = len(items) if length > 1 else length
    for place in unsigned_range(0, count):
        cells[np.uint64(free), ITEM], cells[np.uint64(free), NEXT] = items[place], cursor
        cursor, free = free, free + 1
    return Exec(cursor, outer, free, size + count)
