"""The error matrix: a row a program, a column a case."""

import numpy as np
from textual.content import Content

from ..census import Census
from ..themes import Inks
from .lines import ruler, runs, spread
from .program_list import ProgramList
from .table import Cell, Column, Table

_SHADES = "·░▒▓█ "
_GLYPHS = np.array(list(_SHADES))


class HeatMap(Table):
    heading = "Error matrix"
    help = (
        "Each program's error on each case that it ran, in the list's order: a dot passes, and darker shades are far "
        "off. Lexicase selection reads these columns one at a time. Under cohort sampling, the cases are grouped by "
        "cohort. Where there are more cases than columns, a column shows the worst of its neighbours. "
        "A star marks a specialist."
    )
    empty = ProgramList.empty

    def __init__(self) -> None:
        super().__init__()
        self.columns = [Column("#", 5, True, "program"), Column("★", 1), Column("cases")]
        self._census: Census | None = None

    def show(self, census: Census) -> None:
        self._census, groups = census, census.generation.groups
        self._cases = np.concatenate([group.cases for group in groups])
        self._starts = np.cumsum([0, *(len(group.cases) for group in groups)])
        self._homes = np.empty((len(census.generation.programs), 2), np.int64)
        for number, group in enumerate(groups):
            self._homes[group.programs, 0], self._homes[group.programs, 1] = number, np.arange(len(group.programs))
        # A few rows are enough to tell errors that are shares from errors that are distances.
        fractional = all(group.errors[:64].max(initial=0) <= 1 for group in groups)
        self._bounds = (0, 0.25, 0.5, 0.75) if fractional else (0, 1, 10, 100)

        basis = "by cohort" if len(groups) > 1 else "all" if census.generation.errors is not None else "this sample"
        self.border_title = f"Error matrix · {len(self._cases):,} cases, {basis}"
        limits = [*(f"≤{bound}" for bound in self._bounds[1:]), "more"]
        shades = [
            Content.assemble("  ", (glyph, "$error"), f" {limit}")
            for glyph, limit in zip(_SHADES[1:5], limits, strict=True)
        ]
        self.border_subtitle = Content.assemble(("·", "$success"), " passes", *shades)
        self.set_rows(len(census.order))

    def headings(self, y: int, inks: Inks) -> list[Cell]:
        headings = super().headings(y, inks)
        if self._census:
            firsts = spread(len(self._cases), self.rest)
            columns = np.unique(np.searchsorted(firsts, firsts[::10])).tolist()
            labels = [(at, f"{'' if at else 'case '}{self._cases[firsts[at]]}") for at in columns]
            headings[-1] = ruler(labels, self.rest), inks.muted
        return headings

    def cells(self, row: int, inks: Inks) -> list[Cell]:
        assert self._census
        index = int(self._census.order[row])
        group, member = self._homes[index]
        errors = np.full(len(self._cases), np.nan)
        errors[self._starts[group] : self._starts[group + 1]] = self._census.generation.groups[group].errors[member]
        worst = np.fmax.reduceat(errors, spread(len(errors), self.rest))
        levels = np.where(np.isnan(worst), len(_SHADES) - 1, np.searchsorted(self._bounds, worst))
        return [
            (str(index), inks.muted),
            ("★" if self._census.is_specialist(index) else "", inks.accent),
            runs("".join(_GLYPHS[levels].tolist()), np.sign(levels), [inks.good, inks.bad]),
        ]
