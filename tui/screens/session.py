"""What every screen on a session shares: the keys that drive the run and open other screens, and the status line."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from ...engine.errors import InputError
from ...engine.explanation.listings import has_exact_form
from ...engine.generation import Origin
from ...scenarios.inspection.events import EventKind, next_event
from ...scenarios.inspection.fits import Found, located
from ...scenarios.inspection.programs import Chosen
from ...scenarios.inspection.selections import selection_behind
from ...scenarios.loading import changed
from ...scenarios.runs.run import Frame
from ...scenarios.runs.timeline import Progress
from ..dialogs.base import Menu, TextDialog
from ..dialogs.settings import SettingsDialog
from ..sessions.race import Race
from ..sessions.session import Session
from ..text import printable
from ..widgets.chrome.status import Notice, StatusLine
from ..workspace import OpenScreen
from .base import PACE_KEYS, BaseScreen


def until_menu(session: Session) -> Menu[EventKind]:
    problem = session.scenario.problem
    options: list[tuple[EventKind, str, str]] = [
        ("solution", "an exact fit" if problem.is_fitted else "a solution", "a program passes every case"),
        ("new best", "a new best", "a total error below any so far"),
        ("lost case", "a lost case", "nobody passes a case that somebody just did"),
        ("sweep", "a sweep", "everybody alive gets a newer common ancestor"),
    ]
    absent = {"sweep": not session.scenario.settings.measures.phylogeny, "lost case": problem.task == "regression"}
    return Menu("Run until", [option for option in options if not absent.get(option[0])])


def generation_dialog(session: Session) -> TextDialog:
    first, last = session.run.first_generation, session.last_number
    if session.run.cannot_recompute:
        advice = f"This record shows only its stored generations, from {first:,} to {last:,}."
    else:
        advice = f"From {first:,} to {last:,} rewinds." + " A later one runs on to it." * session.can_extend
    return TextDialog("Go to generation", advice, "", "goes", r"[0-9]{0,9}")


class SessionScreen(BaseScreen):
    """A subclass gives `body` and `show`. Only a screen in view is ever asked to show a frame."""

    DEFAULT_CSS = "SessionScreen #heading { height: 1; padding: 0 1; text-wrap: nowrap; text-overflow: ellipsis; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "play_or_pause", "run/pause", tooltip="Run, or pause"),
        Binding("n", "step", "next gen", tooltip="Go on by one generation"),
        Binding("i", "inspect", "inspect", tooltip="Open a program beside its simplified form"),
        Binding("w", "why", "why", tooltip="Replay a selection case by case: why was that parent chosen?"),
        Binding("p", "open('population')", "population", tooltip="List every program of this generation"),
        Binding("b", "back", "rewind", tooltip="Rewind by one generation"),
        Binding("f", "fork", "fork", tooltip="Start a new run from this generation, with other settings"),
        Binding("c", "compare", "compare", tooltip="Race this run against others on shared charts"),
        Binding("t", "open('family-tree')", "tree", tooltip="Show the family tree of the living programs"),
        Binding("d", "debugger", "debug", tooltip="Step through one program on one case"),
        Binding("l", "open('lab')", "lab", tooltip="Try selection schemes on a small error matrix"),
        Binding("N", "phase", "by phase", tooltip="Take a generation phase by phase: sample, evaluate, select, vary"),
        Binding("g", "generation", "go to", tooltip="Rewind to a generation, or run on to it"),
        Binding("u", "until", "until", tooltip="Run until a new best, a lost case, a sweep or a solution"),
        *PACE_KEYS,
    ]
    general = BINDINGS

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._shown, self._number = -1, session.frame.generation.number if session.frame else 0
        self._status, self._notice = StatusLine(session), Notice(session)

    @abstractmethod
    def show(self, frame: Frame) -> None:
        """Bring the widgets up to date. While the run goes on, the time spent here is taken from it."""

    def subject(self) -> Chosen | None:
        """The program that other screens should open on; None for whichever is best."""
        return None

    def was_rewound(self, frame: Frame) -> bool:
        """Whether the run has gone back since this was last asked."""
        before, self._number = self._number, frame.generation.number
        return self._number < before

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "exact" or has_exact_form(self.session.scenario.language)

    def header(self) -> ComposeResult:
        yield self._status
        yield self._notice

    def on_screen_resume(self) -> None:
        self.lexiscope.current = self.session
        self.redraw()

    def poll(self) -> None:
        if (self.session.version != self._shown or self.session.task or self.session.compiling) and self.is_current:
            self.redraw()

    def redraw(self) -> None:
        self._shown = self.session.version
        self._status.show()
        self._notice.show()
        if frame := self.session.frame:
            self.show(frame)
            self.session.look_closer()

    def action_play_or_pause(self) -> None:
        if self.session.running:
            self.session.pause()
        else:
            self.session.play()
        self._status.show()

    def action_step(self) -> None:
        self.session.step()

    def action_back(self) -> None:
        self.session.back()

    def action_pace(self, steps: int) -> None:
        self.session.change_pace(steps)

    def action_generation(self) -> None:
        if self.session.frame:
            generation_dialog(self.session).ask(self.app, lambda text: self.session.go_to(int(text)))

    def action_until(self) -> None:
        def run_until(what: EventKind) -> None:
            if frame := self.session.frame:
                self.session.play(next_event(what, self.session.run, frame))

        if self.session.frame:
            until_menu(self.session).ask(self.app, run_until)

    def action_fork(self) -> None:
        self.offer_fork()

    def offer_fork(self, programs: Sequence[str] = ()) -> None:
        if (frame := self.session.frame) and self.session.run.cannot_recompute:
            self.notify("This record cannot be recomputed, so it cannot be forked.", severity="warning")
        elif frame:
            self.session.pause()
            heading = f"Fork at generation {frame.generation.number:,}" + ", with your program" * bool(programs)
            # Or a solved run would end before the program ran.
            going_on = {"stop.on_solution": False} if programs and frame.stopped == "solution" else {}
            scenario = changed(self.session.scenario, going_on) if going_on else self.session.scenario
            form = SettingsDialog.for_variation(scenario, heading)
            form.ask(self.app, lambda it: self.lexiscope.fork(self.session, frame, going_on | it.overrides, programs))

    def action_compare(self) -> None:
        self.session.pause()
        app = self.lexiscope
        if not (app.race and self.session in app.race.sessions):
            app.race = Race([self.session])
        app.post_message(OpenScreen("compare", app.race, None, len(app.race.sessions) == 1, place="afresh"))

    def action_phase(self) -> None:
        self.session.pause()
        self.action_open("phases")

    def action_leave(self) -> None:
        if task := self.session.task:
            task.cancel()
        else:
            super().action_leave()

    def action_open(self, name: str) -> None:
        self.app.post_message(OpenScreen(name, self.session))

    def action_inspect(self) -> None:
        self.hand_on("program", self.subject())

    def action_debugger(self) -> None:
        self.hand_on("debugger", self.subject())

    def action_why(self) -> None:
        self.replay_selection(self.subject())

    def replay_selection(self, subject: Chosen | None) -> None:
        """The one that chose a program's parent."""
        if subject is None:
            return self.hand_on("selection")
        generation, index = subject
        if not isinstance(index, Found):
            if generation.brood.origins[index] == Origin.WRITTEN:
                return self.notify("This program was written, so no selection chose a parent for it.")
            return self.hand_on("selection", *selection_behind(generation, index))
        app, session = self.app, self.session

        def rebuild(progress: Progress) -> None:
            try:
                behind = selection_behind(*located(session.run, index, progress))
            except InputError as error:
                app.notify(printable(f"Its selection cannot be shown: {error}"), severity="warning", markup=False)
            else:
                app.post_message(OpenScreen("selection", session, *behind, place="afresh"))

        session.work(f"Rebuilding generation {index.generation:,}", rebuild)
        return None

    def hand_on(self, name: str, *arguments: object) -> None:
        """Open a screen on this one's subject."""
        self.app.post_message(OpenScreen(name, self.session, *arguments, place="afresh"))
