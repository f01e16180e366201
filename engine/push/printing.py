"""Values as text inside the kernel, as `print_` and `string_from` instructions write them."""

from typing import Any

import numpy as np

from ..kernels.arrays import Floats
from ..kernels.bits import unsigned_range
from ..kernels.jit import called, inline
from ..problems.handles import span_of
from ..problems.numerals import write_float, write_integer
from ..problems.values import ELEMENTS, TYPES
from .data_stacks import clamp
from .heap import copy_items
from .literals import spelled
from .operations import Stack

_QUOTE, _SPACE, _OPEN, _CLOSE = map(ord, '" []')
_ELEMENT_STACKS = np.array([TYPES.index(ELEMENTS.get(name, name)) for name in TYPES])
_AS_CHAR, _IN_A_STRING, _BOOLEANS = 0, 128, 256
_SPELLINGS = np.array(
    [
        [len(text), *text.ljust(10).encode()]
        for text in (
            *(spelled(chr(code), "char") for code in range(128)),
            *(spelled(chr(code), "string")[1:-1] for code in range(128)),
            *("false", "true"),
        )
    ],
    np.uint8,
)
"""A length, and then that many codes."""


@inline
def _spell(items: Floats, end: Any, row: Any) -> Any:
    spelling = _SPELLINGS[np.uint64(row)]
    for place in unsigned_range(0, spelling[0]):
        items[np.uint64(end) + place] = spelling[place + np.uint64(1)]
    return end + spelling[0]


@inline
def _write_atom(items: Floats, end: Any, stack: Any, value: Any, as_literal: Any) -> Any:
    if stack == Stack.INTEGER:
        return write_integer(items, end, np.int64(value))
    if stack == Stack.FLOAT:
        return write_float(items, end, clamp(value))
    if stack == Stack.CHAR and not as_literal:
        items[end] = value
        return end + 1
    if stack != Stack.STRING:
        return _spell(items, end, (_AS_CHAR if stack == Stack.CHAR else _BOOLEANS) + np.int64(value))
    start, stop = span_of(value)
    if not as_literal:
        return copy_items(items, start, stop, items, end)
    items[end], end = _QUOTE, end + 1
    for index in unsigned_range(start, stop):
        end = _spell(items, end, _IN_A_STRING + np.int64(items[index]))
    items[end] = _QUOTE
    return end + 1


@called
def write_value(items: Floats, end: Any, stack: Any, value: Any, as_literal: Any, limit: Any) -> Any:
    """Write at `items[end:]`, and return the new end. It gives up soon after passing `limit`."""
    is_vector = stack > Stack.STRING
    start, stop = span_of(value) if is_vector else (0, 1)
    items[end], end = _OPEN, end + is_vector
    for index in range(start, stop):
        if end > limit:
            break
        items[end] = _SPACE
        kind, element = (_ELEMENT_STACKS[stack], items[index]) if is_vector else (stack, value)
        end = _write_atom(items, end + (index > start), kind, element, as_literal or is_vector)
    items[end] = _CLOSE
    return end + is_vector
