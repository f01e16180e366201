"""The surviving lineages over time: where did they come from?"""

from textual.app import ComposeResult
from textual.containers import Horizontal

from ...engine.arrays import Floats
from ...engine.evaluation import totals
from ...scenarios.runs.happenings import sweeps_in
from ...scenarios.runs.run import Frame
from ..models.branches import branches
from ..models.inspection import Chosen
from ..sessions.follower import Follower
from ..sessions.session import Session
from ..widgets.charts import ChartPanel, Trace
from ..widgets.tree_view import Family, TreeView
from .subject import SubjectScreen


class SweepsPanel(ChartPanel):
    heading = "Sweeps"
    help = (
        "How often the most recent common ancestor has changed so far. Each change is a sweep: one family has taken "
        "over, and the others have died out. Cohort lexicase has fewer than down-sampled lexicase, because a program "
        "can take over only its own cohort in one generation (Ferguson et al., 2020)."
    )

    def traces(self, frame: Frame) -> list[Trace]:
        return [Trace("mrca_changes", "so far", "accent")]

    def note(self, frame: Frame) -> str:
        sweeps = sweeps_in(self.session.run.series, frame.generation.number)
        return f"the last in generation {sweeps[-1]:,}" if len(sweeps) else "none yet"


class DistancePanel(ChartPanel):
    heading = "Distance"
    help = (
        "The mean pairwise distance: how many changes of genotype lie between two living branches of one family, on "
        "average. It grows while lineages live side by side, and falls at a sweep, marked ▾ (Ferguson et al., 2020)."
    )

    def traces(self, frame: Frame) -> list[Trace]:
        return [Trace("mean_pairwise_distance", "mean pairwise", "secondary")]

    def marks(self, frame: Frame) -> Floats:
        return sweeps_in(self.session.run.series, frame.generation.number).astype(float)

    def note(self, frame: Frame) -> str:
        reading = self.reading("mean_pairwise_distance", frame)
        return f"▾ sweeps · at gen {reading[0]:,}" if reading else "not measured"


class FamilyTreeScreen(SubjectScreen):
    AUTO_FOCUS = "TreeView"
    DEFAULT_CSS = """
    FamilyTreeScreen #history { height: 30%; min-height: 5; }
    FamilyTreeScreen #history > * { width: 1fr; height: 1fr; }
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._tree, self._charts = TreeView(), [SweepsPanel(session), DistancePanel(session)]
        self._rows = 0
        self._follower = Follower(session, self._lay_out)

    def body(self) -> ComposeResult:
        yield self._tree
        yield Horizontal(*self._charts, id="history")

    def subject(self) -> Chosen | None:
        return self._tree.chosen

    def _lay_out(self, frame: Frame) -> Family | None:
        if frame.tree is None:
            return None
        errors = frame.generation.sample_errors if frame.errors is None else totals(frame.errors)
        return Family(frame, frame.tree, errors, branches(frame.tree, frame.generation.number, errors, self._rows))

    def show(self, frame: Frame) -> None:
        for chart in self._charts:
            chart.show(frame)
        if (rows := self._tree.size.height - self._tree.heading_rows) != self._rows:
            self._rows, self._follower = rows, Follower(self.session, self._lay_out)
        if (family := self._follower.latest()) and family is not self._tree.family:
            self._tree.show(family)
        self._tree.empty = "" if frame.tree else "This run keeps no family tree, as measures.phylogeny is off."

    def on_tree_view_resized(self) -> None:
        self.redraw()

    def on_table_chosen(self) -> None:
        self.action_inspect()
