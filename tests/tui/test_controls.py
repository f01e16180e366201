"""The keys that drive a run, on the dashboard."""

import asyncio
import json
import re
import threading

import pytest

from lexiscope.scenarios import Run, load
from lexiscope.scenarios.records.places import recent_runs

from .conftest import LINEAR, PUSH, drive, press, screen_text, settle


def shown(app):
    return app.screen.session.frame.generation


def headless(what, overrides, last):
    return list(load(what, overrides | {"stop.generations": last}).run(threads=1))


@pytest.mark.parametrize(("what", "overrides"), [PUSH, LINEAR])
def test_the_app_makes_the_headless_run_however_it_is_driven(what, overrides):
    async def script(pilot):
        await press(pilot, "n", "g", "7", "enter", "b", "b")
        rewound = shown(pilot.app).fingerprint
        await press(pilot, "n", "space")
        return rewound, shown(pilot.app).fingerprint

    expected = headless(what, overrides, 12)
    assert drive(script, what, overrides | {"stop.generations": 12}) == (
        expected[5].fingerprint,
        expected[12].fingerprint,
    )
    (record,) = recent_runs()
    assert json.loads((record.folder / "run.json").read_text())["fingerprint"] == expected[12].fingerprint


@pytest.mark.slow
def test_running_until_stops_at_the_first_such_generation():
    what, overrides = PUSH[0], PUSH[1] | {"sampling.scheme": "down-sampled", "stop.generations": 40}
    run = Run(load(what, overrides), threads=1)
    frames = [run.advance(thorough=True) for _ in range(41)]

    def first(after, test):
        return next(number for number in range(after + 1, 41) if test(frames[number].figures, frames[after].figures))

    async def script(pilot):
        stops = []
        await pilot.press("shift+tab", "z")
        for downs in (1, 2, 3):
            await press(pilot, "u")
            await pilot.press(*["down"] * downs)
            await press(pilot, "enter")
            stops.append((shown(pilot.app).number, screen_text(pilot.app)))
        return stops

    (best, _), (lost, _), (sweep, _) = stops = drive(script, what, overrides, (140, 40))
    assert best == first(0, lambda now, then: now["best_error"] < then["best_error"])
    assert lost == first(best, lambda now, then: now["lost_cases"] > 0)
    assert sweep == first(lost, lambda now, then: now["mrca_changes"] > then["mrca_changes"])
    loss = frames[lost].losses[-1]
    assert f"new best: total error {frames[best].figures['best_error']}" in stops[0][1]
    assert f"case {loss.case} lost: {loss.explanation}" in stops[1][1]
    assert re.search(rf"gen {sweep} +▾ .*newer common ancestor", stops[2][1])


def test_phases_show_the_generations_own_figures_and_lead_to_the_next():
    generation = headless(*LINEAR, 0)[0]

    async def script(pilot):
        texts = []
        for _ in range(5):
            await press(pilot, "N")
            texts.append(screen_text(pilot.app))
        return texts

    sample, evaluate, select, vary, following = drive(script, *LINEAR)
    assert "10 of the 100 training cases" in sample and sample.count("■") == 1 + 10
    assert f"600 errors, of which {(generation.groups[0].errors == 0).sum()} " in evaluate
    assert f"fell on {len(set(generation.selections))} of the 60" in select
    assert "60 children" in vary
    assert "1 Sample · generation 1 " in following


def test_pace_has_ends_and_shows_in_the_status_line():
    async def script(pilot):
        await pilot.press(*"-" * 9)
        await settle(pilot)
        slowest = screen_text(pilot.app)
        await pilot.press(*"+" * 9)
        return slowest, pilot.app.screen.session.pace.per_second

    slowest, fastest = drive(script, *PUSH)
    assert "paused 1/s" in slowest and fastest is None


def test_escape_cancels_slow_work_and_stays_on_the_screen():
    async def script(pilot):
        screen, begun = pilot.app.screen, threading.Event()

        def endless(progress):
            while True:
                progress(3, 12)
                begun.set()
                threading.Event().wait(0.005)

        task = screen.session.work("Digging", endless)
        begun.wait()
        screen.poll()
        await pilot.pause()
        during = screen_text(pilot.app)
        await press(pilot, "escape")
        assert task.future.cancelled() and pilot.app.screen is screen
        assert "Digging" in during and "3/12" in during and "Digging" not in screen_text(pilot.app)

    drive(script, *PUSH)


@pytest.mark.parametrize(("every", "caption"), [(20, "all 100 cases · at gen 0"), (0, "on the sample only")])
def test_errors_say_which_cases_they_rest_on(every, caption):
    what, overrides = LINEAR
    figures = Run(load(what, overrides), threads=1).advance(thorough=True).figures

    async def script(pilot):
        return screen_text(pilot.app)

    text = drive(script, what, overrides | {"measures.every": every})
    assert caption in text
    assert f"best {figures['best_error' if every else 'sample_best_error']} " in text


def test_the_mouse_works_the_footer_and_rewinds_from_a_chart():
    async def script(pilot):
        app = pilot.app
        await pilot.click("KeyBar", offset=(screen_text(app).splitlines()[-1].index("n next gen"), 0))
        await settle(pilot)
        assert shown(app).number == 1
        await pilot.click("StatusLine")
        await settle(pilot)
        assert shown(app).number == 10
        await pilot.double_click("ErrorPanel", offset=(7 + 16, 3))
        await settle(pilot)
        assert shown(app).number == 5

    drive(script, PUSH[0], PUSH[1] | {"stop.generations": 10})


def test_help_zoom_and_the_palette():
    async def script(pilot):
        app = pilot.app
        await press(pilot, "tab", "tab", "z")
        assert "Specialists" in screen_text(app) and "Diversity" not in screen_text(app)
        await press(pilot, "question_mark")
        assert "Helmuth" in screen_text(app)
        await press(pilot, "escape")
        await press(pilot, "ctrl+p")
        keys = {option.prompt.plain.split()[0] for option in app.screen.query_one("Options").options}
        assert keys >= {*"nNbgu+-fcpidwltz?q", "space", "esc", "^t"}
        await pilot.press(*"next gen")
        await press(pilot, "enter")
        assert shown(app).number == 1

    drive(script, *LINEAR)


@pytest.mark.parametrize(("keys", "expected"), [([], "gen 1/"), (["c", "enter", "x"], "generations, at 1 ")])
def test_a_step_shows_without_waiting_for_a_poll(keys, expected, monkeypatch):
    monkeypatch.setattr("lexiscope.tui.screens.base._POLL_SECONDS", 3600)

    async def script(pilot):
        await press(pilot, *keys)
        await pilot.press("n")
        async with asyncio.timeout(20):
            while expected not in screen_text(pilot.app):
                await pilot.pause(0.01)

    drive(script, *LINEAR)


def test_a_double_click_on_the_first_cell_of_an_event_rewinds():
    async def script(pilot):
        await press(pilot, "n", "shift+tab", "z")
        await pilot.double_click("EventsPanel", offset=(1, 1))
        await settle(pilot)
        return shown(pilot.app).number

    assert drive(script, *PUSH) == 0
