"""Runs a linear program on many cases side by side.

Cases share one path, with its cursor, calls, blocks and register types, until a branch parts them. Those that said no
then wait as a path of their own. Blocks and activations are stored under the step that opened them and never change,
so a waiting path needs only its registers and a few numbers.
"""

from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array, Floats, Ints
from ..bits import unsigned_range
from ..jit import inline, kernel
from ..population import copy_span
from ..problems.scoring import Answers, Outputs, score
from .activations import Flow, close_block, open_block, push_activation, settle, unwind
from .effects import int32
from .instruction_set import FROM, FROM_MASK, GUARDED, MOVED, NUMBERS, OP, PLAIN, RESULT, TO, TO_MASK, TO_SHIFT, VECTORS
from .instructions import FIXED, GUARDS, INPUT, MAX_CALLS, OUTPUT, SUBMISSION, Op
from .structure import Layout, body, exit_of, lay_out
from .tags import REGISTERS, TAG_MASK, nearest_register, tag_of
from .values import UNSET, ZERO, Values, define, demand, is_vector, lane_mask, part_by

_ALL_REGISTERS = 2**REGISTERS - 1
PATH_COLUMNS = 4 + len(Flow._fields)


class Rules(NamedTuple):
    first_step: int
    """Steps are numbered on from the nodes of the inputs and constants."""
    last_step: int
    preloaded: int
    first_shown: int
    """The registers from here to the submission are computed at the end: all of them, for the debugger."""


class Machine(NamedTuple):
    """One thread's working memory."""

    table: Array
    ranked: Array
    layout: Layout
    values: Values
    registers: Array
    flows: Ints
    """[step]: the flow to go back to when the block or activation that the step opened ends."""
    paths: Ints
    path_registers: Array
    outputs: Outputs


@kernel
def run_programs(
    machine: Machine,
    rules: Rules,
    codes: Ints,
    offsets: Ints,
    rows: Ints,
    inputs: Floats,
    cases: Ints,
    answers: Answers,
    errors: Floats,
) -> None:
    """Score programs on cases. The last path to end stays in `machine.paths[0]`, for the debugger."""
    width = len(machine.outputs.values)
    for first in range(0, len(cases), width):
        block = cases[first : first + width]
        for row in range(len(inputs)):
            for lane in range(len(block)):
                machine.values.numbers[machine.registers[FIXED + row], lane] = inputs[row, block[lane]]
        _run_block(machine, rules, codes, offsets, rows, block, answers, errors, first)


@inline
def _run_block(
    machine: Machine,
    rules: Rules,
    codes: Ints,
    offsets: Ints,
    rows: Ints,
    block: Ints,
    answers: Answers,
    errors: Floats,
    first: int,
) -> None:
    registers = machine.registers
    for row in range(len(rows)):
        modules, last_line = lay_out(machine.layout, codes[offsets[rows[row]] : offsets[rows[row] + 1]])
        for lane in range(len(block)):
            machine.values.lanes[lane] = lane
        for register in range(FIXED):
            registers[register] = UNSET if OUTPUT <= register < INPUT or register == SUBMISSION else ZERO
        copy_span(registers, FIXED, FIXED + rules.preloaded, registers, 0)
        cursor, end = body(machine.layout, modules, 0)
        _save(machine, 0, 0, len(block), rules.first_step, 0, Flow(cursor, end, 0, 0, 0, 1, 0))
        waiting = 1
        while waiting:
            waiting = _follow(machine, rules, waiting - 1, modules, last_line, answers.is_list)
        score(machine.outputs, answers, block, errors[row, first:])


@inline
def _save(machine: Machine, row: int, start: int, stop: int, step: int, submitted: int, flow: Flow) -> None:
    path = machine.paths[row]
    path[0], path[1], path[2], path[3] = start, stop, step, submitted
    path[4], path[5], path[6], path[7], path[8], path[9], path[10] = flow
    for register in range(FIXED):
        machine.path_registers[row, register] = machine.registers[register]


@inline
def _follow(machine: Machine, rules: Rules, waiting: int, modules: int, last_line: int, is_list: bool) -> int:
    """Run `paths[waiting]` to its end, and return how many paths now wait."""
    table, layout, values, registers = machine.table, machine.layout, machine.values, machine.registers
    start, stop, step, submitted, cursor, end, block, passes, activation, calls, vectors = machine.paths[waiting]
    flow = Flow(cursor, end, block, passes, activation, calls, vectors)
    for register in range(FIXED):
        registers[register] = machine.path_registers[waiting, register]
    while True:
        flow = settle(flow, machine.flows, values.saved, registers)
        if not flow.calls or step == rules.last_step:
            break
        before, line, node = flow, layout.lines[np.uint64(flow.cursor)], 4 * step
        kind = table[line & TAG_MASK]
        op = kind[OP]
        flow, step = _moved(flow, flow.cursor + 1, flow.block), step + 1
        found, a, b, c = select_registers(machine.ranked, kind, line, flow.vectors)
        if not found and op != Op.FOREACH:
            continue
        target = kind[TO] + ((a | b << 4 | c << 8) >> kind[TO_SHIFT] & kind[TO_MASK])
        # Where a number would replace a vector, whether the instruction acts decides the register's type.
        in_doubt = registers[target] & 3 == kind[GUARDED]
        if kind[PLAIN] and not in_doubt:
            flow = _apply_plain(values, registers, kind, flow, node, a, b, c, target)
            continue

        question = _question(values, registers, op, found, in_doubt, before.passes, node, a, b)
        answer = True
        if question != UNSET:
            demand(values, question, start, stop)
            if op == Op.SUBMIT_ITEM:
                _read(values, question, start, stop, machine.outputs.items[:, submitted])
                submitted += 1
                continue
            middle = part_by(values, question, start, stop)
            answer = middle > start
            if answer and middle < stop:
                _save(machine, waiting, middle, stop, step - 1, submitted, before)
                waiting, stop = waiting + 1, middle

        if op <= Op.SWAP:
            if answer:
                flow = _apply_data(values, registers, kind, flow, node, a, b, c, target)
        elif op <= Op.FOREACH:
            if answer != (op == Op.IF_NOT) and question != UNSET:
                if op == Op.COUNTDOWN or op == Op.FOREACH:
                    drawn = (Op.DEC, registers[a]) if op == Op.COUNTDOWN else (Op.GET, registers[b])
                    flow = _write(registers, flow, a, define(values, node, drawn[0], drawn[1], node + 2, ZERO))
                flow = open_block(flow, machine.flows, step - 1, op >= Op.WHILE, before.passes)
            else:
                flow = _moved(flow, exit_of(layout, table, before.cursor, flow.end, modules, last_line), flow.block)
        elif op == Op.CLOSE and flow.block:
            flow = close_block(flow, machine.flows)
        elif op == Op.BREAK and flow.block:
            opener, outer = machine.flows[flow.block, 0], machine.flows[flow.block, 2]
            flow = _moved(flow, exit_of(layout, table, opener, flow.end, modules, last_line), outer)
        elif op == Op.ROUTINE or (op == Op.CALL and flow.calls < MAX_CALLS):
            cursor, end = body(layout, modules, tag_of(line, 0))
            flow = push_activation(flow, machine.flows, values.saved, registers, step - 1, op == Op.CALL, cursor, end)
        elif op == Op.RETURN:
            flow = unwind(flow, machine.flows, values.saved, registers)

    for register in range(rules.first_shown, FIXED):
        demand(values, registers[register], start, stop)
    if is_list or registers[SUBMISSION] == UNSET:
        for place in unsigned_range(start, stop):
            machine.outputs.values[values.lanes[place]] = submitted if is_list else np.nan
    else:
        _read(values, registers[SUBMISSION], start, stop, machine.outputs.values)
    if rules.first_shown == 0:
        _save(machine, waiting, start, stop, step, submitted, flow)
    return waiting


@inline
def select_registers(ranked: Array, kind: Array, line: Any, vectors: Any) -> tuple[bool, Any, Any, Any]:
    """Whether every tag has a candidate, and the registers that the three select."""
    a, b, c = ranked[0, tag_of(line, 0)], ranked[0, tag_of(line, 1)], ranked[0, tag_of(line, 2)]
    holding_vectors = vectors >> a & 1 | (vectors >> b & 1) << 1 | (vectors >> c & 1) << 2
    if not holding_vectors & kind[NUMBERS] | ~holding_vectors & kind[VECTORS]:
        return True, np.int64(a), np.int64(b), np.int64(c)
    if (kind[VECTORS] and vectors == 0) or (kind[NUMBERS] and vectors == _ALL_REGISTERS):
        return False, 0, 0, 0
    return (
        True,
        nearest_register(ranked, tag_of(line, 0), _candidates(kind, 1, vectors)),
        nearest_register(ranked, tag_of(line, 1), _candidates(kind, 2, vectors)),
        nearest_register(ranked, tag_of(line, 2), _candidates(kind, 4, vectors)),
    )


@inline
def _candidates(kind: Array, tag_bit: int, vectors: Any) -> Any:
    return vectors if kind[VECTORS] & tag_bit else ~vectors if kind[NUMBERS] & tag_bit else -1


@inline
def _moved(flow: Flow, cursor: Any, block: Any) -> Flow:
    return Flow(cursor, flow.end, block, 0, flow.activation, flow.calls, flow.vectors)


@inline
def _write(registers: Array, flow: Flow, register: Any, node: Any) -> Flow:
    registers[np.uint64(register)] = node
    flag = 1 << min(register, REGISTERS) & _ALL_REGISTERS
    vectors = flow.vectors | flag if is_vector(node) else flow.vectors & ~flag
    return Flow(flow.cursor, flow.end, flow.block, flow.passes, flow.activation, flow.calls, vectors)


@inline
def _apply_plain(
    values: Values, registers: Array, kind: Array, flow: Flow, node: int, a: Any, b: Any, c: Any, target: Any
) -> Flow:
    """Most instructions only note a new value or move an old one, and the table says which without a branch."""
    source = np.int64(registers[np.uint64(kind[FROM] + (a & kind[FROM_MASK]))])
    new = define(values, node + (kind[RESULT] & 3), kind[OP], source, registers[b & 15], registers[c & 15])
    return _write(registers, flow, target, source if kind[RESULT] == MOVED else new)


@inline
def _question(
    values: Values, registers: Array, op: Any, found: bool, in_doubt: bool, passes: int, node: int, a: Any, b: Any
) -> Any:
    """The node that must be known before an instruction can act, or UNSET."""
    if in_doubt:
        return define(values, node + 1, GUARDS[op], registers[a], registers[b], ZERO)
    if op == Op.FOREACH and found:
        index = define(values, node + 2, Op.PASS_NUMBER, passes, ZERO, ZERO)
        return define(values, node + 1, Op.HAS_ELEMENT, registers[b], index, ZERO)
    return np.int64(registers[a]) if Op.SUBMIT_ITEM <= op < Op.FOREACH and not is_vector(registers[a]) else UNSET


@inline
def _apply_data(
    values: Values, registers: Array, kind: Array, flow: Flow, node: int, a: Any, b: Any, c: Any, target: Any
) -> Flow:
    first, second = np.int64(registers[a]), np.int64(registers[b])
    if kind[OP] == Op.SWAP:
        return _write(registers, _write(registers, flow, a, second), b, first)
    if kind[OP] == Op.POP:
        flow = _write(registers, flow, a, define(values, node + 3, Op.POP, first, ZERO, ZERO))
        return _write(registers, flow, b, define(values, node, Op.BACK, first, second, ZERO))
    if kind[OP] == Op.MAKE_VECTOR:
        parts, count = values.saved[node >> 2], 0
        for register in range(min(a, b), b + 1):
            parts[count] = registers[register]
            count += not is_vector(registers[register])
        parts[REGISTERS] = count
    return _apply_plain(values, registers, kind, flow, node, a, b, c, target)


@inline
def _read(values: Values, node: Any, start: int, stop: int, submissions: Floats) -> None:
    mask = lane_mask(values, node)
    for place in unsigned_range(start, stop):
        lane = values.lanes[place]
        submissions[lane] = int32(values.numbers[np.uint64(node), lane & mask])
