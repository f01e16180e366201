"""Open blocks, calls and routines. Each is a row of `flows`, under the step that opened it, and 0 stands for none."""

from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array, Ints
from ..jit import inline
from .instructions import GLOBAL, INPUT, OUTPUT
from .tags import REGISTERS
from .values import UNSET, ZERO, is_vector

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
def open_block(flow: Flow, flows: Ints, step: int, is_loop: bool, passes: int) -> Flow:
    row = flows[np.uint64(step)]
    row[CURSOR], row[END], row[BLOCK], row[PASSES] = flow.cursor - 1, is_loop, flow.block, passes
    return Flow(flow.cursor, flow.end, step, 0, flow.activation, flow.calls, flow.vectors)


@inline
def close_block(flow: Flow, flows: Ints) -> Flow:
    row = flows[np.uint64(flow.block)]
    cursor, passes = (row[CURSOR], row[PASSES] + 1) if row[END] else (flow.cursor, 0)
    return Flow(cursor, flow.end, row[BLOCK], passes, flow.activation, flow.calls, flow.vectors)


@inline
def push_activation(
    flow: Flow, flows: Ints, saved: Array, registers: Array, step: int, is_call: bool, cursor: int, end: int
) -> Flow:
    row = flows[np.uint64(step)]
    row[CURSOR], row[END], row[BLOCK] = flow.cursor, flow.end, flow.block
    row[ACTIVATION], row[CALLS] = flow.activation, flow.calls
    if not is_call:
        return Flow(cursor, end, 0, 0, step, flow.calls, flow.vectors)
    for register in range(GLOBAL):
        saved[np.uint64(step), register] = registers[register]
    for register in range(REGISTERS):
        registers[INPUT + register] = registers[register]
        registers[register], registers[OUTPUT + register] = ZERO, UNSET
    return Flow(cursor, end, 0, 0, step, flow.calls + 1, 0)


@inline
def unwind(flow: Flow, flows: Ints, saved: Array, registers: Array) -> Flow:
    """End the top activation. A call's output bank overwrites its caller's registers."""
    if not flow.activation:
        return Flow(flow.end, flow.end, 0, 0, 0, 0, flow.vectors)
    row, caller, vectors = flows[np.uint64(flow.activation)], saved[np.uint64(flow.activation)], flow.vectors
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
def settle(flow: Flow, flows: Ints, saved: Array, registers: Array) -> Flow:
    """At the end of a body, close blocks and end activations until there is a line to run. It costs no step."""
    while flow.cursor >= flow.end and flow.calls:
        flow = close_block(flow, flows) if flow.block else unwind(flow, flows, saved, registers)
    return flow
