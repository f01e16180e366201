"""The stacks, printed text and slots of typed Push: a row each, as strings and vectors need the screen's width."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from rich.segment import Segment
from rich.style import Style

from ....engine.kernels.arrays import Ints
from ....engine.problems.problem import Problem
from ....engine.problems.values import TYPES, type_of
from ....engine.push.instructions import INPUT, ROW_MASK, TABLE, row_of
from ....engine.push.literals import spelled
from ....engine.push.operations import Op
from ....engine.push.outcomes import sources_of
from ....engine.push.state import PushState
from ...drawing.lines import Line
from ...text import printable
from ...themes import Inks
from ..base.drawing import Sheet

_HELP = (
    "A row for each stack that the problem or this program uses: its size, then its values with the top one first. "
    "A star marks where the answer is read when the run stops: the top of a stack, the printed text, or a slot that an "
    "output instruction fills. A dot marks what the last step put there."
)
_MOST_ROWS_AT_ONCE = 7


class Row(NamedTuple):
    name: str
    """A stack's type, `printed`, `list` or `slot`."""
    slot: int = -1

    @property
    def label(self) -> str:
        return f"slot {self.slot + 1}" if self.name == "slot" else {"list": "printed list"}.get(self.name, self.name)

    def values(self, state: PushState) -> list[Any]:
        if self.name == "slot":
            return [value for value in [state.slots[self.slot]] if value is not None]
        if self.name in TYPES:
            return state.stacks[self.name]
        return [state.text if self.name == "printed" else state.printed]

    def text(self, value: Any) -> str:
        return printable(spelled(value, self.name if self.name in TYPES else type_of(value)))


class TypedStacks(Sheet):
    DEFAULT_CSS = "TypedStacks { height: 2fr; }"

    def __init__(self, problem: Problem) -> None:
        super().__init__("Stacks", _HELP)
        self.border_subtitle = "top first · ★ output"
        self._inputs = set(problem.input_types)
        self._outputs = [
            Row("slot", slot) if slot >= 0 else Row("integer" if kind == "label" else kind)
            for kind, slot in zip(problem.kinds, sources_of(problem)[:, 1].tolist(), strict=True)
        ]

    def show(self, program: Ints, before: PushState, state: PushState) -> None:
        rows = self._rows(program)
        self.styles.min_height = min(len(rows), _MOST_ROWS_AT_ONCE) + 2
        self.draw(partial(self._lines, rows, before, state))

    def _rows(self, program: Ints) -> list[Row]:
        """They do not depend on the step, so nothing moves as the program runs."""
        used = [TABLE[row_of(code)] for code in set(program.tolist()) if code & ROW_MASK != INPUT]
        names = self._inputs.union(*(each.types for each in used))
        rows = [Row(name) for name in TYPES if name in names] + [Row("printed")] * ("print" in names)
        slots = sorted({Row("slot", each.slot) for each in used if each.op == Op.OUTPUT})
        return list(dict.fromkeys([*self._outputs, *rows, *slots]))

    def _lines(
        self, rows: list[Row], before: PushState, state: PushState, width: int, height: int, inks: Inks
    ) -> list[Line]:
        labels, lines = max(len(row.label) for row in rows), []
        counts = [f"{len(state.stacks[row.name]):,}" if row.name in TYPES else "" for row in rows]
        digits, each = max(2, *map(len, counts)), max(height // len(rows), 1)
        room = max(width - labels - digits - 4, 4)
        for row, count in zip(rows, counts, strict=True):
            is_output = row in self._outputs
            head = [
                Segment("★ " if is_output else "  ", inks.accent),
                Segment(f"{row.label:{labels}} ", inks.accent if is_output else inks.secondary),
                Segment(f"{count:>{digits}} ", inks.muted),
            ]
            cells = _cut(_pieces(row, row.values(before), row.values(state), inks), room * each, row.name)
            for start in range(0, room * each, room):
                lines.append([*head, *Segment.simplify(cells[start : start + room])])
                head = [Segment(" " * (labels + digits + 4), inks.text)]
        return lines


def _pieces(row: Row, before: list[Any], values: list[Any], inks: Inks) -> Iterator[tuple[str, Style]]:
    for at in reversed(range(len(values))):
        is_new = values[at : at + 1] != before[at : at + 1]
        gap = " " * (at < len(values) - 1)
        yield gap + ("•" if is_new else " ") + row.text(values[at]), inks.good if is_new else inks.text
    if not values:
        yield " unset" if row.name == "slot" else " empty", inks.muted


def _cut(pieces: Iterator[tuple[str, Style]], room: int, name: str) -> Line:
    """A segment for each cell. What is printed keeps its end, where it grows."""
    cells: Line = []
    for text, style in pieces:
        if name in ("printed", "list") and len(text) > room:
            text = f"{text[0]}…{text[2 - room :]}"
        cells += (Segment(character, style) for character in text[: room + 1])
        if len(cells) > room:
            return [*cells[: room - 1], Segment("…", style)]
    return cells
