"""The settings form, for a new run or a fork."""

import asyncio
from collections.abc import Callable
from itertools import groupby
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, Vertical, VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Button, Input, Label, Static

from ...engine.errors import InputError
from ..models.form_fields import FormField, fields_of, titled
from ..text import printable
from .base import Dialog

if TYPE_CHECKING:
    from ...scenarios.scenario import Scenario


class Settled(NamedTuple):
    scenario: "Scenario"
    overrides: dict[str, Any]


class Switcher(Widget, can_focus=True):
    """One of a few names, turned by the arrow keys or a click."""

    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,space", "turn(1)", "next"),
        Binding("left", "turn(-1)", "previous"),
        Binding("enter", "screen.submit", "start"),
    ]

    def __init__(self, field: FormField) -> None:
        super().__init__(name=field.key)
        self.value, self._choices = field.text, field.choices

    def render(self) -> Content:
        return Content.assemble(("◂ ", "$text-muted"), printable(self.value), (" ▸", "$text-muted"))

    def action_turn(self, steps: int) -> None:
        self.value = self._choices[(self._choices.index(self.value) + steps) % len(self._choices)]
        self.refresh()

    def on_click(self, click: events.Click) -> None:
        self.action_turn(-1 if click.x < 2 else 1)


class SettingsDialog(Dialog[Settled]):
    """Only the fields that were changed become overrides, so the other defaults still follow them."""

    AUTO_FOCUS = "#first"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "app.focus_next", "next", priority=True),
        Binding("up", "app.focus_previous", "previous", priority=True),
    ]

    def __init__(
        self,
        scenario: "Scenario",
        heading: str,
        build: "Callable[[dict[str, Any]], Scenario]",
        wanted: Callable[[str], bool] = bool,
    ) -> None:
        super().__init__()
        self._scenario, self._heading, self._build = scenario, heading, build
        self._fields = {field.key: field for field in fields_of(scenario.settings) if wanted(field.key)}
        del self._fields["description"]
        self._editors = {key: _editor(field) for key, field in self._fields.items()}
        self._editors["seed"].id = "first"
        self._advice = Static(id="advice", markup=False)

    @classmethod
    def for_variation(cls, scenario: "Scenario", heading: str) -> Self:
        """The problem and the language stay as they are."""
        from ...scenarios.idle import refuse_idle
        from ...scenarios.loading import changed

        def wanted(key: str) -> bool:
            return not key.startswith(("problem.", "program."))

        def build(overrides: dict[str, Any]) -> "Scenario":
            refuse_idle([other := changed(scenario, overrides)], overrides)
            return other

        return cls(scenario, heading, build, wanted)

    def compose(self) -> ComposeResult:
        with Vertical(id="form", classes="box dialog") as box:
            box.border_title = Content(printable(self._heading))
            box.border_subtitle = "↑↓ move · ←→ choose · enter starts · esc closes"
            with VerticalScroll(can_focus=False):
                for section, fields in groupby(self._fields.values(), lambda field: field.section):
                    for number, field in enumerate(fields):
                        names = Content.assemble(
                            (f"{section * (not number):16}", "bold $primary"), field.key.split(".")[-1]
                        )
                        yield HorizontalGroup(Label(names), self._editors[field.key], classes="-opens" * (not number))
            yield HorizontalGroup(self._advice, Button("Start", "primary", compact=True), id="closing")

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        field = self._fields.get(event.widget.name or "")
        self._advice.remove_class("-failure")
        self._advice.update(field.description.replace("`", "") if field else "")

    async def on_input_submitted(self) -> None:
        await self.action_submit()

    async def on_button_pressed(self) -> None:
        await self.action_submit()

    async def action_submit(self) -> None:
        typed = [(self._fields[key], editor.value) for key, editor in self._editors.items()]
        changes = {field.key: field.parse(text) for field, text in typed if text != printable(field.text)}
        overrides = titled(changes, self._scenario.name)
        try:
            self.answer(Settled(await asyncio.to_thread(self._build, overrides), overrides))
        except InputError as error:
            self._advice.add_class("-failure")
            self._advice.update(printable(f"✗ {error}"))


def _editor(field: FormField) -> Input | Switcher:
    if field.choices:
        return Switcher(field)
    return Input(printable(field.text), placeholder="default", name=field.key, compact=True)
