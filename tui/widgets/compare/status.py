"""The line at the top of the Compare screen."""

from textual.content import Content

from ....scenarios.inspection.numbers import compact
from ...sessions.race import Race
from ..chrome.top_line import TopLine, badge


class RaceStatus(TopLine):
    def __init__(self, race: Race) -> None:
        super().__init__()
        self._race, self._horizon = race, 0.0

    def show(self, horizon: float) -> None:
        self._horizon = horizon
        self.refresh()

    def left(self) -> Content:
        by_evaluations, at = self._race.axis == "evaluations", self._horizon
        held = f"evaluations, at {compact(at)}" if by_evaluations else f"generations, at {at:,.0f}"
        return Content.assemble((" Compare", "bold"), "   held equal: ", (held, "bold"))

    def right(self) -> Content:
        race = self._race
        if race.running:
            return badge(f"▶ racing{race.pace.suffix}", "primary")
        return badge("■ finished", "accent") if race.over else badge(f"‖ paused{race.pace.suffix}", "warning")
