"""One program beside its simplified form: what does it do, and where did it come from?"""

from typing import ClassVar

import numpy as np
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Static

from ...engine.explanation.listings import Mark
from ...scenarios.formats.program_files import programs_text
from ...scenarios.inspection.editing import Draft
from ...scenarios.inspection.fits import Found
from ...scenarios.inspection.programs import Chosen, Inspection
from ...scenarios.runs.run import Frame
from ..sessions.follower import LineageSearch, ProgramFollower, SourceFollower
from ..sessions.session import Session
from ..widgets.ancestors import AncestorTable, Changes
from ..widgets.base.table import Deck, Table
from ..widgets.fit import FitPanel
from ..widgets.program import CaseTable, Form, SourceForm, StepTable
from .session import SessionScreen


class ProgramScreen(SessionScreen):
    AUTO_FOCUS = "CaseTable"
    DEFAULT_CSS = """
    ProgramScreen #forms { height: 3fr; }
    ProgramScreen Deck { height: 2fr; }
    ProgramScreen .-away { display: none; }
    ProgramScreen FitPanel { width: 1fr; height: 1fr; row-span: 2; }
    ProgramScreen.-fit.-tall #forms { layout: grid; grid-size: 2 2; }
    ProgramScreen.-fit.-short.-narrow #simplified { display: none; }
    ProgramScreen SourceForm { width: 1.4fr; }
    ProgramScreen.-narrow .-behind { display: none; }
    ProgramScreen.-wide Deck { layout: grid; grid-size: 2; }
    ProgramScreen.-wide CaseTable { row-span: 2; }
    ProgramScreen.-wide.-short Deck { layout: horizontal; }
    ProgramScreen.-wide.-short .-behind { display: none; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("w", "why()", "why", tooltip="Replay the selection that chose this program's parent"),
        Binding("d", "debugger()", "debug", tooltip="Step through this program on the case under the cursor"),
        Binding("o", "source", "source", tooltip="Show the program as Python, in the original's place"),
        Binding("h", "fold", "idle", show=False, tooltip="Unfold the simplified form's idle code, or hide it again"),
        Binding("a", "ancestors", "ancestors", tooltip="List this program's ancestors, each against its parent"),
        Binding("v", "other_view", "steps", tooltip="Switch between the cases and the simplification's steps"),
        Binding("x", "exact", "exact", tooltip="Switch between the readable listing and the exact text"),
        Binding("y", "copy(True)", "copy", tooltip="Copy the simplified program"),
        Binding("Y", "copy(False)", "copy original", show=False, tooltip="Copy the original program"),
        Binding("O", "copy_source", "copy source", show=False, tooltip="Copy the program as Python"),
        Binding("s", "save", "save", tooltip="Save both forms in a new file in the current folder"),
        Binding("e", "edit(True)", "edit", tooltip="Open the simplified program in the editor"),
        Binding("E", "edit(False)", "edit original", show=False, tooltip="Open the original program in the editor"),
        Binding("i", "inspect", show=False),
    ]

    def __init__(self, session: Session, chosen: Chosen | None = None, case: int = 0) -> None:
        super().__init__(session)
        self.inspection: Inspection | None = None
        self._follower = ProgramFollower(session, chosen, lambda it: it.explanations[1].idle)
        self._source, self._sources = SourceForm(), SourceFollower(session)
        self._source_in_front, self._folded = False, True
        self._heading = Static("Simplifying…", id="heading", markup=False)
        self._language = language = session.scenario.language
        self._exact, task = False, session.scenario.problem.task
        self._lineage: LineageSearch | None = None
        self._original, self._simplified = Form(language, "Original", task), Form(language, "Simplified", task)
        self._simplified.id = "simplified"
        self._source.add_class("-away")
        self._changes = Changes(language)
        self._changes.display = False
        self._fit = FitPanel(session.scenario) if session.scenario.problem.is_fitted else None
        self._cases, self._steps = CaseTable(session.scenario.problem), StepTable(language)
        self._cases.cursor = case
        self._ancestors = AncestorTable()
        self._deck = Deck(self._cases, self._steps, self._ancestors)

    def body(self) -> ComposeResult:
        yield self._heading
        yield Horizontal(
            *filter(None, [self._fit]), self._original, self._simplified, self._source, self._changes, id="forms"
        )
        yield self._deck

    def subject(self) -> Chosen | None:
        return self._follower.chosen

    def show(self, frame: Frame) -> None:
        if inspection := self._follower.news(self.was_rewound(frame), self._heading.update):
            self._show_inspection(inspection)
        self._show_source()
        if self._lineage:
            self._ancestors.show(self._lineage)
            self._show_code()

    def _show_inspection(self, inspection: Inspection) -> None:
        self.inspection, generation, index = inspection, inspection.generation, inspection.index
        parts = [inspection.verdict, inspection.title]
        if not isinstance(index, Found):
            origin, children = generation.brood.operator_of(index), generation.children[index]
            parts += [origin, f"{children:,} child{'' if children == 1 else 'ren'}"]
        if self._fit and inspection.fit:
            self._fit.show(inspection.fit, "of the original")
        self._heading.update(" · ".join(filter(None, parts)))
        self._cases.show(inspection)
        self._steps.show(inspection)
        self._drop_lineage()
        self._ancestors.show(None)
        self._show_code()

    def _show_code(self) -> None:
        """The table in front decides what stands above it: the two forms, one step's cut, or an ancestor's changes."""
        if not self.inspection:
            return
        self._changes.display = as_changes = self._deck.front is self._ancestors and self._ancestors.row_count > 0
        in_front = self._source_in_front and self._deck.front is self._cases
        has_room = self.has_class("-wide") and self._deck.front is self._cases and not self._fit
        self._original.set_class(as_changes or in_front, "-away")
        self._simplified.set_class(as_changes or (in_front and not has_room), "-away")
        self._source.set_class(not (in_front or has_room), "-away")
        self._show_source()
        if self._fit:
            self._fit.display = self._deck.front is self._cases and not in_front
            self.set_class(self._fit.display, "-fit")
        if as_changes:
            self._changes.show_pair(*self._ancestors.pair(self._ancestors.cursor), self._exact)
            return
        result, step = self.inspection.simplification, self._steps.step
        removed, proposed = ~result.kept, []
        self._original.border_title = "Original · [strike]removed[/] code struck out" if removed.any() else "Original"
        if step is not None and self._deck.front is self._steps:
            removed, proposed = self.inspection.removed_at < step, result.steps[step].removed.tolist()
            self._original.border_title = f"Step {step + 1} · [reverse]cut[/] highlighted"
        marks: dict[int, Mark] = dict.fromkeys(np.flatnonzero(removed).tolist(), "removed")
        self._original.show_form(result.original, self._exact, marks | dict.fromkeys(proposed, "current"), proposed)
        idle, folded = self.inspection.explanations[1].idle, self._folded and not self._exact
        self._simplified.border_title = "Simplified" + f" · {len(idle):,} idle" * bool(idle)
        self._simplified.border_subtitle = f"h {'unfolds' if folded else 'folds'}" * bool(idle and not self._exact)
        idle_marks: dict[int, Mark] = {} if folded else dict.fromkeys(idle, "idle")
        self._simplified.show_form(result.simplified, self._exact, idle_marks, hidden=idle if folded else ())

    def _show_source(self) -> None:
        if self.inspection and not self._source.has_class("-away"):
            news = self._sources.news(self.inspection)
            if isinstance(news, str):
                self._source.show_note(news)
            elif news:
                self._source.show_source(news)

    def on_resize(self) -> None:
        self.call_after_refresh(self._show_code)

    def _drop_lineage(self) -> None:
        if self._lineage:
            self._lineage.cancel()
        self._lineage = None

    def on_unmount(self) -> None:
        self._drop_lineage()

    def on_deck_turned(self) -> None:
        self._show_code()

    def on_table_moved(self, moved: Table.Moved) -> None:
        if moved.table is self._ancestors:
            self._ancestors.show(self._lineage)
        if moved.table is not self._cases:
            self._show_code()

    def on_table_chosen(self, chosen: Table.Chosen) -> None:
        if chosen.table is self._cases:
            self.action_debugger()

    def action_inspect(self) -> None:
        """It is open already."""

    def action_why(self) -> None:
        self.replay_selection(self.subject() or self._follower.found)

    def action_debugger(self) -> None:
        self.hand_on("debugger", self.subject(), self._cases.cursor)

    def action_other_view(self) -> None:
        self._deck.bring(self._steps if self._deck.front is self._cases else self._cases)

    def action_ancestors(self) -> None:
        """The screen then stays with this program, and no longer follows the best."""
        if not self.inspection:
            return
        if self._lineage and not self._lineage.interruption and self._deck.front is self._ancestors:
            self._deck.bring(self._cases)
            return
        self._follower.choose((self.inspection.generation, self.inspection.index))
        self._lineage = self._lineage or LineageSearch(self.session, self.inspection)
        if self._lineage.interruption:
            self._lineage.extend()
        self._ancestors.show(self._lineage)
        self._deck.bring(self._ancestors)

    def action_source(self) -> None:
        self._source_in_front = not (self._source_in_front and self._deck.front is self._cases)
        self._deck.bring(self._cases)
        self._show_code()
        (self._source if self._source_in_front else self._cases).focus()

    def action_fold(self) -> None:
        self._folded = not self._folded
        self._show_code()

    def action_copy_source(self) -> None:
        if source := self._sources.source_of(self.inspection):
            self.app.copy_to_clipboard(source)
        self.notify("Copied the source." if source else "No source is shown.")

    def action_exact(self) -> None:
        self._exact = not self._exact
        self._show_code()

    def action_copy(self, simplified: bool) -> None:
        if self.inspection:
            result = self.inspection.simplification
            self.app.copy_to_clipboard((result.simplified if simplified else result.original).text)
            self.notify(f"Copied the {'simplified' if simplified else 'original'} program.")

    def action_edit(self, simplified: bool) -> None:
        if self.inspection:
            result = self.inspection.simplification
            text = self._language.readable_text((result.simplified if simplified else result.original).program)
            self.hand_on("editor", Draft(text + "\n"))

    def action_save(self) -> None:
        if self.inspection:
            result, generation = self.inspection.simplification, self.inspection.generation
            text = programs_text([result.original.program, result.simplified.program], self._language)
            index, size = self.inspection.index, result.original.size
            name = (
                f"{index.generation}-size-{size}"
                if isinstance(index, Found)
                else f"{generation.number}-program-{index}"
            )
            self.lexiscope.save_new(f"generation-{name}", ".txt", text, "both forms")
