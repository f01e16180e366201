"""The surviving lineages over time: where did they come from?"""

from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal

from ...scenarios.inspection.family_tree import Family
from ...scenarios.inspection.programs import Chosen
from ...scenarios.runs.run import Frame
from ..sessions.follower import Follower
from ..sessions.session import Session
from ..widgets.family_tree import DistancePanel, SweepsPanel, TreeView
from .session import SessionScreen


class FamilyTreeScreen(SessionScreen):
    AUTO_FOCUS = "TreeView"
    DEFAULT_CSS = """
    FamilyTreeScreen #history { height: 30%; min-height: 5; }
    FamilyTreeScreen #history > * { width: 1fr; height: 1fr; }
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._tree, self._charts = TreeView(), [SweepsPanel(session), DistancePanel(session)]
        self._rows = 0
        self._follower = Follower(session, partial(Family.of, most=0))

    def body(self) -> ComposeResult:
        yield self._tree
        yield Horizontal(*self._charts, id="history")

    def subject(self) -> Chosen | None:
        return self._tree.chosen

    def show(self, frame: Frame) -> None:
        for chart in self._charts:
            chart.show(frame)
        if (rows := self._tree.size.height - self._tree.heading_rows) != self._rows:
            self._rows, self._follower = rows, Follower(self.session, partial(Family.of, most=rows))
        if (family := self._follower.latest()) and family is not self._tree.family:
            self._tree.show(family)
        self._tree.empty = "" if frame.tree else "This run keeps no family tree, as measures.phylogeny is off."

    def on_tree_view_resized(self) -> None:
        self.redraw()

    def on_table_chosen(self) -> None:
        self.action_inspect()
