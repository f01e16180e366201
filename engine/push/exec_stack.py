"""The exec stack and its instructions.

Lists are immutable cons cells, so opening one takes no time and cases that part ways share them. Under the open lists
lies the *pile*, a plain array of cells, where an instruction that reaches deep into exec leaves the items.
"""

from typing import Any, NamedTuple

import numpy as np

from ..kernels.arrays import Array, Ints
from ..kernels.jit import inline
from .instructions import (
    CAPTURED,
    CLOSE,
    INTEGER,
    LIST,
    MAX_DEPTH,
    NUMBERS,
    OP,
    OPEN,
    ROW_BITS,
    ROW_MASK,
    ROWS,
    USER_BITS,
)
from .operations import Op

# A cell's columns. Cell 0 is the empty list. The last three describe the list from that cell on.
ITEM, NEXT, LENGTH, POINTS, DEPTH = COLUMNS = range(5)
CELLS_PER_STEP = 8

_Y, _WHILE, _RANGE, _POP = (ROWS[name] for name in ("exec_y", "exec_while", "exec_do*range", "integer_pop"))


class Exec(NamedTuple):
    cursor: Any
    """The rest of the innermost open list."""
    outer: Any
    """A list of the rests of the lists around it."""
    free: Any
    """The first unused cell."""
    size: Any
    """How many items it holds, with those on the pile."""


@inline
def _cons(cells: Array, cell: int, item: Any, rest: Any) -> int:
    inner = cells[np.uint64(item >> ROW_BITS if item & ROW_MASK == LIST else 0)]
    own, others = cells[np.uint64(cell)], cells[np.uint64(rest)]
    own[ITEM], own[NEXT], own[LENGTH] = item, rest, others[LENGTH] + 1
    own[POINTS], own[DEPTH] = others[POINTS] + inner[POINTS] + 1, max(others[DEPTH], inner[DEPTH] + 1)
    return cell


@inline
def _as_list(cell: Any) -> Any:
    return cell << ROW_BITS | LIST


@inline
def load(cells: Array, pending: Ints, program: Ints, step_limit: int) -> tuple[Exec, int, bool]:
    """Put a program on exec. Returns the stack, the steps already accounted for, and whether the code is straight."""
    lists = controls = 0
    for code in program:
        lists += code == OPEN
        controls += (NUMBERS[code & ROW_MASK, OP] >= Op.EXEC_POP.value) & (code < 1 << USER_BITS)
    if not controls and len(program) - lists <= step_limit:
        # Brackets change nothing here but the step count.
        cell = 1
        for code in program[::-1]:
            cells[cell, ITEM], cells[cell, NEXT] = code, cell - 1
            cell += (code != OPEN) & (code != CLOSE)
        return Exec(cell - 1, 0, cell, cell - 1), lists, True
    rest = depth = 0
    free = 1
    for code in program[::-1]:
        if code == CLOSE:
            pending[depth], depth, rest = rest, depth + 1, 0
            continue
        if code == OPEN:
            code, depth, rest = _as_list(rest), depth - 1, pending[depth - 1]
        rest, free = _cons(cells, free, code, rest), free + 1
    return Exec(rest, 0, free, 1), 0, False


def take_cell(cells: Array, pile: Array, stack: Exec) -> tuple[Any, Exec]:
    cursor, outer, size = stack.cursor, stack.outer, stack.size - 1
    if cursor == 0:
        if outer == 0:
            return np.int64(pile[np.uint64(size)]), Exec(cursor, outer, stack.free, size)
        cursor, outer = cells[np.uint64(outer), ITEM], cells[np.uint64(outer), NEXT]
    return cursor, Exec(cells[np.uint64(cursor), NEXT], outer, stack.free, size)


_take_cell = inline(take_cell)


@inline
def take(cells: Array, pile: Array, stack: Exec) -> tuple[Any, Exec]:
    cell, rest = _take_cell(cells, pile, stack)
    return cells[np.uint64(cell), ITEM], rest


@inline
def pile_up(cells: Array, pile: Array, stack: Exec) -> None:
    """Put the open lists' items on the pile, so that it holds the whole stack."""
    while stack.cursor | stack.outer:
        cell, stack = _take_cell(cells, pile, stack)
        pile[np.uint64(stack.size)] = cell


@inline
def open_list(cells: Array, stack: Exec, first: int) -> Exec:
    size = stack.size + cells[np.uint64(first), LENGTH]
    if stack.cursor == 0:
        return Exec(first, stack.outer, stack.free, size)
    cells[stack.free, ITEM], cells[stack.free, NEXT] = stack.cursor, stack.outer
    return Exec(first, stack.free, stack.free + 1, size)


@inline
def apply_exec(
    op: Any, blocks: Any, cells: Array, pile: Array, stack: Exec, answer: bool, captured: int, max_points: int
) -> tuple[Exec, bool]:
    """Run an exec instruction, and say whether it acted. A loop's literals are in the rows from `captured` on."""
    if stack.size < blocks:
        return stack, False
    a = b = c = 0
    rest = stack
    for _ in range(blocks):
        item, rest = take(cells, pile, rest)
        a, b, c = b, c, item
    # The items taken are right-aligned: one item is c, two are b c, three are a b c.
    free, first, second = rest.free, captured << ROW_BITS | CAPTURED, (captured + 1) << ROW_BITS | CAPTURED
    count, built = 0, 0
    then, elements = (0, 0, 0), (0, 0, 0, 0)
    if op == Op.EXEC_DUP:
        count, then = 2, (c, c, 0)
    elif op == Op.EXEC_SWAP:
        count, then = 2, (c, b, 0)
    elif op == Op.EXEC_ROT:
        count, then = 3, (c, a, b)
    elif op == Op.EXEC_K or op == Op.EXEC_IF:
        count, then = 1, (b if answer else c, 0, 0)
    elif op == Op.EXEC_WHEN:
        count, then = 1 if answer else 0, (c, 0, 0)
    elif op == Op.EXEC_WHILE or op == Op.EXEC_DO_WHILE:
        count, then = 3 if answer else 0, (c, _WHILE, c)
    # The rest end in a list that they build from `elements`.
    elif op == Op.EXEC_S:
        count, then, built, elements = 2, (a, c, 0), 2, (b, c, 0, 0)
    elif op == Op.EXEC_Y:
        count, then, built, elements = 1, (c, 0, 0), 2, (_Y, c, 0, 0)
    elif op == Op.EXEC_DO_RANGE:
        count, then, built, elements = 1, (c, 0, 0), 4 if answer else 0, (first, second, _RANGE, c)
    elif op == Op.EXEC_DO_COUNT or op == Op.EXEC_DO_TIMES:
        if op == Op.EXEC_DO_TIMES:
            body = c >> ROW_BITS if c & ROW_MASK == LIST else _cons(cells, free, c, 0)
            c, free = _as_list(_cons(cells, free + 1, _POP, body)), free + 2
        built, elements = 4, (INTEGER, first, _RANGE, c)
    elif op != Op.EXEC_POP:
        raise NotImplementedError("a Push instruction has no effect in apply_exec")
    cursor = rest.cursor
    if built:
        cell = 0
        for index in range(built - 1, -1, -1):
            cell, free = _cons(cells, free, elements[index], cell), free + 1
        if built == 2 and (cells[cell, POINTS] >= max_points or cells[cell, DEPTH] > MAX_DEPTH):
            return stack, False
        cursor, free = _cons(cells, free, _as_list(cell), cursor), free + 1
    for index in range(count - 1, -1, -1):
        cells[free, ITEM], cells[free, NEXT] = then[index], cursor
        cursor, free = free, free + 1
    return Exec(cursor, rest.outer, free, rest.size + count + (built > 0)), True
