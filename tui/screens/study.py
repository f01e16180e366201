"""A study as it runs: how does each condition stand?"""

from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from ...engine.errors import InputError
from ...scenarios.arguments import parse_value
from ..dialogs.base import TextDialog
from ..sessions.study import StudySession
from ..text import printable, short_path, single_line, typed_path
from ..widgets.base.table import Table
from ..widgets.chrome.status import CompileClock
from ..widgets.study import Conditions, Runs, StudyStatus
from .base import BaseScreen


class StudyScreen(BaseScreen):
    AUTO_FOCUS = "Conditions"
    DEFAULT_CSS = """
    StudyScreen #size { padding: 0 1; max-height: 6; }
    StudyScreen Conditions { height: auto; max-height: 50h; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "play_or_pause", "run/pause", tooltip="Make the missing runs, or pause"),
        Binding("r", "replicates", "replicates", tooltip="Choose how many runs each condition has"),
        Binding("w", "report", "report", tooltip="Write the report on the runs so far, with tests and figures"),
        Binding("f", "folder", "folder", tooltip="Choose the folder that the runs go in"),
    ]
    shows_lesson = False

    def __init__(self, session: StudySession) -> None:
        super().__init__()
        self.session = session
        self._status, self._conditions, self._runs = StudyStatus(session), Conditions(), Runs()
        self._notice, self._about = Static(classes="notice", markup=False), Static(id="size")
        self._clock, self._shown = CompileClock(), -1

    def header(self) -> ComposeResult:
        yield self._status
        yield self._notice

    def body(self) -> ComposeResult:
        yield self._about
        yield self._conditions
        yield self._runs

    def on_screen_resume(self) -> None:
        self.poll()

    def poll(self) -> None:
        session = self.session
        if not self.is_current or (session.version == self._shown and not session.compiling):
            return
        self._shown = session.version
        self._status.refresh()
        text, is_failure = self._news()
        if (text := printable(text)) != self._notice.content or not text:
            self._notice.update(text, layout=self._notice.display or bool(text))
            self._notice.set_class(is_failure, "-failure").display = bool(text)
        if (about := self._size_in_words()) != self._about.content:
            self._about.update(about)
        self._conditions.show(session.standings)
        self._runs.show(self._conditions.standings[self._conditions.cursor])

    def _news(self) -> tuple[str, bool]:
        """And whether it is bad."""
        session, compiling = self.session, self._clock.words(self.session.compiling)
        if session.failure:
            return session.failure.replace("with --out", "with f").replace("--out", "folder"), True
        if compiling or session.reporting:
            return compiling or "Writing the report…", False
        if isinstance(session.report, str):
            return f"No report was written: {session.report}", True
        lines = [f"The report is {short_path(session.report)}, for a web browser."] if session.report else []
        if failures := session.progress.failures:
            last, again = failures[-1], "" if session.playing else " Space tries them again."
            lines.append(
                f"{len(failures):,} failed.{again} Run {last.replicate} of {last.condition}: {last.cause[:200]}"
            )
        return "\n".join(lines), bool(failures)

    def _size_in_words(self) -> Content:
        session, study = self.session, self.session.study
        workers = f"{session.jobs} at a time, in {short_path(session.folder)}"
        lines = [Content.assemble((study.size_in_words(), "bold"), f" {workers}")]
        if not (session.playing or session.progress.done or session.failure):
            lines[:0] = [Content.styled(single_line(study.description)[:200], "$text-muted")] * bool(study.description)
            lines.append(
                Content.from_markup("[b $accent]space[/] starts it; [b $accent]r[/] chooses fewer replicates.")
            )
        return Content("\n").join(lines)

    def on_table_moved(self, event: Table.Moved) -> None:
        if event.table is self._conditions:
            self._runs.show(self._conditions.standings[self._conditions.cursor])
            self._runs.move_to(0)

    def on_table_chosen(self, event: Table.Chosen) -> None:
        if event.table is self._conditions:
            self._runs.focus()
        elif row := self._runs.row:
            self._open(row["seed"])

    @work(exclusive=True)
    async def _open(self, seed: int) -> None:
        self._runs.border_subtitle = "opening…"
        await self.lexiscope.open_over(self, f"{self.session.folder}@{seed}")
        self._shown = -1

    def action_play_or_pause(self) -> None:
        if self.session.playing:
            self.session.pause()
        elif self.session.complete:
            self.notify("Every run is done. w writes the report, and r asks for more replicates.")
        else:
            self.session.play()
        self.poll()

    def action_report(self) -> None:
        if any(it.rows for it in self.session.standings):
            self.session.write_report()
            self.poll()
        else:
            self.notify("No run has finished yet, so there is nothing to report.")

    def action_replicates(self) -> None:
        def change(text: str) -> None:
            try:
                self.session.change(self.session.study.with_replicates(parse_value(text)), self.session.folder)
            except InputError as error:
                self.lexiscope.complain(error)

        now = str(max(condition.replicates for condition in self.session.study.conditions))
        advice = "Runs of each condition. Finished runs are kept, and more can be added later."
        TextDialog("Replicates", advice, now, "sets it", "[0-9]{0,9}").ask(self.app, change)

    def action_folder(self) -> None:
        advice = "The folder for this study's runs. Those in the present one stay there."
        form = TextDialog("Folder", advice, short_path(self.session.folder), "sets it")
        form.ask(self.app, lambda text: self.session.change(self.session.study, typed_path(text)))
