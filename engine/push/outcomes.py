"""Runs the interpreter with all its stacks and a heap, and copies out what the programs gave."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..errors import InputError
from ..kernels.arrays import Floats, Ints
from ..kernels.bits import unsigned_range
from ..kernels.jit import bare_kernel, inline
from ..language import Piece
from ..population import Population
from ..problems.handles import handle_of, span_of
from ..problems.problem import Problem
from ..problems.scoring import Answers, Outputs, score
from ..problems.values import LONGEST, TYPES, Outcomes
from .data_stacks import Stacks, depth_of
from .exec_stack import CELLS_PER_STEP, load
from .heap import FIXED, LIMIT, MOST_ITEMS, MOST_SHARED_ITEMS, OVERFLOWED, SLACK, USED, Heap, copy_items, copy_value
from .instructions import GIVES_TO, NUMBERS, SLOTS
from .interpreter import Machine, Path, Rules, follow, reset, save
from .literals import Literals
from .operations import Stack

_PLACES = (*TYPES, "printed", "list")
_TEXT = _PLACES.index("printed")
# Small enough to be scored while they are still in the processor's cache.
_VALUES_IN_A_PIECE, _ITEMS_IN_A_PIECE = 2**14, 2**16
_MADE_IN_A_PIECE = 2**20
"""Programs with long sequences are slow, and Ctrl-C is seen only between pieces."""
_NO_TERMS = np.empty((0, 0, 0))
MOST_CHARACTERS = 4 * LONGEST
"""An output that is a vector of strings counts as missing beyond this, elements included."""


def _places(problem: Problem) -> list[str]:
    return ["integer" if kind == "label" else kind for kind in problem.kinds]


def slot_instructions(problem: Problem) -> list[str]:
    """Outputs that share a type cannot all be on top of its stack, so each is read from the slot of its number."""
    places = _places(problem)
    shared = [(place, number) for number, place in enumerate(places, 1) if places.count(place) > 1]
    if any(number > SLOTS or place not in TYPES for place, number in shared):
        raise InputError(f"only the first {SLOTS} outputs can share a type, and only one can be printed")
    return [f"output_{place}{number}" for place, number in shared]


def sources_of(problem: Problem) -> Ints:
    """For each output: where it is read, its slot or -1, the number of labels or 0, and the most items it can have."""
    places = _places(problem)
    return np.array(
        [
            (
                _PLACES.index(place),
                slot if places.count(place) > 1 else -1,
                len(problem.labels) * (kind == "label"),
                MOST_CHARACTERS if place == "vector_string" else LONGEST * (_PLACES.index(place) >= Stack.STRING),
            )
            for slot, (place, kind) in enumerate(zip(places, problem.kinds, strict=True))
        ]
    )


class TypedMachine:
    """One thread's working memory. Most of it is never touched, and so is only reserved."""

    def __init__(
        self,
        rules: Rules,
        input_types: Sequence[str],
        sources: Ints,
        literals: Literals,
        lanes: int,
        tokens: int,
        input_items: int,
    ) -> None:
        points = max(tokens, rules.max_points) + CELLS_PER_STEP * rules.step_limit
        self.machine = Machine.empty(rules, input_types, lanes, tokens, typed=True, loops=literals.loops())
        self.heap = Heap.empty(literals, lanes, input_items, points)
        self._rules, self._sources, self._lanes, self._input_items = rules, sources, lanes, input_items
        self._items = np.empty(lanes * sources[:, 3].sum() + _ITEMS_IN_A_PIECE)

    def has_room(self, literals: Literals, tokens: int, input_items: int) -> bool:
        is_current = len(self.heap.literals) == len(literals)
        return is_current and tokens <= len(self.machine.pending) and input_items <= self._input_items

    def run(
        self, programs: Population, rows: Ints, inputs: tuple[Floats, Floats], cases: Ints, terms: Floats = _NO_TERMS
    ) -> Iterator[Piece]:
        """With `terms`, the top floats go there, in place of the outputs."""
        sources = self._sources[: 0 if len(terms) else None]
        for first in range(0, len(cases), self._lanes):
            block, done = cases[first : first + self._lanes], 0
            while done < len(rows):
                some = rows[done : done + _VALUES_IN_A_PIECE // len(block)]
                outcomes = Outcomes(np.empty((len(some), len(block), len(sources))), self._items)
                work = programs.codes, programs.offsets, some, *inputs, block
                count = _run_programs(
                    self.machine, self.heap, self._rules, sources, *work, *outcomes, terms[done:], first
                )
                columns = slice(first, first + len(block))
                yield Piece(slice(done, done + count), columns, outcomes._replace(values=outcomes.values[:count]))
                done += count


@bare_kernel
def _run_programs(
    machine: Machine,
    heap: Heap,
    rules: Rules,
    sources: Ints,
    codes: Ints,
    offsets: Ints,
    rows: Ints,
    inputs: Floats,
    input_items: Floats,
    cases: Ints,
    values: Floats,
    items: Floats,
    terms: Floats,
    first_case: int,
) -> int:
    """Returns how many programs ran before the piece was full. The last path to end stays in `machine.paths[0]`."""
    stacks, lanes, used = machine.stacks, len(cases), heap.marks[FIXED]
    for row in range(len(inputs)):
        stack = np.int64(NUMBERS[stacks.input_rows[row], GIVES_TO])
        for lane in range(lanes):
            value = inputs[row, cases[lane]]
            if stack >= Stack.STRING:
                value, used = copy_value(input_items, value, stack, heap.items, used, len(heap.items))
            stacks.inputs[row, lane] = value
    filled: Any = np.int64(0)
    row, made, together = 0, 0, lanes
    while row < len(rows) and filled < _ITEMS_IN_A_PIECE and (made < _MADE_IN_A_PIECE or together < lanes):
        heap.marks[LIMIT] = min(used + (MOST_SHARED_ITEMS if together > 1 else MOST_ITEMS), len(heap.items) - SLACK)
        heap.marks[OVERFLOWED], end = 0, filled
        reset(stacks, rules.preloaded, lanes)
        for slot in range(SLOTS):
            for lane in range(lanes):
                heap.output_stacks[slot, lane] = -1
        program = codes[offsets[rows[row]] : offsets[rows[row] + 1]]
        code, steps, _ = load(machine.cells, machine.pending, program, rules.step_limit)
        waiting: Any = np.int64(0)
        for lane in range(0, lanes, together):
            path = Path(lane, lane + together, steps, code.cursor, code.outer, code.free, code.size, used)
            save(machine.paths, waiting, path, stacks)
            waiting += 1
        while waiting and not (heap.marks[OVERFLOWED] and together > 1):
            path, waiting = follow(machine, heap, waiting - 1, rules.step_limit, rules.max_points)
            save(machine.paths, waiting, path, stacks)
            end, made = _copy_out(stacks, heap, path, sources, values[row], items, end), made + heap.marks[USED] - used
            if len(terms):
                _copy_terms(stacks, path, lanes, terms[row], first_case)
        if heap.marks[OVERFLOWED] and together > 1:
            together = 1
        else:
            row, together, filled = row + 1, lanes, end
    return row


@inline
def _copy_terms(stacks: Stacks, path: Path, lanes: int, terms: Floats, first: int) -> None:
    for term in range(len(terms)):
        is_there = term < depth_of(stacks, Stack.FLOAT.value)
        floats = stacks.items[stacks.tops[Stack.FLOAT.value] - 1 - term if is_there else 0]
        if is_there and path.stop - path.start == lanes:  # the lanes are still in order
            copy_items(floats, 0, lanes, terms[term], first)
        else:
            for lane in unsigned_range(path.start, path.stop):
                terms[term, np.uint64(first) + stacks.slots[lane]] = floats[lane] if is_there else np.nan


@inline
def _copy_out(stacks: Stacks, heap: Heap, path: Path, sources: Ints, values: Floats, items: Floats, end: Any) -> Any:
    for output in range(len(sources)):
        place, slot, labels, most = sources[output, 0], sources[output, 1], sources[output, 2], sources[output, 3]
        last = value = np.nan
        for lane in unsigned_range(path.start, path.stop):
            case = stacks.slots[lane]
            if place >= _TEXT:
                printed = heap.text[case] if place == _TEXT else stacks.printed[case]
                length = stacks.printed_characters[case] if place == _TEXT else stacks.printed_counts[case]
                value, end = handle_of(end, end + length), copy_items(printed, 0, length, items, end)
            else:
                if slot >= 0:
                    found = heap.outputs[slot, case] if heap.output_stacks[slot, case] == place else np.nan
                else:
                    found = stacks.items[stacks.tops[place] - 1, lane] if depth_of(stacks, place) else np.nan
                if place < Stack.STRING or found != found:
                    value = float(np.int64(found) % labels) if labels and found == found else found + 0.0
                elif found != last:
                    value, end = copy_value(heap.items, found, place, items, end, end + most)
                last = found
            values[case, output] = value
    return end


@bare_kernel
def score_plainly(
    outcomes: Outcomes, outputs: Outputs, answers: Answers, cases: Ints, errors: Floats, first: int
) -> None:
    """For a plain problem whose programs are not plain. Fills `errors` from the column `first` on."""
    for row in range(len(errors)):
        for lane in range(len(cases)):
            outputs.values[lane] = outcomes.values[row, lane, 0]
            if answers.is_list:
                start, stop = span_of(outputs.values[lane])
                outputs.values[lane] = copy_items(outcomes.items, start, stop, outputs.items[lane], 0)
        score(outputs, answers, cases, errors[row, first:])
