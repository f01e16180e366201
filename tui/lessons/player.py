"""Plays a lesson: it moves the runs and the screens, and fills each step's text with figures from the runs."""

import asyncio
import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle
from typing import Any, get_args

from textual.screen import Screen

from ...scenarios.inspection.events import next_event, specialist_parent
from ...scenarios.inspection.fits import Drafted
from ...scenarios.inspection.numbers import chance, compact, figure, percent
from ...scenarios.lessons.figures import Reading, favourite_specialist
from ...scenarios.lessons.lesson import REFERENCE, Choice, Dials, Lesson, Phase, Step, holds
from ...scenarios.library import glossary
from ...scenarios.scores import score_text
from ..preferences import note_finished
from ..screens.lab import LabScreen
from ..sessions.race import Axis, Race
from ..sessions.session import Pace, Session
from ..text import printable
from ..widgets.chrome.lesson_box import LessonBox, Page, PageState
from ..workspace import Workspace
from .board import BoardScreen
from .exercise import ExerciseScreen
from .walk import WalkScreen

_WAIT_SECONDS, _READING_SECONDS = 0.02, 9
TALLY_MARK = "†"


@dataclass(frozen=True)
class _Visit:
    """A step as it first came out, for coming back to."""

    page: Page
    generations: dict[Session, int]


class LessonPlayer:
    def __init__(self, app: Workspace, lesson: Lesson, make_screen: Callable[..., Screen[None]]) -> None:
        self.lesson, self.position = lesson, 0
        self.sessions = {name: app.start(scenario) for name, scenario in lesson.scenarios.items()}
        self.page = Page("", "waiting", "Starting…")
        self._app, self._make_screen = app, make_screen
        self._race_pace = Pace()
        self._visits: dict[int, _Visit] = {}
        self._written: dict[int, str] = {}
        """What the reader has typed, by step."""
        self._dashboard: tuple[Session, Screen[None]] | None = None
        self._last_word: str | None = None

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.position]

    @property
    def at_end(self) -> bool:
        return self.position == len(self.lesson.steps) - 1

    def turn_to(self, position: int) -> None:
        self._keep_writing()
        self.position = position
        if self.step.ask and position not in self._visits:
            self._app.workers.cancel_group(self._app, "lesson")
            choices = tuple(choice.text for choice in self.step.choices)
            opening = "Predict:" if self.step.is_prediction else "Question:"
            self._put(self._page("asking", self.step.ask, choices=choices, opening=opening))
            session, shown = next(iter(self.sessions.values())), self.lesson.steps[max(position - 1, 0)].order
            if len(self._app.screen_stack) == 1:
                self._app.show(self._make_screen("run", session))
            elif shown and (order := self.step.order) and order[: len(shown)] != shown:
                # A new selection begins, so the last one's marks would mislead.
                self._show(self.step.model_copy(update={"order": order[:0]}), session)
        else:
            self.go_on(None)

    def go_on(self, prediction: int | None) -> None:
        self._put(self._page("waiting", "Running… space stops early." * self.step.needs_runs))
        self._app.run_worker(self._play(self.step, prediction), group="lesson", exclusive=True)

    def finish(self) -> None:
        self._keep_writing()
        if self.lesson.name:
            note_finished(self.lesson.name)
        self._app.pause_all()
        self._app.end_lesson()
        self._app.show()
        if self._last_word:
            self._app.notify(printable(self._last_word), timeout=15, markup=False)

    def _keep_writing(self) -> None:
        """The editor would tell of its unsaved text at once, over the next step's words."""
        for screen in self._app.screen_stack:
            if isinstance(screen, ExerciseScreen):
                self._written[screen.position] = screen.text
                self._last_word = screen.last_word() or self._last_word

    def _page(self, state: PageState, text: str, **more: Any) -> Page:
        return Page(f"{self.lesson.title} · {self.position + 1}/{len(self.lesson.steps)}", state, text, **more)

    def _put(self, page: Page) -> None:
        self.page = page
        for screen in self._app.screen_stack:
            screen.refresh_bindings()
            for box in screen.query(LessonBox):
                box.show()

    async def _play(self, step: Step, prediction: int | None) -> None:
        app, visit = self._app, self._visits.get(self.position)
        session = self.sessions[step.run or next(iter(self.sessions))]
        app.pause_all()
        if not step.needs_runs:
            visit = self._visits.setdefault(self.position, visit or _Visit(await self._tell(step, prediction), {}))
            self._show(step, session)
            return self._put(visit.page)
        if step.screen == "compare":
            axis: Axis = "evaluations" if step.evaluations else "generation"
            app.race = Race(list(self.sessions.values()), axis, self._race_pace)
            app.race.limit = step.evaluations or step.generation or 0
        # These show progress. The others need the generation first, and the dashboard shows the way there.
        watching = step if step.screen in ("run", "compare", "board") else Step(text=step.text)
        if watching is step or step.generation is not None or step.until or len(app.screen_stack) == 1:
            self._show(watching, session)
        await self._first_programs()
        await self._rest()
        if failure := next((each.failure for each in self.sessions.values() if not each.frame), None):
            return self._put(self._page("telling", failure))
        if visit:
            for each, number in visit.generations.items():
                each.go_to(number)
        else:
            with (self._race_pace if step.screen == "compare" else session.pace).held_at(step.pace):
                await self._move(step, session)
                await self._rest()
        await self._rest()
        session.look_closer()
        await self._rest()
        if not visit:
            shown = {each: each.frame.generation.number for each in self.sessions.values() if each.frame}
            visit = self._visits[self.position] = _Visit(await self._tell(step, prediction), shown)
        if watching is not step and len(app.screen_stack) > 1:
            self._show(step, session)
        return self._put(visit.page)

    async def _first_programs(self) -> None:
        """The first compile takes a while, so there is the glossary to read."""
        page, terms, waits = self.page, cycle(glossary().items()), 0
        while any(each.frame is None and each.busy for each in self.sessions.values()):
            if waits % round(_READING_SECONDS / _WAIT_SECONDS) == 0:
                term, definition = next(terms)
                self._put(replace(page, opening=f"Getting ready. Meanwhile, “{term}”:", text=definition))
            waits += 1
            await asyncio.sleep(_WAIT_SECONDS)
        self._put(page)

    def _show(self, step: Step, session: Session) -> None:
        """Escape leads from any other screen to the dashboard."""
        app, make = self._app, self._make_screen
        if step.screen == "compare":
            return app.show(make("compare", app.race, step.chart))
        if step.panel:
            return app.show(make("run", session, step.panel))
        front = [] if step.screen == "run" else [self._front(step, session)]
        lowest = next(iter(app.screen_stack[1:]), None)
        # Making a dashboard anew takes longer than a key may.
        if lowest and (session, lowest) == self._dashboard and not lowest.maximized:
            return app.show(*front, keep=1)
        self._dashboard = session, make("run", session)
        return app.show(self._dashboard[1], *front)

    def _front(self, step: Step, session: Session) -> Screen[None]:
        make, frame = self._make_screen, session.frame
        match step.screen:
            case "board":
                return BoardScreen(session, step.board or "population", step.program)
            case "editor":
                text = self._written.get(self.position, step.program or "")
                return ExerciseScreen(session, text, self.position, partial(self._note_passing, self.position))
            case "lab":
                matrix = step.lab_matrix()
                if step.order is None:
                    return make("lab", session, matrix)
                return WalkScreen(matrix, step.order, bool(step.epsilon))
            case "phases" if step.phase:
                return make("phases", session, get_args(Phase).index(step.phase))
            case "program" if frame and step.program is None:
                return make("program", session, None, int(frame.generation.groups[0].cases.min()))
            case "curves":
                dials = step.dials or Dials()
                lab = LabScreen(session, None, True)
                lab.curves.set_dials(dials.numbers(session.scenario), dials.chosen)
                return lab
            case "selection" if frame and step.until == "specialist parent":
                if (index := favourite_specialist(frame)) is not None:
                    event = int((frame.generation.selections == index).argmax())
                    return make("selection", session, frame.generation.number, event)
            case _ if frame and step.program is not None:
                program = session.scenario.language.parse(step.program)
                return make(
                    step.screen, session, (frame.generation, Drafted(program, frame.generation.number, program))
                )
        return make(step.screen, session)

    def _note_passing(self, position: int, passes: bool) -> None:
        if position == self.position and self.step.passed and (visit := self._visits.get(position)):
            praise = replace(visit.page, verdict="✓ It passes every case.", text=self.step.passed, footnote="")
            self._put(praise if passes else visit.page)

    async def _move(self, step: Step, session: Session) -> None:
        if step.screen == "compare" and (race := self._app.race):
            race.play(race.limit)
            await self._rest()
            horizon = race.horizon
            for each in race.sessions:
                each.go_to(race.generation_at(each, horizon))
            return
        if step.generation is not None:
            session.go_to(step.generation)
            await self._rest()
        if step.until == "specialist parent":
            session.play(specialist_parent(session.run))
        elif step.until and session.frame:
            session.play(next_event(step.until, session.run, session.frame))

    async def _rest(self) -> None:
        while any(each.busy for each in self.sessions.values()) or (self._app.race and self._app.race.running):
            await asyncio.sleep(_WAIT_SECONDS)

    async def _tell(self, step: Step, prediction: int | None) -> Page:
        wanted, tallies = set(step.references()), self.lesson.tallies
        values: dict[tuple[str, str], float | str] = {
            (name, key): tallies.figures[name][key] for name, key in wanted if name not in self.sessions
        }
        for name, session in self.sessions.items():
            if keys := [key for owner, key in wanted if owner == name]:
                read = await asyncio.wrap_future(session.ask(partial(_read, session, keys)))
                values |= {(name, key): value for key, value in read.items()}

        def true(condition: str) -> bool:
            return holds(condition, lambda name, key: values[name, key])

        text = " ".join([step.text, *(remark.text for remark in step.remarks if true(remark.when))])

        def quoted(match: re.Match[str]) -> str:
            name, key = match.groups()
            if name not in self.sessions:
                return _worded(key, values[name, key]) + TALLY_MARK
            return _worded(key, values[name, key], self.sessions[name].scenario.problem.task)

        text = REFERENCE.sub(quoted, " ".join(text.split()))
        footnote = f"{TALLY_MARK} {tallies.provenance}" if TALLY_MARK in text and tallies.provenance else ""
        right = [choice for choice in step.choices if choice.right or (choice.when and true(choice.when))]
        verdict = _verdict(step, right, prediction) if step.ask else ""
        return self._page("telling", text, verdict=verdict, footnote=footnote, is_typed_on=step.screen == "editor")


def _verdict(step: Step, right: list[Choice], prediction: int | None) -> str:
    if not right:
        return "This run does not settle it."
    if prediction is not None and (given := step.choices[prediction]) in right:
        return f"✓ {'As you predicted' if step.is_prediction else 'Right'}: {given.text}."
    opening = "This run says" if step.is_prediction else "The answer is"
    return f"{'✗ ' * (prediction is not None)}{opening}: {right[0].text}."


def _read(session: Session, keys: list[str]) -> dict[str, float | str]:
    assert session.frame is not None
    reading = Reading(session.run, session.frame)
    return {key: reading[key] for key in keys}


def _worded(name: str, value: float | str, task: str = "exact") -> str:
    """As the screens write it."""
    if isinstance(value, str):
        return value
    if math.isnan(value):
        return figure(value)
    if name.endswith("score") and task != "exact":
        return score_text(task, value)
    if name.endswith("evaluations"):
        return compact(value)
    if name.startswith("lone_survival"):
        return chance(value, 1)
    return percent(value) if "survival" in name or "share" in name else figure(value)
