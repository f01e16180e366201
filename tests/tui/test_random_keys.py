"""Seeded storms of keys, clicks and resizes, which do not wait for the engine. Nothing may raise."""

import random
import re

import pytest
from textual import events
from textual.keys import _character_to_key

from lexiscope.tui.app import Lexiscope

from .conftest import LINEAR, PUSH, drive, screen_text, settle

KEYS = [
    *"nnNNbbguu+-fcpidwltz?svrxayem.,/[]0123",
    *["space", "tab", "shift+tab", "up", "down", "left", "right", "home", "end", "pagedown", "backspace", "ctrl+t"],
    "ctrl+p",
    *["enter"] * 5,
    *["escape"] * 7,
]
SIZES = [(80, 24), (80, 24), (200, 50), (130, 36), (60, 15), (20, 6), (3, 2)]
SHORT = {"stop.generations": 30}
SCENARIOS = {
    "push": (PUSH[0], PUSH[1] | SHORT),
    "linear": (LINEAR[0], LINEAR[1] | SHORT),
    "cohorts that divide nothing": ("grade-cohort", {"population": 10, "sampling.rate": 1 / 7} | SHORT),
    "one program of one point": ("change-simp-1", {"population": 1, "program.max_size": 1} | SHORT),
    "a rate that rounds to no case": ("for-loop-index-down-sampled", {"population": 2, "sampling.rate": 1e-6} | SHORT),
    "one case": ("one.csv", {"population": 3, "program.language": "linear", "problem.holdout": 0} | SHORT),
    "no measures": (
        "median-reduced",
        {"population": 5, "measures": {"every": 0, "specialists": False, "diversity": False, "phylogeny": False}}
        | SHORT,
    ),
    "a lesson": ("1-lexicase", {"population": 20} | SHORT),
}


@pytest.fixture(autouse=True)
def harmless(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "one.csv").write_text("input1,output1\n3,6\n")
    monkeypatch.setattr(Lexiscope, "action_quit", lambda *_: None)


def storm(scenario, seed, count):
    rng, visited = random.Random(seed), set()

    async def script(pilot):
        app = pilot.app
        for _ in range(count):
            draw = rng.random()
            if draw < 0.03:
                await pilot.resize_terminal(*rng.choice(SIZES))
            elif draw < 0.08:
                await pilot.click(offset=(rng.randrange(app.size.width), rng.randrange(app.size.height)), times=2)
            else:
                key = rng.choice(KEYS)
                app.post_message(events.Key(*named(key)))
                await pilot.pause(0)
            visited.add(type(app.screen).__name__)
            print(round(draw, 2), draw >= 0.08 and key, type(app.screen).__name__)  # a seed cannot replay the timing
            # The engine's thread turns an exception into a message.
            assert not re.search(r"[A-Z]\w+Error: .*", screen_text(app)), screen_text(app)
        app.pause_all()
        await settle(pilot)
        assert not [session.failure for session in app.sessions if session.failure and "Error:" in session.failure]

    drive(script, *SCENARIOS[scenario])
    return visited


def named(key):
    """The key's name and character, as a terminal's driver gives them."""
    return (_character_to_key(key), key) if len(key) == 1 else (key, " " if key == "space" else None)


@pytest.mark.parametrize("scenario", ["linear", "one program of one point"])
def test_a_short_storm(scenario):
    assert len(storm(scenario, 1, 60)) >= 4


@pytest.mark.slow
@pytest.mark.parametrize("scenario", list(SCENARIOS)[2:7])
def test_tiny_settings_show_on_the_dashboard_and_in_every_phase(scenario):
    async def script(pilot):
        await pilot.press("n", *"NNNN")
        await settle(pilot)
        assert not pilot.app.screen.session.failure
        return screen_text(pilot.app)

    assert "The parents made" in drive(script, *SCENARIOS[scenario], size=(130, 36))


@pytest.mark.slow
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_long_storm(scenario):
    assert len(storm(scenario, scenario, 1000)) >= 12
