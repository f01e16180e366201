"""An error matrix to type into."""

import re
from itertools import count
from typing import ClassVar

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message

from ....engine.evaluation import totals
from ....scenarios.formats.matrices import Matrix
from ....scenarios.inspection.numbers import compact
from ...drawing.lines import Line, shortened
from ...text import single_line
from ...themes import Inks
from ..base.table import Cell, Column, Table

_TYPED = re.compile(r"\d{0,15}(\.\d{0,6})?")
_UNDO_BYTES = 100_000_000
_CHOSEN = Style(reverse=True, bold=True)


def with_error(matrix: Matrix, row: int, column: int, error: float) -> Matrix:
    errors = matrix.errors.astype(np.result_type(matrix.errors, type(error)))
    errors[row, column] = error
    return Matrix(errors, matrix.programs, matrix.cases)


def with_copy(matrix: Matrix, axis: int, at: int) -> Matrix:
    """A copy of a program (axis 0) or a case (axis 1) goes at the end."""
    names = [matrix.programs, matrix.cases]
    own, taken = names[axis], set(names[axis])
    if axis == 0 and len(own) < 26 and own == [chr(ord("A") + number) for number in range(len(own))]:
        name = chr(ord("A") + len(own))
    else:
        name = next(name for number in count(len(own)) if (name := f"{'case ' * axis}{number}") not in taken)
    names[axis] = [*own, name]
    return Matrix(matrix.errors.take([*range(len(own)), at], axis), *names)


def without(matrix: Matrix, axis: int, at: int) -> Matrix:
    """The last program and the last case stay."""
    names = [matrix.programs, matrix.cases]
    if len(names[axis]) == 1:
        return matrix
    names[axis] = names[axis][:at] + names[axis][at + 1 :]
    return Matrix(np.delete(matrix.errors, at, axis), *names)


def _short(error: float) -> str:
    return str(int(error)) if abs(error) < 10_000 and error % 1 == 0 else compact(error)


class MatrixEditor(Table):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "side(-1)", "left", show=False),
        Binding("right,enter", "side(1)", "right", show=False),
        Binding("backspace", "erase", "erase", show=False),
        Binding("a", "add(0)", "add row", tooltip="Add a copy of this program"),
        Binding("A", "add(1)", "add case", show=False, tooltip="Add a copy of this case"),
        Binding("x", "drop(0)", "drop row", show=False, tooltip="Remove this program"),
        Binding("X", "drop(1)", "drop case", show=False, tooltip="Remove this case"),
        Binding("u", "undo", "undo", show=False, tooltip="Undo the last change to the matrix"),
    ]
    heading = "Errors"
    heading_rows = 3
    help = (
        "A row for each program and a column for each case; lower is better, and 0 passes. Move with the arrows and "
        "type a number to change an error. The lowest error on each case is bold. In the first example, A has the best "
        "sum and is never chosen, because it is best on no case. F has the worst sum and wins a quarter of the "
        "selections: all those that draw case 3 first (Helmuth, Pantridge and Spector, 2020)."
    )

    class Changed(Message):
        """There is another `matrix`."""

    def __init__(self, matrix: Matrix) -> None:
        super().__init__()
        self.case = self._first = 0
        self._history: list[Matrix] = []
        self._typed = ""
        self.matrix = matrix

    def on_mount(self) -> None:
        self._take(self.matrix)

    def replace(self, matrix: Matrix) -> None:
        if matrix is not self.matrix:
            kept = min(max(_UNDO_BYTES // self.matrix.errors.nbytes, 1), 1000)
            self._history, self._typed = [*self._history, self.matrix][-kept:], ""
            self._take(matrix)

    def _take(self, matrix: Matrix) -> None:
        self.matrix, errors = matrix, matrix.errors
        with np.errstate(all="ignore"):
            self._sums, self._lowest = totals(errors), np.fmin.reduce(errors)
        # A run's columns keep their letters. Other names would be too wide, and give way to their places.
        self._headings = [
            name.removeprefix("case ") if re.fullmatch(r"case \d+[a-zA-Z]", name) else str(place)
            for place, name in enumerate(matrix.cases)
        ]
        self._cell = 1 + max(2, *map(len, [*self._headings, *map(_short, errors[:40, :40].ravel().tolist())]))
        names = min(max(cell_len(single_line(name)) for name in matrix.programs), 12)
        sums = max(3, *map(len, map(_short, self._sums[:1000].tolist())))
        self.columns = [Column("", max(names, 1)), Column("sum", sums, True), Column("")]
        self.border_title = f"Errors · {len(errors):,} × {errors.shape[1]:,}"
        self.set_rows(len(errors))
        self._show_cell()
        self.post_message(self.Changed())

    @property
    def _shown_cases(self) -> range:
        fitting = max(self.rest // self._cell, 1)
        self._first = max(min(self._first, self.case, len(self._lowest) - fitting), self.case - fitting + 1, 0)
        return range(self._first, min(self._first + fitting, len(self._lowest)))

    def _show_cell(self) -> None:
        self.case = min(max(self.case, 0), len(self._lowest) - 1)
        matrix = self.matrix
        value = self._typed or str(matrix.errors[self.cursor, self.case]).removesuffix(".0")
        program, case = matrix.programs[self.cursor], matrix.cases[self.case]
        place = f"{shortened(single_line(program), 12)}, {shortened(single_line(case), 16)}"
        self.border_subtitle = Content(f"{place}: {value}")
        self.refresh()

    def headings(self, y: int, inks: Inks) -> list[Cell]:
        cases = self._shown_cases
        more = f"case {'◂' * (cases.start > 0)}{'▸' * (cases.stop < len(self._lowest))}"
        numbers = "".join(self._headings[case].rjust(self._cell) for case in cases)
        last: Cell = [Segment(numbers, inks.strong)] if y == 2 else (f" {more}" * y, inks.muted)
        return [("", inks.text), ("sum" * (y == 2), inks.strong), last]

    def cells(self, row: int, inks: Inks) -> list[Cell]:
        line: Line = []
        for case in self._shown_cases:
            error = self.matrix.errors[row, case].item()
            ink = inks.good + Style(bold=True) if error == self._lowest[case] else inks.text
            text = _short(error) if len(_short(error)) < self._cell else "…"
            chosen = (row, case) == (self.cursor, self.case)
            line += [Segment(" ", ink), Segment(text.rjust(self._cell - 1), inks.accent + _CHOSEN if chosen else ink)]
        return [
            (single_line(self.matrix.programs[row]), inks.primary),
            (_short(self._sums[row].item()), inks.muted),
            line,
        ]

    def move_to(self, row: int) -> None:
        self._typed = ""
        super().move_to(row)
        self._show_cell()

    def follow(self, other: Table) -> None:
        self._typed = ""
        super().follow(other)
        self._show_cell()

    def on_click(self, click: events.Click) -> None:
        left = 1 + sum(column.width + 2 for column in self.columns[:-1])
        if (at := click.get_content_offset(self)) is not None and at.x >= left:
            self.action_side(self._shown_cases.start + (at.x - left) // self._cell - self.case)

    def on_key(self, key: events.Key) -> None:
        if key.character and key.character in "0123456789.":
            key.stop()
            self._type(self._typed + key.character)

    def _type(self, text: str) -> None:
        """A number takes effect as it is typed, and is undone as one change."""
        if _TYPED.fullmatch(text):
            matrix = with_error(
                self.matrix, self.cursor, self.case, float(f"0{text}") if "." in text else int(f"0{text}")
            )
            (self._take if self._typed else self.replace)(matrix)
            self._typed = text
            self._show_cell()

    def action_erase(self) -> None:
        self._type(self._typed[:-1])

    def action_side(self, cases: int) -> None:
        self.case, self._typed = self.case + cases, ""
        self._show_cell()

    def action_add(self, axis: int) -> None:
        self.replace(with_copy(self.matrix, axis, (self.cursor, self.case)[axis]))
        if axis:
            self.action_side(len(self._lowest))
        else:
            self.move_to(self.row_count)

    def action_drop(self, axis: int) -> None:
        self.replace(without(self.matrix, axis, (self.cursor, self.case)[axis]))

    def action_undo(self) -> None:
        if self._history:
            self._typed = ""
            self._take(self._history.pop())
