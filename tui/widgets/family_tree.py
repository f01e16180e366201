"""The surviving lineages, drawn from the past on the left to the living on the right, and their history."""

import numpy as np
from rich.segment import Segment
from textual.message import Message

from ...engine.kernels.arrays import Array
from ...scenarios.inspection.family_tree import Branch, Family, born
from ...scenarios.inspection.numbers import ERROR_WIDTH, chance, short_error
from ...scenarios.inspection.programs import Chosen
from ...scenarios.records.series import sweeps_in
from ...scenarios.runs.run import Frame
from ..drawing.lines import bar, ruler, runs
from ..drawing.scales import round_step
from ..themes import Inks
from .base.panel import ChartPanel, Trace
from .base.table import Cell, Column, Table

_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_GLYPHS = np.array(list(" ╵╷│╴╯╮┤╶╰╭├─┴┬┼"))


class TreeView(Table):
    heading = "Family tree"
    help = (
        "Where the living programs came from, following first parents; lineages that died out are not drawn. Time runs "
        "to the right. Each row is a branch, with its share of the living programs, and its best program with that "
        "one's error; small, young twigs are counted with the branch that they grow from. ● is the most recent common "
        "ancestor of everybody alive. Long branches mean that families live side by side for a long time, as they do "
        "under cohort lexicase (Ferguson et al., 2020). Enter opens a branch's best program."
    )

    class Resized(Message):
        """Another number of branches may fit."""

    def __init__(self) -> None:
        super().__init__()
        self.family: Family | None = None
        self._grid: tuple[object, Array, Array] | None = None

    @property
    def chosen(self) -> Chosen | None:
        family = self.family
        return (family.frame.generation, int(family.branches[self.cursor].programs[0])) if family else None

    def show(self, family: Family) -> None:
        self.family, tree, generation = family, family.tree, family.frame.generation
        self.columns = [
            Column(""),
            Column("alive", 5, True),
            Column("", 16, needs=110),
            Column("best", 5, True),
            Column("error" if family.frame.errors is not None else "sample", ERROR_WIDTH, True),
        ]
        self.border_title = f"Family tree · {len(generation.programs):,} alive in generation {generation.number:,}"
        if tree.mrca is None:
            self.border_subtitle = f"{(tree.parents < 0).sum():,} founding families, so no common ancestor yet"
        else:
            birth = int(born(tree)[tree.mrca])
            self.border_subtitle = f"● common ancestor: born in generation {birth:,}, {generation.number - birth:,} ago"
        self.set_rows(len(family.branches))

    def on_resize(self) -> None:
        self.post_message(self.Resized())

    def _column_of(self, generation: int) -> int:
        assert self.family
        first, now = min(branch.start for branch in self.family.branches), self.family.frame.generation.number
        return (generation - first) * max(self.rest - 3, 1) // max(now - first, 1)

    def _drawn(self, branches: list[Branch]) -> tuple[Array, Array]:
        """Each cell's strokes, and the column in which each row starts."""
        if self._grid is None or self._grid[0] != (self.family, self.rest):
            grid = np.zeros((len(branches), max(self.rest - 2, 2)), np.uint8)
            columns = {start: self._column_of(start) for start in {branch.start for branch in branches}}
            starts = np.array([columns[branch.start] for branch in branches])
            for row, (branch, column) in enumerate(zip(branches, starts, strict=True)):
                grid[row, column:] |= _RIGHT
                grid[row, column + 1 :] |= _LEFT
                if branch.parent is not None:
                    grid[branch.parent : row, column] |= _DOWN
                    grid[branch.parent + 1 : row + 1, column] |= _UP
            self._grid = (self.family, self.rest), grid, starts
        return self._grid[1:]

    def headings(self, y: int, inks: Inks) -> list[Cell]:
        headings = super().headings(y, inks)
        if family := self.family:
            first, now = min(branch.start for branch in family.branches), family.frame.generation.number
            step, last = int(round_step(max(now - first, 1), self.rest // 12, 1)), f"{now:,}" * (now > first)
            ticks = [(self._column_of(tick), f"{tick:,}") for tick in range((first // step + 1) * step, now, step)]
            axis = ruler([(0, f"gen {first:,}"), *ticks], self.rest - len(last) - 3)
            headings[0] = f"{axis} {last}", inks.muted
        return headings

    def cells(self, row: int, inks: Inks) -> list[Cell]:
        assert self.family
        family, branch = self.family, self.family.branches[row]
        grid, starts = self._drawn(family.branches)
        best, share = int(branch.programs[0]), len(branch.programs) / len(family.errors)
        text = "".join(_GLYPHS[grid[row]].tolist())
        if branch.parent is None and family.tree.mrca is not None:
            text = "●" + text[1:]
        own = (np.arange(len(text)) > starts[row]).astype(int)
        ink = inks.primary if share >= 0.1 else inks.text if share >= 0.02 else inks.muted
        is_best = family.errors[best] == family.errors.min()
        return [
            [*runs(text, own, [inks.muted, ink]), Segment("──  "[: self.rest + 2 - len(text)], ink)],
            (chance(share, 0), ink),
            (bar(share, 16), inks.primary),
            (str(best), inks.muted),
            (short_error(family.errors[best].item()), inks.good if is_best else inks.text),
        ]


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
    marks_sweeps = True
    help = (
        "The mean pairwise distance: how many changes of genotype lie between two living branches of one family, on "
        "average. It grows while lineages live side by side, and falls at a sweep, marked ▾ (Ferguson et al., 2020)."
    )

    def traces(self, frame: Frame) -> list[Trace]:
        return [Trace("mean_pairwise_distance", "mean pairwise", "secondary")]

    def note(self, frame: Frame) -> str:
        reading = self.reading("mean_pairwise_distance", frame)
        return f"▾ sweeps · at gen {reading[0]:,}" if reading else "not measured"
