"""The settings form, for a new run or a fork."""

import asyncio
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, Vertical, VerticalScroll
from textual.content import Content
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Button, Input, Label, Static

from ...engine.errors import InputError
from ..text import printable
from .base import Dialog
from .fields import TABLES, FormField, fields_of, in_words

if TYPE_CHECKING:
    from ...scenarios.scenario import Scenario

_CHOICE_WORDS = {"true": "yes", "false": "no", "": "default"}
_LEFT_OUT_OF_TITLES = ("seed", "description", "stop.", "measures.")


def titled(overrides: Mapping[str, Any], name: str) -> dict[str, Any]:
    """The old title would misname a changed scenario, so the changes become the title unless one is given."""
    changes = [
        f"{key.rpartition('.')[2]} {'default' if value is None else value}"
        for key, value in overrides.items()
        if not key.startswith(_LEFT_OUT_OF_TITLES)
    ]
    return ({"title": f"{', '.join(changes)} (from {name})"[:200]} if changes else {}) | dict(overrides)


class Settled(NamedTuple):
    scenario: Scenario
    overrides: dict[str, Any]


class Switcher(Widget, can_focus=True):
    """One of a few names, turned by the arrow keys or a click."""

    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,space", "turn(1)", "next"),
        Binding("left", "turn(-1)", "previous"),
        Binding("enter", "screen.submit", "start"),
    ]

    class Turned(Message):
        pass

    def __init__(self, field: FormField) -> None:
        super().__init__(name=field.key)
        self.value, self._choices = field.text, field.choices

    def render(self) -> Content:
        return Content.assemble(
            ("◂ ", "$text-muted"), printable(_CHOICE_WORDS.get(self.value, self.value)), (" ▸", "$text-muted")
        )

    def action_turn(self, steps: int) -> None:
        self.value = self._choices[(self._choices.index(self.value) + steps) % len(self._choices)]
        self.refresh().post_message(self.Turned())

    def on_click(self, click: events.Click) -> None:
        self.action_turn(-1 if click.x < 2 else 1)


class SettingsDialog(Dialog[Settled]):
    """Only the fields that were changed become overrides, so the other defaults still follow them.

    A key shows only while it would have an effect, given the others as they stand in the form.
    """

    AUTO_FOCUS = "#first"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "app.focus_next", "next", priority=True),
        Binding("up", "app.focus_previous", "previous", priority=True),
    ]

    def __init__(
        self,
        scenario: Scenario,
        heading: str,
        build: Callable[[dict[str, Any]], Scenario],
        wanted: Callable[[str], bool] = bool,
    ) -> None:
        super().__init__()
        self._scenario, self._heading, self._build = scenario, heading, build
        self._fields = {field.key: field for field in fields_of(scenario.settings) if wanted(field.key)}
        del self._fields["description"]
        self._editors = {key: _editor(field) for key, field in self._fields.items()}
        self._editors["seed"].id = "first"
        self._labels = {key: Label() for key in self._fields}
        self._rows = {key: HorizontalGroup(self._labels[key], self._editors[key]) for key in self._fields}
        self._laid_out_for: object = None
        self._advice = Static(id="advice", markup=False)

    @classmethod
    def for_variation(cls, scenario: Scenario, heading: str) -> Self:
        """The problem and the language stay as they are."""
        from ...scenarios.idle import refuse_idle
        from ...scenarios.loading import changed

        def wanted(key: str) -> bool:
            return not key.startswith(("problem.", "program."))

        def build(overrides: dict[str, Any]) -> Scenario:
            refuse_idle([other := changed(scenario, overrides)], overrides)
            return other

        return cls(scenario, heading, build, wanted)

    def compose(self) -> ComposeResult:
        self._lay_out()
        with Vertical(id="form", classes="box dialog") as box:
            box.border_title = Content(printable(self._heading))
            box.border_subtitle = "↑↓ move · ←→ choose · enter starts · esc closes"
            yield VerticalScroll(*self._rows.values(), can_focus=False)
            yield HorizontalGroup(self._advice, Button("Start", "primary", compact=True), id="closing")

    def _changes(self) -> dict[str, Any]:
        typed = [(self._fields[key], editor.value) for key, editor in self._editors.items()]
        return {field.key: field.parse(text) for field, text in typed if text != printable(field.text)}

    @on(Input.Changed)
    @on(Switcher.Turned)
    def _lay_out(self) -> None:
        from ...scenarios.idle import keys_that_apply

        if (changes := self._changes()) == self._laid_out_for:
            return
        self._laid_out_for, section = changes, ""
        shown = keys_that_apply(self._fields, self._scenario, changes) | {self.focused and self.focused.name}
        for key, field in self._fields.items():
            self._rows[key].display = key in shown
            if key in shown:
                opens, section = field.section != section, field.section
                self._rows[key].set_class(opens, "-opens")
                words = Content.assemble((f"{TABLES[section] * opens:13}", "bold $primary"), printable(in_words(key)))
                if self._labels[key].content != words:
                    self._labels[key].update(words)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        field = self._fields.get(event.widget.name or "")
        self._advice.remove_class("-failure")
        self._advice.update(printable(f"{field.key}: {field.description}".replace("`", "")) if field else "")

    async def on_input_submitted(self) -> None:
        await self.action_submit()

    async def on_button_pressed(self) -> None:
        await self.action_submit()

    async def action_submit(self) -> None:
        self._lay_out()
        changes = {key: value for key, value in self._changes().items() if self._rows[key].display}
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
