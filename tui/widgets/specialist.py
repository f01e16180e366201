"""A generation's specialists, and the story of one."""

from rich.segment import Segment
from textual.content import Content

from ...engine.columns import column_name
from ...engine.explanation.listings import preview_of
from ...engine.problems.problem import Problem
from ...scenarios.inspection.numbers import ERROR_WIDTH, counted, figure, short_error
from ...scenarios.inspection.specialists import Child, Fates, Holding
from ...scenarios.scenario import Scenario
from ..drawing.lines import Line, fit, paragraph
from ..text import case_text, single_line
from ..themes import Inks
from .base.code import one_line
from .base.table import Cell, Column, Table


class SpecialistsTable(Table):
    heading = "Specialists"
    help = (
        "This generation's specialists: programs that are among the best on a rare case, with a total error worse than "
        "the median. Sampled counts the rare cases of its own that it was run on; selection could see no others. Kept "
        "counts its children that do as well on at least one of them. Where there is no specialist, the list has the "
        "programs that come nearest. Enter opens a program."
    )

    def __init__(self, scenario: Scenario) -> None:
        super().__init__()
        self._scenario = scenario
        self.fates: Fates | None = None
        self.empty = "Looking…"
        self.columns = [
            Column("program", 7),
            Column("total", ERROR_WIDTH, True),
            Column("its cases", 9, True),
            Column("sampled", 7, True),
            Column("children", 8, True),
            Column("kept", 4, True),
            Column("code"),
        ]

    @property
    def program(self) -> int | None:
        return int(self.fates.programs[self.cursor]) if self.fates else None

    def show(self, fates: Fates) -> None:
        """One generation on, the cursor moves to a child of the program that it was on, if one is listed."""
        before, followed, generation = self.fates, self.program, fates.generation
        row = self.cursor if before and before.generation.number == generation.number else None
        note = ""
        if before and followed is not None and before.generation.number + 1 == generation.number:
            row = fates.heir_of(followed)
            note = (
                f"no child of {followed} is listed"
                if row is None
                else f"{fates.programs[row]} is a child of {followed}"
            )
        self.fates, count = fates, len(fates.programs)
        what = f"No specialist; the nearest {count:,}" if fates.absence else counted(count, "specialist")
        self.border_title = Content(f"{what} in generation {generation.number:,}")
        self.border_subtitle = Content(note or "n follows its children")
        self.set_rows(count)
        self.move_to(row or 0)

    def cells(self, row: int, inks: Inks) -> list[Cell]:
        assert self.fates
        program = int(self.fates.programs[row])
        holdings, children = self.fates.holdings(program), self.fates.children(program)
        counts = sum(it.was_run for it in holdings), len(children), sum(it.kept > 0 for it in children)
        return [
            (str(program), inks.text),
            (short_error(self.fates.totals[program].item()), inks.text),
            (f"{len(holdings):,}", inks.text),
            *((f"{count:,}", inks.good if count else inks.muted) for count in counts),
            one_line(preview_of(self._scenario.language, self.fates.generation.programs[program]), self.rest, inks),
        ]


def cases_lines(problem: Problem, fates: Fates, program: int, width: int, height: int, inks: Inks) -> list[Line]:
    def line(held: Holding) -> Line:
        name = column_name(held.column, problem.width)
        return [
            Segment(" ✓ sampled " if held.was_run else " ✗ left out", inks.good if held.was_run else inks.bad),
            Segment(f" {name:>5} {short_error(held.error):>{ERROR_WIDTH}} {held.elite - 1:>9,}  ", inks.text),
            Segment(case_text(problem, held.column // problem.width, max(width - 38, 12)), inks.muted),
        ]

    holdings = sorted(fates.holdings(program), key=lambda held: not held.was_run)
    why = paragraph(fates.absence.reason, width, inks.text) if fates.absence else []
    heading = f"{'':11} {'case':>5} {'error':>{ERROR_WIDTH}} {'tied with':>9}  input → expected"
    return [*why, [Segment(heading, inks.strong)], *map(line, holdings)]


def children_lines(fates: Fates, program: int, width: int, height: int, inks: Inks) -> list[Line]:
    holdings, children = fates.holdings(program), fates.children(program)
    if not children:
        if fates.generation.children[program]:
            why = "It was selected, but no child records it as a parent."
        elif any(held.was_run for held in holdings):
            why = "It was run on a case of its own, but it won no selection, so its line ends here."
        else:
            why = "It was run on none of its cases, and it won no selection, so its line ends here."
        return paragraph(why, width, inks.text)

    def line(child: Child) -> Line:
        kept = f"{'✓' if child.kept else '✗'} {child.kept:,} of {len(holdings):,}"
        fate = "never run" if child.selections is None else counted(child.selections, "time")
        return [
            Segment(f" {child.position:<6} {fit(single_line(child.operator), 14)}", inks.text),
            Segment(f" {short_error(child.total_error):>{ERROR_WIDTH}}  ", inks.text),
            Segment(f"{kept:12}", inks.good if child.kept else inks.bad),
            Segment(fate, inks.text if child.selections else inks.muted),
        ]

    heading = f" {'child':6} {'made by':14} {'total':>{ERROR_WIDTH}}  {'cases kept':12}selected"
    return [[Segment(heading, inks.strong)], *map(line, sorted(children, key=lambda child: -child.kept))]


def story_title(fates: Fates, program: int) -> str:
    return f"Cases of program {program} · total error {figure(fates.totals[program].item())}"
