"""A race's charts, standings and top line."""

from typing import NamedTuple

import numpy as np
from rich.segment import Segment
from textual.content import Content

from ...scenarios.inspection.numbers import compact, figure, short_error
from ...scenarios.inspection.programs import Inspection
from ...scenarios.scores import SCORE_NAMES, score_text
from ..drawing.lines import Line, paragraph
from ..drawing.plot import Curve, plot
from ..drawing.scales import Scale
from ..sessions.follower import Follower, best_follower
from ..sessions.race import Race
from ..sessions.session import Session
from ..text import single_line
from ..themes import Ink, Inks, verdict_ink
from .base.drawing import Drawing
from .base.panel import values_of
from .base.table import Cell, Column, Table
from .chrome.status import TopLine, badge
from .run.brief import simplified_line
from .run.specialists import SURVIVAL_SCALE, share_text, survival_of

LETTERS = "ABCD"
RUN_INKS: tuple[Ink, ...] = ("primary", "accent", "good", "secondary")


class Measure(NamedTuple):
    column: str
    heading: str
    note: str


MEASURES = {
    "best": Measure("best_error", "Best error", "total on all training cases"),
    "median": Measure("median_error", "Median error", "total on all training cases"),
    "specialists": Measure("observed_survival", "Specialists' survival", "the share that got a child"),
    "size": Measure("mean_size", "Size", "mean of the population"),
    "sweeps": Measure("mrca_changes", "Sweeps", "changes of common ancestor so far"),
    "distance": Measure("mean_pairwise_distance", "Family distance", "mean steps between two genotypes"),
    "phenotypes": Measure("phenotypic_diversity", "Phenotypic diversity", "of the outputs, in bits"),
    "behaviours": Measure("unique_phenotypes", "Behaviours", "different lists of outputs"),
}
SCORES = {
    "training": Measure("best_score", "Training score", "of the best so far"),
    "held-out": Measure("best_validation_score", "Held-out score", "of the best so far"),
}
"""Only for a regression or a classification."""


class RaceChart(Drawing):
    heading = "Chart"
    help = (
        "One line for each run, with its letter at the end. The runs are cut at the same point of the horizontal axis. "
        "Errors are totals on all the training cases, whatever sample a run selects on, so they can be compared; under "
        "sampling they are measured every few generations. At equal evaluations a subsampled run has had more "
        "generations, and at equal generations it has cost less (Ferguson et al., 2020). One run of each is an "
        "anecdote: lexiscope study compares many."
    )

    def __init__(self, race: Race, measure: str) -> None:
        super().__init__()
        self.race, self.measure = race, measure
        self._horizon = 0.0

    def show(self, horizon: float) -> None:
        measure, self._horizon = (MEASURES | SCORES)[self.measure], horizon
        self.heading = measure.heading
        started = [(session, session.frame is not None) for session in self.race.sessions]
        self.present((measure, horizon, self.race.axis, started), Content(), Content(measure.note))

    def lines(self, width: int, height: int, inks: Inks) -> list[Line]:
        race, column, curves = self.race, (MEASURES | SCORES)[self.measure].column, []
        for session, letter, ink in zip(race.sessions, LETTERS, RUN_INKS, strict=False):
            if frame := session.frame:
                through = race.generation_at(session, self._horizon)
                x, y = session.run.series.column(race.axis, through), values_of(session, frame, column, through)
                if self.measure == "specialists":
                    numbers, shares = survival_of(session, frame, through).pooled(column, width // 3)
                    x, y = np.interp(numbers, np.arange(len(x)), x), 100 * shares
                curves.append(Curve(x, y, getattr(inks, ink), letter=letter))
        values = np.concatenate([[], *(curve.y for curve in curves)])
        if not np.isfinite(values).any():
            why = "Infinite so far, in every run." if np.isinf(values).any() else "Not measured yet."
            why = "No specialist in any generation measured so far." if self.measure == "specialists" else why
            return paragraph(why, width, inks.muted)
        if self.measure in SCORES:
            scale = Scale.for_scores(values)
        elif self.measure == "specialists":
            scale = SURVIVAL_SCALE
        else:
            scale = Scale.for_errors(values) if column.endswith("error") else Scale.fitting(values, 1)
        return plot(curves, scale, race.axis, width, height, inks, last=self._horizon * (self.measure == "specialists"))


class Standings(Table):
    heading = "Runs"
    help = (
        "Where each run stands at the point that all have reached. The best error is the last one measured on all the "
        "training cases, and the next column says in which generation. A regression or a classification has "
        "the scores of its best program so far. Enter opens a run's dashboard."
    )

    def __init__(self, race: Race) -> None:
        super().__init__()
        self.race, self._horizon = race, 0.0

    def show(self, horizon: float) -> None:
        self._horizon = horizon
        sessions = self.race.sessions
        task = sessions[0].scenario.problem.task
        best = [Column("best error", 10, True), Column("of gen", 6, True)]
        if task != "exact":
            best = [Column("training", 8, True), Column("held-out", 8, True)]
            self.border_title = f"Runs · {SCORE_NAMES[task]} of the best so far"
        self.columns = [
            Column("", 1),
            Column("seed", 4, True),
            Column("gen", 6, True),
            Column("evals", 5, True),
            *best,
            Column("state", max(10, *(len(self._figures(session)[-1]) for session in sessions))),
            Column("run"),
        ]
        self.styles.height = len(sessions) + 3
        self.set_rows(len(sessions))

    def cells(self, row: int, inks: Inks) -> list[Cell]:
        session = self.race.sessions[min(row, len(self.race.sessions) - 1)]
        settings = session.scenario.settings
        title = single_line(settings.title)
        texts = [str(settings.seed), *self._figures(session), title]
        judged = getattr(inks, verdict_ink(session.verdict))
        return [
            (LETTERS[row], getattr(inks, RUN_INKS[row])),
            *((text, judged if text == session.verdict.label else inks.text) for text in texts),
        ]

    def _figures(self, session: Session) -> list[str]:
        if not ((frame := session.frame) and (latest := session.run.latest)):
            return ["", "", "", "", "✗ failed" if session.failure else "compiling" if session.compiling else "starting"]
        series, number = session.run.series, self.race.generation_at(session, self._horizon)
        errors, solution = values_of(session, frame, "best_error", number), latest.generation.solution
        measured = np.flatnonzero(~np.isnan(errors))
        best = [figure(errors[measured[-1]].item()), f"{measured[-1]:,}"] if len(measured) else [figure(None)] * 2
        task, going = session.scenario.problem.task, "unsolved"
        if task != "exact":
            best, going = [score_text(task, series.column(it.column)[number]) for it in SCORES.values()], "under way"
        if solution and solution.generation <= number:
            state = session.verdict.label
        elif session.failure:
            state = "✗ failed"
        else:
            state = "■ finished" if not session.can_extend and number == latest.generation.number else going
        return [f"{number:,}", compact(series.column("evaluations")[number]), *best, state]


class Leaders(Drawing):
    heading = "Specialists and best programs"
    help = (
        "For each run: the share of its specialists that got a child, over the generations measured up to the point "
        "that all have reached, and the share to expect. Then the best program of its latest generation, simplified, "
        "with its total errors on the training and the validation cases. One with no training error still fails if it "
        "has a validation error."
    )

    def __init__(self, race: Race) -> None:
        super().__init__()
        self._race, self._horizon = race, 0.0
        self._followers: dict[Session, Follower[Inspection]] = {}
        self._bests: list[tuple[Session, Inspection | None]] = []

    def show(self, horizon: float) -> None:
        race, self._horizon = self._race, horizon
        self._followers = {it: self._followers.get(it) or best_follower(it) for it in race.sessions}
        self._bests = [(session, follower.latest(race.running)) for session, follower in self._followers.items()]
        self.styles.height = len(race.sessions) + 3
        self.present((horizon, race.axis, self._bests), Content(), Content())

    def lines(self, width: int, height: int, inks: Inks) -> list[Line]:
        heading = f"   {'got a child':>13} {'expected':>8} │ {'of gen':>6} {'error':>7} {'validation':>10}  "
        lines = [[Segment(f"{heading}best program", inks.strong)]]
        for (session, best), letter, ink in zip(self._bests, LETTERS, RUN_INKS, strict=False):
            line = [Segment(f" {letter} ", getattr(inks, ink)), Segment(f"{self._survival(session):>22} │ ", inks.text)]
            if best:
                program = best.simplification.original
                validation = "–" if program.validation_error is None else short_error(program.validation_error)
                fails = program.solves and program.generalises is False
                line += [
                    Segment(f"{best.generation.number:>6,} {short_error(program.total_error):>7} ", inks.text),
                    Segment(f"{'✗ ' * fails + validation:>10}  ", inks.bad if fails else inks.text),
                    *simplified_line(session.scenario, best, width - len(heading) - 1, inks),
                ]
            lines.append(line)
        return lines

    def _survival(self, session: Session) -> str:
        if not (frame := session.frame):
            return ""
        through = self._race.generation_at(session, self._horizon)
        survival = survival_of(session, frame, through).in_own_run(session.run, through)
        if not (tally := survival.tally).specialists:
            return "no specialist so far" if tally.generations else "not measured"
        return f"{share_text(tally.observed)} of {compact(tally.specialists)} {share_text(survival.expected()):>8}"


class RaceStatus(TopLine):
    def __init__(self, race: Race) -> None:
        super().__init__()
        self._race, self._horizon = race, 0.0

    def show(self, horizon: float) -> None:
        self._horizon = horizon
        self.refresh()

    def left(self) -> Content:
        by_evaluations, at = self._race.axis == "evaluations", self._horizon
        held = f"evaluations, at {compact(at)}" if by_evaluations else f"generations, at {at:,.0f}"
        return Content.assemble((" Compare", "bold"), "   held equal: ", (held, "bold"))

    def right(self) -> Content:
        race = self._race
        if race.running:
            return badge(f"▶ racing{race.pace.suffix}", "primary")
        return badge("■ finished", "accent") if race.over else badge(f"‖ paused{race.pace.suffix}", "warning")
