"""Plays a lesson: it moves the runs and the screens, and fills each step's text with figures from the runs."""

import asyncio
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from textual.screen import Screen

from ...scenarios.inspection.events import next_event, specialist_parent
from ...scenarios.inspection.numbers import figure, percent
from ...scenarios.lessons.figures import Reading, favourite_specialist
from ...scenarios.lessons.lesson import REFERENCE, Lesson, Step, holds
from ..sessions.race import Axis, Race
from ..sessions.session import Pace, Session
from ..widgets.chrome.lesson_box import LessonBox, Page, PageState
from ..workspace import Workspace

_WAIT_SECONDS = 0.02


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

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.position]

    @property
    def at_end(self) -> bool:
        return self.position == len(self.lesson.steps) - 1

    def turn_to(self, position: int) -> None:
        self.position = position
        if self.step.ask and position not in self._visits:
            self._app.workers.cancel_group(self._app, "lesson")
            self._put(self._page("asking", self.step.ask, choices=tuple(choice.text for choice in self.step.choices)))
            if len(self._app.screen_stack) == 1:
                self._app.show(self._make_screen("run", next(iter(self.sessions.values()))))
        else:
            self.go_on(None)

    def go_on(self, prediction: int | None) -> None:
        started = all(session.frame for session in self.sessions.values())
        self._put(
            self._page("waiting", "Running… space stops early." if started else "Getting the first programs ready…")
        )
        self._app.run_worker(self._play(self.step, prediction), group="lesson", exclusive=True)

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
        if step.screen == "compare":
            axis: Axis = "evaluations" if step.evaluations else "generation"
            app.race = Race(list(self.sessions.values()), axis, self._race_pace)
            app.race.limit = step.evaluations or step.generation or 0
        # These two show progress. The others need the generation first, and the dashboard shows the way there.
        watching = step if step.screen in ("run", "compare") else Step(text=step.text)
        if watching is step or step.generation is not None or step.until or len(app.screen_stack) == 1:
            self._show(watching, session)
        await self._rest()
        if failure := next((each.failure for each in self.sessions.values() if not each.frame), None):
            return self._put(self._page("telling", failure))
        if visit:
            for each, number in visit.generations.items():
                each.go_to(number)
        else:
            await self._move(step, session)
        await self._rest()
        session.look_closer()
        await self._rest()
        if not visit:
            shown = {each: each.frame.generation.number for each in self.sessions.values() if each.frame}
            visit = self._visits[self.position] = _Visit(await self._tell(step, prediction), shown)
        if watching is not step and len(app.screen_stack) > 1:
            self._show(step, session)
        return self._put(visit.page)

    def _show(self, step: Step, session: Session) -> None:
        """Escape leads from any other screen to the dashboard."""
        app, make, frame = self._app, self._make_screen, session.frame
        if step.screen == "compare":
            return app.show(make("compare", app.race, step.chart))
        if step.screen == "run":
            return app.show(make("run", session, step.panel))
        selection: tuple[int, ...] = ()
        about_specialist = step.screen == "selection" and step.until == "specialist parent"
        if frame and about_specialist and (index := favourite_specialist(frame)) is not None:
            selection = frame.generation.number, int((frame.generation.selections == index).argmax())
        front = make("lab", session, None, True) if step.screen == "curves" else make(step.screen, session, *selection)
        return app.show(make("run", session), front)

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
        footnote = tallies.provenance if values else ""
        for name, session in self.sessions.items():
            if keys := [key for owner, key in wanted if owner == name]:
                read = await asyncio.wrap_future(session.ask(partial(_read, session, keys)))
                values |= {(name, key): value for key, value in read.items()}

        def true(condition: str) -> bool:
            return holds(condition, lambda name, key: values[name, key])

        text = " ".join([step.text, *(remark.text for remark in step.remarks if true(remark.when))])
        text = REFERENCE.sub(lambda match: _worded(match[2], values[match[1], match[2]]), " ".join(text.split()))
        verdict = ""
        if prediction is not None:
            right = [choice for choice in step.choices if true(choice.when)]
            if step.choices[prediction] in right:
                verdict = f"✓ As you predicted: {step.choices[prediction].text}."
            else:
                verdict = f"✗ This run says: {right[0].text}." if right else "This run does not settle it."
        return self._page("telling", text, verdict=verdict, footnote=footnote)


def _read(session: Session, keys: list[str]) -> dict[str, float | str]:
    assert session.frame is not None
    reading = Reading(session.run, session.frame)
    return {key: reading[key] for key in keys}


def _worded(name: str, value: float | str) -> str:
    if isinstance(value, str):
        return value
    if ("survival" in name or "share" in name) and not math.isnan(value):
        return percent(value)
    return figure(round(value, 1) if 1 < abs(value) < math.inf else value)
