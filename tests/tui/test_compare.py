"""Forks, the settings form and races."""

import asyncio
import math
import time

import pytest
from textual.widgets import Input

from lexiscope.scenarios import Run, error_function, load
from lexiscope.tui.dialogs.settings import SettingsDialog
from lexiscope.tui.sessions.race import Race

from .conftest import LINEAR, drive, press, screen_text, settle

SHORT = LINEAR[1] | {"stop.generations": 20}


async def fill(pilot, key, text):
    field = next(field for field in pilot.app.screen.query(Input) if field.name == key)
    field.value = text
    field.focus()
    await press(pilot, "enter")


def test_a_fork_goes_on_as_a_script_would_and_races_its_source():
    source = Run(load(LINEAR[0], SHORT), threads=1)
    source.finish()
    expected = source.fork(source.frame_at(3), {"sampling.scheme": "cohort"}).finish()

    async def script(pilot):
        await press(pilot, "g", "4", "enter", "b", "f")
        await pilot.press("down", "down", "right")
        await press(pilot, "enter", "c", "space")
        return [session.frame.generation.fingerprint for session in pilot.app.race.sessions], screen_text(pilot.app)

    fingerprints, text = drive(script, LINEAR[0], SHORT, (120, 30))
    assert fingerprints == [source.summary()["fingerprint"], expected["fingerprint"]]
    assert "scheme cohort (from median-down-sampled)" in text


@pytest.mark.slow
def test_the_form_names_a_bad_value_and_starts_once_it_is_mended():
    async def script(pilot):
        app = pilot.app
        await press(pilot, "s", "down", "down", "right")
        await fill(pilot, "sampling.rate", "10")
        assert isinstance(app.screen, SettingsDialog) and not app.sessions
        assert "sampling.rate: a share is from 0 to 1" in screen_text(app)
        await fill(pilot, "sampling.rate", "25%")
        return app.screen.session.scenario.settings

    settings = drive(script, None, {"population": 20})
    assert (settings.sampling.rate, settings.population) == (0.25, 20)


def test_a_race_holds_its_axis_equal():
    async def script(pilot):
        app = pilot.app
        await press(pilot, "c")
        await pilot.press(*["down"] * 4)
        await press(pilot, "enter")
        sampled, standard = app.race.sessions
        assert standard.scenario.name == "median-standard"
        app.race.play(12_000)
        await press(pilot, "v")
        assert (sampled.last_number, standard.last_number) == (19, 1)
        assert "held equal: evaluations, at 12k" in screen_text(app)
        await press(pilot, "x")
        assert "held equal: generations, at 1 " in screen_text(app)
        await press(pilot, "n")
        assert (sampled.last_number, standard.last_number) == (19, 2)
        await press(pilot, "down", "enter")
        assert app.screen.session is standard
        await press(pilot, "escape", "r")
        assert app.race.sessions == [standard]

    drive(script, *LINEAR)


def test_a_slow_race_keeps_its_pace_and_measures_every_generation():
    async def script(pilot):
        app = pilot.app
        await press(pilot, "c", "enter", *"-----")
        assert "paused 5/s" in screen_text(app)
        began = time.monotonic()
        await pilot.click("RaceStatus")
        await settle(pilot)
        assert time.monotonic() - began >= 3 / 5
        return [session.run.series.column("best_error").tolist() for session in app.race.sessions]

    for errors in drive(script, LINEAR[0], LINEAR[1] | {"stop.generations": 4}):
        assert len(errors) == 5 and all(error >= 0 for error in errors)


def test_a_pause_holds_while_the_race_waits_for_its_pace():
    async def script(pilot):
        race = pilot.app.race = Race(list(pilot.app.sessions))
        race.pace.change(-6)
        await race_one_generation(race)
        race.pause()
        made = race.sessions[0].last_number
        await asyncio.sleep(1.5 * race.pace.interval)
        assert race.sessions[0].last_number == made

    async def race_one_generation(race):
        race.play()
        while not race.sessions[0].last_number or race.sessions[0].busy:
            await asyncio.sleep(0.005)

    drive(script, *LINEAR)


def test_a_step_of_a_race_is_measured_in_full():
    async def script(pilot):
        await press(pilot, "c", "enter", "n")
        return [session.run.series.latest("best_error", 1)[0] for session in pilot.app.race.sessions]

    assert drive(script, *LINEAR) == [1, 1]


def test_the_second_chart_is_still_there_after_a_visit_to_a_run():
    async def script(pilot):
        await press(pilot, "c", "enter", "v", "enter", "escape")
        return screen_text(pilot.app)

    assert "the share that got a child" in drive(script, *LINEAR)


def standings(app):
    return [line.strip("│▸ ").split() for line in screen_text(app).splitlines() if "unsolved" in line]


def test_the_table_has_the_best_error_of_a_generation_that_was_measured_while_paused():
    async def script(pilot):
        await press(pilot, "g", "7", "enter", "f", "enter", "c")
        return standings(pilot.app), pilot.app.race.sessions[0].frame.figures["best_error"]

    rows, best = drive(script, *LINEAR)
    assert [(row[2], *row[4:7]) for row in rows] == [("7", f"{best:.0f}", "7", "unsolved")] * 2


def test_the_table_says_which_generation_an_older_best_error_is_from():
    async def script(pilot):
        await press(pilot, "c", "enter", "x")
        pilot.app.race.play(7)
        await settle(pilot)
        assert "of gen" in screen_text(pilot.app)
        return standings(pilot.app)

    rival = drive(script, *LINEAR)[1]
    assert (rival[2], rival[5]) == ("7", "0")


@pytest.mark.slow
def test_infinite_errors_are_not_said_to_be_unmeasured():
    error_function(lambda output, expected: math.inf, "hopeless")

    async def script(pilot):
        await press(pilot, "c", "enter", "n")
        return screen_text(pilot.app)

    text = drive(script, LINEAR[0], LINEAR[1] | {"problem.error": "hopeless"})
    assert text.count("Infinite so far") == 2 and "Not measured" not in text
