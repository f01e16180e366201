"""One program on one case, stopped after any number of steps: for scripts and the debugger."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, cast

import numpy as np

from ..kernels.arrays import Floats, Ints
from ..kernels.jit import kernel
from ..population import Population
from ..problems.problem import Cases, Metric, Output, Problem
from ..problems.scoring import Answers
from .activations import ACTIVATION, BLOCK, CALLS, CURSOR, END, PASSES, Flow
from .instructions import GLOBAL, INPUT, MODULE_LINE, OUTPUT, SUBMISSION, WORKING, Op
from .language import NO_TERMS, Linear
from .machine import run_programs
from .memory import UNSET, Machine, Memory, Rules, is_vector, new_machine
from .registers import select_registers
from .tags import REGISTERS, TAG_MASK
from .values import elements_of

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


def state_after(language: Linear, problem: Problem, program: Ints, inputs: Sequence[float], steps: int) -> LinearState:
    """The machine's own state after `steps` steps, or at the end of the run if that comes first."""
    rules = language.rules
    rules = rules._replace(last_step=min(rules.first_step + steps, rules.last_step), first_shown=0)
    machine = new_machine(language.instructions, rules, 1, len(program))
    submitted = (_run_fitted if problem.is_fitted else _run)(language, problem, machine, rules, program, inputs)
    positions = np.flatnonzero(machine.encodings["op"][program & TAG_MASK] < Op.POWER)

    memory = cast(Memory, machine.memory.view(np.recarray)[0])
    step, *place = memory.path_flows[0].tolist()
    flow, nodes = Flow(*place), memory.registers[:SUBMISSION].tolist()
    held = {at: _value(memory, machine.numbers[:, 0], node) for at, node in enumerate(nodes) if node != UNSET}
    working, given, globals_ = ([held[bank + at] for at in range(REGISTERS)] for bank in (WORKING, INPUT, GLOBAL))
    return LinearState(
        steps=step - rules.first_step,
        stack=_stack(machine, memory.flows[: step + 1].tolist(), flow, program, positions.tolist()),
        working=working,
        inputs=given,
        outputs={at - OUTPUT: value for at, value in held.items() if OUTPUT <= at < INPUT},
        globals=globals_,
        submitted=submitted,
        selected=_selected(language, machine, flow) if flow.calls else [],
    )


def _run(
    language: Linear, problem: Problem, machine: Machine, rules: Rules, program: Ints, inputs: Sequence[float]
) -> Output:
    one = replace(problem, training=Cases.of([inputs], [None], len(inputs)), validation=Cases.of([], [], len(inputs)))
    first, answers = np.zeros(1, np.int64), Answers.of(one, Metric.OUTPUT)
    work = program, np.array([0, len(program)]), first, one.input_rows, language.instructions.fixed_values, first
    run_programs(machine, rules, *work, answers, np.empty((1, 1)), NO_TERMS, 0, True)
    result = machine.outputs.values[0]
    return language.list_output(machine.outputs.items[0, : int(result)]) if answers.is_list else one.decode(result)


def _run_fitted(
    language: Linear, problem: Problem, machine: Machine, rules: Rules, program: Ints, inputs: Sequence[float]
) -> Output:
    formulas, programs = language.formulas, Population.of([program])
    assert formulas
    code, count = formulas.for_machine(programs)
    scaled, terms = formulas.scaled(np.array(inputs, np.float64)[:, None], program), np.empty((1, count, 1))
    language.find_terms(machine, rules, code, scaled, terms)
    return problem.unpacked(formulas.outputs(programs, terms)[0], np.empty(0))


def _value(memory: Memory, numbers: Floats, node: int) -> Value:
    value = memory.known[node]
    number = float(numbers[memory.rows[value]])
    if not is_vector.py_func(node):  # type: ignore[attr-defined]
        return number
    return tuple(numbers[elements_of(memory, value)[: int(number)]].tolist())


def _stack(
    machine: Machine, flows: list[list[int]], flow: Flow, program: Ints, positions: list[int]
) -> list[Activation]:
    """`positions` are those of the lines that the machine runs."""
    heads = np.flatnonzero(program & TAG_MASK == MODULE_LINE).tolist()
    turn = positions.index(heads[0]) if heads else 0
    ending_at = dict(zip(machine.layout.heads[1:].tolist(), heads, strict=False))
    line, end, block, activation, calls = flow.cursor, flow.end, flow.block, flow.activation, flow.calls
    stack = []
    while calls:
        blocks = []
        while block:
            blocks.append(Block(positions[(flows[block][CURSOR] + turn) % len(positions)], flows[block][PASSES]))
            block = flows[block][BLOCK]
        row = flows[activation]  # row 0 is never written, so beneath main there are no calls
        stack.append(
            Activation(ending_at.get(end), row[CALLS] < calls, positions[(line + turn) % len(positions)], blocks[::-1])
        )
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
