"""Opening files from the start screen, its recent runs, and what the app remembers and saves."""

import re
from datetime import datetime
from pathlib import Path
from xml.etree import ElementTree

import pytest

from lexiscope.scenarios import InputError, Run, load
from lexiscope.scenarios.idle import keys_that_apply
from lexiscope.scenarios.records.places import app_runs_folder, delete_run, home
from lexiscope.tui.app import app_for
from lexiscope.tui.widgets.chrome.status import CompileClock

from .conftest import PUSH, drive, press, screen_text, settle
from .test_study import until

SMALL = {"population": 5}


def test_the_browser_says_which_columns_it_took_and_takes_others():
    Path("a/b").mkdir(parents=True)
    Path("a/b/bad.csv").write_text("x,y\n1,2,3\n")
    Path("a/b/c[b].csv").write_text("left,right,sum\n" + "".join(f"{x},{x * x},{x + x * x}\n" for x in range(9)))

    async def script(pilot):
        app = pilot.app
        await press(pilot, "o")
        await until(lambda: "types a path" in screen_text(app))
        app.screen.query_one("Input").value = "a/b"
        await press(pilot, "slash", "enter")
        await until(lambda: "c[b].csv" in screen_text(app))
        await pilot.press("enter")
        await until(lambda: "line 2 has 3 cells" in screen_text(app))
        await pilot.press("down", "enter")
        await until(lambda: "inputs left, right; output sum" in screen_text(app))
        await press(pilot, "down", "enter", "1", "enter")
        assert "input left; output sum; ignored right" in screen_text(app) and not app.sessions
        await press(pilot, "enter")
        return app.screen.session.scenario.problem.input_count

    assert drive(script, None, SMALL) == 1
    assert len([*app_runs_folder().iterdir()]) == 1, "its record alone has the chosen columns"


def test_only_runs_that_went_on_are_kept_and_one_is_deleted_after_asking():
    async def script(pilot):
        app = pilot.app
        for seed in (2, 3):
            app.open(load(PUSH[0], SMALL | {"seed": seed}))
            await settle(pilot)
            await press(pilot, "n")
        await press(pilot, "escape", "left")
        assert len(re.findall(rf"{datetime.now():%d %b} ‖ gen \d", screen_text(app))) == 2
        await press(pilot, "d", "enter")
        assert len([*app_runs_folder().iterdir()]) == 3
        await press(pilot, "d", "down", "enter")

    drive(script, PUSH[0], SMALL)
    assert [it.name for it in app_runs_folder().iterdir()] == [f"{PUSH[0]}-seed-2"]


@pytest.mark.slow
def test_the_form_shows_a_key_only_while_it_applies_and_sends_no_other():
    async def script(pilot):
        await press(pilot, "f")
        assert "last generation" in screen_text(pilot.app) and "share of the cases" not in screen_text(pilot.app)
        await press(pilot, "down", "down", "right", "down", "1")
        assert "share of the cases" in screen_text(pilot.app)
        await press(pilot, "up", "left", "enter")
        return pilot.app.screen.session.scenario.settings.sampling.rate

    assert drive(script, PUSH[0], SMALL) == load(PUSH[0]).settings.sampling.rate


@pytest.mark.parametrize(
    ("changes", "key"),
    [
        ({"selection.method": "tournament", "population": "many"}, "selection.size"),
        ({"variation.ultra": 0, "variation.mutation": 1}, "variation.padding"),
        ({"program.genome": "plushy"}, "variation.umad"),
        ({"program.language": "linear"}, "program.constants"),
    ],
)
def test_a_change_decides_whether_another_key_applies(changes, key):
    scenario = load(PUSH[0])
    assert keys_that_apply([key], scenario, changes) != keys_that_apply([key], scenario, {})


def test_deleting_spares_a_run_being_written_and_other_peoples_files():
    with Run(load(PUSH[0], SMALL), "run", 1) as run:
        run.advance()
        with pytest.raises(InputError, match="another process is writing"):
            delete_run(Path("run"))
    Path("run/notes.txt").write_text("mine")
    assert not delete_run(Path("run")) and [it.name for it in Path("run").iterdir()] == ["notes.txt"]


def test_a_picture_replaces_nothing_and_the_theme_is_remembered():
    Path("lexiscope.svg").write_text("mine")
    (home() / "preferences.json").write_text("[damaged")

    async def script(pilot):
        await press(pilot, "ctrl+t", "ctrl+g")
        await until(lambda: pilot.app._notifications)
        return next(iter(pilot.app._notifications)).message

    assert str(Path("lexiscope-2.svg").resolve()) in drive(script)
    svg = Path("lexiscope-2.svg").read_text(encoding="utf-8")
    assert "Lessons" in ElementTree.fromstring(svg).itertext() and 'url("http' not in svg
    assert Path("lexiscope.svg").read_text() == "mine" and app_for(None, {}, 1).theme == "lexiscope-light"


def test_a_compile_shows_its_share_and_its_seconds(monkeypatch):
    clock, times = CompileClock(), iter([100, 112, 113, 200])
    with monkeypatch.context() as patch:
        patch.setattr("time.monotonic", lambda: next(times))
        said = [clock.words(status) for status in ("0 of 4 parts done", "3 of 4 parts done; sampling", "", "grown")]
    assert "12 s" in said[1] and "█" * 15 + "░" * 5 in said[1]
    assert not said[2] and "0 s" in said[3] and "░" not in said[3]
