"""A program's modules and blocks.

The lines above the first ModuleDef belong to the last module, so a program is laid out rotated to start at its first
ModuleDef. Every body is then one range of positions.
"""

from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array, Ints
from ..bits import count_bits
from ..jit import inline
from ..population import copy_span
from .instruction_set import OP
from .instructions import MODULE_LINE, Op
from .tags import TAG_MASK, tag_of


class Layout(NamedTuple):
    lines: Ints
    exits: Ints
    """Each opener's exit, or -1 until it is needed."""
    heads: Ints
    """Where each ModuleDef stands, and then the program's length."""

    @staticmethod
    def empty(longest: int) -> "Layout":
        return Layout(*(np.empty(longest + 1, np.int64) for _ in Layout._fields))


@inline
def lay_out(layout: Layout, program: Ints) -> tuple[int, int]:
    """Returns the number of ModuleDefs, and the position of the program's last line."""
    modules = 0
    for index in range(len(program)):
        layout.heads[modules] = index
        layout.exits[index] = -1
        modules += program[index] & TAG_MASK == MODULE_LINE
    turn = layout.heads[0] if modules else 0
    copy_span(program, 0, turn, layout.lines, copy_span(program, turn, len(program), layout.lines, 0))
    for module in range(modules):
        layout.heads[module] -= turn
    layout.heads[modules] = len(program)
    return modules, len(program) - 1 - turn


@inline
def nearest_module(layout: Layout, modules: int, tag: Any) -> int:
    nearest, least = 0, 17
    for module in range(modules):
        distance = count_bits(np.uint64(tag ^ tag_of(layout.lines[layout.heads[module]], 0)))
        if distance < least:
            nearest, least = module, distance
    return nearest


@inline
def body(layout: Layout, modules: int, tag: Any) -> tuple[Any, Any]:
    """The start and end of the body of the module that a tag selects."""
    if not modules:
        return 0, layout.heads[0]
    module = nearest_module(layout, modules, tag)
    return layout.heads[module] + 1, layout.heads[module + 1]


@inline
def exit_of(layout: Layout, table: Array, opener: int, end: int, modules: int, last_line: int) -> Any:
    """Where a skipped block goes on. Both oddities are the original's, and its results rest on them."""
    if layout.exits[opener] < 0:
        # An opener on the last line guards nothing, and without a ModuleDef the search wraps round to the top.
        found, depth = opener + 1 if opener == last_line else end, 1
        for offset in range(1, 0 if opener == last_line else end - opener if modules else end):
            position = opener + offset - (end if opener + offset >= end else 0)
            op = table[layout.lines[position] & TAG_MASK, OP]
            depth += (Op.IF <= op <= Op.FOREACH) - np.int64(op == Op.CLOSE)
            if depth == 0:
                found = position + 1
                break
        layout.exits[opener] = found
    return layout.exits[opener]
