"""The Lab's questions: which file, which population, which method and which rate."""

import asyncio

import numpy as np
from textual import work
from textual.app import ComposeResult
from textual.containers import HorizontalGroup, VerticalGroup
from textual.widgets import Input, Label, Static

from ...engine.errors import InputError
from ...engine.selection.methods import VARIANTS, Method
from ...engine.selection.probabilities.specialist import specialist_matrix
from ...scenarios.formats.matrices import Matrix, read_matrix
from ...scenarios.inspection.numbers import counted
from ..text import printable, typed_path
from .base import Dialog, Menu

LAB_METHODS = {
    "lexicase": (Method(), "the best on each case in turn"),
    **{f"{name} epsilon": (Method("epsilon", variant=name), "near enough to the best also stays") for name in VARIANTS},
    "truncated to half": (Method("truncated", depth=0.5), "a selection uses half of the cases"),
    "batches of 2": (Method("batch", size=2), "the best sum on two cases at a time"),
    **{f"tournament of {size}": (Method("tournament", size=size), f"the best sum among {size}") for size in (2, 7)},
    **{f"DALex at {it}": (Method("dalex").given(pressure=it), "the best sum under random weights") for it in (1, 20)},
    "plexicase": (Method("plexicase"), "a quick approximation of lexicase"),
}
_MOST = 2000


def method_menu() -> Menu[str]:
    return Menu("Selection method", [(name, name, remark) for name, (_, remark) in LAB_METHODS.items()])


def rate_menu() -> Menu[int]:
    """It answers with the divisor."""
    return Menu("Sampling rate", [(d, f"{1 / d:.0%}", counted(d, "cohort")) for d in (1, 2, 3, 4, 5, 10, 20)])


class _MatrixDialog(Dialog[Matrix]):
    DEFAULT_CSS = """
    _MatrixDialog Label { width: 16; }
    _MatrixDialog Input { width: 1fr; }
    _MatrixDialog #advice { margin-bottom: 1; }
    _MatrixDialog #fault { color: $text-error; }
    """

    def __init__(self, title: str, advice: str, fields: dict[str, str]) -> None:
        super().__init__()
        self._heading, self._advice = title, advice
        self.fields = {label: Input(value, compact=True) for label, value in fields.items()}
        self._fault = Static(id="fault", markup=False)

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="box dialog") as box:
            box.border_title, box.border_subtitle = self._heading, "enter · esc closes"
            yield Static(self._advice, id="advice")
            for label, field in self.fields.items():
                yield HorizontalGroup(Label(label), field)
            yield self._fault

    def refuse(self, error: InputError) -> None:
        self._fault.update(printable(str(error)))


class GenerateDialog(_MatrixDialog):
    def __init__(self) -> None:
        super().__init__(
            "Generate a population",
            "Program 0 is a specialist: it passes only case 0, which nobody else passes. Each of the others passes "
            "each other case at random, at the pass rate.",
            {"programs": "20", "cases": "20", "pass rate, %": "100", "seed": "1"},
        )

    def on_input_submitted(self) -> None:
        try:
            programs, cases = self._number("programs", 1, _MOST), self._number("cases", 1, _MOST)
            rate, seed = self._number("pass rate, %", 0, 100), self._number("seed", 0, 10**9)
        except InputError as error:
            self.refuse(error)
        else:
            self.answer(Matrix.of(specialist_matrix(programs, cases, rate / 100, np.random.default_rng(seed))))

    def _number(self, label: str, least: int, most: int) -> int:
        text = self.fields[label].value.strip().removesuffix("%")
        if not (text.isdecimal() and len(text) < 20 and least <= int(text) <= most):
            raise InputError(f"{label.split(',')[0]}: should be a whole number from {least} to {most:,}")
        return int(text)


class OpenDialog(_MatrixDialog):
    def __init__(self) -> None:
        advice = "A CSV file with a row for each program and a column for each case. Names for either are optional."
        super().__init__("Open an error matrix", advice, {"file": ""})

    @work(exclusive=True)
    async def on_input_submitted(self, event: Input.Submitted) -> None:
        path = typed_path(event.value)
        try:
            self.answer(await asyncio.to_thread(read_matrix, path))
        except InputError as error:
            # If the file can be read either way, then all that is in doubt is its first row.
            try:
                first, second = [await asyncio.to_thread(read_matrix, path, header) for header in (True, False)]
            except InputError:
                self.refuse(error)
            else:
                options = [(first, "a header", "it names the cases"), (second, "errors", "it is a program")]
                Menu("What is the first row?", options).ask(self.app, lambda it: self.call_later(self.answer, it))
