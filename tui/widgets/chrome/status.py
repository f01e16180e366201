"""The lines at the top of a screen that follows a run or a race."""

import time
from abc import abstractmethod
from collections import deque

from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from ....scenarios.compiling import share_compiled
from ....scenarios.inspection.numbers import compact
from ....scenarios.scores import SCORE_NAMES, score_text
from ...sessions.session import Session
from ...text import printable, single_line
from ...themes import THEME_COLOURS, verdict_ink

_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
_LONGEST_SHOWN_LIMIT = 1_000_000
_NOT_MAKERS = ("title", "description", "stop", "measures")


def badge(text: str, colour: str) -> Content:
    return Content.styled(f" {text} ", f"bold $background on ${colour}")


class TopLine(Widget):
    """A click runs or pauses."""

    ALLOW_SELECT = False

    @abstractmethod
    def left(self) -> Content:
        """It is cut short where room is needed."""

    @abstractmethod
    def right(self) -> Content: ...

    def render(self) -> Content:
        right = self.right()
        return self.left().truncate(max(self.size.width - right.cell_length, 1), ellipsis=True, pad=True) + right

    async def on_click(self) -> None:
        await self.run_action("screen.play_or_pause")


class StatusLine(TopLine):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._marks: deque[tuple[float, int]] = deque(maxlen=8)
        """When recent generations were seen, for the speed."""

    def show(self) -> None:
        frame = self._session.frame
        if not (frame and self._session.running):
            self._marks.clear()
        elif not self._marks or self._marks[-1][1] != frame.generation.number:
            self._marks.append((time.perf_counter(), frame.generation.number))
        self.refresh()

    def left(self) -> Content:
        return Content.styled(" " + single_line(self._session.scenario.settings.title), "bold")

    def right(self) -> Content:
        figures = [f"seed {self._session.scenario.settings.seed}", *self._figures()]
        return Content.assemble("  ", "  ".join(figures), "  ", self._state())

    def _figures(self) -> list[str]:
        if not (frame := self._session.frame):
            return []
        last = self._session.scenario.settings.stop.generations
        figures = [
            f"gen {frame.generation.number:,}" + (f"/{last:,}" if last < _LONGEST_SHOWN_LIMIT else ""),
            f"{compact(frame.generation.evaluations.charged)} evals",
        ]
        if (score := frame.figures.get("best_score")) is not None and self.size.width >= 100:
            task = self._session.scenario.problem.task
            figures.append(f"training {SCORE_NAMES[task]} {score_text(task, score)}")
        if len(self._marks) > 1 and not self._session.pace.per_second:
            (began, first), (now, latest) = self._marks[0], self._marks[-1]
            figures.append(f"{compact((latest - first) / (now - began))} gen/s")
        return figures

    def _state(self) -> Content:
        session, frame = self._session, self._session.frame
        if session.failure:
            text, colour = "✗ failed", "error"
        elif frame is None:
            text, colour = "… starting", "warning"
        elif frame.stopped:
            text, colour = "■ finished", "accent"
            if frame.generation.solution:
                ink = verdict_ink(session.verdict)
                text, colour = session.verdict.label, THEME_COLOURS.get(ink, ink)
        else:
            pace = session.pace.suffix
            if session.running:
                text, colour = f"▶ {goal.label if (goal := session.goal) else 'running'}{pace}", "primary"
            elif session.rewound:
                text, colour = f"◀ rewound from {session.last_number:,}{pace}", "secondary"
            else:
                text, colour = f"‖ paused{pace}", "warning"
        return badge(text, colour)


def _bar(share: float) -> str:
    return f"{'█' * int(20 * share):░<20}"


class CompileClock:
    """Says how far a compile is. Parts differ in length, so the seconds show that it is alive."""

    def __init__(self) -> None:
        self._began: float | None = None

    def words(self, status: str) -> str:
        """Call it with an empty status too, which ends the compile."""
        now = time.monotonic()
        self._began = (self._began or now) if status else None
        if self._began is None:
            return ""
        bar = "" if (share := share_compiled(status)) is None else f"{_bar(share)} "
        return (
            f"Compiling for this machine, which happens once: {now - self._began:.0f} s so far.\n"
            f"{_SPINNER[int(now * 4) % len(_SPINNER)]} {bar}{status}"
        )


class Notice(Static):
    """A failure, a compile in progress, a warning or who made a generation. It takes no room while there is none."""

    def __init__(self, session: Session) -> None:
        super().__init__(markup=False, classes="notice")
        self._session, self._clock = session, CompileClock()
        self.display = False

    def show(self) -> None:
        session, text = self._session, self._session.not_shown or self._session.warning or self._maker()
        compiling = self._clock.words(session.compiling)
        if session.failure:
            text = session.failure
        elif compiling:
            text = compiling
        elif (task := session.task) and task.total:
            text = f"{task.label}  {_bar(task.done / task.total)} {task.done:,}/{task.total:,}  esc cancels"
        text = printable(text or "")
        if text != self.content:
            self.update(text)
            self.display = bool(text)
            self.set_class(bool(session.failure), "-failure")

    def _maker(self) -> str | None:
        """A fork's title names settings that did not make its first generation."""
        if not (frame := self._session.frame):
            return None
        number = frame.generation.number
        settings = [
            f"{key} = {value}"
            for key, value in self._session.run.made_with(number).items()
            if value is not None and key.partition(".")[0] not in _NOT_MAKERS
        ]
        return f"Generation {number:,} was made before the fork, with {', '.join(settings)}." if settings else None
