"""The settings form, for a new run or a fork. Its fields are read from a scenario's models."""

import asyncio
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from pydantic import BaseModel
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, Vertical, VerticalScroll
from textual.content import Content
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Button, Input, Label, Static

from ...engine.errors import InputError
from ...scenarios.arguments import parse_value
from ..text import printable
from .base import Dialog
from .key_words import TABLES, in_words

if TYPE_CHECKING:
    from ...engine.functions import Parameter
    from ...scenarios.scenario import Scenario

_CHOICE_WORDS = {"true": "yes", "false": "no", "": "default"}
_MOST_CHOICES_IF_UNSET = 8
_LEFT_OUT_OF_TITLES = ("seed", "description", "stop.", "measures.")


@dataclass(frozen=True)
class FormField:
    key: str
    description: str
    value: Any
    choices: tuple[str, ...]
    """Empty where the value is typed."""

    @property
    def section(self) -> str:
        return self.key.rpartition(".")[0]

    @property
    def text(self) -> str:
        if self.value is None or isinstance(self.value, str):
            return self.value or ""
        return json.dumps(self.value, ensure_ascii=False)

    def parse(self, text: str) -> Any:
        """An empty field takes the key's default."""
        return text if isinstance(self.value, str) else parse_value(text) if text.strip() else None


def fields_of(settings: BaseModel) -> list[FormField]:
    """With the keys that are changed most often first."""
    return sorted(_walk(settings, ""), key=lambda field: [*TABLES].index(field.section))


def _walk(model: BaseModel, prefix: str) -> Iterator[FormField]:
    from ...scenarios.loading import LANGUAGES
    from ...scenarios.schema.parameters import Extensible

    values = model.model_dump(mode="json")
    for name, info in type(model).model_fields.items():
        if isinstance(section := getattr(model, name), BaseModel):
            yield from _walk(section, f"{name}.")
            continue
        lists = [rule.choices() for rule in info.metadata if hasattr(rule, "choices")]
        choices = ("true", "false") if isinstance(values[name], bool) else tuple(*lists)
        if prefix + name == "program.language":
            choices = tuple(LANGUAGES)
        elif choices and values[name] is None:
            choices = ("", *choices) if len(choices) <= _MOST_CHOICES_IF_UNSET else ()
        if choices and isinstance(values[name], str) and values[name] not in choices:
            choices = values[name], *choices  # a record's plugin, which is not loaded
        yield FormField(prefix + name, info.description or "", values[name], choices)
    offered = model.offered() if isinstance(model, Extensible) else {}
    for name in dict.fromkeys([*offered, *values]):
        if name not in type(model).model_fields:
            yield _parameter_field(prefix + name, values.get(name), offered.get(name, []))


def _parameter_field(key: str, value: Any, readers: list[tuple[str, Parameter]]) -> FormField:
    """Those of functions that are not chosen are there too, so that one visit can choose a function and set it."""
    parameters = [parameter for _, parameter in readers]
    lists = [(True, False) if it.kind is bool else it.choices for it in parameters]
    choices = dict.fromkeys(choice for each in lists for choice in each) if all(lists) else {}
    if value is None and parameters and (choices or len({it.default for it in parameters}) == 1):
        value = parameters[0].default
    words = [f"{name}: {it.description or f'{it.default} by default.'}" for name, it in readers]
    texts = tuple(it if isinstance(it, str) else json.dumps(it) for it in choices) if value in choices else ()
    return FormField(key, " ".join(words), value, texts)


def titled(overrides: Mapping[str, Any], name: str) -> dict[str, Any]:
    """The old title would misname a changed scenario, so the changes become the title unless one is given."""
    changes = [
        f"{key.rpartition('.')[2]} {value}"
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
