"""The first screen: what there is to try. It must not import the engine."""

import asyncio
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Grid, Horizontal, Vertical
from textual.content import Content
from textual.widgets import OptionList, Static

from ...engine.errors import InputError
from ...scenarios import library
from ...scenarios.records.places import RecentRun, recent_runs
from ..text import printable, single_line
from ..widgets.options import Item, Shelf
from ..workspace import OpenScreen
from .base import BaseScreen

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
        Binding("s", "settings", "settings", tooltip="Change the chosen scenario's settings before it starts"),
        Binding("l", "lab", "lab", tooltip="Try selection schemes on a small error matrix"),
        Binding("escape", "leave", "to the run", tooltip="Return to the run that is open"),
    ]
    shows_lesson = False
    way_out = "quit"

    def __init__(self) -> None:
        super().__init__()
        self._lessons = Shelf("Lessons", "Guided tours of one idea each, on a live run. Each takes a few minutes.")
        self._scenarios = Shelf("Scenarios", "Experiments and benchmarks, ready to run. Press s to change one first.")
        self._recent = Shelf("Recent runs", "Every run is recorded as it goes. Open one to look back or to go on.")
        self._entries = library.entries("scenarios")
        self._unfolded: set[str] = set()
        self._about = Static(id="about", classes="box", markup=False)

    def body(self) -> ComposeResult:
        with Vertical(id="welcome"):
            yield Horizontal(Static(_LOGO, id="logo"), Static(_WELCOME), id="masthead")
            yield Grid(self._lessons, self._scenarios, self._recent, id="shelves")
            yield self._about

    def on_mount(self) -> None:
        lessons = enumerate(library.entries("lessons"), 1)
        self._lessons.fill([_item(entry, (f" {number} ", "bold"), entry.title) for number, entry in lessons])
        self._fill_scenarios()
        self._scenarios.highlighted = len(library.groups())
        self.set_interval(_REFRESH_SECONDS, self._keep_recent_current)

    def on_resize(self) -> None:
        self._fill_scenarios()

    def _fill_scenarios(self) -> None:
        """Each suite is one line until it is unfolded, so that it hides nothing else."""
        items, wide = [], self.app.size.width >= 130
        for suite in (*library.groups(), None):
            entries = [entry for entry in self._entries if entry.suite == suite]
            if suite:
                items.append(_suite_item(suite, len(entries), suite in self._unfolded))
            if suite is None or suite in self._unfolded:
                names = [f"   {it.name.removeprefix(f'{suite}-')}" if suite else f" {it.name}" for it in entries]
                width = max(map(len, names)) + 2
                for entry, name in zip(entries, names, strict=True):
                    items.append(_item(entry, (name.ljust(width * wide), "bold"), entry.title * wide))
        self._scenarios.fill(items, stay=True)

    def _fold_or_unfold(self, item: Item) -> bool:
        """Whether the item is a suite's."""
        if is_suite := item.source in library.groups():
            self._unfolded ^= {str(item.source)}
            self._fill_scenarios()
        return is_suite

    def on_screen_resume(self) -> None:
        if self.is_active:
            self._recent.fill(self._recent_items())
            self._describe()

    def _keep_recent_current(self) -> None:
        """Runs go on behind this screen, and in other processes."""
        if self.is_active and (items := self._recent_items()) != self._recent.items:
            self._recent.fill(items, stay=True)
            self._describe()

    def _recent_items(self) -> list[Item]:
        """A record tells of its last checkpoint, so a run that is open here speaks for itself."""
        runs = {run.folder: run for run in recent_runs()}
        for session in self.lexiscope.sessions:
            if session.frame and not session.closing and (latest := session.run.latest) and session.run.out:
                folder, generation = session.run.out.absolute(), latest.generation
                if folder in runs:
                    verdict = session.verdict if generation.solution else None
                    runs[folder] = replace(
                        runs[folder], generation=generation.number, verdict=verdict, finished=session.run.finished
                    )
        return [_recent_item(run) for run in runs.values()]

    def on_descendant_focus(self) -> None:
        self._describe()

    def on_option_list_option_highlighted(self) -> None:
        self._describe()

    def _describe(self) -> None:
        if isinstance(self.focused, Shelf) and (item := self.focused.item):
            self._about.border_title = Content(item.title)
            self._about.update(item.about)

    @work(exclusive=True)
    async def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if isinstance(event.option_list, Shelf) and (item := event.option_list.item) and not self._fold_or_unfold(item):
            self._about.update("Opening…")
            await self.lexiscope.open_source(item.source)
            self._describe()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "leave" or bool(self.lexiscope.current and not self.lexiscope.current.closing)

    def action_leave(self) -> None:
        if session := self.lexiscope.current:
            self.app.post_message(OpenScreen("run", session, place="alone"))

    def action_lab(self) -> None:
        self.lexiscope.end_lesson()
        self.app.post_message(OpenScreen("lab", None, place="alone"))

    @work(exclusive=True)
    async def action_settings(self) -> None:
        from ..dialogs.settings import SettingsDialog

        app, item = self.lexiscope, self._scenarios.item
        assert item is not None
        if self._fold_or_unfold(item):
            return

        def build(overrides: dict[str, Any]) -> Scenario:
            from ...scenarios.loading import load

            return load(item.source, app.overrides | overrides, live=True)

        try:
            form = SettingsDialog(await asyncio.to_thread(build, {}), f"Settings: {item.source}", build)
        except InputError as error:
            return app.complain(error)
        if self.is_active:
            form.ask(app, lambda settled: app.open(settled.scenario))


def _item(entry: library.Entry, *line: str | tuple[str, str]) -> Item:
    return Item(entry.name, Content.assemble(*line), entry.title, entry.description)


def _suite_item(suite: str, count: int, unfolded: bool) -> Item:
    line = Content.assemble((f" {'▾' if unfolded else '▸'} {suite.upper()}", "bold"), f" · {count} problems")
    about = f"{count} problems from the literature, ready to run. Enter {'hides' if unfolded else 'shows'} them."
    return Item(suite, line, library.groups()[suite], about)


def _recent_item(run: RecentRun) -> Item:
    title = single_line(run.title)
    mark, state = ("■", "Finished") if run.finished else ("‖", "Unfinished")
    if run.verdict:
        mark, state = f"{run.verdict.label} ·", f"{run.verdict.brief.capitalize()}. {state}"
    line = Content.assemble((f" {mark} ", "bold"), f"gen {run.generation:,} · {title} · seed {run.seed}")
    about = f"{state} at generation {run.generation:,}, seed {run.seed}, {run.when:%d %b %Y %H:%M}.\n{run.folder}"
    return Item(run.folder, line, title, printable(about))
