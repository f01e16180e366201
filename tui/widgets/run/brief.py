"""The lines above the charts: what the task is, and the best program."""

from rich.cells import cell_len
from rich.segment import Segment
from textual import events

from ....engine.explanation.listings import preview_of
from ....scenarios.inspection.programs import Inspection
from ....scenarios.inspection.tasks import standing_of, task_of
from ....scenarios.scenario import Scenario
from ...drawing.lines import Line
from ...text import case_text, single_line
from ...themes import Inks
from ..base.code import one_line
from ..base.drawing import Drawing

_LEAST_ROOM = 12


def simplified_line(scenario: Scenario, best: Inspection, width: int, inks: Inks) -> Line:
    code = one_line(preview_of(scenario.language, best.simplification.simplified.program), width, inks)
    return code or [Segment("no code", inks.muted)]


class Brief(Drawing, can_focus=False):
    """One row holds the task, a second the best program, and a third gives its code a line of its own."""

    DEFAULT_CLASSES = ""

    heading = ""

    def __init__(self, scenario: Scenario) -> None:
        super().__init__()
        self._scenario, self._task_text = scenario, single_line(task_of(scenario))
        self._best: Inspection | None = None
        self._subject = self._note = ""

    def show(self, best: Inspection | None, number: int, failure: str | None) -> None:
        """`number` is the generation on the screen, which `best` may lag behind."""
        self._best = best
        if best is None:
            self._note = single_line(f"cannot be shown: {failure}") if failure else "…"
        else:
            self._note = f"of gen {best.generation.number:,}: " * (best.generation.number != number)
        if (best, self._note) != self._subject:
            self._subject = best, self._note
            self.refresh()

    def lines(self, width: int, height: int, inks: Inks) -> list[Line]:
        problem, best = self._scenario.problem, self._best
        task = [Segment(" Task ", inks.strong), Segment(self._task_text, inks.text)]
        if (room := width - cell_len(f" Task {self._task_text} Example: ") - 1) >= _LEAST_ROOM:
            task.append(Segment(f" Example: {case_text(problem, len(problem.training) // 2, room)}", inks.muted))
        line = [Segment(" Best ", inks.strong), Segment(self._note, inks.muted)]
        if best is None or height < 2:
            return [task, line]
        program = best.simplification.original
        line.append(
            Segment(standing_of(best), inks.accent if program.solves and program.generalises is False else inks.text)
        )
        if height > 2:
            validation = f" and {len(problem.validation):,} validation" * bool(problem.validation)
            line.append(Segment(f" · on {len(problem.training):,} training{validation} cases", inks.muted))
            opening = Segment("      simplified: ", inks.muted)
            return [task, line, [opening, *simplified_line(self._scenario, best, width - len(opening.text) - 1, inks)]]
        if (room := width - Segment.get_line_length(line) - 4) >= _LEAST_ROOM:
            line += [Segment(" · ", inks.muted), *simplified_line(self._scenario, best, room, inks)]
        return [task, line]

    async def on_click(self, click: events.Click) -> None:
        if click.y and self._best:
            await self.run_action("screen.inspect")
