"""The first screen: what there is to try. It must not import the engine."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Grid, Horizontal, Vertical
from textual.content import Content
from textual.widgets import OptionList, Static

from ...engine.errors import InputError
from ...scenarios import library
from ...scenarios.records.places import is_run_folder
from ..dialogs.base import Question
from ..text import explain_in
from ..widgets.options import Shelf
from ..workspace import Opening, OpenScreen
from .base import BaseScreen
from .shelves import LessonShelf, RecentShelf, ScenarioShelf

if TYPE_CHECKING:
    from ...scenarios.scenario import Scenario

_REFRESH_SECONDS = 1
_LOGO = """\
╷  ╭─╴╲ ╱╷╭─╮╭─╴╭─╮╭─╮╭─╴
│  ├╴  ╳ │╰─╮│  │ │├─╯├╴
╰─╴╰─╴╱ ╲╵╰─╯╰─╴╰─╯╵  ╰─╴"""
_WELCOME = (
    "[b]Lexiscope[/], a genetic programming laboratory\n"
    "[$text-muted]Watch programs evolve, and look inside them.[/]\n"
    "New here? Press [b $accent]enter[/] for the first lesson."
)


class StartScreen(BaseScreen):
    AUTO_FOCUS = "#lessons"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "app.focus_next", "next list", key_display="←→", priority=True),
        Binding("left", "app.focus_previous", show=False, priority=True),
        Binding("o", "browse", "open a file", tooltip="Open cases, a scenario, a lesson, a study or a run from a file"),
        Binding("d,delete", "delete", "delete", tooltip="Delete the chosen run, after asking"),
        Binding("s", "settings", "settings", tooltip="Change the chosen scenario's settings before it starts"),
        Binding("l", "lab", "lab", tooltip="Try selection schemes on a small error matrix"),
        Binding("escape", "leave", "to the run", tooltip="Return to the run that is open"),
    ]
    shows_lesson = False
    way_out = "quit"

    def __init__(self) -> None:
        super().__init__()
        self._lessons, self._scenarios, self._recent = LessonShelf(), ScenarioShelf(), RecentShelf()
        self._browsed = Path.cwd()
        self._about = Static(id="about", classes="box", markup=False)

    def body(self) -> ComposeResult:
        with Vertical(id="welcome"):
            yield Horizontal(Static(_LOGO, id="logo"), Static(_WELCOME), id="masthead")
            yield Grid(self._lessons, self._scenarios, self._recent, id="shelves")
            yield self._about

    def on_mount(self) -> None:
        self._lessons.restock()
        self._scenarios.restock()
        self._scenarios.highlighted = len(library.groups()) + 1
        self.set_interval(_REFRESH_SECONDS, self._keep_recent_current)

    def on_resize(self) -> None:
        self._scenarios.restock()

    def on_screen_resume(self) -> None:
        if self.is_active:
            self._lessons.restock()
            self._recent.fill(self._recent.current_items(self.lexiscope))
            self._describe()

    def _keep_recent_current(self) -> None:
        """Runs go on behind this screen, and in other processes."""
        if self.is_active and (items := self._recent.current_items(self.lexiscope)) != self._recent.items:
            self._recent.fill(items, stay=True)
            self._describe()

    def on_descendant_focus(self) -> None:
        self._describe()

    def on_option_list_option_highlighted(self) -> None:
        self._describe()

    def _describe(self) -> None:
        if isinstance(self.focused, Shelf) and (item := self.focused.item):
            self._about.border_title = Content(item.title)
            self._about.update(item.about)
            self.refresh_bindings()

    @work(exclusive=True)
    async def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if (
            isinstance(event.option_list, Shelf)
            and (item := event.option_list.item)
            and not self._scenarios.fold_or_unfold(item)
        ):
            self._about.border_subtitle = "Opening…"
            if event.option_list is self._lessons:
                self._read_ahead(str(item.source))
            await self.lexiscope.open_source(item.source)
            self._about.remove_class("-reading")
            self._about.border_subtitle = ""
            self._describe()

    def _read_ahead(self, lesson: str) -> None:
        """The engine takes a moment to load, which the lesson's first words can fill unless they quote a run."""
        if "{" not in (text := library.document("lessons", lesson)["steps"][0]["text"]):
            self._about.add_class("-reading").update(text)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "delete":
            item = self._recent.item if self.focused is self._recent else None
            return bool(item and is_run_folder(Path(item.source)))
        return action != "leave" or bool(self.lexiscope.current and not self.lexiscope.current.closing)

    def action_leave(self) -> None:
        if session := self.lexiscope.current:
            self.app.post_message(OpenScreen("run", session, place="alone"))

    def action_lab(self) -> None:
        self.lexiscope.end_lesson()
        self.app.post_message(OpenScreen("lab", None, place="alone"))

    def action_delete(self) -> None:
        async def delete(folder: Path) -> None:
            await self.lexiscope.delete(folder)
            self._keep_recent_current()

        if item := self._recent.item:
            text = f"{item.title}\n{item.about}\n\nIts record is deleted for good."
            question = Question("Delete this run?", text, [(None, "Keep it"), (Path(item.source), "Delete it")])
            question.ask(self.app, lambda folder: self.run_worker(delete(folder), group="deleting"))

    def action_browse(self) -> None:
        from ..dialogs.files import FileDialog

        def read(path: Path) -> Opening | InputError:
            from ..dialogs.columns import is_about_columns

            try:
                return self.lexiscope.read(path)
            except InputError as error:
                if is_about_columns(error):
                    return error
                raise

        FileDialog(self._browsed, read).ask(self.app, lambda found: self._open_file(*found))

    @work(exclusive=True)
    async def _open_file(self, path: Path, opening: Opening | InputError) -> None:
        from ...scenarios.scenario import Scenario
        from ..dialogs.columns import ColumnsDialog

        self._browsed = path.parent
        if isinstance(opening, InputError):
            form = ColumnsDialog(path, explain_in(path, opening), self._builder(path, {}))
            form.ask(self.app, lambda settled: self._show_columns(path, *settled))
        elif isinstance(opening, Scenario) and opening.reading:
            self._show_columns(path, opening, {})
        else:
            await self.lexiscope.open_source(path, opening)

    def _show_columns(self, path: Path, scenario: Scenario, chosen: dict[str, Any]) -> None:
        """Which column is the answer may be a guess, so that is shown before anything runs."""
        from ...scenarios.loading import notes_on
        from ..dialogs.columns import ColumnsDialog

        assert scenario.reading is not None
        first, notes = scenario.reading.sources[0], [it.replace(str(path), path.name) for it in notes_on(scenario)]

        def choose() -> None:
            form = ColumnsDialog(path, notes[0], self._builder(path, {}), (first.inputs, first.outputs))
            form.ask(self.app, lambda settled: self._show_columns(path, *settled))

        options: list[tuple[Callable[[], object], str]] = [
            (lambda: self._start(scenario, chosen, is_explained=True), "Open it"),
            (choose, "Choose other columns…"),
            (lambda: self._offer_settings(path, chosen), "Change the settings first…"),
        ]
        Question(path.name, "\n\n".join(notes), options).ask(self.app, lambda act: act())

    def _builder(self, source: str | Path, chosen: dict[str, Any]) -> Callable[[dict[str, Any]], Scenario]:
        given = self.lexiscope.overrides | chosen

        def build(overrides: dict[str, Any]) -> Scenario:
            from ...scenarios.loading import load

            return load(source, given | overrides, live=True)

        return build

    def _start(self, scenario: Scenario, typed: dict[str, Any], is_explained: bool = False) -> None:
        self.lexiscope.open(scenario, is_explained)
        self.lexiscope.sessions[-1].can_be_remade = not typed  # only its record has what was typed

    def action_settings(self) -> None:
        item = self._scenarios.item
        assert item is not None
        if item.source in library.names("studies"):
            self.notify("A study has no settings here. Open it to choose its replicates.")
        elif not self._scenarios.fold_or_unfold(item):
            self._offer_settings(item.source, {})

    @work(exclusive=True)
    async def _offer_settings(self, source: str | Path, chosen: dict[str, Any]) -> None:
        from ..dialogs.settings import SettingsDialog

        build = self._builder(source, chosen)
        try:
            form = SettingsDialog(await asyncio.to_thread(build, {}), f"Settings: {Path(source).name}", build)
        except InputError as error:
            return self.lexiscope.complain(error)
        if self.is_active:
            form.ask(self.app, lambda settled: self._start(settled.scenario, chosen | settled.overrides))
