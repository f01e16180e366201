"""The dashboard's charts of figures by generation."""

from ....engine.kernels.arrays import Floats
from ....scenarios.inspection.programs import Inspection
from ....scenarios.runs.run import Frame
from ....scenarios.scores import SCORE_NAMES, score_text
from ...drawing.scales import Scale
from ...sessions.follower import Follower
from ...sessions.session import Session
from ..base.panel import ChartPanel, Trace


class ErrorPanel(ChartPanel):
    heading = "Error"
    help = (
        "How wrong the programs are; 0 passes every case. The solid line is each generation's best program and the "
        "dotted line its middle one, by total error on all the training cases. Where the search runs only a sample of "
        "the cases, these are measured on the side every few generations, and the bottom edge says when. The scale is "
        "logarithmic if errors differ widely, and then says log. A double click on any chart rewinds to that "
        "generation. Above the charts is the best program, with its error on the validation cases, which selection "
        "never sees."
    )

    def _sample_only(self, frame: Frame) -> bool:
        return frame.generation.errors is None and not self.session.scenario.settings.measures.every

    def traces(self, frame: Frame) -> list[Trace]:
        prefix = "sample_" if self._sample_only(frame) else ""
        return [
            Trace(f"{prefix}best_error", "best", "primary"),
            Trace(f"{prefix}median_error", "median", "accent", "┄"),
        ]

    def note(self, frame: Frame) -> str:
        if self._sample_only(frame):
            return "mean a case, on the sample only"
        reading = self.reading("best_error", frame)
        measured = f"at gen {reading[0]:,}" if reading else "not measured"
        return f"all {frame.generation.training_size:,} cases · {measured}"

    def scale(self, values: Floats) -> Scale:
        return Scale.for_errors(values)


class ScorePanel(ChartPanel):
    heading = "Score"
    help = (
        "The R² or the accuracy of the run's best program so far, which is the one with the lowest total error on the "
        "training rows. The dotted line is its score on the held-out rows. Where that falls while the solid line "
        "rises, the run is overfitting: it learns the noise in its training rows. An R² below 0 is not drawn."
    )

    def traces(self, frame: Frame) -> list[Trace]:
        held_out = [Trace("best_validation_score", "held-out", "accent", "┄")]
        return [Trace("best_score", "training", "primary"), *held_out * bool(self.session.scenario.problem.validation)]

    def note(self, frame: Frame) -> str:
        return f"{SCORE_NAMES[self.session.scenario.problem.task]}, best so far"

    def scale(self, values: Floats) -> Scale:
        return Scale.for_scores(values)

    def shown(self, value: float | None) -> str:
        return score_text(self.session.scenario.problem.task, value)


class SizePanel(ChartPanel):
    heading = "Size"
    help = (
        "The mean size of the programs. Growth with no gain in error is called bloat. Below is the best program's size "
        "before and after simplification, which removes code that it can do without (Zhan, 2014)."
    )

    def __init__(self, session: Session, best: Follower[Inspection]) -> None:
        super().__init__(session)
        self._best = best

    def traces(self, frame: Frame) -> list[Trace]:
        return [Trace("mean_size", f"mean {self.session.scenario.language.size_unit}", "primary")]

    def note(self, frame: Frame) -> str:
        best = self._best.latest()
        if best is None:
            return "could not simplify the best" if self._best.failure else "simplifying the best…"
        result, number = best.simplification, best.generation.number
        which = "best program" if number == frame.generation.number else f"gen {number:,} best"
        return f"{which} {result.original.size} → {result.simplified.size} simplified"
