"""What typed Push needs beside its stacks. A string or a vector on a stack is a handle into the heap's `items`."""

from typing import Any, NamedTuple

import numpy as np
from numba import int64
from numba.core import cgutils
from numba.extending import intrinsic

from ..kernels.arrays import Array, Floats, Ints
from ..kernels.bits import unsigned_range
from ..kernels.jit import called
from ..problems.handles import handle_of, span_of
from ..problems.values import LONGEST
from .instructions import SLOTS
from .literals import Literals
from .operations import Stack

MOST_ITEMS = 2**24
"""A run that has made this many elements makes no more: those instructions then do nothing."""
MOST_SHARED_ITEMS = 2**22
"""Cases that make more between them run again, one at a time."""
SLACK = 4 * LONGEST
"""One instruction writes no more than this before it sees that its result is too long."""
MOST_ON_A_STACK = 40_000
"""An instruction does nothing if it would push many items beyond this, or reach into an exec that is so full."""

USED, LIMIT, OVERFLOWED, FIXED = range(4)


class Heap(NamedTuple):
    items: Floats
    marks: Ints
    """How many items are used, how many may be, whether that was too few, and how many are the literals'."""
    literals: Floats
    names: Floats
    """Each row's name as a string, and then those of the users' instructions."""
    results: Floats
    """What an instruction would give in each lane."""
    text: Floats
    """What each case has printed."""
    outputs: Floats
    """[slot, case]"""
    output_stacks: Array
    """The stack that each of those came from, or -1."""
    tokens: Ints
    """Room to spell out two exec items, and the lists that are open meanwhile."""

    @staticmethod
    def empty(literals: Literals, lanes: int, input_items: int, points: int) -> Heap:
        """`points` is the most that an exec item can have."""
        names, values, first_items = literals.packed()
        items = np.empty(len(first_items) + input_items + MOST_ITEMS + SLACK)
        items[: len(first_items)] = first_items
        return Heap(
            items,
            np.array([0, 0, 0, len(first_items)]),
            np.array(values, np.float64),
            np.array(names),
            np.empty(lanes),
            np.empty((lanes, LONGEST)),
            np.empty((SLOTS, lanes)),
            np.empty((SLOTS, lanes), np.int64),
            np.empty((3, 2 * points + 2), np.int64),
        )


@intrinsic  # type: ignore[untyped-decorator]
def copy_items(context: Any, source: Any, start: Any, stop: Any, target: Any, end: Any) -> Any:
    """Copy `source[start:stop]` to `target[end:]`, and return the new end. Loops would take far longer to compile."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        source, target = (context.make_array(signature.args[at])(context, builder, arguments[at]) for at in (0, 3))
        count = builder.sub(arguments[2], arguments[1])
        places = builder.gep(target.data, [arguments[4]]), builder.gep(source.data, [arguments[1]])
        cgutils.raw_memmove(builder, *places, count, signature.args[0].dtype.bitwidth // 8)
        return builder.add(arguments[4], count)

    return int64(source, int64, int64, target, int64), generate


@called
def copy_value(source: Floats, value: float, stack: Any, target: Floats, end: Any, limit: Any) -> tuple[float, Any]:
    """A sequence's handle in `target`, and the new end. Strings in a vector that would pass `limit` give NaN."""
    start, stop = span_of(value)
    after = end + stop - start
    copy_items(source, start, stop, target, end)
    last = after
    for index in unsigned_range(end, after if stack == Stack.VECTOR_STRING else end):
        start, stop = span_of(target[index])
        if last + stop - start > limit:
            return np.nan, end
        target[index], last = handle_of(last, last + stop - start), copy_items(source, start, stop, target, last)
    return handle_of(end, after), last
