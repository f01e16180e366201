"""A Push program's stacks."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Any

from rich.segment import Segment
from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from ....engine.kernels.arrays import Ints
from ....engine.problems.problem import Problem
from ....engine.push.interpreter import PRINTED, TOP_BOOLEAN
from ....engine.push.language import Push
from ....engine.push.state import PushState
from ...drawing.lines import Line, fit
from ...text import printable
from ...themes import Inks
from ..base.drawing import Sheet
from .machine_view import MachineView, Moment, ending
from .typed_stacks import TypedStacks

_SHOWN_VALUES = 200
_DATA_HELP = (
    "A stack of values, with its top first. An instruction takes its arguments from the tops of the stacks and pushes "
    "its result, or does nothing if there are too few (Spector and Robinson, 2002). A dot marks what the last step put "
    "there. The stack marked as the output gives the program's answer when the run stops."
)


class PushView(MachineView):
    def __init__(self, language: Push) -> None:
        self._language, self._rules = language, language.rules
        self.next = Sheet("Next", "The item on top of the exec stack, and what running it will do.")
        self.next.styles.height = 4
        self._exec = Sheet(
            "Exec",
            "The code that is still to run, with the next item first. A list is opened, a literal goes on its stack, "
            "and exec instructions rearrange this stack to make branches and loops (Spector, Klein and Keijzer, 2005).",
        )

    def moment(self, program: Ints, inputs: Sequence[Any], steps: int) -> Moment:
        state = self._after(program, inputs, steps)
        return Moment(state.steps, state.position)

    def show(self, program: Ints, inputs: Sequence[Any], steps: int) -> None:
        before, state = (self._after(program, inputs, count) for count in (max(steps - 1, 0), steps))
        self.next.draw(partial(self._next, state))
        self._exec.draw(partial(_items, state.exec))
        self._show_data(program, before, state)

    @abstractmethod
    def _show_data(self, program: Ints, before: PushState, state: PushState) -> None: ...

    def _after(self, program: Ints, inputs: Sequence[Any], steps: int) -> PushState:
        return self._language.state_after(program, inputs, steps)

    def _next(self, state: PushState, width: int, height: int, inks: Inks) -> list[Line]:
        if not state.exec or state.steps == self._rules.step_limit:
            return [[Segment(ending(not state.exec), inks.text)]]
        return [[Segment(fit(printable(state.exec[0]), width), inks.accent)], [Segment(state.next_effect, inks.text)]]


class PlainPushView(PushView):
    """A column for each of two or three stacks of short values."""

    def __init__(self, language: Push) -> None:
        super().__init__(language)
        self._output = {PRINTED: "printed", TOP_BOOLEAN: "booleans"}.get(self._rules.output, "integers")
        names = ["integers", "booleans", *["printed"] * (self._output == "printed")]
        self._data = {name: Sheet(name.capitalize(), _DATA_HELP) for name in names}
        self._data[self._output].border_subtitle = "output" if self._output == "printed" else "top is output"

    def panels(self) -> Widget:
        return Vertical(self._exec, Horizontal(*self._data.values()))

    def _show_data(self, program: Ints, before: PushState, state: PushState) -> None:
        for name, sheet in self._data.items():
            values = getattr(state, name)
            sheet.border_title = f"{sheet.heading} {len(values):,}"
            sheet.draw(partial(_values, values, getattr(before, name)))


class TypedPushView(PushView):
    def __init__(self, language: Push, problem: Problem) -> None:
        super().__init__(language)
        self._stacks = TypedStacks(problem)

    def panels(self) -> Widget:
        return self._exec

    def wide_panels(self) -> list[Widget]:
        return [self._stacks]

    def _show_data(self, program: Ints, before: PushState, state: PushState) -> None:
        self._stacks.show(program, before, state)


def _items(items: list[str], width: int, height: int, inks: Inks) -> list[Line]:
    lines = [
        [Segment("  " if at else "▸ ", inks.accent), Segment(fit(item, width - 2), inks.text if at else inks.accent)]
        for at, item in enumerate(map(printable, items))
    ]
    return lines or [[Segment("empty", inks.muted)]]


def _values(values: list[int], before: list[int], width: int, height: int, inks: Inks) -> list[Line]:
    lines = []
    for at in range(len(values))[: -_SHOWN_VALUES - 1 : -1]:
        is_new = values[at : at + 1] != before[at : at + 1]
        text = fit(str(values[at]).lower(), width - 1)
        lines.append([Segment("•" if is_new else " ", inks.good), Segment(text, inks.good if is_new else inks.text)])
    if len(values) > _SHOWN_VALUES:
        lines.append([Segment(f"{len(values) - _SHOWN_VALUES:,} more", inks.muted)])
    return lines or [[Segment("empty", inks.muted)]]
