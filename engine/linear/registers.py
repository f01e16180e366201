"""Selects registers, and applies the instructions that only change what registers hold."""

from typing import Any

import numpy as np

from ..kernels.arrays import Array
from ..kernels.jit import inline
from .activations import Flow
from .instruction_set import MOVED, Encoding
from .instructions import SUBMISSION, Op
from .memory import ZERO, Machine, Memory, define, is_vector
from .structure import UNDECODED, Line
from .tags import REGISTERS, TAG_MASK, nearest_register, tag_of

_ALL_REGISTERS = 2**REGISTERS - 1


@inline
def select_registers(
    memory: Memory, ranked: Array, encoding: Encoding, code: Any, vectors: Any
) -> tuple[bool, Any, Any, Any]:
    """Whether every tag has a candidate, and the registers that the three select."""
    if not encoding.vectors:
        a, b, c = memory.nearest[tag_of(code, 0)], memory.nearest[tag_of(code, 1)], memory.nearest[tag_of(code, 2)]
        if not vectors or not (vectors >> a & 1 | (vectors >> b & 1) << 1 | (vectors >> c & 1) << 2) & encoding.numbers:
            return True, np.int64(a), np.int64(b), np.int64(c)
    if (encoding.vectors and vectors == 0) or (encoding.numbers and vectors == _ALL_REGISTERS):
        return False, 0, 0, 0
    return (
        True,
        nearest_register(ranked[tag_of(code, 0)], _candidates(encoding, 1, vectors)),
        nearest_register(ranked[tag_of(code, 1)], _candidates(encoding, 2, vectors)),
        nearest_register(ranked[tag_of(code, 2)], _candidates(encoding, 4, vectors)),
    )


@inline
def _candidates(encoding: Encoding, tag_bit: int, vectors: Any) -> Any:
    return vectors if encoding.vectors & tag_bit else ~vectors if encoding.numbers & tag_bit else -1


@inline
def _target(encoding: Encoding, a: Any, b: Any, c: Any) -> Any:
    return encoding.target + ((a | b << 4 | c << 8) >> encoding.target_shift & encoding.target_mask)


@inline
def is_in_doubt(encoding: Encoding, vectors: Any, a: Any, b: Any, c: Any) -> Any:
    """Where a number would replace a vector, whether the instruction acts decides the register's type."""
    return vectors and encoding.guarded and vectors >> _target(encoding, a, b, c) & 1


@inline
def write(memory: Memory, vectors: Any, register: Any, node: Any) -> Any:
    """Write a working register. Returns those that now hold vectors."""
    memory.registers[register & 15] = node
    return vectors & ~(1 << register) | is_vector(node) << register


@inline
def run_plain_lines(machine: Machine, memory: Memory, flow: Flow, step: int, last_step: int) -> tuple[Flow, int]:
    """Go on until a line needs a value or moves the cursor. Most steps are taken in this loop."""
    cursor, vectors, lag = flow.cursor, flow.vectors, step - flow.cursor
    stop = min(flow.end, last_step - lag)
    while cursor < stop:
        line = machine.layout.lines[np.uint64(cursor)]
        if vectors & line.typed != line.types:
            encoding = machine.encodings[line.code & TAG_MASK]
            if not encoding.plain:
                break
            found, a, b, c = select_registers(memory, machine.ranked, encoding, line.code, vectors)
            if found and is_in_doubt(encoding, vectors, a, b, c):
                break
            _decode(line, encoding, found, a, b, c)
            line.typed, line.types = encoding.typed, vectors & encoding.typed
        vectors = _apply(memory, line, vectors, 4 * (cursor + lag))
        cursor += 1
    return Flow(cursor, flow.end, flow.block, flow.passes, flow.activation, flow.calls, vectors), cursor + lag


@inline
def _decode(line: Line, encoding: Encoding, found: bool, a: Any, b: Any, c: Any) -> None:
    """A line whose tags find no register moves register 0 onto itself."""
    target = _target(encoding, a, b, c) if found else 0
    line.source, line.b, line.c = encoding.source + (a & encoding.source_mask), b, c
    line.op = encoding.op | encoding.place << 8
    line.target, line.target_bit = target, 1 << min(target, REGISTERS)
    line.result = encoding.result if found else MOVED


@inline
def _apply(memory: Memory, line: Line, vectors: Any, node: int) -> Any:
    """Note a new node or move an old one. The line says which, without a branch."""
    registers = memory.registers
    source = np.int64(registers[line.source])
    new = define(memory, node + (line.result & 3), line.op, source, registers[line.b], registers[line.c])
    registers[line.target] = new = source if line.result == MOVED else new
    return vectors | line.target_bit if is_vector(new) else vectors & ~np.int64(line.target_bit)


@inline
def apply_data(memory: Memory, line: Line, encoding: Encoding, vectors: Any, node: int, a: Any, b: Any, c: Any) -> Any:
    registers = memory.registers
    first, second = np.int64(registers[a]), np.int64(registers[b])
    if encoding.op == Op.SUBMIT_ITEM:
        term = tag_of(line.code, 2)  # no operand, but kept for `add_terms`
        registers[SUBMISSION] = define(memory, node, encoding.op, first, registers[SUBMISSION], term)
        return vectors
    if encoding.op == Op.SWAP:
        return write(memory, write(memory, vectors, a, second), b, first)
    if encoding.op == Op.POP:
        vectors = write(memory, vectors, a, define(memory, node + 3, Op.POP, first, ZERO, ZERO))
        return write(memory, vectors, b, define(memory, node, Op.BACK, first, second, ZERO))
    if encoding.op == Op.MAKE_VECTOR:
        parts, count = memory.saved[node >> 2], 0
        for register in range(min(a, b), b + 1):
            parts[count] = registers[register]
            count += not is_vector(registers[register])
        parts[REGISTERS] = count
    _decode(line, encoding, True, a, b, c)
    line.types = UNDECODED
    return _apply(memory, line, vectors, node)
