"""A program's modules and blocks.

The lines above the first ModuleDef belong to the last module, so a program is laid out rotated to start at its first
ModuleDef. Every body is then one range of positions.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from ..kernels.arrays import Array, Ints, record
from ..kernels.bits import count_bits
from ..kernels.jit import inline
from .instructions import MODULE_LINE, Op
from .tags import REGISTERS, TAG_MASK, tag_of

UNDECODED = 2**REGISTERS


class Line:
    """A line in its place. The rest is worked out when it first runs, and kept for the paths and passes that follow."""

    code: Annotated[int, np.int64]
    exit: Annotated[int, np.int32]
    """An opener's exit, or -1."""
    types: Annotated[int, np.uint32]
    """What follows holds while the vectors among the registers in `typed` are these."""
    typed: Annotated[int, np.uint16]
    source: Annotated[int, np.uint16]
    target_bit: Annotated[int, np.uint16]
    """The target among the working registers, or 0."""
    op: Annotated[int, np.uint16]
    """With the place of a user's instruction in its high byte."""
    target: Annotated[int, np.uint8]
    b: Annotated[int, np.uint8]
    c: Annotated[int, np.uint8]
    result: Annotated[int, np.uint8]


class Layout(NamedTuple):
    lines: Array
    heads: Ints
    """Where each ModuleDef stands, and then the program's length."""

    @staticmethod
    def empty(longest: int) -> Layout:
        return Layout(np.empty(longest + 1, record(Line)), np.empty(longest + 1, np.int64))


class Shape(NamedTuple):
    modules: int
    """The number of ModuleDefs."""
    last_line: int
    """Where the program's last line stands in the layout."""


@inline
def lay_out(layout: Layout, program: Ints) -> Shape:
    turn = 0
    while turn < len(program) and program[turn] & TAG_MASK != MODULE_LINE:
        turn += 1
    modules = _place(layout, program[turn:], 0, 0)
    _place(layout, program[:turn], len(program) - turn, modules)
    layout.heads[modules] = len(program)
    return Shape(modules, len(program) - 1 - (turn if modules else 0))


@inline
def _place(layout: Layout, codes: Ints, first: int, modules: int) -> int:
    for index in range(len(codes)):
        line = layout.lines[np.uint64(first + index)]
        line.code, line.exit, line.types = codes[index], -1, UNDECODED
        if codes[index] & TAG_MASK == MODULE_LINE:
            layout.heads[modules], modules = first + index, modules + 1
    return modules


@inline
def nearest_module(layout: Layout, modules: int, tag: Any) -> int:
    nearest, least = 0, 17
    for module in range(modules):
        distance = count_bits(np.uint64(tag ^ tag_of(layout.lines[layout.heads[module]].code, 0)))
        if distance < least:
            nearest, least = module, distance
    return nearest


@inline
def body(layout: Layout, shape: Shape, tag: Any) -> tuple[Any, Any]:
    """The start and end of the body of the module that a tag selects."""
    if not shape.modules:
        return 0, layout.heads[0]
    module = nearest_module(layout, shape.modules, tag)
    return layout.heads[module] + 1, layout.heads[module + 1]


@inline
def exit_of(layout: Layout, encodings: Array, shape: Shape, opener: int, end: int) -> Any:
    """Where a skipped block goes on. Both oddities are the original's, and its results rest on them."""
    (modules, last_line), line = shape, layout.lines[np.uint64(opener)]
    if line.exit < 0:
        # An opener on the last line guards nothing, and without a ModuleDef the search wraps round to the top.
        found, depth = opener + 1 if opener == last_line else end, 1
        for offset in range(1, 0 if opener == last_line else end - opener if modules else end):
            position = opener + offset - (end if opener + offset >= end else 0)
            op = encodings[layout.lines[np.uint64(position)].code & TAG_MASK].op
            depth += (Op.IF <= op <= Op.FOREACH) - np.int64(op == Op.CLOSE)
            if depth == 0:
                found = position + 1
                break
        line.exit = found
    return np.int64(line.exit)
