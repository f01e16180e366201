"""A generation, as a list and as an error matrix."""

from typing import ClassVar

import numpy as np
from textual.binding import Binding, BindingType
from textual.content import Content

from ...engine.columns import column_name
from ...engine.explanation.listings import preview_of
from ...engine.language import Language
from ...engine.problems.problem import Problem
from ...scenarios.inspection.numbers import ERROR_WIDTH, short_error
from ...scenarios.inspection.population import PopulationTable, far_off
from ..drawing.lines import ruler, runs
from ..themes import Inks
from .base.code import one_line
from .base.table import Cell, Column, Table

_SHADES = "·░▒▓█ "
_GLYPHS = np.array(list(_SHADES))


class ProgramList(Table):
    heading = "Programs"
    help = (
        "Every program of this generation. Error is its total on all the training cases; under sampling, sample is "
        "its mean error on the cases that it ran; selection saw only those, and any estimates. Children counts the "
        "times that it "
        "was selected as a parent. A star marks a specialist: worse than the median overall, yet the best on that many "
        "rare cases (Helmuth, Pantridge and Spector, 2020). What a running run has not measured is filled in when you "
        "pause. Click a heading to sort by it."
    )
    empty = "No program matches the filter."

    def __init__(self, language: Language) -> None:
        super().__init__()
        self.table: PopulationTable | None = None
        self._language = language

    def show(self, table: PopulationTable) -> None:
        generation, self.table = table.generation, table
        sampled = "sample" in table.columns
        columns = [
            Column("#", 5, True, "program"),
            Column("error", ERROR_WIDTH, True, "error"),
            *[Column("sample", ERROR_WIDTH, True, "sample")] * sampled,
            Column("size", 5, True, "size"),
            Column("children", 9, True, "children"),
            Column("★", 3, False, "specialist"),
            Column("operator", 14 if self.size.width > 100 else 9, False, "operator"),
            Column("program"),
        ]
        arrow = "▼" if table.descending else "▲"
        self.columns = [c._replace(title=arrow + c.title) if c.key == table.sort else c for c in columns]
        shown, everyone = len(table.order), len(generation.programs)
        count = f"{shown:,}" if shown == everyone else f"{shown:,} of {everyone:,}"
        self.border_title = f"Programs · {count} in generation {generation.number:,}"
        found = table.columns.get("specialist")
        stars = "★ not measured" if found is None else f"★ specialists: {(found > 0).sum():,}"
        self.border_subtitle = f"error: on all cases · {'sample: mean on those run · ' * sampled}{stars}"
        self.set_rows(shown)

    def on_resize(self) -> None:
        if self.table:
            self.show(self.table)

    def cells(self, row: int, inks: Inks) -> list[Cell]:
        assert self.table
        index = int(self.table.order[row])
        facts = {name: column[index].item() for name, column in self.table.columns.items()}
        errors = [facts.get(name, float("nan")) for name in ("error", "sample") if name in facts or name == "error"]
        return [
            (str(index), inks.muted),
            *((short_error(error), inks.text if error else inks.good) for error in errors),
            (str(facts["size"]), inks.text),
            (str(facts["children"]), inks.primary if facts["children"] else inks.muted),
            (f"★{facts['specialist']}" if facts.get("specialist") else "", inks.accent),
            (self.table.generation.brood.operator_of(index), inks.muted),
            one_line(preview_of(self._language, self.table.generation.programs[index]), self.rest, inks),
        ]


class HeatMap(Table):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "pan(1)", "more cases", key_display="←→", show=False, tooltip="Scroll through the cases"),
        Binding("left", "pan(-1)", "earlier cases", show=False),
    ]
    heading = "Error matrix"
    help = (
        "Each program's error on each case that it ran, in the list's order: a dot passes, and darker shades are far "
        "off. Lexicase selection reads these columns one at a time. Under cohort sampling, the cases are grouped by "
        "cohort. Errors that were estimated from ancestors are left blank. A star marks a specialist."
    )
    empty = ProgramList.empty

    def __init__(self, problem: Problem) -> None:
        super().__init__()
        self._problem = problem
        self.columns = [Column("#", 5, True, "program"), Column("★", 1), Column("cases")]
        self._table: PopulationTable | None = None
        self._first = 0

    def show(self, table: PopulationTable) -> None:
        self._table, groups = table, table.generation.groups
        self._errors = [group.measured() for group in groups]
        # With estimates, every cohort has all the cases.
        apart = groups[:1] if table.generation.is_estimated else groups
        self._error_columns = np.concatenate([group.columns for group in apart])
        self._starts = np.resize(np.cumsum([0, *(len(group.columns) for group in apart[:-1])]), len(groups))
        self._homes = np.empty((len(table.generation.programs), 2), np.int64)
        for number, group in enumerate(groups):
            self._homes[group.programs, 0], self._homes[group.programs, 1] = number, np.arange(len(group.programs))
        # A few rows are enough to tell errors that are shares from errors that are distances.
        fractional = all(group.errors[:64].max(initial=0) <= 1 for group in groups)
        bounds: tuple[float, ...]
        bounds, tolerance = (0.25, 0.5, 0.75) if fractional else (1, 10, 100), self._problem.tolerance
        if self._problem.task == "regression":
            bounds = far_off(self._problem)
        self._bounds = (tolerance, *(bounds if tolerance < bounds[0] else (tolerance * it for it in (2, 10, 100))))

        self.on_resize()
        limits = [*(f"≤{bound:g}" for bound in self._bounds[1:]), "more"]
        shades = [
            Content.assemble("  ", (glyph, "$error"), f" {limit}")
            for glyph, limit in zip(_SHADES[1:5], limits, strict=True)
        ]
        if self._problem.task == "classification":
            shades = [Content.assemble("  ", (_SHADES[4], "$error"), " wrong")]
        self.border_subtitle = Content.assemble(("·", "$success"), " passes", *shades)
        self.set_rows(len(table.order))

    def on_resize(self) -> None:
        if self._table:
            generation, width = self._table.generation, self._problem.width
            count = len(self._error_columns) // width
            basis = f"{count:,} cases by cohort" if len(generation.groups) > 1 else f"a sample of {count:,} cases"
            basis = basis if generation.errors is None else f"all {count:,} cases"
            basis = f"{count:,} cases, blank where estimated" if generation.is_estimated else basis
            basis += f", {width} errors each" * (width > 1)
            self.border_title = f"Error matrix · {basis}" + " · ←→ for more" * (count * width > self.rest)

    def _window(self) -> tuple[slice, int]:
        """The error columns in view, and how many cells each has."""
        self._first = max(min(self._first, len(self._error_columns) - self.rest), 0)
        return slice(self._first, self._first + self.rest), max(self.rest // len(self._error_columns), 1)

    def action_pan(self, direction: int) -> None:
        self._first += direction * self.rest * 3 // 4
        self.refresh()

    def headings(self, y: int, inks: Inks) -> list[Cell]:
        headings = super().headings(y, inks)
        if self._table:
            window, each = self._window()
            names = (column_name(column, self._problem.width) for column in self._error_columns[window])
            labels = [(at * each, name) for at, name in enumerate(names)]
            headings[-1] = ruler(labels[:: 1 if each > 3 else 10 // each], self.rest), inks.muted
        return headings

    def cells(self, row: int, inks: Inks) -> list[Cell]:
        assert self._table
        index = int(self._table.order[row])
        group, member = self._homes[index]
        errors = np.full(len(self._error_columns), np.nan)
        own = self._errors[group][member]
        errors[self._starts[group] :][: len(own)] = own
        window, each = self._window()
        drawn = errors[window].repeat(each)
        if each > 3:
            drawn[each - 1 :: each] = np.nan  # a gap between wide cases
        levels = np.where(np.isnan(drawn), len(_SHADES) - 1, np.searchsorted(self._bounds, drawn))
        return [
            (str(index), inks.muted),
            ("★" if self._table.is_specialist(index) else "", inks.accent),
            runs("".join(_GLYPHS[levels].tolist()), np.sign(levels), [inks.good, inks.bad]),
        ]
