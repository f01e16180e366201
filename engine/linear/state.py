"""One program on one case, stopped after any number of steps: for scripts and the debugger."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, cast

import numpy as np

from ..kernels.arrays import Floats, Ints
from ..kernels.jit import kernel
from ..problems.problem import Cases, Metric, Output, Problem
from ..problems.scoring import Answers
from .activations import ACTIVATION, BLOCK, CALLS, CURSOR, END, PASSES, Flow
from .instructions import GLOBAL, INPUT, MODULE_LINE, OUTPUT, SUBMISSION, WORKING
from .language import Linear
from .machine import run_programs
from .memory import UNSET, Machine, Memory, is_vector, new_machine
from .registers import select_registers
from .tags import REGISTERS, TAG_MASK

Value = float | tuple[float, ...]


class Block(NamedTuple):
    opener: int
    """Lines are given as positions in the program."""
    passes: int


class Activation(NamedTuple):
    module: int | None
    """Its ModuleDef, if the program has any."""
    is_call: bool
    """Else it is a routine, on the registers of the one beneath."""
    line: int
    """The line that runs next; below the top, the Call or Routine that it waits on."""
    blocks: list[Block]


@dataclass(frozen=True)
class LinearState:
    steps: int
    stack: list[Activation]
    """Main first. It is empty once main has ended."""
    working: list[Value]
    inputs: list[Value]
    outputs: dict[int, Value]
    globals: list[Value]
    submitted: Output
    """The output, were the run to stop here."""
    selected: list[int] | None
    """The registers that the next line's tags select, or None if one of them has no candidate."""


def state_after(language: Linear, problem: Problem, program: Ints, inputs: Sequence[int], steps: int) -> LinearState:
    """The machine's own state after `steps` steps, or at the end of the run if that comes first."""
    one = replace(problem, training=Cases.of([inputs], [None], len(inputs)), validation=Cases.of([], [], len(inputs)))
    rules = language.rules
    rules = rules._replace(last_step=min(rules.first_step + steps, rules.last_step), first_shown=0)
    machine, first = new_machine(language.instructions, rules, 1, len(program)), np.zeros(1, np.int64)
    offsets, answers = np.array([0, len(program)]), Answers.of(one, Metric.OUTPUT)
    constants, errors = language.instructions.fixed_values, np.empty((1, 1))
    run_programs(machine, rules, program, offsets, first, one.input_rows, constants, first, answers, errors, 0, True)

    memory = cast(Memory, machine.memory.view(np.recarray)[0])
    step, *place = memory.path_flows[0].tolist()
    flow, nodes, result = Flow(*place), memory.registers[:SUBMISSION].tolist(), machine.outputs.values[0]
    held = {at: _value(memory, machine.numbers[:, 0], node) for at, node in enumerate(nodes) if node != UNSET}
    working, given, globals_ = ([held[bank + at] for at in range(REGISTERS)] for bank in (WORKING, INPUT, GLOBAL))
    return LinearState(
        steps=step - rules.first_step,
        stack=_stack(machine, memory.flows[: step + 1].tolist(), flow, program),
        working=working,
        inputs=given,
        outputs={at - OUTPUT: value for at, value in held.items() if OUTPUT <= at < INPUT},
        globals=globals_,
        submitted=language.list_output(machine.outputs.items[0, : int(result)])
        if answers.is_list
        else one.decode(result),
        selected=_selected(language, machine, flow) if flow.calls else [],
    )


def _value(memory: Memory, numbers: Floats, node: int) -> Value:
    row = int(memory.rows[memory.known[node]])
    if not is_vector.py_func(node):  # type: ignore[attr-defined]
        return float(numbers[row])
    return tuple(numbers[row + 1 :][: int(numbers[row])].tolist())


def _stack(machine: Machine, flows: list[list[int]], flow: Flow, program: Ints) -> list[Activation]:
    heads = np.flatnonzero(program & TAG_MASK == MODULE_LINE).tolist()
    turn = heads[0] if heads else 0
    ending_at = dict(zip(machine.layout.heads[1:].tolist(), heads, strict=False))
    line, end, block, activation, calls = flow.cursor, flow.end, flow.block, flow.activation, flow.calls
    stack = []
    while calls:
        blocks = []
        while block:
            blocks.append(Block((flows[block][CURSOR] + turn) % len(program), flows[block][PASSES]))
            block = flows[block][BLOCK]
        row = flows[activation]  # row 0 is never written, so beneath main there are no calls
        stack.append(Activation(ending_at.get(end), row[CALLS] < calls, (line + turn) % len(program), blocks[::-1]))
        line, end, block, activation, calls = row[CURSOR] - 1, row[END], row[BLOCK], row[ACTIVATION], row[CALLS]
    return stack[::-1]


def _selected(language: Linear, machine: Machine, flow: Flow) -> list[int] | None:
    line = int(machine.layout.lines["code"][flow.cursor])
    found, *registers = _select(machine, line, flow.vectors)
    kinds = language.instructions.instructions[line & TAG_MASK].tags.replace("M", "")
    return registers[: len(kinds)] if found else None


@kernel
def _select(machine: Machine, line: int, vectors: int) -> tuple[bool, int, int, int]:
    return select_registers(machine.memory[0], machine.ranked, machine.encodings[line & TAG_MASK], line, vectors)
