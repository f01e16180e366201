"""A program that you write: how does it do?"""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar

import numpy as np
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical
from textual.content import Content
from textual.widgets import Static

from ...engine.errors import InputError
from ...engine.written import checked_genome
from ...scenarios.explaining import shown
from ...scenarios.inspection.editing import Draft, Place, Trial, program_at
from ...scenarios.inspection.fits import Drafted
from ...scenarios.inspection.numbers import counted, short_error
from ...scenarios.runs.run import Frame
from ...scenarios.scores import scores_text
from ..dialogs.base import Menu, TextDialog
from ..sessions.session import Session
from ..text import explain, no_source, printable, typed_path
from ..widgets.editor import DEBUG, ProgramText
from ..widgets.program import CaseTable, SourceForm
from .session import SessionScreen

_SOURCE_REST_SECONDS = 0.3
type _Options = list[tuple[Callable[[], None], str, str]]


class EditorScreen(SessionScreen):
    AUTO_FOCUS = "ProgramText"
    DEFAULT_CSS = """
    EditorScreen #work { height: 1fr; }
    EditorScreen #writing { height: 5fr; }
    EditorScreen #results { height: 4fr; }
    EditorScreen.-wide #work { layout: horizontal; }
    EditorScreen.-wide #writing, EditorScreen.-wide #results { height: 1fr; }
    EditorScreen #hint { height: 2; padding: 0 1; text-wrap: nowrap; text-overflow: ellipsis; }
    EditorScreen #mistake { height: 1fr; padding: 0 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "save", "save", tooltip="Save the whole text in its file, or ask for one"),
        DEBUG,
        Binding("ctrl+r", "simplify", "simplify", tooltip="Put its simplified form in its place"),
        Binding("ctrl+o", "source", "source", tooltip="Switch between its cases and its source as Python"),
        Binding("ctrl+f", "fork()", "fork", tooltip="Start a new run from this generation, with it in the population"),
        Binding("f2", "save_as", "save as", show=False, tooltip="Save the whole text in another file"),
        Binding("f1", "help", "help", tooltip="Explain the focused panel, and list the keys"),
    ]
    shows_lesson = False

    def __init__(self, session: Session, draft: Draft | None = None) -> None:
        super().__init__(session)
        session.pause()
        self._scenario, self._draft = session.scenario, draft or Draft()
        self._text = ProgramText(self._draft.saved, self._scenario.language)
        self._draft.saved = self._settled = self._text.text
        """The text that may go without being kept."""
        self.trial: Trial | None = None
        self._explained: Trial | None = None
        self._is_stale = self._is_trying = self._wants_source = self._is_mistaken = False
        self._cases = CaseTable(self._scenario.problem)
        self._mistake = Static("Running…", id="mistake", classes="box")
        self._source = SourceForm()
        self._cases.display = self._source.display = False

    def body(self) -> ComposeResult:
        with Container(id="work"):
            yield Vertical(self._text, self._text.advice, id="writing")
            yield Container(self._mistake, self._cases, self._source, id="results")

    def show(self, frame: Frame) -> None:
        """Nothing here depends on the generation."""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not (action == "pace" and self._text.has_focus)  # + and - type, so the help must not offer them

    def on_mount(self) -> None:
        self._changed()

    def on_text_area_changed(self) -> None:
        self._changed()

    def on_text_area_selection_changed(self) -> None:
        self._changed()

    def _changed(self) -> None:
        self._show_name()
        self._is_stale = True
        if not self._is_trying:
            self._is_trying = True
            self._keep_up()

    def _show_name(self) -> None:
        name = self._draft.path.name if self._draft.path else "Editor"
        self._text.border_title = Content(printable(name) + " · not saved" * self._draft.is_unsaved(self._text.text))

    def _finder(self) -> Callable[[], Place]:
        """For another thread: the program that is at the cursor now."""
        return partial(program_at, self._text.text, self._text.offset_of_cursor, self._scenario.language)

    @work
    async def _keep_up(self) -> None:
        """One trial at a time, and then only of the latest text."""

        def attempt(find: Callable[[], Place], last: Trial | None) -> tuple[Place, Trial]:
            place = find()
            is_same = last is not None and np.array_equal(last.form.program, place.program)
            return place, last if last and is_same else Trial.of(self._scenario, place.program)

        while self._is_stale:
            self._is_stale = False
            slow = self.set_timer(0.5, lambda: setattr(self._text, "border_subtitle", "running…"))
            try:
                place, trial = await asyncio.to_thread(attempt, self._finder(), self.trial)
            except Exception as error:  # a user's error function may raise anything
                self._show_mistake(error)
            else:
                self._show_trial(place, trial)
            slow.stop()
        self._is_trying = False

    def _show_mistake(self, error: Exception) -> None:
        is_empty, self._is_mistaken = not self._text.text.strip(), True
        self._text.border_subtitle, self._mistake.border_title = "", "Cases" if is_empty else "Mistake"
        self._mistake.update(
            Content.styled("A program's errors on every case appear here as you type.", "$text-muted")
            if is_empty
            else Content.styled(printable(f"✗ {explain(error)}"), "$text-error")
        )
        self._show_results()

    def _show_trial(self, place: Place, trial: Trial) -> None:
        self.trial, self._is_mistaken, form = trial, False, trial.form
        facts = [f"program {place.number:,} of {place.among:,}"] * (place.among > 1)
        facts.append(counted(form.size, self._scenario.language.size_unit))
        if form.score:
            facts.append(scores_text(self._scenario.problem.task, *form.score, self._text.size.width - 30))
        else:
            errors = {"training error": form.total_error, "validation": form.validation_error}
            facts += [f"{name} {short_error(error)}" for name, error in errors.items() if error is not None]
        self._text.border_subtitle = " · ".join(facts)
        self._cases.show(trial)
        self._show_results()

    def _show_results(self) -> None:
        is_tried = self.trial is not None and not self._is_mistaken
        self._mistake.display = not is_tried
        self._cases.display = is_tried and not self._wants_source
        self._source.display = is_tried and self._wants_source
        if self._source.display and self.trial and self.trial is not self._explained:
            self._explained = self.trial
            self._source.show_note("Making the source…")
            self._explain(self.trial)

    @work(exclusive=True, group="source")
    async def _explain(self, trial: Trial) -> None:
        await asyncio.sleep(_SOURCE_REST_SECONDS)  # a thread cannot be called back, so wait for typing to rest
        explanation = self._scenario.explain(trial.form.program)
        try:
            self._source.show_source(await asyncio.to_thread(shown, explanation, explanation))
        except Exception as error:
            self._source.show_note(no_source(error))
        self._source.border_title = "Source"

    def action_source(self) -> None:
        self._wants_source = not self._wants_source
        self._text.focus()
        self._show_results()

    async def _attempt[Result](self, refusal: str, job: Callable[[Place], Result]) -> Result | None:
        """A job on the program at the cursor, off this thread. There is no result if the screen has since been left."""
        find = self._finder()
        try:
            result = await asyncio.to_thread(lambda: job(find()))
        except Exception as error:
            self.lexiscope.complain(InputError(f"{refusal}: {explain(error)}"))
            return None
        return result if self.is_active else None

    def action_simplify(self) -> None:
        self._simplify()

    @work(exclusive=True, group="action")
    async def _simplify(self) -> None:
        before, language = self._text.text, self._scenario.language
        self._text.border_subtitle = "simplifying…"
        done = await self._attempt("Not simplified", lambda place: (place, self._scenario.simplify(place.program)))
        self._changed()
        if not done:
            return
        place, result = done
        if self._text.text != before:
            self.notify("The text changed while it was being simplified, so it stays as it is.")
        elif result.simplified.size == result.original.size:
            self.notify("Nothing could be removed.")
        else:
            self._text.replace_span(place.span, language.readable_text(result.simplified.program))
            sizes = f"{result.original.size:,} to {result.simplified.size:,} {language.size_unit}"
            self.notify(f"Simplified from {sizes}. ctrl+z undoes it.")

    def action_debugger(self) -> None:
        self._open_on_program("debugger", self._cases.cursor)

    def action_inspect(self) -> None:
        self._open_on_program("program")

    def on_table_chosen(self) -> None:
        self.action_debugger()

    @work(exclusive=True, group="action")
    async def _open_on_program(self, name: str, *arguments: object) -> None:
        if (place := await self._attempt("Not opened", lambda place: place)) and (frame := self.session.frame):
            drafted = Drafted(place.program, frame.generation.number, place.program)
            self.hand_on(name, (frame.generation, drafted), *arguments)

    def action_fork(self) -> None:
        self._fork()

    @work(exclusive=True, group="action")
    async def _fork(self) -> None:
        def checked(place: Place) -> str:
            checked_genome(self._scenario.evaluator, place.program)
            return self._scenario.language.text(place.program)

        if text := await self._attempt("It cannot join the population", checked):
            self.offer_fork([text])

    def action_save(self, then: Callable[[], object] = lambda: None) -> None:
        if self._draft.path:
            self._save_in(self._draft.path, then)
        else:
            self.action_save_as(then)

    def action_save_as(self, then: Callable[[], object] = lambda: None) -> None:
        name = printable(str(self._draft.path or "program.txt"))
        dialog = TextDialog("Save as", "A file in the current folder, or a path.", name, "saves")
        dialog.ask(self.app, lambda name: self._save_in(typed_path(name), then))

    def _save_in(self, path: Path, then: Callable[[], object]) -> None:
        def write() -> None:
            try:
                self._draft.save(self._text.text, path)
            except (OSError, ValueError) as error:
                return self.lexiscope.complain(InputError(f"Not saved: {path}: {explain(error)}"))
            self._settled = self._text.text
            self._show_name()
            self.notify(printable(f"Saved in {path.resolve()}"), markup=False)
            self.call_later(then)
            return None

        if not self._draft.would_replace(path):
            return write()
        options: _Options = [(partial(self.action_save_as, then), "choose another name", ""), (write, "replace it", "")]
        heading = printable(f"{path.name} {'has changed on disk' if path == self._draft.path else 'already exists'}")
        return Menu[Callable[[], None]](heading, options).ask(self.app, lambda act: self.call_later(act))

    def action_leave(self) -> None:
        leave = super().action_leave

        def discard() -> None:
            self._settled = self._text.text
            leave()

        if self.session.task or not self._draft.is_unsaved(self._text.text):
            return leave()
        options: _Options = [
            (partial(self.action_save, leave), "save", "and leave"),
            (discard, "discard", "the changes"),
        ]
        return Menu[Callable[[], None]]("The text is not saved", options).ask(
            self.app, lambda act: self.call_later(act)
        )

    def last_word(self) -> str | None:
        """However else the screen goes, unsaved text is kept."""
        if (text := self._text.text) == self._settled or not self._draft.is_unsaved(text):
            return None
        self._settled = text
        try:
            return f"The editor's unsaved text is in {self._draft.put_aside(text)}"
        except OSError as error:
            return f"The editor's unsaved text could not be kept ({explain(error)}). It was:\n{text}"

    def on_unmount(self) -> None:
        if word := self.last_word():
            self.app.notify(printable(word), timeout=15, markup=False)
