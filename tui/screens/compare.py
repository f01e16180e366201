"""Runs raced on shared charts: which is better?"""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content

from ...engine.errors import InputError
from ...scenarios.loading import changed, comparable, comparable_scenarios, same_problem
from ..dialogs.base import Menu
from ..dialogs.settings import SettingsDialog
from ..sessions.race import MOST_RUNS, Race
from ..sessions.session import Session
from ..text import printable
from ..widgets.compare import LETTERS, MEASURES, SCORES, Leaders, RaceChart, RaceStatus, Standings
from ..widgets.run.brief import Brief
from ..workspace import OpenScreen
from .base import PACE_KEYS, BaseScreen


class CompareScreen(BaseScreen):
    AUTO_FOCUS = "Standings"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "play_or_pause", "race/pause", tooltip="Race the runs, or pause them"),
        Binding("x", "switch_axis", "evals/gens", tooltip="Hold evaluations equal, or generations"),
        Binding("a", "add", "add", tooltip="Add a run to the race"),
        Binding("v", "other_chart", "chart", tooltip="Show another measure in the second chart"),
        Binding("r", "remove", "remove", tooltip="Take the chosen run out of the race"),
        Binding("n", "nudge", "next gen", tooltip="Move the race on by one generation"),
        *PACE_KEYS,
    ]

    def __init__(self, race: Race, measure: str | None = None, add: bool = False) -> None:
        """With `add`, it opens by asking for another run."""
        super().__init__()
        self.race, self._add = race, add
        self._measures = [*SCORES, *MEASURES] if race.sessions[0].scenario.problem.is_fitted else [*MEASURES]
        self._charts = [RaceChart(race, self._measures[0]), RaceChart(race, measure or self._measures[1])]
        self._standings, self._status = Standings(race), RaceStatus(race)
        self._leaders = Leaders(race)
        self._shown: object = None

    def header(self) -> ComposeResult:
        yield self._status

    def body(self) -> ComposeResult:
        yield Brief(self.race.sessions[0].scenario)
        yield Horizontal(*self._charts, id="race-charts")
        yield self._standings
        yield self._leaders

    def on_mount(self) -> None:
        if self._add and self.is_active:
            self.action_add()

    def on_screen_resume(self) -> None:
        self.poll()

    def poll(self) -> None:
        race = self.race
        versions = [(session, session.version) for session in race.sessions]
        state = versions, race.running, race.axis, race.limit, race.pace.per_second, self._charts[1].measure
        if state == self._shown or not self.is_current:
            return
        self._shown, horizon = state, race.horizon
        self._status.show(horizon)
        self._standings.show(horizon)
        self._leaders.show(horizon)
        for chart in self._charts:
            chart.show(horizon)
        failures = [session.failure for session in race.sessions if session.failure]
        hint = "" if self.lexiscope.lesson else "enter opens a run"
        self._standings.border_subtitle = Content(printable(failures[0]) if failures else hint)

    def action_play_or_pause(self) -> None:
        if self.race.running:
            self.race.pause()
        else:
            self.race.play()
        self.poll()

    def action_pace(self, steps: int) -> None:
        self.race.pace.change(steps)
        self.poll()

    def action_nudge(self) -> None:
        self.race.step()

    def action_switch_axis(self) -> None:
        self.race.switch_axis()
        self.poll()

    def action_other_chart(self) -> None:
        names, chart = self._measures[1:], self._charts[1]
        chart.measure = names[(names.index(chart.measure) + 1) % len(names)]
        self.poll()

    def _has_room(self) -> bool:
        if not (has_room := len(self.race.sessions) < MOST_RUNS):
            self.notify(f"A race holds {MOST_RUNS} runs; r removes one.")
        return has_room

    def action_add(self) -> None:
        if not self._has_room():
            return
        app, cursor = self.lexiscope, self._standings.cursor
        scenario, letter = self.race.sessions[cursor].scenario, LETTERS[cursor]
        seed = (max(session.scenario.settings.seed for session in self.race.sessions) + 1) % 2**63

        def ask_settings() -> None:
            form = SettingsDialog.for_variation(scenario, f"Run {letter} with other settings")
            form.ask(app, lambda settled: self._enter(app.start(settled.scenario)))

        options: list[tuple[Callable[[], object], str, str]] = [
            (
                lambda: self._enter(app.start(changed(scenario, {"seed": seed}))),
                "another seed",
                f"{letter} with seed {seed}",
            ),
            (ask_settings, "other settings…", f"{letter} with the changes that you make"),
        ]
        options += [
            (partial(self._enter, session), "open run", session.scenario.settings.title)
            for session in app.sessions
            if session not in self.race.sessions and not session.closing and same_problem(session.scenario, scenario)
        ]
        options += [
            (partial(self._add_built_in, entry.name), entry.name, entry.title)
            for entry in comparable_scenarios(scenario)
        ]
        Menu("Add a run", options).ask(app, lambda act: act())

    def _add_built_in(self, name: str) -> None:
        first = self.race.sessions[0].scenario
        try:
            self._enter(self.lexiscope.start(comparable(name, first, self.lexiscope.overrides)))
        except InputError as error:
            self.lexiscope.complain(error)

    def _enter(self, session: Session) -> None:
        if self._has_room():  # another menu may have been answered meanwhile
            self.race.sessions.append(session)

    def action_remove(self) -> None:
        if len(self.race.sessions) > 1:
            self.race.pause()
            del self.race.sessions[self._standings.cursor]
            self.poll()

    def on_table_chosen(self) -> None:
        self.race.pause()
        chosen = self.race.sessions[self._standings.cursor]
        self.app.post_message(OpenScreen("compare", self.race, self._charts[1].measure, place="alone"))
        self.app.post_message(OpenScreen("run", chosen))

    def action_leave(self) -> None:
        self.race.pause()
        super().action_leave()
