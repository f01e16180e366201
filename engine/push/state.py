"""One program on one case, stopped after any number of steps: for scripts and the debugger."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import InputError, unknown
from ..kernels.arrays import Floats, Ints
from ..population import Population
from ..problems.problem import PLAIN_INPUTS, Cases, Metric, Problem
from ..problems.scoring import Answers
from ..problems.values import TYPES, ValueType, type_of, unpack
from ..user_instructions import DEFINED
from .exec_stack import ITEM, NEXT, Exec, take_cell
from .instructions import CLOSE, INPUT, INPUT_ROWS, LIST, ROW_BITS, ROW_MASK, SLOTS, TABLE, are_plain
from .interpreter import TOP_INTEGER, TOPS, Machine, Path, Rules, run_programs
from .literals import Literals, spelled
from .operations import Instruction, Op, Stack
from .outcomes import TypedMachine, sources_of
from .text import join, parse, word, words_in

MAX_STEPS = 100_000
_SHOWN_ITEMS = 200
_SHOWN_WORDS = 200


@dataclass(frozen=True)
class PushState:
    stacks: dict[str, list[Any]]
    """Each data stack by the name of its type, bottom first."""
    text: str
    """All that was printed."""
    printed: list[int]
    """What `print_integer` printed."""
    slots: list[Any]
    """What the `output_` instructions have set, or None."""
    steps: int
    exec: list[str]
    """The next items to run, first one first. Only the first 200 are given, each cut at 200 words."""
    next_effect: str
    """What the next item does, in words."""
    position: int | None
    """The token at which the next item starts in the program; None for an atom or list that an instruction made."""

    @property
    def integers(self) -> list[int]:
        return self.stacks["integer"]

    @property
    def booleans(self) -> list[bool]:
        return self.stacks["boolean"]


def run(
    program: str,
    inputs: Sequence[Any] = (),
    step_limit: int = 1000,
    *,
    max_points: int = 500,
    preloaded: int = 0,
    input_types: Sequence[ValueType] | None = None,
) -> PushState:
    """Run a program's text. The first `preloaded` inputs start on the integer stack."""
    types = tuple(map(type_of, inputs) if input_types is None else input_types)
    literals = Literals([DEFINED[name] for name in sorted(words_in(program) & DEFINED.keys())])
    if not 0 <= step_limit <= MAX_STEPS:
        raise InputError(f"step_limit must be from 0 to {MAX_STEPS:,}")
    if not 0 <= preloaded <= len(inputs):
        raise InputError(f"preloaded must be from 0 to the number of inputs, {len(inputs)}")
    for name in set(types) - set(TYPES):
        raise InputError(f"input_types: {unknown('type', name, TYPES)}")
    check_preloaded(types[:preloaded])
    rules = Rules(int(step_limit), int(max_points), int(preloaded), TOP_INTEGER, 0)
    return state_after(parse(program, len(inputs), literals), inputs, types, rules, literals)


def check_preloaded(types: Sequence[str]) -> None:
    for name in set(types) - set(PLAIN_INPUTS):
        raise InputError(f"an input of the type {name} cannot be preloaded on the integer stack")


def state_after(
    program: Ints, inputs: Sequence[Any], types: tuple[ValueType, ...], rules: Rules, literals: Literals
) -> PushState:
    """The interpreter's own state at `rules.step_limit`, or at the program's end if that comes first."""
    cases = Cases.of([inputs], [None], types), Cases.of([], [], types)
    problem = Problem(*cases, "integer", Metric.OUTPUT, stated_types=types)
    programs, first = Population.of([program]), np.zeros(1, np.int64)
    if problem.is_plain and are_plain(program):
        machine = Machine.empty(rules, types, 1, len(program), loops=literals.loops())
        answers = Answers.of(problem, Metric.OUTPUT)
        run_programs(
            machine, rules, program, programs.offsets, first, problem.input_rows, first, answers, np.empty((1, 1))
        )
        heap, items = None, np.empty(0)
    else:
        packed = problem.packed_inputs
        typed = TypedMachine(rules, types, sources_of(problem), literals, 1, len(program), len(packed[1]))
        next(typed.run(programs, first, packed, first))
        machine, heap, items = typed.machine, typed.heap, typed.heap.items
    path, stacks = Path(*machine.paths[0, :TOPS].tolist()), machine.stacks
    data: dict[str, list[Any]] = {name: [] for name in TYPES} | {
        name: _unpacked(stacks.items[floor:top, 0], name, items)
        for name, floor, top in zip(TYPES, stacks.floors, stacks.tops, strict=False)
    }
    printed = _unpacked(stacks.printed[0, : stacks.printed_counts[0]], "integer", items)
    text, slots = "".join(map(str, printed)), [None] * SLOTS
    if heap is not None:
        text = "".join(_unpacked(heap.text[0, : stacks.printed_characters[0]], "char", items))
        filled = zip(heap.outputs[:, 0].tolist(), heap.output_stacks[:, 0], strict=True)
        slots = [None if stack < 0 else unpack(value, TYPES[stack], items) for value, stack in filled]

    def instruction(item: int) -> Instruction:
        return TABLE[INPUT_ROWS[types[item >> ROW_BITS]]] if item & ROW_MASK == INPUT else literals.instruction(item)

    def atom_text(item: int) -> str:
        if instruction(item).op != Op.CAPTURED:
            return word(item, literals)
        name = TYPES[instruction(item).gives[0]]
        return spelled(unpack(stacks.captured[item >> ROW_BITS, 0], name, items), name)

    cells = _exec_cells(machine, path)
    waiting = machine.cells[cells, ITEM].tolist()
    return PushState(
        data,
        text,
        printed,
        slots,
        path.steps,
        exec=[_item_text(machine.cells, item, atom_text) for item in waiting],
        next_effect=_effect(instruction(waiting[0]), list(map(len, data.values()))) if waiting else "",
        position=_position(program, machine.cells, cells[0]) if waiting else None,
    )


def _unpacked(numbers: Floats, kind: str, items: Floats) -> list[Any]:
    """Copies on a stack share one value, as thousands of long ones would not fit."""
    values = {number: unpack(number, kind, items) for number in set(numbers.tolist())}
    return [values[number] for number in numbers.tolist()]


def _effect(instruction: Instruction, depths: list[int]) -> str:
    lacking = next((stack for stack in Stack if depths[stack] < instruction.takes.count(stack)), None)
    return instruction.summary if lacking is None else f"does nothing: too few {lacking.name.lower()}s"


def _position(program: Ints, cells: Ints, cell: int) -> int | None:
    """The program's points are loaded into the cells from 1 on, last first. A copied list keeps its first element."""
    starts, item = np.flatnonzero(program != CLOSE)[::-1], cells[cell, ITEM]
    if cell <= len(starts):
        return int(starts[cell - 1])
    if item & ROW_MASK == LIST and 0 < item >> ROW_BITS <= len(starts):
        return int(starts[(item >> ROW_BITS) - 1]) - 1
    return None


def _exec_cells(machine: Machine, path: Path) -> list[int]:
    cells, stack = [], Exec(path.cursor, path.outer, path.free, path.size)
    for _ in range(min(path.size, _SHOWN_ITEMS)):
        cell, stack = take_cell(machine.cells, machine.piles[0], stack)
        cells.append(int(cell))
    return cells


def _item_text(cells: Ints, item: int, atom_text: Callable[[int], str]) -> str:
    words: list[str] = []
    rests: list[int] = []
    while len(words) < _SHOWN_WORDS:
        if is_list := item & ROW_MASK == LIST:
            rests.append(item >> ROW_BITS)
        words.append("(" if is_list else atom_text(item))
        while rests and not rests[-1]:
            rests.pop()
            words.append(")")
        if not rests:
            return join(words)
        item, rests[-1] = cells[rests[-1], [ITEM, NEXT]].tolist()
    return join([*words, "…"])
