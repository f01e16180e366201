"""One program beside its simplified form: what does it do?"""

from itertools import count
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Static

from ...engine.generation import Generation
from ...scenarios.program_files import programs_text
from ...scenarios.run import Frame
from ..follower import Follower
from ..inspection import Inspection, inspect, operator_name
from ..plain import printable
from ..session import Session, explain
from ..widgets.code import Code
from ..widgets.pair import Pair
from ..widgets.program_tables import CaseTable, StepTable
from .base import SessionScreen


class ProgramScreen(SessionScreen):
    """Shows the `chosen` program of a generation, or else follows the current generation's best."""

    AUTO_FOCUS = "CaseTable"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("i", "inspect", show=False),
        Binding("p", "population", "population", show=False, tooltip="List every program of this generation"),
        Binding("v", "other_view", "cases/steps", tooltip="Switch between the cases and the simplification's steps"),
        Binding("c", "copy(True)", "copy", tooltip="Copy the simplified program"),
        Binding("C", "copy(False)", "copy original", show=False, tooltip="Copy the original program"),
        Binding("s", "save", "save", tooltip="Save both forms in a new file in the current folder"),
    ]

    def __init__(self, session: Session, chosen: tuple[Generation, int] | None = None) -> None:
        super().__init__(session)
        scenario = session.scenario
        self.inspection: Inspection | None = None
        self._chosen = chosen
        self._follower = Follower(session, self._inspect)
        self._heading = Static("Simplifying…", id="heading", markup=False)
        self._original, self._simplified = Code(scenario.language, "Original"), Code(scenario.language, "Simplified")
        self._cases, self._steps = CaseTable(scenario.problem), StepTable(scenario.language)

    def body(self) -> ComposeResult:
        yield self._heading
        yield Horizontal(self._original, self._simplified, id="forms")
        yield Pair(self._cases, self._steps)

    def _inspect(self, frame: Frame) -> Inspection:
        return inspect(self.session.scenario, *(self._chosen or (frame.generation, None)))

    def show(self, frame: Frame) -> None:
        if self._chosen and self.inspection:
            return
        inspection = self._follower.latest()
        if self._follower.failure:
            self._heading.update(printable(f"This program cannot be shown: {self._follower.failure}"))
        elif inspection and inspection is not self.inspection:
            self.inspection = inspection
            self._heading.update(self._describe(inspection))
            self._simplified.show(inspection.simplification.simplified)
            self._cases.show(inspection)
            self._steps.show(inspection)
            self._show_original()

    def _describe(self, inspection: Inspection) -> str:
        generation, index = inspection.generation, inspection.index
        solution = generation.solution
        solves = solution and (solution.generation, solution.index) == (generation.number, index)
        rank = ", the solution" if solves else "" if self._chosen else ", the best"
        return (
            f"Program {index} of generation {generation.number:,}{rank}"
            f" · operator: {operator_name(generation.brood.origins[index])} · children: {generation.children[index]}"
        )

    def _show_original(self) -> None:
        """While the steps have the focus, the original stands as it did at the chosen step."""
        if not self.inspection:
            return
        result, step = self.inspection.simplification, self._steps.step
        if step is not None and self.focused is self._steps:
            self._original.border_title = f"Original at step {step + 1} · cut highlighted"
            self._original.show(result.original, self.inspection.removed_at >= step, result.steps[step].removed)
        else:
            self._original.border_title = (
                "Original" if result.kept.all() else "Original · [strike]removed[/] code struck out"
            )
            self._original.show(result.original, result.kept)

    def on_table_moved(self) -> None:
        if self.focused is self._steps:
            self._show_original()

    def on_descendant_focus(self) -> None:
        self._show_original()

    def action_other_view(self) -> None:
        self.query_one(Pair).turn()

    def action_copy(self, simplified: bool) -> None:
        if self.inspection:
            result = self.inspection.simplification
            self.app.copy_to_clipboard((result.simplified if simplified else result.original).text)
            self.notify(f"Copied the {'simplified' if simplified else 'original'} program.")

    def action_save(self) -> None:
        if not self.inspection:
            return
        result = self.inspection.simplification
        text = programs_text([result.original.program, result.simplified.program], self.session.scenario.language)
        try:
            path = _write_new(f"generation-{self.inspection.generation.number}-program-{self.inspection.index}", text)
        except OSError as error:
            self.notify(f"Not saved: {explain(error)}", severity="error", markup=False)
        else:
            self.notify(printable(f"Saved both forms in {path.resolve()}"), markup=False)


def _write_new(stem: str, text: str) -> Path:
    for number in count(1):
        path = Path(f"{stem}.txt" if number == 1 else f"{stem}-{number}.txt")
        try:
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
        except FileExistsError:
            continue
        break
    return path
