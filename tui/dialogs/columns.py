"""Asks which columns of a file of cases are the inputs and the outputs."""

import asyncio
import csv
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, VerticalGroup
from textual.content import Content
from textual.widgets import Button, Input, Label, Static

from ...engine.errors import InputError
from ...scenarios.cases.roles import INPUTS, OUTPUTS
from ..text import explain_in, printable, single_line
from .base import Dialog
from .settings import Settled

if TYPE_CHECKING:
    from ...scenarios.scenario import Scenario

_ADVICE = "Names, places counted from 1, or patterns with *, with commas between them. An empty field is guessed."


def is_about_columns(error: Exception) -> bool:
    return INPUTS in str(error) or OUTPUTS in str(error)


class ColumnsDialog(Dialog[Settled]):
    DEFAULT_CSS = """
    ColumnsDialog #known { max-height: 5; margin-bottom: 1; }
    ColumnsDialog Label { width: 9; }
    ColumnsDialog Input { width: 1fr; }
    ColumnsDialog #closing { height: auto; min-height: 4; margin-top: 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "app.focus_next", "next"),
        Binding("up", "app.focus_previous", "previous"),
    ]

    def __init__(
        self,
        path: Path,
        known: str,
        build: Callable[[dict[str, Any]], Scenario],
        taken: tuple[Sequence[str], Sequence[str]] = ((), ()),
    ) -> None:
        """`known` is what is known of the file. `taken` has the inputs and the outputs as they stand."""
        super().__init__()
        self._file, self._known, self._build = path, known, build
        self._fields = {
            key: Input(printable(", ".join(map(_quoted, names))), compact=True)
            for key, names in zip((INPUTS, OUTPUTS), taken, strict=True)
        }
        self._advice = Static(_ADVICE, id="advice", markup=False)

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="box dialog") as box:
            box.border_title = Content(f"Columns of {single_line(self._file.name)}")
            box.border_subtitle = "↑↓ move · enter reads it · esc closes"
            yield Static(printable(self._known), id="known", markup=False)
            yield HorizontalGroup(Label("Inputs"), self._fields[INPUTS])
            yield HorizontalGroup(Label("Outputs"), self._fields[OUTPUTS])
            yield HorizontalGroup(self._advice, Button("Read", "primary", compact=True), id="closing")

    async def on_input_submitted(self) -> None:
        await self.on_button_pressed()

    async def on_button_pressed(self) -> None:
        names = {key: next(csv.reader([it.value], skipinitialspace=True), []) for key, it in self._fields.items()}
        overrides = {key: listed for key, each in names.items() if (listed := [*filter(None, map(str.strip, each))])}
        try:
            self.answer(Settled(await asyncio.to_thread(self._build, overrides), overrides))
        except (InputError, OSError) as error:
            self._advice.add_class("-failure").update(printable(f"✗ {explain_in(self._file, error)}"))


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"' if "," in name or name.startswith('"') else name
