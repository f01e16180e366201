"""Levenshtein distances, by Myers's bit-parallel method (1999).

An answer that meets many outputs is first *entered* in a table, which has a row for each block of 64 elements and a
column for each *symbol*. A cell says where in that block the symbol stands. A character is its own symbol. Any other
element's symbol is its place among the `keys`, a hash table of the answer's elements.
"""

from typing import Any

import numpy as np

from ..kernels.arrays import Array, Floats
from ..kernels.bits import GOLDEN, ONE, bit, count_bits, unsigned_range
from ..kernels.jit import inline

CHARACTERS = 128
_ALL = ~np.uint64(0)


@inline
def _symbol(element: float, keys: Floats) -> Any:
    """Text needs no keys. An element that is not among them gets a free place, which holds NaN."""
    if not len(keys):
        return np.uint64(np.int64(element) & CHARACTERS - 1)
    word, last = np.float64(element + 0.0).view(np.uint64), np.uint64(len(keys) - 1)
    place = (word ^ word >> np.uint64(32)) * GOLDEN >> np.uint64(40) & last
    while keys[place] != element and keys[place] == keys[place]:
        place = place + ONE & last
    return place


@inline
def enter(answer: Floats, table: Array, keys: Floats) -> None:
    for block in range(len(answer) + 63 >> 6):
        for symbol in range(table.shape[1]):
            table[block, symbol] = 0
    for place in range(len(keys)):
        keys[place] = np.nan
    for row in range(len(answer)):
        symbol = _symbol(answer[row], keys)
        table[row >> 6, symbol] |= bit(row)
        if len(keys):
            keys[symbol] = answer[row]


@inline
def shared_prefix(first: Floats, second: Floats) -> int:
    for index in unsigned_range(0, min(len(first), len(second))):
        if first[index] != second[index]:
            return np.int64(index)  # type: ignore[return-value]
    return min(len(first), len(second))


@inline
def edit_distance(output: Floats, answer: Floats, table: Array, keys: Floats, carries: Array) -> int:
    """`answer` has been entered, and `carries` is as long as any output."""
    shared = shared_prefix(output, answer)
    if shared == min(len(output), len(answer)):
        return max(len(output), len(answer)) - shared
    rest, first, last = output[shared:], shared >> 6, len(answer) - 1 >> 6
    if first == last:
        return len(rest) + _sweep(rest, table[first], keys, shared & 63, len(answer) - 64 * first, carries, False)
    for column in range(len(rest)):
        carries[column] = 1
    distance = len(rest)
    for block in range(first, last + 1):
        skipped, height = max(shared - 64 * block, 0), min(len(answer) - 64 * block, 64)
        distance += _sweep(rest, table[block], keys, skipped, height, carries, True)
    return distance


@inline
def _sweep(output: Floats, places: Array, keys: Floats, skipped: int, height: int, carries: Array, chained: Any) -> int:
    """How much the last column grows over a block's rows from `skipped` up to `height`."""
    rows = _ALL >> np.uint64(64 - height + skipped)
    last = bit(height - skipped - 1)
    rises, falls = _ALL, np.uint64(0)
    for column in range(len(output)):
        equal = places[_symbol(output[column], keys)] >> np.uint64(skipped)
        carry = carries[column] if chained else 1
        # Far into a long output, few elements bring it any nearer, and the others leave the differences as they are.
        if (rises | equal & ~falls) & rows or carry != 1:
            rises, falls, up, down = _next_column(equal, rises, falls, carry)
            if chained:
                carries[column] = np.int64((up & last) != 0) - np.int64((down & last) != 0)
            elif falls & rows == rows:  # the whole answer has come by
                break
    return count_bits(rises & rows) - count_bits(falls & rows)


@inline
def direct_distance(items: Floats, answer: Floats, carries: Array) -> int:
    """Without a table, for an answer that meets only one output."""
    shared = shared_prefix(items, answer)
    if shared == min(len(items), len(answer)):
        return max(len(items), len(answer)) - shared
    for column in unsigned_range(shared, len(items)):
        carries[column] = 1
    for first in range(shared, len(answer), 64):
        _advance_block(items[shared:], answer[first : first + 64], carries[shared:])
    distance = len(answer) - shared
    for column in unsigned_range(shared, len(items)):
        distance += carries[column]
    return distance


@inline
def _advance_block(items: Floats, block: Floats, carries: Array) -> None:
    """Turn the differences along the row above a block of the table into those along its last row."""
    least, greatest = block[0], block[0]
    for element in block:
        least, greatest = min(least, element), max(greatest, element)
    last = bit(len(block) - 1)
    rises, falls = ~np.uint64(0), np.uint64(0)
    for column in range(len(items)):
        equal = np.uint64(0)
        if least <= items[column] <= greatest:
            for row in range(len(block)):
                equal |= np.uint64(block[row] == items[column]) << np.uint64(row)
        rises, falls, up, down = _next_column(equal, rises, falls, carries[column])
        carries[column] = np.int64((up & last) != 0) - np.int64((down & last) != 0)


@inline
def _next_column(equal: Any, rises: Any, falls: Any, carry: Any) -> tuple[Any, Any, Any, Any]:
    """One step of Myers's method, with a bit for each row of a block. `carry` is the difference along the row above.

    Returns the rows where the new column rises and falls from the row above, and where it is up and down on the old.
    """
    carry_up, carry_down = np.uint64(carry > 0), np.uint64(carry < 0)
    vertical = equal | falls
    equal |= carry_down
    horizontal = (((equal & rises) + rises) ^ rises) | equal
    up, down = falls | ~(horizontal | rises), rises & horizontal
    up_above, down_above = up << ONE | carry_up, down << ONE | carry_down
    return down_above | ~(vertical | up_above), up_above & vertical, up, down
