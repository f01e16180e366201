"""What the instructions beyond plain Push do, on a range of cases side by side.

Most take two turns. `work_out` finds each lane's result, so that lanes whose results would leave different stack depths
can part ways. `apply_typed` then acts on the lanes that agree.
"""

from typing import Any

import numpy as np

from ..kernels.arrays import Array, Floats, Ints
from ..kernels.bits import unsigned_range
from ..kernels.jit import inline
from ..problems.decimals import decimal_value
from ..problems.handles import handle_of, length_of, span_of
from ..problems.values import HANDLE_BITS, LONGEST
from .data_stacks import Places, Stacks, depth_of
from .exec_items import are_equal, iterated, points_of, rearranged, spell_out, write_item
from .exec_stack import Exec, take
from .heap import LIMIT, MOST_ON_A_STACK, OVERFLOWED, USED, Heap, copy_items
from .instructions import BELOW_A, GIVES_TO, OP, QUESTION, ROW_BITS, SLOT, SUBJECT
from .operations import Op, Question, Stack
from .printing import write_value
from .scalars import scalar_result
from .sequences import look, make

_decimal_value = inline(decimal_value)
_NEWLINE = float(ord("\n"))


@inline
def work_out(
    numbers: Array,
    item: Any,
    stacks: Stacks,
    heap: Heap,
    cells: Ints,
    pile: Array,
    code: Exec,
    at: Places,
    start: int,
    stop: int,
    max_points: int,
) -> int:
    """Fill `heap.results`, and count the lanes that agree with the first."""
    op, subject, question = numbers[OP], np.int64(numbers[SUBJECT]), numbers[QUESTION]
    items, results, lanes = stacks.items, heap.results, unsigned_range(start, stop)
    prints = op == Op.PRINT or op == Op.NEWLINE or op == Op.EXEC_PRINT
    room: Any = np.int64(0 if prints else LONGEST)
    if prints:
        for lane in lanes:
            room = max(room, LONGEST - stacks.printed_characters[stacks.slots[lane]])
    if code.size < (2 if op == Op.EXEC_EQ else Op.EXEC_PRINT <= op < Op.EXEC_DUP_ITEMS):
        results[start] = np.nan
        return stop - start
    if question == Question.COUNT:
        on_exec = op > Op.EXEC_POP
        size = code.size if on_exec else depth_of(stacks, subject) - (subject == Stack.INTEGER)
        most = _most(op, size, min(max_points, MOST_ON_A_STACK))
        for lane in lanes:
            count = max(min(items[at.b if op == Op.DUP_TIMES else at.a, lane], most), 0.0)
            results[lane] = np.nan if on_exec and size >= MOST_ON_A_STACK else count
    elif op == Op.VECTOR_INPUT or op == Op.EXEC_ITERATE:
        for lane in lanes:
            is_input = op == Op.VECTOR_INPUT
            results[lane] = stacks.inputs[item >> ROW_BITS, stacks.slots[lane]] if is_input else items[at.a, lane]
    elif op > Op.EXEC_POP:
        _on_exec_items(op, stacks, heap, cells, pile, code, start, stop, room)
    else:
        # Rows that are not arguments hold anything, which would hide that two lanes have the same arguments.
        b, c = at.b if numbers[BELOW_A + 1] else at.a, at.c if numbers[BELOW_A + 2] else at.a
        _on_values(op, subject, items[at.a], items[b], items[c], heap.items, heap.marks, results, start, stop, room)
    if prints or question == Question.LENGTH:
        room = MOST_ON_A_STACK - np.int64(at.result) + stacks.floors[numbers[GIVES_TO]]
        for lane in lanes:
            room = LONGEST - stacks.printed_characters[stacks.slots[lane]] if prints else room
            results[lane] = np.nan if results[lane] >= 0 and length_of(results[lane]) > room else results[lane]
    first, agreed = _outcome(question, results[start]), 0
    for lane in lanes:
        stacks.answers[lane] = agrees = _outcome(question, results[lane]) == first
        agreed += agrees
    return agreed


@inline
def _most(op: Any, size: Any, max_points: Any) -> Any:
    """The most copies that an instruction may make, or the deepest that it may reach."""
    if op == Op.DUP_TIMES or op == Op.EXEC_DUP_TIMES:
        return max_points - size + 1
    return min(size, max_points - size) if op == Op.DUP_ITEMS or op == Op.EXEC_DUP_ITEMS else size - 1


@inline
def _outcome(question: Any, result: Any) -> Any:
    """All that matters about a result for the depths of the stacks."""
    most = question - Question.DEFINED.value if question < Question.LENGTH else 2**62
    bits = -1 if question == Question.COUNT else 2**HANDLE_BITS - 1
    return min(np.int64(result) & bits, most) if result == result else -1


@inline
def _is_full(marks: Ints, used: Any) -> Any:
    marks[OVERFLOWED] |= used > marks[LIMIT]
    return used > marks[LIMIT]


@inline
def _on_values(
    op: Any,
    subject: Any,
    a: Floats,
    b: Floats,
    c: Floats,
    items: Floats,
    marks: Ints,
    results: Floats,
    start: int,
    stop: int,
    room: int,
) -> None:
    """Neighbouring lanes often have the same arguments, and then share one result."""
    used, nested, result, last = marks[USED], subject == Stack.VECTOR_STRING, 0.0, (np.nan, np.nan, np.nan)
    for lane in unsigned_range(start, stop):
        arguments = x, y, z = (_NEWLINE, 0.0, 0.0) if op == Op.NEWLINE else (a[lane], b[lane], c[lane])
        if arguments == last:
            pass
        elif op < Op.PUSH_ALL:
            result = scalar_result(op, x, y)
        elif op < Op.CONCAT:
            result = look(op, items, x, y, z, nested)
        elif op == Op.PRINT and subject == Stack.STRING:
            result = x
        elif _is_full(marks, used):
            result = np.nan
        elif op < Op.TEXT:
            result, used = make(op, items, x, y, z, nested, used)
        else:
            stack = np.int64(Stack.CHAR.value) if op == Op.NEWLINE else subject
            end = write_value(items, used, stack, x, np.bool_(False), used + room)
            result, used = (handle_of(used, end), end) if end - used <= room else (np.nan, used)
        results[lane], last = result, arguments
    marks[USED] = used


@inline
def _on_exec_items(
    op: Any, stacks: Stacks, heap: Heap, cells: Ints, pile: Array, code: Exec, start: int, stop: int, room: int
) -> None:
    """Compare the next two items, or write the next one. Only what a loop has put in them can differ between lanes."""
    one, rest = take(cells, pile, code)
    other = take(cells, pile, rest)[0] if op == Op.EXEC_EQ else one
    count: Any = np.int64(0)
    result, varies = 0.0 if op == Op.EXEC_EQ else np.nan, False
    if points_of(cells, one) == points_of(cells, other) and (op == Op.EXEC_EQ or points_of(cells, one) <= room + 1):
        for place in range(1 + (op == Op.EXEC_EQ)):
            length, own = spell_out(cells, other if place else one, heap.tokens[place], heap.tokens[2])
            count, varies = 0 if place and length != count else length, varies or own
    for lane in range(start, stop):
        used, slot = heap.marks[USED], stacks.slots[lane]
        if not count or (lane > start and not varies):
            pass
        elif op == Op.EXEC_EQ:
            result = np.float64(are_equal(heap, count, stacks.captured, slot))
        elif _is_full(heap.marks, used):
            result = np.nan
        else:
            end = write_item(heap, count, stacks.captured, slot, used, used + room)
            result, heap.marks[USED] = (handle_of(used, end), end) if end - used <= room else (np.nan, used)
        heap.results[lane] = result


@inline
def apply_typed(
    numbers: Array,
    item: Any,
    stacks: Stacks,
    heap: Heap,
    cells: Ints,
    pile: Array,
    code: Exec,
    at: Places,
    start: int,
    stop: int,
    captured: int,
) -> Exec:
    """Write what an instruction gives. The caller moves the stacks' tops, as far as its signature tells."""
    op, subject, question, target = numbers[OP], numbers[SUBJECT], numbers[QUESTION], numbers[GIVES_TO]
    items, results, slots, lanes = stacks.items, heap.results, stacks.slots, unsigned_range(start, stop)
    length = length_of(results[start])
    if op == Op.PRINT or op == Op.NEWLINE or op == Op.EXEC_PRINT:
        for lane in lanes:
            _print(stacks, heap, slots[lane], results[lane])
            if op == Op.PRINT and subject == Stack.INTEGER:
                stacks.printed[slots[lane], stacks.printed_counts[slots[lane]]] = items[at.a, lane]
                stacks.printed_counts[slots[lane]] += 1
    elif op == Op.EMPTY_VECTOR or (op == Op.VECTOR_INPUT and not length):
        for stack in range(Stack.VECTOR_INTEGER.value, len(stacks.kinds)):
            _fill(items[stacks.tops[stack]], 0.0, start, stop)
            stacks.tops[stack] += op == Op.EMPTY_VECTOR or stack != target
    elif question == Question.DEFINED or op == Op.VECTOR_INPUT:
        for lane in lanes:
            items[at.result, lane] = results[lane]
    elif question == Question.LENGTH or op == Op.EXEC_ITERATE:
        count = min(length, 1) if op == Op.EXEC_ITERATE else length
        for lane in lanes:
            first, last = span_of(results[lane])
            for place in unsigned_range(0, count):
                items[at.result + place, lane] = heap.items[np.uint64(first + count - 1) - place]
            if op == Op.EXEC_ITERATE:
                stacks.captured[captured, slots[lane]] = handle_of(first + count, last)
        stacks.tops[target] += count
        if op == Op.EXEC_ITERATE:
            code = iterated(cells, pile, code, item, subject, length, captured)
    elif op == Op.DUP_TIMES or op == Op.DUP_ITEMS:
        top, count = stacks.tops[subject] - (subject == Stack.INTEGER), np.int64(results[start])
        added, reach = (count - 1, 1) if op == Op.DUP_TIMES else (count, count)
        for row in range(top, top + added):
            copy_items(items[row - reach], start, stop, items[row], start)
        stacks.tops[subject] += added
    elif question == Question.COUNT:
        code = rearranged(op, cells, pile, code, np.int64(results[start]))
    elif op == Op.DEEPDUP:
        floor = stacks.floors[subject]
        for lane in lanes:
            height = min(max(np.int64(items[at.b, lane]), 0), np.int64(at.a) - floor)
            items[at.a + np.uint64(1), lane] = items[np.uint64(floor + height), lane]
    elif op == Op.OUTPUT:
        for lane in lanes:
            heap.outputs[numbers[SLOT], slots[lane]] = items[at.a, lane]
            heap.output_stacks[numbers[SLOT], slots[lane]] = subject
    elif op == Op.DECIMAL:
        _fill(items[at.result], _decimal_value(item >> ROW_BITS), start, stop)
    elif op == Op.EXEC_FLUSH:
        code = Exec(0, 0, code.free, 0)
    elif op == Op.LITERAL or op == Op.EMPTY or op == Op.EXEC_EMPTY or op == Op.EXEC_STACKDEPTH:
        size = depth_of(stacks, subject) if op == Op.EMPTY else code.size
        value = np.float64(size if op == Op.EXEC_STACKDEPTH else size == 0)
        _fill(items[at.result], heap.literals[item >> ROW_BITS] if op == Op.LITERAL else value, start, stop)
    else:
        raise NotImplementedError("a Push instruction has no effect in apply_typed")
    for _ in range(2 if op == Op.EXEC_EQ else op == Op.EXEC_PRINT):
        code = take(cells, pile, code)[1]
    return code


@inline
def _fill(row: Floats, value: Any, start: int, stop: int) -> None:
    for lane in unsigned_range(start, stop):
        row[lane] = value


@inline
def _print(stacks: Stacks, heap: Heap, slot: Any, text: Any) -> None:
    (start, stop), end = span_of(text), stacks.printed_characters[slot]
    copy_items(heap.items, start, stop, heap.text[slot], end)
    stacks.printed_characters[slot] = end + stop - start
