"""A record whose plugin is not loaded can still be looked at, and nothing that needs the plugin ends the app."""

from lexiscope.scenarios import Run, load, plugins
from lexiscope.tui.dialogs.settings import Switcher

from .conftest import LINEAR, drive, press, screen_text


def orphaned(folder, key, function):
    Run(load(LINEAR[0], LINEAR[1] | {"stop.generations": 1, key: function}), folder, 1).finish()
    plugins._registered.clear()
    return str(folder)


def test_the_form_can_turn_away_from_the_missing_method(tmp_path):
    def first(errors, count, rng):
        return [0] * count

    async def script(pilot):
        await press(pilot, "c", "down", "enter")
        method = next(each for each in pilot.app.screen.query(Switcher) if each.name == "selection.method").focus()
        await press(pilot, "right")
        return method.value

    assert drive(script, orphaned(tmp_path / "run", "selection.method", first)) == "lexicase"


def test_the_lab_says_why_it_cannot_take_the_errors(tmp_path):
    def wrong(output, expected):
        return float(output != expected)

    async def script(pilot):
        notes = []
        pilot.app.notify = lambda text, **_: notes.append(text)
        await press(pilot, "l", "e")
        assert "Errors · 6 × 4" in screen_text(pilot.app)
        return notes

    (note,) = drive(script, orphaned(tmp_path / "run", "problem.error", wrong))
    assert "is not loaded" in note
