"""Open blocks, calls and routines. Each is a row of `flows`, under the step that opened it, and 0 stands for none."""

from typing import Any, NamedTuple

import numpy as np

from ..kernels.jit import inline
from .instructions import GLOBAL, INPUT, OUTPUT
from .memory import UNSET, ZERO, Memory, is_vector
from .tags import REGISTERS

# A row's columns. A block keeps its opener in CURSOR, and in END whether it is a loop.
CURSOR, END, BLOCK, PASSES, ACTIVATION, CALLS = range(6)


class Flow(NamedTuple):
    """Where a path stands."""

    cursor: Any
    end: Any
    block: Any
    passes: Any
    """The pass number, if the cursor has just come back to a loop's opener."""
    activation: Any
    calls: Any
    """Call activations, main included, so 0 once the run has ended."""
    vectors: Any
    """A bit for each working register that holds a vector."""


@inline
def open_block(memory: Memory, flow: Flow, step: int, is_loop: bool) -> int:
    """Enter the block of the opener under the cursor, and return it."""
    row = memory.flows[np.uint64(step)]
    row[CURSOR], row[END], row[BLOCK], row[PASSES] = flow.cursor, is_loop, flow.block, flow.passes
    return step


@inline
def close_block(memory: Memory, flow: Flow) -> Flow:
    row = memory.flows[np.uint64(flow.block)]
    cursor, passes = (row[CURSOR], row[PASSES] + 1) if row[END] else (flow.cursor, 0)
    return Flow(cursor, flow.end, row[BLOCK], passes, flow.activation, flow.calls, flow.vectors)


@inline
def push_activation(memory: Memory, flow: Flow, step: int, is_call: bool, cursor: int, end: int) -> Flow:
    row, registers = memory.flows[np.uint64(step)], memory.registers
    row[CURSOR], row[END], row[BLOCK] = flow.cursor, flow.end, flow.block
    row[ACTIVATION], row[CALLS] = flow.activation, flow.calls
    if not is_call:
        return Flow(cursor, end, 0, 0, step, flow.calls, flow.vectors)
    for register in range(GLOBAL):
        memory.saved[np.uint64(step), register] = registers[register]
    for register in range(REGISTERS):
        registers[INPUT + register] = registers[register]
        registers[register], registers[OUTPUT + register] = ZERO, UNSET
    return Flow(cursor, end, 0, 0, step, flow.calls + 1, 0)


@inline
def unwind(memory: Memory, flow: Flow) -> Flow:
    """End the top activation. A call's output bank overwrites its caller's registers."""
    if not flow.activation:
        return Flow(flow.end, flow.end, 0, 0, 0, 0, flow.vectors)
    row, caller = memory.flows[np.uint64(flow.activation)], memory.saved[np.uint64(flow.activation)]
    registers, vectors = memory.registers, flow.vectors
    if row[CALLS] < flow.calls:
        vectors = 0
        for register in range(REGISTERS):
            output = registers[OUTPUT + register]
            registers[register] = caller[register] if output == UNSET else output
            vectors |= is_vector(registers[register]) << register
        for register in range(OUTPUT, GLOBAL):
            registers[register] = caller[register]
    return Flow(row[CURSOR], row[END], row[BLOCK], 0, row[ACTIVATION], row[CALLS], vectors)


@inline
def settle(memory: Memory, flow: Flow) -> Flow:
    """At the end of a body, close the innermost block or else end the activation. It costs no step."""
    return close_block(memory, flow) if flow.block else unwind(memory, flow)
