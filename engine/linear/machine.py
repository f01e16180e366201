"""Runs a linear program on many cases side by side.

Cases share one path, with its cursor, calls, blocks and register types, until a branch parts them. Those that said no
then wait as a path of their own. Blocks and activations are stored under the step that opened them and never change,
so a waiting path needs only its registers and a few numbers.
"""

from typing import Any

import numpy as np

from ..kernels.arrays import Floats, Ints
from ..kernels.bits import ONE, bit
from ..kernels.jit import bare_kernel, inline, pasted
from ..problems.scoring import Answers
from .activations import BLOCK, CURSOR, Flow, close_block, open_block, push_activation, settle, unwind
from .instruction_set import Encoding
from .instructions import FIXED, GUARDS, INPUT, MAX_CALLS, OUTPUT, SUBMISSION, Op
from .memory import UNSET, WORDS, ZERO, Machine, Memory, Rules, define, is_vector
from .registers import apply_data, is_in_doubt, run_plain_lines, select_registers, write
from .structure import Shape, body, exit_of, lay_out
from .submissions import add_terms, score_path
from .tags import TAG_MASK, tag_of
from .values import load_cases, make_room, value_of


@bare_kernel
def run_programs(
    machine: Machine,
    rules: Rules,
    codes: Ints,
    offsets: Ints,
    rows: Ints,
    inputs: Floats,
    constants: Floats,
    cases: Ints,
    answers: Answers,
    errors: Floats,
    terms: Floats,
    first_column: int,
    afresh: bool,
) -> None:
    """Score programs on as many cases as the machine has lanes. For the debugger, the last path stays in memory.

    Unless `afresh`, the machine holds these cases already, and the values that it found on them.
    With `terms`, what is submitted is added to `terms[row, term, column]`, and nothing is scored.
    """
    memory = machine.memory[0]
    if afresh:
        load_cases(memory, machine.numbers, rules, inputs, constants, cases)
    for row in range(len(rows)):
        shape = lay_out(machine.layout, codes[offsets[rows[row]] : offsets[rows[row] + 1]])
        flow, step, waiting = _begin(machine, memory, rules, shape), rules.first_step, 0
        while True:
            make_room(memory, machine.numbers, rules)
            waiting = _follow(machine, memory, rules, shape, flow, step, waiting)
            if len(terms):
                add_terms(memory, machine.numbers, terms[row], first_column)
            else:
                score_path(memory, machine.numbers, machine.outputs, answers, cases, errors[row, first_column:])
            if not waiting:
                break
            waiting -= 1
            flow, step = _resume(memory, waiting)


@inline
def _begin(machine: Machine, memory: Memory, rules: Rules, shape: Shape) -> Flow:
    for register in range(FIXED):
        memory.registers[register] = UNSET if OUTPUT <= register < INPUT or register == SUBMISSION else ZERO
    for register in range(rules.filled):
        source = FIXED + register if register < rules.preloaded else register - rules.preloaded
        memory.registers[register] = memory.registers[source]
    for word in range(WORDS):
        count = max(machine.numbers.shape[1] - 64 * word, 0)
        memory.lanes[word] = ~np.uint64(0) if count >= 64 else bit(count) - ONE
    cursor, end = body(machine.layout, shape, 0)
    return Flow(cursor, end, 0, 0, 0, 1, 0)


@inline
def _save(memory: Memory, path: int, flow: Flow, step: int) -> None:
    row = memory.path_flows[np.uint64(path)]
    row[0] = step
    row[1], row[2], row[3], row[4], row[5], row[6], row[7] = flow
    for register in range(FIXED):
        memory.path_registers[np.uint64(path), register] = memory.registers[register]


@inline
def _resume(memory: Memory, path: int) -> tuple[Flow, int]:
    for register in range(FIXED):
        memory.registers[register] = memory.path_registers[np.uint64(path), register]
    for word in range(WORDS):
        memory.lanes[word] = memory.path_lanes[np.uint64(path), word]
    row = memory.path_flows[np.uint64(path)]
    return Flow(row[1], row[2], row[3], row[4], row[5], row[6], row[7]), row[0]


@pasted
def _follow(machine: Machine, memory: Memory, rules: Rules, shape: Shape, flow: Flow, step: int, waiting: int) -> int:
    """Run a path to its end, and return how many paths now wait."""
    while True:
        flow, step = run_plain_lines(machine, memory, flow, step, rules.last_step)
        if flow.cursor >= flow.end and flow.calls:
            flow = settle(memory, flow)
            continue
        if not flow.calls or step == rules.last_step:
            break
        line = machine.layout.lines[np.uint64(flow.cursor)].code
        encoding = machine.encodings[line & TAG_MASK]
        if encoding.op >= Op.CLOSE:
            flow = _jump(machine, memory, shape, _moved(flow, flow.cursor + 1, flow.block), step, encoding.op, line)
        else:
            flow, waiting = _decide(machine, memory, shape, flow, step, encoding, line, waiting)
        step += 1

    for register in range(rules.first_shown, FIXED):
        value_of(memory, machine.numbers, memory.registers[register])
    if rules.first_shown == 0:
        _save(memory, waiting, flow, step)
    return waiting


@pasted
def _decide(
    machine: Machine, memory: Memory, shape: Shape, flow: Flow, step: int, encoding: Encoding, line: Any, waiting: int
) -> tuple[Flow, int]:
    """Run a line that may depend on a value, and so may part the cases."""
    op, node, registers, vectors = encoding.op, 4 * step, memory.registers, flow.vectors
    found, a, b, c = select_registers(memory, machine.ranked, encoding, line, vectors)
    question = _question(memory, encoding, flow, node, a, b, c) if found else UNSET
    answer = found
    if question != UNSET:
        answer, parted = _part(memory, value_of(memory, machine.numbers, question), waiting)
        if parted:
            _save(memory, waiting, flow, step)
            waiting += 1
    cursor, block = flow.cursor + 1, flow.block
    if op < Op.IF:
        vectors = (
            apply_data(memory, machine.layout.lines[flow.cursor], encoding, vectors, node, a, b, c)
            if answer
            else vectors
        )
    elif question == UNSET or answer == (op == Op.IF_NOT):
        cursor = exit_of(machine.layout, machine.encodings, shape, flow.cursor, flow.end)
    else:
        if op >= Op.COUNTDOWN:
            drawn = (Op.DEC, registers[a]) if op == Op.COUNTDOWN else (Op.GET, registers[b])
            vectors = write(memory, vectors, a, define(memory, node, drawn[0], drawn[1], node + 2, ZERO))
        block = open_block(memory, flow, step, op >= Op.WHILE)
    return Flow(cursor, flow.end, block, 0, flow.activation, flow.calls, vectors), waiting


@inline
def _question(memory: Memory, encoding: Encoding, flow: Flow, node: int, a: Any, b: Any, c: Any) -> Any:
    """The node that must be known before an instruction can act, or UNSET."""
    first, second = np.int64(memory.registers[a & 15]), memory.registers[b & 15]
    if Op.IF <= encoding.op < Op.FOREACH:
        return UNSET if is_vector(first) else first
    if encoding.op == Op.FOREACH:
        index = define(memory, node + 2, Op.PASS_NUMBER, flow.passes, ZERO, ZERO)
        return define(memory, node + 1, Op.HAS_ELEMENT, second, index, ZERO)
    return (
        define(memory, node + 1, GUARDS[encoding.op], first, second, ZERO)
        if is_in_doubt(encoding, flow.vectors, a, b, c)
        else UNSET
    )


@inline
def _part(memory: Memory, value: Any, path: int) -> tuple[bool, bool]:
    """Whether any of the path's lanes says yes, and whether others say no. Those then go to `path`."""
    yes = no = np.uint64(0)
    for word in range(WORDS):
        yes |= memory.lanes[word] & memory.truths[value, word]
        no |= memory.lanes[word] & ~memory.truths[value, word]
    if yes and no:
        for word in range(WORDS):
            memory.path_lanes[np.uint64(path), word] = memory.lanes[word] & ~memory.truths[value, word]
            memory.lanes[word] &= memory.truths[value, word]
    return yes != 0, yes != 0 and no != 0


@inline
def _jump(machine: Machine, memory: Memory, shape: Shape, flow: Flow, step: int, op: Any, line: Any) -> Flow:
    if op == Op.CLOSE and flow.block:
        return close_block(memory, flow)
    if op == Op.BREAK and flow.block:
        row = memory.flows[flow.block]
        return _moved(flow, exit_of(machine.layout, machine.encodings, shape, row[CURSOR], flow.end), row[BLOCK])
    if op == Op.ROUTINE or (op == Op.CALL and flow.calls < MAX_CALLS):
        cursor, end = body(machine.layout, shape, tag_of(line, 0))
        return push_activation(memory, flow, step, op == Op.CALL, cursor, end)
    return unwind(memory, flow) if op == Op.RETURN else flow


@inline
def _moved(flow: Flow, cursor: Any, block: Any) -> Flow:
    return Flow(cursor, flow.end, block, 0, flow.activation, flow.calls, flow.vectors)
