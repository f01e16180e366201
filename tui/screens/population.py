"""Every program of a generation: who is there?"""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input

from ...engine.kernels.arrays import Mask
from ...scenarios.inspection.population import PopulationTable, matching
from ...scenarios.inspection.programs import Chosen
from ...scenarios.runs.run import Frame
from ..sessions.follower import Follower
from ..sessions.session import Session
from ..widgets.base.table import Deck, Table
from ..widgets.population import HeatMap, ProgramList
from .session import SessionScreen

_MOST_FIRST = ("children", "specialist")


class _Filter(Input):
    hint = "/ filter, such as: specialist size<20 children>0 mod"
    heading = "Filter"
    help = (
        "Only programs that meet every part are listed. Compare error, sample, size, children, specialist or program "
        "with a number, by <, <=, =, >= or >. The word specialist alone keeps the specialists. Any other word is "
        "looked for in the program's operator and in its instructions."
    )


class PopulationScreen(SessionScreen):
    DEFAULT_CSS = """
    PopulationScreen Deck { height: 1fr; }
    PopulationScreen.-short .-behind { display: none; }
    PopulationScreen Input, PopulationScreen Input:focus { padding: 0 1; background: $background; }
    """
    AUTO_FOCUS = "ProgramList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("p", "open('population')", show=False),
        Binding("s", "sort", "sort", tooltip="Sort by the next column"),
        Binding("slash", "filter", "filter", tooltip="Show only some of the programs"),
        Binding("v", "other_view", "matrix", tooltip="Switch between the list and the error matrix"),
        Binding("r", "reverse", "reverse", tooltip="Turn the order round"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._sort, self._descending = "error", False
        self._found: Follower[tuple[Frame, Mask]] | None = None
        self._list, self._map = ProgramList(session.scenario.language), HeatMap(session.scenario.problem)
        self._deck, self._filter = Deck(self._list, self._map), _Filter(placeholder=_Filter.hint, compact=True)

    def body(self) -> ComposeResult:
        yield self._deck
        yield self._filter

    def show(self, frame: Frame) -> None:
        frame, found = (self._found and self._found.latest()) or (frame, None)
        table = PopulationTable.of(frame, found, self._sort, self._descending)
        self._list.show(table)
        self._map.show(table)

    def subject(self) -> Chosen | None:
        table = self._list.table
        return (table.generation, int(table.order[self._deck.front.cursor])) if table and len(table.order) else None

    def on_input_changed(self, event: Input.Changed) -> None:
        query, language = event.value.strip(), self.session.scenario.language

        def find(frame: Frame) -> tuple[Frame, Mask]:
            return frame, matching(frame, language, query)

        if self._found:
            self._found.cancel()
        self._found = Follower(self.session, find) if query else None
        self._list.move_to(0)
        if self._found:
            self._found.latest()
        else:
            self.redraw()

    def on_input_submitted(self) -> None:
        self.set_focus(self._deck.front)

    def on_table_moved(self, moved: Table.Moved) -> None:
        (self._map if moved.table is self._list else self._list).follow(moved.table)

    def on_table_chosen(self) -> None:
        self.action_inspect()

    def on_table_heading_clicked(self, clicked: Table.HeadingClicked) -> None:
        if clicked.key == self._sort:
            self.action_reverse()
        else:
            self._sort_by(clicked.key, clicked.key in _MOST_FIRST)

    def action_sort(self) -> None:
        if table := self._list.table:
            names = list(table.columns)
            name = names[(names.index(table.sort) + 1) % len(names)]
            self._sort_by(name, name in _MOST_FIRST)

    def action_reverse(self) -> None:
        self._sort_by(self._sort, not self._descending)

    def action_filter(self) -> None:
        self.minimize()
        self.set_focus(self._filter)

    def action_other_view(self) -> None:
        self._deck.bring(self._map if self._deck.front is self._list else self._list)

    def action_leave(self) -> None:
        if self._filter.has_focus or self._filter.value:
            self._filter.clear()
            self.on_input_submitted()
        else:
            super().action_leave()

    def _sort_by(self, name: str, descending: bool) -> None:
        self._sort, self._descending = name, descending
        self._list.move_to(0)
        self.redraw()
