"""A study's conditions, the runs of one of them, and the lines above both."""

import math
import re
from collections.abc import Sequence
from typing import Any

from rich.cells import cell_len
from rich.segment import Segment
from textual.content import Content

from ...scenarios.inspection.numbers import compact, percent, short_error
from ...scenarios.records.study_table import SURVIVAL
from ...scenarios.scores import SCORE_KEYS, SCORE_NAMES, score_text
from ...scenarios.studies.replicates import EvolutionTrial
from ...scenarios.studies.standings import Standing, Unit
from ...scenarios.verdicts import verdict_of
from ..drawing.lines import Line
from ..sessions.study import StudySession
from ..text import single_line
from ..themes import Inks, verdict_ink
from .base.table import Cell, Column, Table
from .chrome.status import TopLine, badge

_NARROWEST_AXIS = 14
_TAGS = re.compile(r"(?: [01]{16})+")


def _number(value: float, unit: Unit) -> str:
    if math.isnan(value):
        return "–"
    return percent(value) if unit == "share" else compact(value) if unit == "evaluations" else score_text(unit, value)


def _texts(it: Standing) -> tuple[str, str, str]:
    """The runs, the figure and its interval."""
    runs, value = f"{len(it.rows):,}/{max(it.condition.replicates, len(it.rows)):,}", _number(it.value, it.unit)
    if it.successes is not None and it.rows:
        value = f"{it.successes:,} = {value}" if it.unit == "share" else f"{it.successes:,} solved; {value}"
    low, high = ("?" if math.isnan(end) else _number(end, it.unit) for end in (it.low, it.high))
    return runs, value, "–" if math.isnan(it.value) else "too few runs" if low == high == "?" else f"{low} to {high}"


class StudyStatus(TopLine):
    def __init__(self, session: StudySession) -> None:
        super().__init__()
        self._session = session

    def left(self) -> Content:
        return Content.styled(" " + single_line(self._session.study.title), "bold")

    def right(self) -> Content:
        session, progress = self._session, self._session.progress
        if session.failure:
            state = badge("✗ stopped", "error")
        elif session.playing:
            state = badge("▶ running", "primary")
        elif progress.done >= progress.total:
            state = badge("■ finished", "accent")
        else:
            state = badge("‖ paused" if progress.done else "‖ not started", "warning")
        return Content.assemble("  ", session.progress_in_words(timed=True), "  ", state)


class Conditions(Table):
    heading = "Conditions"
    help = (
        "A condition is one choice of settings, and a replicate is one run of it, with a seed of its own. Each row has "
        "the runs that have finished, and what they came to: how many solved the problem, or generalise (they also "
        "pass the validation cases), or their median score. A study of effort has the median evaluations of the "
        "cheapest runs, once those are known; one of specialists has the specialist's median survival.\n\n"
        "● is that figure, and [──] its 95% interval, which narrows as runs come in: Wilson's for a share, and from "
        "the order of the runs for a median, which takes six. Runs that succeed often finish first, so early figures "
        "flatter. The report has the tests of whether conditions differ."
    )

    def __init__(self) -> None:
        super().__init__()
        self.standings: Sequence[Standing] = ()
        self._texts: list[tuple[str, ...]] = []
        self._ends: tuple[float, float] | None = None

    def show(self, standings: Sequence[Standing]) -> None:
        self.standings, self._texts = standings, [*map(_texts, standings)]
        titles = ["runs", standings[0].measure, "95% interval"]
        if len({it.measure for it in standings}) > 1:
            titles[1] = "result"
            self._texts = [(a, f"{it.measure} {b}", c) for it, (a, b, c) in zip(standings, self._texts, strict=True)]
        least = (2 * len(f"{max(it.condition.replicates for it in standings):,}") + 1, 10, 12)
        widths = [max(least[at], *(len(row[at]) for row in (titles, *self._texts))) for at in range(3)]
        longest = max(len("condition"), *(cell_len(single_line(it.condition.name)) for it in standings))
        name = Column("condition", max(min(longest, self.size.width - sum(widths) - 10), 8))
        self.columns = [name, *(Column(*each, right=True) for each in zip(titles, widths, strict=True)), Column("")]
        self._ends = self._axis()
        self.set_rows(len(standings))

    def on_resize(self) -> None:
        if self.standings:
            self.show(self.standings)

    def _axis(self) -> tuple[float, float] | None:
        """None where the conditions' figures cannot share one."""
        if (units := {it.unit for it in self.standings}) == {"share"}:
            return 0, 1
        known = [end for it in self.standings for end in (it.low, it.value, it.high) if math.isfinite(end)]
        return (min(known), max(known)) if len(units) == 1 and len(set(known)) > 1 else None

    @property
    def _axis_width(self) -> int:
        return min(self.rest - 1, 61) if self._ends and self.rest > _NARROWEST_AXIS else 0

    def headings(self, y: int, inks: Inks) -> list[Cell]:
        labels = ""
        if self._ends and self._axis_width:
            unit = self.standings[0].unit
            first, last = (_number(end, unit) for end in self._ends)
            room = self._axis_width - len(first) - len(last)
            labels = first + (" log " * (unit == "evaluations")).center(max(room, 1)) + last
        return [*super().headings(y, inks)[:-1], [Segment(labels, inks.muted)]]

    def cells(self, row: int, inks: Inks) -> list[Cell]:
        it, (runs, value, interval) = self.standings[row], self._texts[row]
        name, room = single_line(it.condition.name), self.columns[0].width
        if len(name) > room:  # neighbours differ at the end
            name = "…" + name[1 - room :]
        return [(name, inks.text), (runs, inks.muted), (value, inks.strong), (interval, inks.text), self._bar(it, inks)]

    def _bar(self, it: Standing, inks: Inks) -> Line:
        if not (self._ends and (width := self._axis_width)):
            return []
        if not math.isfinite(it.value):
            return [Segment("·" * width, inks.faint)]
        scale = math.log if it.unit == "evaluations" else float
        first, last = map(scale, self._ends)
        low, middle, high = (
            round((scale(it.value if math.isnan(end) else end) - first) / (last - first) * (width - 1))
            for end in (it.low, it.value, it.high)
        )
        drawn = "[".ljust(middle - low, "─")[: middle - low] + "●" + "]".rjust(high - middle, "─")[: high - middle]
        return [
            Segment("·" * low, inks.faint),
            Segment(drawn, inks.primary),
            Segment("·" * (width - 1 - high), inks.faint),
        ]


class Runs(Table):
    heading = "Runs"
    help = (
        "The finished runs of the chosen condition. The generation and the evaluations are those of the first "
        "solution, or else of the run's end. The program is the best one, simplified, with no tags.\n\n"
        "Enter opens a run at generation 0. It has the same seed, so space makes the very same run again."
    )
    empty = "None has finished yet."

    def __init__(self) -> None:
        super().__init__()
        self.standing: Standing | None = None
        self._task_of_runs: str | None = None
        """None where nothing evolves."""

    @property
    def row(self) -> dict[str, Any] | None:
        return self.standing.rows[self.cursor] if self.standing and self.standing.rows else None

    def show(self, standing: Standing) -> None:
        """The cursor keeps to its replicate, as runs finish out of order."""
        before, self.standing, trial = self.row, standing, standing.condition.trial
        self._task_of_runs = task = trial.scenario.problem.task if isinstance(trial, EvolutionTrial) else None
        self.columns = [Column("run", max(len(f"{standing.condition.replicates:,}"), 3), True)]
        self.columns.append(Column("seed", 11, True, needs=100))
        if task is None:
            self.columns += [Column(f"survival, {scheme}", len(scheme) + 10, True) for scheme in SURVIVAL]
        else:
            scores = [f"{it} {SCORE_NAMES[task]}" for it in ("training", "held-out")] if task != "exact" else []
            self.columns += [Column(title, len(title), True) for title in scores] or [Column("result", 23)]
            self.columns += [Column("gen", 6, True), Column("evals", 5, True), Column("program")]
        self.border_title = Content(f"Runs of {single_line(standing.condition.name)}")
        self.border_subtitle = "enter opens a run" if standing.rows else None
        self.set_rows(len(standing.rows))
        if before:
            places = (at for at, row in enumerate(standing.rows) if row["replicate"] == before["replicate"])
            self.cursor = next(places, self.cursor)

    def cells(self, row: int, inks: Inks) -> list[Cell]:
        assert self.standing is not None
        run, task = self.standing.rows[row], self._task_of_runs
        cells: list[Cell] = [(f"{run['replicate']:,}", inks.text), (str(run["seed"]), inks.muted)]
        if task is None:
            return cells + [(_number(_figure(run, column), "share"), inks.text) for column in SURVIVAL.values()]
        if task != "exact":
            cells += [(score_text(task, _figure(run, column)), inks.text) for column in SCORE_KEYS[task]]
        elif run["solved"]:
            verdict = verdict_of(run.get("generalised"))
            cells.append((verdict.label, getattr(inks, verdict_ink(verdict))))
        else:
            error = _figure(run, "best_error")
            unsolved = "unsolved" if math.isnan(error) else f"unsolved, error {short_error(error)}"
            cells.append(("stopped at a budget" if "budget" in run else unsolved, inks.muted))
        generation = _figure(run, "generation" if "generation" in run else "last_generation")
        program = "; ".join(map(single_line, _TAGS.sub("", str(run.get("program", ""))[:3000]).splitlines()))
        cost = _number(_figure(run, "evaluations"), "evaluations")
        return [*cells, (f"{generation:,.0f}", inks.text), (cost, inks.text), (program, inks.muted)]


def _figure(row: dict[str, Any], column: str) -> float:
    return value if isinstance(value := row.get(column), int | float) else math.nan
