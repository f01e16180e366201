"""Every program of a generation: who is there?"""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input

from ...engine.arrays import Mask
from ...engine.generation import Generation
from ...scenarios.run import Frame
from ..census import Census, matching
from ..follower import Follower
from ..session import Session
from ..widgets.heat_map import HeatMap
from ..widgets.pair import Pair
from ..widgets.program_list import ProgramList
from ..widgets.table import Table
from .base import SessionScreen
from .program import ProgramScreen


class PopulationScreen(SessionScreen):
    AUTO_FOCUS = "ProgramList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("p", "population", show=False),
        Binding("s", "sort", "sort", tooltip="Sort by the next column"),
        Binding("r", "reverse", "reverse", show=False, tooltip="Turn the order round"),
        Binding("slash", "filter", "filter", tooltip="Show only some of the programs"),
        Binding("v", "other_view", "view", tooltip="Switch between the list and the error matrix"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._sort, self._descending = "error", False
        self._found: Follower[tuple[Generation, Mask]] | None = None
        self._list, self._map = ProgramList(session.scenario.language), HeatMap()
        self._filter = Input(placeholder="/ filter, such as: size<20 children>0 ultra integer_mod", compact=True)

    def body(self) -> ComposeResult:
        yield Pair(self._list, self._map)
        yield self._filter

    def show(self, frame: Frame) -> None:
        generation, found = (self._found and self._found.latest()) or (frame.generation, None)
        census = Census.of(generation, found, self._sort, self._descending)
        self._list.show(census, self._sort, self._descending)
        self._map.show(census)

    def on_input_changed(self, event: Input.Changed) -> None:
        query, language = event.value.strip(), self.session.scenario.language

        def find(frame: Frame) -> tuple[Generation, Mask]:
            return frame.generation, matching(frame.generation, language, query)

        if self._found:
            self._found.cancel()
        self._found = Follower(self.session, find) if query else None
        self._list.move_to(0)
        if self._found:
            self._found.latest()
        else:
            self.redraw()

    def on_input_submitted(self) -> None:
        self.query_one(Pair).front.focus()

    def on_table_moved(self, moved: Table.Moved) -> None:
        (self._map if moved.table is self._list else self._list).follow(moved.table)

    def on_table_chosen(self) -> None:
        self.action_inspect()

    def on_table_heading_clicked(self, clicked: Table.HeadingClicked) -> None:
        if clicked.key == self._sort:
            self.action_reverse()
        else:
            self._sort_by(clicked.key, clicked.key == "children")

    def action_inspect(self) -> None:
        census = self._list.census
        if census and len(census.order):
            chosen = census.generation, int(census.order[self.query_one(Pair).front.cursor])
            self.app.push_screen(ProgramScreen(self.session, chosen))

    def action_sort(self) -> None:
        if census := self._list.census:
            names = list(census.columns)
            name = names[(names.index(self._sort) + 1) % len(names)]
            self._sort_by(name, name == "children")

    def action_reverse(self) -> None:
        self._sort_by(self._sort, not self._descending)

    def action_filter(self) -> None:
        self._filter.focus()

    def action_other_view(self) -> None:
        self.query_one(Pair).turn()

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
