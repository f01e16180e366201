"""One program on one case, stopped after any number of steps: for scripts and the debugger."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..kernels.arrays import Ints
from ..problems.problem import Cases, Metric, Problem
from ..problems.scoring import Answers
from .exec_stack import ITEM, NEXT
from .instructions import CAPTURED, CLOSE, LIST, ROW_BITS, ROW_MASK, TABLE, Stack
from .interpreter import TOP_INTEGER, TOPS, Machine, Path, Rules, run_programs
from .text import join, parse, word

MAX_STEPS = 100_000
_SHOWN_ITEMS = 200
_SHOWN_WORDS = 200


@dataclass(frozen=True)
class PushState:
    integers: list[int]
    """Bottom first, like `booleans` and `printed`."""
    booleans: list[bool]
    printed: list[int]
    steps: int
    exec: list[str]
    """The next items to run, first one first. Only the first 200 are given, each cut at 200 words."""
    next_effect: str
    """What the next item does, in words."""
    position: int | None
    """The token at which the next item starts in the program; None for an atom or list that an instruction made."""


def run(
    program: str, inputs: Sequence[int] = (), step_limit: int = 1000, *, max_points: int = 500, preloaded: int = 0
) -> PushState:
    """Run a program's text. The first `preloaded` inputs start on the integer stack."""
    if not 0 <= step_limit <= MAX_STEPS:
        raise InputError(f"step_limit must be from 0 to {MAX_STEPS:,}")
    if not 0 <= preloaded <= len(inputs):
        raise InputError(f"preloaded must be from 0 to the number of inputs, {len(inputs)}")
    rules = Rules(int(step_limit), int(max_points), int(preloaded), TOP_INTEGER, 0)
    return state_after(parse(program, len(inputs)), inputs, rules)


def state_after(program: Ints, inputs: Sequence[int], rules: Rules) -> PushState:
    """The interpreter's own state at `rules.step_limit`, or at the program's end if that comes first."""
    case = Cases.of([inputs], [None], len(inputs))
    problem = Problem(case, Cases.of([], [], len(inputs)), "integer", Metric.OUTPUT)
    types = ["boolean" if isinstance(value, bool | np.bool_) else "integer" for value in inputs]
    machine, first = Machine.empty(rules, types, 1, len(program)), np.zeros(1, np.int64)
    offsets, answers = np.array([0, len(program)]), Answers.of(problem, Metric.OUTPUT)
    run_programs(machine, rules, program, offsets, first, problem.input_rows, first, answers, np.empty((1, 1)))
    path, stacks = Path(*machine.paths[0, :TOPS].tolist()), machine.stacks
    integers, booleans = data = [
        stacks.items[floor:top, 0] for floor, top in zip(stacks.floors, stacks.tops, strict=True)
    ]
    cells = _exec_cells(machine.cells, path)
    items = machine.cells[cells, ITEM].tolist()
    return PushState(
        integers=integers.astype(np.int64).tolist(),
        booleans=booleans.astype(np.bool_).tolist(),
        printed=stacks.printed[0, : stacks.printed_counts[0]].astype(np.int64).tolist(),
        steps=path.steps,
        exec=[_item_text(machine, item) for item in items],
        next_effect=_effect(items[0], list(map(len, data))) if items else "",
        position=_position(program, machine.cells, cells[0]) if items else None,
    )


def _effect(item: int, depths: list[int]) -> str:
    instruction = TABLE[item & ROW_MASK]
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


def _exec_cells(cells: Ints, path: Path) -> list[int]:
    items: list[int] = []
    cursor, outer = path.cursor, path.outer
    while (cursor or outer) and len(items) < _SHOWN_ITEMS:
        if not cursor:
            cursor, outer = cells[outer, ITEM], cells[outer, NEXT]
        items.append(int(cursor))
        cursor = cells[cursor, NEXT]
    return items


def _item_text(machine: Machine, item: int) -> str:
    words: list[str] = []
    rests: list[int] = []
    while len(words) < _SHOWN_WORDS:
        op, value = item & ROW_MASK, item >> ROW_BITS
        if op == LIST:
            rests.append(value)
        literal = op == CAPTURED
        words.append("(" if op == LIST else str(int(machine.stacks.captured[value, 0])) if literal else word(item))
        while rests and not rests[-1]:
            rests.pop()
            words.append(")")
        if not rests:
            return join(words)
        item, rests[-1] = machine.cells[rests[-1], [ITEM, NEXT]].tolist()
    return join([*words, "…"])
