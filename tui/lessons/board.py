"""A lesson's board: the task, its cases and a few programs, with nothing else to distract a beginner."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.app import ComposeResult
from textual.content import Content

from ...engine.explanation.diff import diff
from ...engine.explanation.listings import preview_of, words_of
from ...scenarios.inspection.editing import Trial
from ...scenarios.inspection.numbers import short_error
from ...scenarios.lessons.board import Birth, Row, best_child, first_rows
from ...scenarios.lessons.lesson import Board
from ...scenarios.runs.run import Frame
from ..drawing.lines import Line, fit, paragraph
from ..screens.session import SessionScreen
from ..sessions.follower import Follower
from ..sessions.session import Session
from ..text import case_answer, case_inputs, printable, shown_output, single_line
from ..themes import Inks
from ..widgets.base.code import Code, one_line
from ..widgets.base.drawing import Drawing

_MOST_ROWS, _MOST_CASES, _WIDEST_CELL, _WIDEST_LABEL, _SUM = 50, 12, 14, 64, 6
_HELP = (
    "Each column is a case: an input, with the right answer to it. Below them, each row is a program, with its error "
    "on each case, which is how far its output is from the right answer. The total is over all the training cases."
)


class _Layout(NamedTuple):
    label: int
    cell: int
    cases: range

    def line(self, label: Line, cells: Sequence[tuple[str, Style]], *ends: tuple[str, Style]) -> Line:
        gap = " " * (self.label - Segment.get_line_length(label))
        texts = [Segment(fit(text.rjust(self.cell - 1), self.cell - 1) + " ", ink) for text, ink in cells]
        return [*label, Segment(gap, cells[0][1]), *texts, *(Segment(text, ink) for text, ink in ends)]


class _Table(Drawing):
    heading, help = "Task", _HELP

    def __init__(self, session: Session, board: Board) -> None:
        super().__init__()
        self._scenario, self._board = session.scenario, board
        self._shown: Trial | Birth | list[Row] | None = None
        self.present(board, Content(""), Content(""))

    def show(self, shown: Trial | Birth | list[Row], caption: str) -> None:
        self._shown = shown
        self.present(id(shown), Content(""), Content(caption))

    def _layout(self, width: int) -> _Layout:
        problem, count = self._scenario.problem, min(len(self._scenario.problem.training), _MOST_CASES)
        texts = (text(problem, case) for case in range(count) for text in (case_inputs, case_answer))
        cell = min(max(3 if width < 100 else 5, *map(cell_len, texts)) + 1, _WIDEST_CELL)
        room = width - _SUM - {"parents": len("  children"), "outputs": len("  total ")}.get(self._board, 0) - 1
        count = max(min(count, (room - width // 3) // cell), 1)
        return _Layout(min(room - count * cell, _WIDEST_LABEL), cell, range(count))

    def lines(self, width: int, height: int, inks: Inks) -> list[Line]:
        problem, settings, layout = self._scenario.problem, self._scenario.settings, self._layout(width)
        lines = paragraph(single_line(settings.description or settings.title), width, inks.strong)
        if self._board == "task":
            return [[], *lines]

        def facts(label: str, texts: Sequence[str], ink: Style, *ends: tuple[str, Style]) -> Line:
            start = Segment(fit(f"{label}  ".rjust(layout.label), layout.label), inks.muted)
            return layout.line([start], [(text, ink) for text in texts], *ends)

        *inputs, output = map(single_line, self._scenario.column_names)
        more = f"  of {len(problem.training):,}" * (len(layout.cases) < len(problem.training))
        room, gap = layout.cell - 1, [list[Segment]()]
        lines += gap * (height > 15)
        lines += [
            facts("case", [str(case) for case in layout.cases], inks.muted, (more, inks.muted)),
            facts(f"input: {', '.join(inputs)}", [case_inputs(problem, it, room) for it in layout.cases], inks.primary),
            facts(f"right answer: {output}", [case_answer(problem, it, room) for it in layout.cases], inks.primary),
            *gap,
        ]
        match self._shown:
            case Trial() as trial:
                errors = trial.errors.reshape(-1, problem.width).sum(axis=1).tolist()
                outputs = [shown_output(problem, trial.outputs[case], room) for case in layout.cases]
                total = f"  total {short_error(trial.form.total_error)}", inks.strong
                lines.append(facts("the program's output", outputs, inks.text))
                lines.append(facts("its error", [short_error(errors[it]) for it in layout.cases], inks.accent, total))
            case Birth(parent, child):
                rows = [parent._replace(name=f"parent {parent.name}"), child._replace(name=f" child {child.name}")]
                lines += self._rows(rows, layout, inks)
            case list() as rows:
                lines += self._rows(rows[: max(height - len(lines) - 1, 1)], layout, inks)
        return lines

    def _rows(self, rows: list[Row], layout: _Layout, inks: Inks) -> list[Line]:
        counts = self._board == "parents"
        span = layout.cell * len(layout.cases)
        heading = f"{' program':{layout.label}}{'errors':^{span}}{'total':>{_SUM}}{'  children' * counts}"
        lines = [[Segment(heading, inks.strong)]]
        for name, program, errors, total, children in rows:
            code = one_line(preview_of(self._scenario.language, program), layout.label - len(name) - 4, inks)
            cells = [(short_error(errors[it]), inks.text if errors[it] else inks.good) for it in layout.cases]
            ends = [(short_error(total).rjust(_SUM), inks.strong)]
            ends += [(f"{children:>10,}", inks.accent if children else inks.muted)] * counts
            lines.append(layout.line([Segment(f" {name}  ", inks.primary), *code], cells, *ends))
        return lines


class BoardScreen(SessionScreen):
    DEFAULT_CSS = """
    BoardScreen _Table { height: 1fr; }
    BoardScreen Code { height: 4; }
    BoardScreen.-tall Code { height: 10; }
    """

    def __init__(self, session: Session, board: Board, text: str | None) -> None:
        super().__init__(session)
        self._board, self._language = board, session.scenario.language
        self._program = None if text is None else self._language.parse(text)
        self._table, self._follower = _Table(session, board), Follower(session, self._gather, 0.5)
        self._code = Code("Program", "In a child, new code is underlined, and code that was lost is struck out.")
        self._code.display = text is not None or board == "child"
        self._gathered: object = None

    def body(self) -> ComposeResult:
        yield self._table
        yield self._code

    def on_mount(self) -> None:
        if self._program is not None:
            self._code.show(list(words_of(self._language, self._program)), {})

    def _gather(self, frame: Frame) -> tuple[Frame, Trial | Birth | list[Row]]:
        scenario = self.session.scenario
        if self._program is not None:
            return frame, Trial.of(scenario, self._program)
        if self._board == "child":
            return frame, best_child(scenario, frame) or []
        return frame, first_rows(scenario, frame, _MOST_ROWS)

    def show(self, frame: Frame) -> None:
        if self._board in ("task", "cases", "program"):
            return
        gathered = self._follower.latest()
        if self._follower.failure:
            self._table.border_subtitle = Content(printable(self._follower.failure))
        elif gathered and gathered is not self._gathered:
            self._gathered, generation, shown = gathered, gathered[0].generation, gathered[1]
            caption = f"generation {generation.number:,} · {len(generation.programs):,} programs"
            self._table.show(shown, "" if isinstance(shown, Trial) else caption)
            if self._board == "child":
                self._show_change(shown if isinstance(shown, Birth) else None)

    def _show_change(self, birth: Birth | None) -> None:
        self._code.border_title = "From the parent to the child"
        if birth is None:
            self._code.border_subtitle = "no parents of this generation are known"
            return self._code.show([], {})
        words, marks = diff(self._language, birth.parent.program, birth.child.program)
        # Signs too, since not every terminal or projector shows a strike or a colour.
        signs, seen = {"added": "+", "lost": "−"}, set[int]()
        for at, word in enumerate(words):
            if not word.number and word.position not in seen and (sign := signs.get(marks.get(word.position, ""))):
                words[at] = word._replace(text=f"[{sign}]{word.text}")
            seen.add(word.position)
        self._code.border_subtitle = Content("[+] added · [−] lost" if marks else "an exact copy")
        return self._code.show(words, marks, marks)
