"""The application: its screens, its own keys, and leaving without loss. Importing it does not import the engine."""

import asyncio
import signal
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Input, TextArea

from ..engine.errors import InputError
from .dialogs.keys import Palette
from .pictures import picture_of
from .preferences import remember, remembered
from .screens.base import BaseScreen
from .screens.start import StartScreen
from .terminal import let_workers_start, resume_only_on_a_terminal
from .text import printable
from .themes import DARK, LIGHT
from .warm_up import warm_up
from .workspace import Opening, OpenScreen, Rested, Workspace, read

if TYPE_CHECKING:
    from ..scenarios.inspection.editing import Draft
    from .lessons.player import LessonPlayer

_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
_GRACE_SECONDS = 1.2
_CLEARING_SECONDS = 0.05


def _screens() -> dict[str, Callable[..., BaseScreen]]:
    """What `OpenScreen` can ask for. These import the engine, so the start screen does not wait for them."""
    from .screens import (
        compare,
        debugger,
        editor,
        family_tree,
        lab,
        phases,
        population,
        program,
        run,
        selection,
        specialist,
        study,
    )

    return {
        "compare": compare.CompareScreen,
        "debugger": debugger.DebuggerScreen,
        "editor": editor.EditorScreen,
        "family-tree": family_tree.FamilyTreeScreen,
        "lab": lab.LabScreen,
        "phases": phases.PhasesScreen,
        "population": population.PopulationScreen,
        "program": program.ProgramScreen,
        "run": run.dashboard,
        "selection": selection.SelectionScreen,
        "specialist": specialist.SpecialistScreen,
        "study": study.StudyScreen,
    }


class Lexiscope(Workspace):
    lesson: LessonPlayer | None
    TITLE = "Lexiscope"
    ENABLE_COMMAND_PALETTE = False
    CSS_PATH = "app.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (130, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (36, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q", "quit", "quit", tooltip="Complete the run's record and leave"),
        Binding("ctrl+t", "switch_theme", "theme", priority=True, tooltip="Switch between light and dark"),
        Binding(
            "ctrl+g,f12", "picture", "picture", False, priority=True, tooltip="Save the screen as a picture, in SVG"
        ),
        Binding("ctrl+p", "palette", "commands", tooltip="Find any action by name"),
        Binding("enter,]", "turn_page(1)", "next", False, priority=True, tooltip="Go to the lesson's next step"),
        Binding("[", "turn_page(-1)", "previous", False, priority=True, tooltip="Go to the lesson's step before"),
        Binding("pagedown", "skip(1)", "next", False, priority=True, tooltip="Go on, even past a lesson's question"),
        Binding("pageup", "skip(-1)", "previous", False, priority=True),
        *(
            Binding(f"{choice + 1}", f"predict({choice})", "predict", False, priority=True, tooltip="Give this answer")
            for choice in range(4)
        ),
    ]

    def __init__(
        self, first: Opening | None, overrides: dict[str, Any], threads: int | None, draft: Draft | None = None
    ) -> None:
        super().__init__(overrides, threads)
        self.earlier_signal: Callable[[], int] = lambda: 0
        """The exit status for a signal that came before the app could listen, or 0."""
        self._first, self._draft = first, draft
        self._deadline = 0.0
        self._last_words: list[str | None] = []
        self._handlers: dict[int, Any] = {}
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = (LIGHT if remembered().get("theme") == "light" else DARK).name

    def get_default_screen(self) -> Screen[None]:
        return StartScreen()

    def on_mount(self) -> None:
        let_workers_start()
        if threading.current_thread() is threading.main_thread():
            loop = asyncio.get_running_loop()

            def leave(number: int, frame: object) -> None:
                loop.call_soon_threadsafe(self.call_later, self.action_quit, 128 + number)

            self._handlers = {number: signal.signal(number, leave) for number in _SIGNALS}
            resume_only_on_a_terminal()
        if status := self.earlier_signal():
            return self.exit(return_code=status)
        if self._first:
            self.open(self._first)
        if self._draft:
            self.push_screen(self.make_screen("editor", self.sessions[-1], self._draft))
        self.call_after_refresh(lambda: self.run_worker(warm_up, thread=True))

    def on_unmount(self) -> None:
        self._end_sessions()
        for number, handler in self._handlers.items():
            signal.signal(number, handler)

    def make_screen(self, name: str, *arguments: object) -> BaseScreen:
        return _screens()[name](*arguments)

    def on_open_screen(self, request: OpenScreen) -> None:
        screen, kinds = self.make_screen(request.name, *request.arguments), [*map(type, self.screen_stack)]
        if request.place == "alone":
            return self.show(screen)
        if type(screen) in kinds:
            for _ in kinds[kinds.index(type(screen)) + (request.place == "over") :]:
                self.pop_screen()
        if request.place == "afresh" or type(screen) not in kinds:
            self.push_screen(screen)

    def on_rested(self) -> None:
        for screen in self.screen_stack:
            screen.post_message(Rested())

    def open(self, opening: Opening, is_explained: bool = False) -> None:
        from ..scenarios.formats.matrices import Matrix
        from ..scenarios.lessons.lesson import Lesson
        from ..scenarios.loading import notes_on
        from ..scenarios.runs.run import Run
        from ..scenarios.scenario import Scenario
        from .lessons.player import LessonPlayer

        self.pause_all()
        self.end_lesson()
        notes: Sequence[str] = ()
        if isinstance(opening, Matrix):
            self.show(self.make_screen("lab", None, opening))
            notes = opening.notes
        elif isinstance(opening, Lesson):
            self.lesson = LessonPlayer(self, opening, self.make_screen)
            self.lesson.turn_to(0)
        elif not isinstance(opening, Scenario | Run):  # a study, whose module takes a second to load
            if opening not in self.studies:
                notes = opening.study.notes()
                for earlier in self.studies:
                    earlier.pause()
                self.studies.append(opening)
            self.show(self.make_screen("study", opening))
        else:
            self.show(self.make_screen("run", self.start(opening)))
            notes = notes_on(opening) if isinstance(opening, Scenario) else ()
        if notes and not is_explained:
            self.notify(printable("\n".join(notes)), timeout=12, markup=False)

    def check_action(self, action: str, parameters: tuple[Any, ...]) -> bool:
        if action not in ("turn_page", "skip", "predict"):
            return True
        if not (self.lesson and self.screen.has_class("-in-lesson")):
            return False
        is_typing = isinstance(self.focused, Input | TextArea) and self.lesson.page.state != "asking"
        if action == "skip" or is_typing:
            return action == "skip"
        if action == "predict":
            return bool(parameters[0] < len(self.lesson.page.choices))
        return parameters[0] > 0 or self.lesson.position > 0

    def action_turn_page(self, steps: int) -> None:
        if not self.lesson or (steps > 0 and self.lesson.page.state != "telling"):
            return
        if steps > 0 and self.lesson.at_end:
            self.lesson.finish()
        elif self.lesson.position + steps >= 0:
            self.lesson.turn_to(self.lesson.position + steps)

    def action_skip(self, steps: int) -> None:
        """All that a clicker can do, so it also shows a question's answer."""
        if self.lesson and steps > 0 and self.lesson.page.state == "asking":
            self.lesson.go_on(None)
        else:
            self.action_turn_page(steps)

    def action_predict(self, choice: int) -> None:
        if self.lesson:
            self.lesson.go_on(choice)

    def action_palette(self) -> None:
        Palette(self.screen).ask(self, lambda key: self.call_later(self.run_action, key.binding.action, key.node))

    def action_switch_theme(self) -> None:
        self.theme = (LIGHT if self.current_theme.dark else DARK).name
        remember("theme", "dark" if self.current_theme.dark else "light")

    def action_picture(self) -> None:
        self.clear_notifications()  # or one picture would show where the last was saved
        self.set_timer(_CLEARING_SECONDS, lambda: self.save_new("lexiscope", ".svg", picture_of(self), "the picture"))

    async def action_quit(self, status: int = 0) -> None:
        self._last_words += [screen.last_word() for screen in self.screen_stack if isinstance(screen, BaseScreen)]
        await asyncio.to_thread(self._end_sessions)
        left = [*(it.last_word for it in self.sessions), *(it.last_word for it in self.studies)]
        words = printable("\n".join(filter(None, [*self._last_words, *left])))
        self.exit(return_code=status, message=Text(words) if words else None)

    def _end_sessions(self) -> None:
        """Wait a moment for them all, once. The record of one that is stuck in a kernel is whole as it stands."""
        self._deadline = self._deadline or time.monotonic() + _GRACE_SECONDS
        ends = [*(it.end for it in self.sessions), *(it.end for it in self.studies)]
        for end in ends:
            end(0)
        for end in ends:
            end(max(self._deadline - time.monotonic(), 0))


def editor_for(file: str, source: str, overrides: dict[str, Any], threads: int | None) -> Lexiscope:
    """The app with a file of programs in its editor, over the dashboard of a scenario or a run."""
    from ..scenarios.inspection.editing import Draft
    from ..scenarios.runs.run import Run
    from ..scenarios.scenario import Scenario

    draft, opening = Draft.of(Path(file)), read(source, overrides, threads)
    if not isinstance(opening, Scenario | Run):
        raise InputError(f"--scenario: {source} is not a scenario, a file of cases or a run")
    return Lexiscope(opening, overrides, threads, draft)


def app_for(what: str | None, overrides: dict[str, Any], threads: int | None) -> Lexiscope:
    """The app on its start screen, or on `what`. Raises `InputError` if that cannot be opened."""
    return Lexiscope(None if what is None else read(what, overrides, threads), overrides, threads)
