"""The first screen: what there is to try. It must not import the engine."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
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
from ...scenarios.records.places import RecentRun, is_run_folder, recent_runs, recent_studies
from ..dialogs.base import Question
from ..preferences import finished_lessons
from ..text import explain_in, printable, single_line
from ..widgets.options import Item, Shelf
from ..workspace import Opening, OpenScreen
from .base import BaseScreen

if TYPE_CHECKING:
    from ...scenarios.scenario import Scenario

_REFRESH_SECONDS = 1
_STUDIES = "studies"
_RECENT_HELP = (
    "Every run is recorded as it goes. Open one to look back or to go on. One that you only looked at, at generation "
    "0, is not kept. The studies under the current folder are here too."
)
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
        self._lessons = Shelf("Lessons", "Guided tours of one idea each, on a live run. Each takes a few minutes.")
        self._scenarios = Shelf("Scenarios", "Experiments and benchmarks, ready to run. Press s to change one first.")
        self._recent = Shelf("Recent runs", _RECENT_HELP)
        self._entries = library.entries("scenarios")
        self._entries += [replace(entry, suite=_STUDIES) for entry in library.entries("studies")]
        self._finished: list[str] | None = None
        self._browsed = Path.cwd()
        self._unfolded: set[str] = set()
        self._about = Static(id="about", classes="box", markup=False)

    def body(self) -> ComposeResult:
        with Vertical(id="welcome"):
            yield Horizontal(Static(_LOGO, id="logo"), Static(_WELCOME), id="masthead")
            yield Grid(self._lessons, self._scenarios, self._recent, id="shelves")
            yield self._about

    def on_mount(self) -> None:
        self._fill_lessons()
        self._fill_scenarios()
        self._scenarios.highlighted = len(library.groups()) + 1
        self.set_interval(_REFRESH_SECONDS, self._keep_recent_current)

    def on_resize(self) -> None:
        self._fill_scenarios()

    def _fill_lessons(self) -> None:
        """The cursor goes to the next that is still to do, after the one that was finished last."""
        if (finished := finished_lessons()) != self._finished:
            self._finished, lessons = finished, library.entries("lessons")
            self._lessons.fill([_lesson_item(it, it.name in finished) for it in lessons])
            last = next((at for at, it in enumerate(lessons) if it.name in finished[-1:]), -1)
            left = (at for at, it in enumerate(lessons) if it.name not in finished)
            self._lessons.highlighted = min(left, key=lambda at: at < last, default=0)

    def _fill_scenarios(self) -> None:
        """Each suite is one line until it is unfolded, so that it hides nothing else."""
        items, wide = [], self.app.size.width >= 130
        for suite in (_STUDIES, *library.groups(), None):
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
        if is_suite := isinstance(item.source, str) and item.source.endswith("/"):
            self._unfolded ^= {str(item.source).removesuffix("/")}
            self._fill_scenarios()
        return is_suite

    def on_screen_resume(self) -> None:
        if self.is_active:
            self._fill_lessons()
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
                if session.untouched and session is not self.lexiscope.current:
                    runs.pop(folder, None)
                elif folder in runs:
                    verdict = session.verdict if generation.solution else None
                    runs[folder] = replace(
                        runs[folder], generation=generation.number, verdict=verdict, finished=session.run.finished
                    )
        wide, studies = self.app.size.width >= 130, dict.fromkeys(it.folder for it in self.lexiscope.studies[-1:])
        dated = [(run.when, _recent_item(run, wide)) for run in runs.values()]
        dated += [
            (when, self._study_item(folder, when, wide)) for folder, when in recent_studies() if folder not in studies
        ]
        items = [item for _, item in sorted(dated, key=lambda it: it[0], reverse=True)]
        return [*(self._study_item(folder, datetime.now(), wide) for folder in studies), *items]

    def _study_item(self, folder: Path, when: datetime, wide: bool) -> Item:
        name, state = single_line(folder.name), "study"
        for session in self.lexiscope.studies[-1:]:
            if session.folder == folder:
                state = f"{'▶ ' * session.playing}study, {session.progress_in_words()}"
        line = Content.assemble(_date(when, wide), (f"{state} · ", "bold"), name)
        return Item(folder, line, name, printable(f"A study. Open it to see how it stands, or to go on.\n{folder}"))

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
        if isinstance(event.option_list, Shelf) and (item := event.option_list.item) and not self._fold_or_unfold(item):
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
        elif not self._fold_or_unfold(item):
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


def _item(entry: library.Entry, *line: str | tuple[str, str]) -> Item:
    return Item(entry.name, Content.assemble(*line), entry.title, entry.description)


def _lesson_item(entry: library.Entry, is_finished: bool) -> Item:
    return _item(entry, (f" {entry.name.partition('-')[0]} ", "bold"), entry.title, (" ✓" * is_finished, "bold"))


def _suite_item(suite: str, count: int, unfolded: bool) -> Item:
    size, title, about = f"{count} problems", library.groups().get(suite), "from the literature, ready to run"
    if title is None:
        size, title, about = f"{count} studies", "Many runs, compared", "that run several conditions, each many times"
    line = Content.assemble((f" {'▾' if unfolded else '▸'} {suite.upper()}", "bold"), f" · {size}")
    return Item(f"{suite}/", line, title, f"{size} {about}. Enter {'hides' if unfolded else 'shows'} them.")


def _date(when: datetime, wide: bool) -> tuple[str, str]:
    detail = " %Y" if when.year != datetime.now().year else " %H:%M" * wide
    return f" {when:%d %b{detail}} ", "$text-muted"


def _recent_item(run: RecentRun, wide: bool) -> Item:
    title = single_line(run.title)
    mark, state = ("■", "Finished") if run.finished else ("‖", "Unfinished")
    if run.verdict:
        mark, state = f"{run.verdict.label} ·", f"{run.verdict.brief.capitalize()}. {state}"
    line = Content.assemble(
        _date(run.when, wide), (f"{mark} ", "bold"), f"gen {run.generation:,} · {title} · seed {run.seed}"
    )
    about = f"{state} at generation {run.generation:,}, seed {run.seed}, {run.when:%d %b %Y %H:%M}.\n{run.folder}"
    return Item(run.folder, line, title, printable(about))
