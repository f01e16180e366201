"""The bases of the screens that are about one program, and hand it on to each other."""

from abc import abstractmethod

from textual.widgets import Static

from ...engine.explanation.listings import has_exact_form
from ...scenarios.inspection.programs import Chosen, Inspection, inspect
from ...scenarios.runs.run import Frame
from ..sessions.follower import Follower
from ..sessions.session import Session
from ..text import printable
from .session import SessionScreen


class SubjectScreen(SessionScreen):
    DEFAULT_CSS = "SubjectScreen #heading { height: 1; padding: 0 1; text-wrap: nowrap; text-overflow: ellipsis; }"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._number = session.frame.generation.number if session.frame else 0

    @abstractmethod
    def subject(self) -> Chosen | None:
        """The program that other screens should open on; None for whichever is best."""

    def was_rewound(self, frame: Frame) -> bool:
        """Whether the run has gone back since this was last asked."""
        before, self._number = self._number, frame.generation.number
        return self._number < before

    def action_inspect(self) -> None:
        from .program import ProgramScreen

        self.go_to(ProgramScreen(self.session, self.subject()), afresh=True)

    def action_debugger(self) -> None:
        from .debugger import DebuggerScreen

        self.go_to(DebuggerScreen(self.session, self.subject()), afresh=True)

    def action_why(self) -> None:
        from .selection import SelectionScreen

        subject = self.subject()
        self.go_to(SelectionScreen.behind(self.session, subject) if subject else SelectionScreen(self.session), True)


class InspectionScreen(SubjectScreen):
    """Shows the `chosen` program until the run is rewound, and else follows the best of the generation shown."""

    def __init__(self, session: Session, chosen: Chosen | None) -> None:
        super().__init__(session)
        self.chosen = chosen
        self.inspection: Inspection | None = None
        self.title_line = Static("Simplifying…", id="heading", markup=False)
        self._follower = Follower(session, self._inspect)

    @abstractmethod
    def show_inspection(self, inspection: Inspection) -> None: ...

    def prepare(self, inspection: Inspection) -> None:
        """Further slow work, on the engine's thread."""

    def subject(self) -> Chosen | None:
        return self.chosen

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "exact" or has_exact_form(self.session.scenario.language)

    def stay_with(self, inspection: Inspection) -> None:
        self.chosen, self._follower = (inspection.generation, inspection.index), Follower(self.session, self._inspect)

    def show(self, frame: Frame) -> None:
        if self.was_rewound(frame) and self.chosen:
            self.chosen, self._follower = None, Follower(self.session, self._inspect)
        inspection = self._follower.latest()
        if self._follower.failure:
            self.title_line.update(printable(f"This program cannot be shown: {self._follower.failure}"))
        elif inspection and inspection is not self.inspection:
            self.inspection = inspection
            self.show_inspection(inspection)

    def _inspect(self, frame: Frame) -> Inspection:
        generation, index = self.chosen or (frame.generation, None)
        if (last := self.inspection) and last.generation is generation and (index is not None or last.is_best):
            return last
        inspection = inspect(self.session.scenario, generation, index)
        self.prepare(inspection)
        return inspection
