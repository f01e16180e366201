"""One program on one case, forward and back: how does it do it?"""

from typing import Any, ClassVar

import numpy as np
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Static

from ...engine.explanation.listings import Word, has_exact_form, words_of
from ...engine.kernels.arrays import Ints
from ...engine.linear.language import Linear
from ...engine.population import Population
from ...engine.problems.problem import Output
from ...engine.push.language import Push
from ...scenarios.inspection.editing import stays_plain
from ...scenarios.inspection.fits import Found
from ...scenarios.inspection.programs import Chosen, Inspection
from ...scenarios.runs.run import Frame
from ...scenarios.scenario import Scenario
from ..drawing.lines import shortened
from ..sessions.follower import ProgramFollower
from ..sessions.session import Session
from ..text import case_answer, case_inputs, case_name, shown_output
from ..widgets.base.code import Code
from ..widgets.debugger.linear_view import LinearView
from ..widgets.debugger.machine_view import MachineView, Scrubber
from ..widgets.debugger.push_view import PlainPushView, TypedPushView
from ..widgets.program import LINEAR_HELP, CaseTable
from .session import SessionScreen

_LEAP = 10


def _view_of(scenario: Scenario, chosen: Chosen | None) -> MachineView:
    if isinstance(scenario.language, Linear):
        return LinearView(scenario.language, scenario.problem)
    assert isinstance(scenario.language, Push)
    if stays_plain(scenario, *([chosen[1].program] if chosen and isinstance(chosen[1], Found) else [])):
        return PlainPushView(scenario.language)
    return TypedPushView(scenario.language, scenario.problem)


class DebuggerScreen(SessionScreen):
    AUTO_FOCUS = "Code"
    DEFAULT_CSS = """
    DebuggerScreen #machine { height: 3fr; }
    DebuggerScreen #heading { height: auto; max-height: 3; text-wrap: wrap; }
    DebuggerScreen #calls { height: 28%; max-height: 9; min-height: 4; }
    DebuggerScreen.-short CaseTable { display: none; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "play_or_pause", "evolve", tooltip="Let evolution run, or pause it"),
        Binding("right", "move(1)", "step", key_display="←→", priority=True, tooltip="Run or undo one step"),
        Binding("left", "move(-1)", "undo a step", show=False, priority=True),
        Binding("full_stop", "case(1)", "case", tooltip="Run the program on the next case"),
        Binding("comma", "case(-1)", "previous case", show=False, tooltip="Run the program on the case before"),
        Binding("e", "failed_case", "failed case", tooltip="Go to the next case that the program gets wrong"),
        Binding("v", "other_form", "simplified", tooltip="Switch between the original and the simplified form"),
        Binding("x", "exact", "exact", tooltip="Switch between the readable listing and the exact text"),
        Binding("shift+right", f"move({_LEAP})", "leap", show=False, priority=True, tooltip="Run ten steps"),
        Binding("shift+left", f"move(-{_LEAP})", "leap back", show=False, priority=True, tooltip="Undo ten steps"),
        Binding("home", "jump(0)", "first step", show=False, priority=True, tooltip="Go to the program's start"),
        Binding("end", "jump(1)", "last step", show=False, priority=True, tooltip="Go to the program's end"),
        Binding("d", "debugger", show=False),
    ]

    def __init__(self, session: Session, program: Chosen | None = None, case: int | None = None) -> None:
        super().__init__(session)
        self.inspection: Inspection | None = None
        self._follower = ProgramFollower(session, program, self._prepare)
        self._heading = Static("Simplifying…", id="heading", markup=False)
        self.step = self.last_step = 0
        self._language, self._problem = session.scenario.language, session.scenario.problem
        self._simplified = self._exact = False
        self._first_case = case or 0
        self._words: list[Word] = []
        self._view, self._scrubber, self._cases = (
            _view_of(session.scenario, program),
            Scrubber(),
            CaseTable(self._problem),
        )
        self._code = Code(
            "Program",
            "The program, with the code that runs next highlighted. The arrow keys run it one step forward or back, on "
            "the same machine that evolution uses." + LINEAR_HELP * has_exact_form(self._language),
        )

    def body(self) -> ComposeResult:
        yield self._heading
        yield Horizontal(self._code, self._view.panels(), id="machine")
        yield from self._view.wide_panels()
        yield self._view.next
        yield self._scrubber
        yield self._cases

    @property
    def _program(self) -> Ints:
        assert self.inspection
        result = self.inspection.simplification
        return (result.simplified if self._simplified else result.original).program

    @property
    def _inputs(self) -> list[Any]:
        return self._problem.inputs_of(self._cases.cursor)

    def _prepare(self, inspection: Inspection) -> None:
        """Whatever has to be compiled is compiled here, and not under a key press."""
        program, inputs = inspection.simplification.original.program, self._problem.inputs_of(0)
        self._view.moment(program, inputs, 0)

    def subject(self) -> Chosen | None:
        return self._follower.chosen

    def action_why(self) -> None:
        self.replay_selection(self.subject() or self._follower.found)

    def show(self, frame: Frame) -> None:
        if inspection := self._follower.news(self.was_rewound(frame), self._heading.update):
            self.inspection = inspection
            if not self._cases.row_count:
                self._cases.cursor = self._first_case
            self._cases.show(inspection)
            self._cases.move_to(self._cases.cursor)
            self._start(0)

    def _start(self, step: int) -> None:
        """Take up the present form and case."""
        if not self.inspection:
            return
        inspection = self.inspection
        self._heading.update(self._summary(inspection, self._cases.cursor))
        self._code.border_title = inspection.title.replace("generation", "gen")
        self._code.border_subtitle = "simplified · v: original" if self._simplified else "original · v: simplified"
        self._words = list(words_of(self._language, self._program, self._exact))
        self.last_step = self._view.moment(self._program, self._inputs, self._language.step_limit).steps
        self._go_to_step(step)

    def _summary(self, inspection: Inspection, case: int) -> str:
        """Each of its three values gets up to a line, so that long inputs do not push the result out."""
        problem, output = (
            self._problem,
            (inspection.simplified_outputs if self._simplified else inspection.outputs)[case],
        )
        inputs, given, answer = (
            shortened(text, max(self.app.size.width - 24, 20))
            for text in (case_inputs(problem, case), shown_output(problem, output), case_answer(problem, case))
        )
        passes = inspection.passes[case] if output == inspection.outputs[case] else self._passes(output, case)
        result = f"✓ gives {given}" if passes else f"✗ gives {given}, not {answer}"
        if problem.task == "regression" and not passes:
            result = f"≈ gives {given}, for {answer}"
        return f"Case {case_name(problem, case)} · input {inputs} · {result}"

    def _passes(self, output: Output, case: int) -> bool:
        """For the simplified form, where it differs. A user's error function is not called from the screen's thread."""
        if callable(self._problem.error):
            return output == self._problem.cases.answers[case]
        errors = self.session.scenario.evaluator.errors(Population.of([self._program]), np.array([case]))
        return bool(self._problem.passes(errors).all())

    def _go_to_step(self, step: int) -> None:
        if not self.inspection:
            return
        self.step = min(max(step, 0), self.last_step)
        position = self._view.moment(self._program, self._inputs, self.step).position
        current = [] if position is None or self.step == self.last_step else [position]
        self._code.show(self._words, dict.fromkeys(current, "current"), current)
        self._view.show(self._program, self._inputs, self.step)
        self._scrubber.show(self.step, self.last_step)

    def on_table_moved(self) -> None:
        self._start(0)

    def on_scrubber_moved(self, moved: Scrubber.Moved) -> None:
        self._go_to_step(moved.step)

    def action_debugger(self) -> None:
        """It is open already."""

    def action_move(self, steps: int) -> None:
        if self.inspection and self.session.running and not self.subject():
            # Or the next best program would take its place after a step or two.
            self._follower.choose((self.inspection.generation, self.inspection.index))
        self._go_to_step(self.step + steps)

    def action_jump(self, to_end: int) -> None:
        self._go_to_step(to_end * self.last_step)

    def action_case(self, direction: int) -> None:
        self._cases.move_to((self._cases.cursor + direction) % len(self._problem.cases))

    def action_failed_case(self) -> None:
        if self.inspection and len(failed := np.flatnonzero(~self.inspection.passes)):
            self._cases.move_to(int(failed[np.searchsorted(failed, self._cases.cursor, "right") % len(failed)]))
        elif self.inspection:
            self.notify("This program passes every case.")

    def action_other_form(self) -> None:
        self._simplified = not self._simplified
        self._start(0)

    def action_exact(self) -> None:
        self._exact = not self._exact
        self._start(self.step)
