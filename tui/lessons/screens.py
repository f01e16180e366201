"""The screens that a lesson's step names."""

from textual.screen import Screen

from ...scenarios.lessons.figures import favourite_specialist
from ...scenarios.lessons.lesson import Step
from ..screens.compare import CompareScreen
from ..screens.run import RunScreen
from ..screens.session import session_screen
from ..sessions.race import Race
from ..sessions.session import Session


def screens_for(step: Step, session: Session, race: Race | None) -> list[Screen[None]]:
    """From the back to the front: escape leads from any other screen to the dashboard."""
    if step.screen == "compare" and race:
        return [CompareScreen(race, step.chart)]
    if step.screen == "run":
        return [RunScreen(session, step.panel)]
    name, options = step.screen.replace("-", "_"), dict[str, object]()
    if name == "curves":
        name, options = "lab", {"curves": True}
    frame = session.frame
    about_specialist = frame and name == "selection" and step.until == "specialist parent"
    if frame and about_specialist and (index := favourite_specialist(frame)) is not None:
        event = int((frame.generation.selections == index).argmax())
        options = {"generation": frame.generation.number, "event": event}
    return [RunScreen(session), session_screen(name, session, **options)]
