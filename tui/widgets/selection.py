"""One selection, replayed: its steps, the pool at each, and every candidate as a dot."""

import numpy as np
from rich.segment import Segment
from textual.content import Content

from ...engine.columns import column_name
from ...engine.explanation.listings import preview_of
from ...engine.language import Language
from ...engine.problems.problem import Problem
from ...engine.selection.traces import TraceStep
from ...scenarios.inspection.numbers import ERROR_WIDTH, short_error
from ...scenarios.inspection.selections import Replay
from ..drawing.lines import Line, bar, runs
from ..text import case_text
from ..themes import Inks
from .base.code import one_line
from .base.drawing import Drawing
from .base.table import Cell, Column, Table

_GLYPHS = np.array(list("·×●"))
_CASE_WIDTH, _MARGIN = 26, ERROR_WIDTH + 1


def _named(problem: Problem, step: TraceStep) -> str:
    if len(step.columns) < 4:
        return " ".join(column_name(column, problem.width) for column in step.columns)
    return f"{len(step.columns)} {'cases' if problem.width == 1 else 'errors'}"


def _error_text(error: float, is_estimated: bool) -> str:
    return "≈" * bool(is_estimated) + short_error(error)


class OrderTable(Table):
    """Row 0 is the start, and the last row the winner."""

    heading = "Cases, in the order drawn"
    help = (
        "Lexicase selection shuffles the cases, and takes them one at a time. Each keeps only the candidates with the "
        "lowest error on it, until one is left or no case can part the rest; then one is drawn at random. Every "
        "selection has its own order, so a program that is best on a few cases gets its turn, whatever its total "
        "(Spector, 2012; Helmuth, Spector and Matheson, 2015). A tournament is one step, on the total. DALex is one "
        "step, on a mean under random weights. Plexicase is one step, which keeps whoever has a chance, and then an "
        "uneven draw. Where a case "
        "gives several errors, each is drawn by itself and has a letter: 12a, 12b."
    )

    def __init__(self, problem: Problem) -> None:
        super().__init__()
        self._problem = problem
        self._replay: Replay | None = None

    def show(self, replay: Replay) -> None:
        self._replay, steps = replay, replay.trace.steps
        self.columns = [
            Column("case", max([6, *(len(_named(self._problem, step)) for step in steps)]), True),
            Column("input → expected", _CASE_WIDTH, needs=70),
            Column("best", ERROR_WIDTH + replay.candidates.generation.is_estimated, True),
            Column("left", 6, True),
            Column(""),
        ]
        generation = replay.candidates.generation
        sampled = len(generation.groups[replay.trace.group].cases)
        scope = f"cohort {replay.trace.group} has" if len(generation.groups) > 1 else "the sample has"
        self.border_subtitle = f"{scope} {sampled:,} of {generation.training_size:,} cases"
        if generation.errors is not None:
            self.border_subtitle = f"from all {sampled:,} cases"
        elif generation.is_estimated:
            self.border_subtitle = "≈ marks an estimate"
        self.set_rows(len(steps) + 2)

    def cells(self, row: int, inks: Inks) -> list[Cell]:
        assert self._replay
        trace, everyone = self._replay.trace, len(self._replay.entrants)
        name, case, best = "start", "", ""
        before, left = map(len, self._replay.cut(row))
        if row > len(trace.steps):
            name = "draw" if before > 1 else "winner"
        elif row:
            step = trace.steps[row - 1]
            name, best = _named(self._problem, step), _error_text(step.errors.min().item(), step.is_best_estimated)
            if len(step.cases) == 1:
                case = case_text(self._problem, step.cases[0], _CASE_WIDTH)
        ink = inks.muted if row and left == before else inks.text
        kept = bar(left / everyone, self.rest - 1).rstrip()
        lost = "░" * (round(before / everyone * (self.rest - 1)) - len(kept))
        pool = [Segment(kept, inks.primary), Segment(lost, inks.faint)]
        return [(name, ink), (case, inks.muted), (best, ink), (f"{left:,}", ink), pool]


class PoolTable(Table):
    heading = "Pool"
    help = (
        "The candidates at the step under the cursor, and whether each stays. Programs with the same errors on every "
        "case that they ran share a row. Error is on this step's case; total is on all the training cases, which "
        "lexicase never looks at. ≈ marks an error that was not run in this generation, but estimated from the "
        "program's line; where that knows none, it is the worst error known. A star marks a specialist. "
        "Enter opens a program."
    )

    def __init__(self, language: Language, problem: Problem) -> None:
        super().__init__()
        self._language, self._problem = language, problem
        self._replay: Replay | None = None
        self.columns = [
            Column("", 1),
            Column("program", 7),
            Column("alike", 5, True),
            Column("error", ERROR_WIDTH, True),
            Column("total", ERROR_WIDTH, True),
            Column("code", needs=60),
        ]

    @property
    def program(self) -> int | None:
        return int(self._pool.programs[self.cursor]) if self._replay else None

    def show(self, replay: Replay, row: int) -> None:
        """The pool at one row of the order."""
        self._replay, trace = replay, replay.trace
        self.columns[3] = Column("error", ERROR_WIDTH + replay.candidates.generation.is_estimated, True)
        pool, survivors = replay.cut(row)
        if row == 0:
            title, note = "Start", f"all {len(pool):,} are candidates"
        elif row > len(trace.steps):
            title, note = f"Winner: program {trace.winner}", f"drawn from {len(pool):,}" * (len(pool) > 1)
        else:
            step = trace.steps[row - 1]
            title, note = _named(self._problem, step), f"{len(survivors):,} of {len(pool):,} stay"
            if len(step.cases) == 1:
                title = f"Case {title} · "
                title += case_text(self._problem, step.cases[0], max(self.size.width - len(title) - 4, _CASE_WIDTH))
        self._pool = replay.pool(row)
        self.border_title, self.border_subtitle = Content(title), note
        self.set_rows(len(self._pool.programs))
        self.move_to(0)

    def cells(self, row: int, inks: Inks) -> list[Cell]:
        assert self._replay
        candidates, program, stays = self._replay.candidates, int(self._pool.programs[row]), self._pool.stays[row]
        ink, errors = inks.text if stays else inks.muted, self._pool.errors
        error = "" if errors is None else _error_text(errors[row].item(), self._pool.estimated[row])
        return [
            ("✓", inks.good) if stays else ("✗", inks.bad),
            (
                f"{program}{' ★' * (program in candidates.specialists)}",
                inks.accent if program == self._replay.trace.winner else ink,
            ),
            (f"+{self._pool.counts[row] - 1}" if self._pool.counts[row] > 1 else "", inks.muted),
            (error, ink),
            (short_error(candidates.totals[program].item()), ink),
            one_line(preview_of(self._language, candidates.generation.programs[program]), self.rest, inks),
        ]


class Crowd(Drawing):
    DEFAULT_CSS = "Crowd { height: 30%; padding: 0 1; }"
    heading = "Candidates"
    help = (
        "Every program in this selection, in reading order from the lowest total error to the highest. A selection by "
        "total would keep only the first few; lexicase often ends far down the list. Where there are too many to draw, "
        "a mark stands for several neighbours and shows the one that lasts longest. Each row begins with the total "
        "error of its first program."
    )
    _shown: tuple[Replay, int] | None = None

    def show(self, replay: Replay, row: int) -> None:
        entrants = replay.entrants[np.argsort(replay.candidates.totals[replay.entrants], kind="stable")]
        self._totals = replay.candidates.totals[entrants]
        self._standings = sum(np.isin(entrants, pool).astype(int) for pool in replay.cut(row))
        self._shown = replay, row
        self.on_resize()

    def on_resize(self) -> None:
        if self._shown:
            each = self._layout(*self.size)[2]
            scale = f"a mark is {each:,} programs" if each > 1 else "a mark is a program"
            legend = Content.assemble(("●", "$primary"), " stays  ", ("×", "$error"), " goes out now  · is out")
            self.present(self._shown, Content(f" by total error · {scale}"), legend)

    def _layout(self, width: int, height: int) -> tuple[int, int, int]:
        """The columns from one mark to the next, the marks in a row, and the programs in a mark."""
        width, height, count = width - _MARGIN, max(height, 1), len(self._totals)
        spacing = next((step for step in (4, 3, 2) if count <= width // step * height), 1)
        across = max(width // spacing, 1)
        return spacing, across, -(-count // (across * height))

    def lines(self, width: int, height: int, inks: Inks) -> list[Line]:
        spacing, across, each = self._layout(width, height)
        marks = np.maximum.reduceat(self._standings, np.arange(0, len(self._totals), each))
        styles, lines = [inks.faint, inks.bad, inks.primary], []
        for start in range(0, len(marks), across):
            row, label = marks[start : start + across], f"{short_error(self._totals[start * each].item())}┤"
            drawn = runs((" " * (spacing - 1)).join(_GLYPHS[row].tolist()), row.repeat(spacing), styles)
            lines.append([Segment(label.rjust(_MARGIN), inks.muted), *drawn])
        return lines
