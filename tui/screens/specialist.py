"""One specialist at a time: what is it good at, and what became of it?"""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Grid
from textual.content import Content

from ...scenarios.inspection.events import specialist_parent
from ...scenarios.inspection.programs import Chosen
from ...scenarios.inspection.specialists import Fates
from ...scenarios.runs.run import Frame
from ..sessions.follower import Follower
from ..sessions.session import Session
from ..text import printable
from ..widgets.base.drawing import Sheet
from ..widgets.specialist import SpecialistsTable, cases_lines, children_lines, story_title
from .session import SessionScreen


class SpecialistScreen(SessionScreen):
    AUTO_FOCUS = "SpecialistsTable"
    DEFAULT_CSS = """
    SpecialistScreen #story { height: 2fr; grid-size: 1 2; }
    SpecialistScreen.-wide #story { height: 1fr; grid-size: 2 1; }
    SpecialistScreen #story Sheet { padding: 0; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "to_survivor", "next survivor", tooltip="Run on until a specialist gets a child"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._table = SpecialistsTable(session.scenario)
        self._cases = Sheet(
            "Its cases",
            "The rare cases on which no program does better, and how many others do as well. A case that was left out "
            "of this program's sample could not help it to be selected.",
        )
        self._children = Sheet(
            "Its children",
            "Each child, by its place in the next generation. It keeps a case if it does at least as well on it as its "
            "parent. Selected says how often the child is chosen as a parent in its turn, if the run goes on as it is.",
        )
        self._follower = Follower(session, lambda frame: Fates.of(session.run, frame))

    def body(self) -> ComposeResult:
        yield self._table
        yield Grid(self._cases, self._children, id="story")

    def subject(self) -> Chosen | None:
        fates, program = self._table.fates, self._table.program
        return (fates.generation, program) if fates and program is not None else None

    def show(self, frame: Frame) -> None:
        fates = self._follower.latest()
        if failure := self._follower.failure:
            self._table.border_subtitle = Content(printable(f"Generation {frame.generation.number:,}: {failure}"))
        elif fates and not (self._table.fates and self._table.fates.generation is fates.generation):
            self._table.show(fates)

    def on_table_moved(self) -> None:
        if (fates := self._table.fates) and (program := self._table.program) is not None:
            self._cases.border_title = Content(story_title(fates, program))
            self._cases.draw(partial(cases_lines, self.session.scenario.problem, fates, program))
            self._children.draw(partial(children_lines, fates, program))

    def on_table_chosen(self) -> None:
        self.action_inspect()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_measured = self.session.scenario.settings.measures.specialists
        return is_measured if action == "to_survivor" else super().check_action(action, parameters)

    def action_to_survivor(self) -> None:
        if self.session.frame:
            self.session.play(specialist_parent(self.session.run))
