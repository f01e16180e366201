"""The charts under the family tree."""

from ....engine.kernels.arrays import Floats
from ....scenarios.records.series import sweeps_in
from ....scenarios.runs.run import Frame
from ..base.chart import ChartPanel, Trace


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
