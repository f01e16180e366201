"""What `lexiscope open` takes, and the start screen."""

import errno
import json
import subprocess
import sys

import pytest

from lexiscope.scenarios import InputError, Run, library, load
from lexiscope.scenarios.arguments import shell_word
from lexiscope.tui.app import app_for
from lexiscope.tui.dialogs.fields import FormField

from .conftest import LINEAR, PUSH, drive, press, screen_text, settle

MARKUP = "[bold]x[/] <b>y</b>"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


async def text_of(pilot):
    return screen_text(pilot.app)


def recorded(folder):
    run = Run(load(LINEAR[0], LINEAR[1] | {"stop.generations": 8}), folder, 1)
    run.finish()
    return run


def test_the_start_screen_needs_no_numba():
    code = "import sys, lexiscope.tui.app as l; l.app_for(None, {}, 1).get_default_screen(); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "textual" in modules and not {"numba", "pandas"} & set(modules)


def test_a_run_left_by_quitting_is_offered_again_and_goes_on():
    async def first(pilot):
        await press(pilot, "n", "n")
        await pilot.press("q")

    async def second(pilot):
        await press(pilot, "left", "enter", "n")
        return pilot.app.screen.session.frame.generation.fingerprint

    drive(first, *PUSH)
    assert drive(second) == list(load(PUSH[0], PUSH[1] | {"stop.generations": 3}).run())[3].fingerprint


def test_a_headless_record_opens_and_rewinds(tmp_path):
    run = recorded(tmp_path / "run")

    async def script(pilot):
        await press(pilot, "g", "3", "enter", "p")
        return pilot.app.screen.session.frame.generation.fingerprint, screen_text(pilot.app)

    fingerprint, text = drive(script, "run")
    assert fingerprint == run.series.fingerprints[3]
    assert "in generation 3" in text and "rewound from 8" in text


def test_a_record_of_another_stream_version_shows_only_what_it_stores(tmp_path):
    stored = recorded(tmp_path / "run").stored_generations
    manifest = tmp_path / "run" / "run.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"stream_version": 999}))

    async def script(pilot):
        session = pilot.app.screen.session
        assert "stream version" in screen_text(pilot.app) and "Error ━ best" in screen_text(pilot.app)
        seen = []
        for key in "bnf":
            await press(pilot, key)
            seen.append(session.frame.generation.number)
        assert not session.failure and pilot.app.sessions == [session]
        return seen

    assert drive(script, "run") == [stored[max(len(stored) - 2, 0)], 8, 8]


def test_cases_open_as_a_run_and_errors_in_the_lab(tmp_path):
    (tmp_path / "double.csv").write_text("input1,output1\n" + "".join(f"{x},{2 * x}\n" for x in range(10)))
    (tmp_path / "errors.csv").write_text("program,a,b\nann,0,1\nbob,1,0\n")
    assert "20 random programs" in drive(text_of, "double.csv", {"population": 20, "program.language": "linear"})
    assert "bob" in drive(text_of, "errors.csv")


def test_a_wrong_name_is_refused_before_the_app_starts():
    with pytest.raises(InputError, match="did you mean 'median-cohort'"):
        app_for("median-cohrt", {}, 1)


def test_a_title_stays_text_wherever_it_shows():
    async def script(pilot):
        for keys in ([], ["f"], ["escape", "c", "escape"], ["escape", "escape", "left"]):
            await press(pilot, *keys)
            assert MARKUP in screen_text(pilot.app) and "\x1b" not in screen_text(pilot.app), keys

    drive(script, PUSH[0], PUSH[1] | {"title": f"{MARKUP}\x1b[31m"})


def test_a_budget_too_small_for_one_generation_is_named():
    assert "stop.evaluations: 5 is too few" in drive(text_of, PUSH[0], PUSH[1] | {"stop.evaluations": 5})


def test_a_suite_unfolds_into_its_problems_and_folds_again():
    async def script(pilot):
        shelf = pilot.app.screen.query_one("#scenarios")
        shelf.focus()
        seen = []
        for keys in (["up", "enter"], ["s"], ["enter", "down"]):
            await pilot.press(*keys)
            await settle(pilot)
            seen.append((shelf.item.source, sum(str(item.source).startswith("psb2-") for item in shelf.items)))
        return seen

    assert drive(script, None, {"population": 10}) == [("psb2/", 25), ("psb2/", 0), ("psb2-basement", 25)]


def test_a_first_click_chooses_and_a_second_opens():
    async def script(pilot):
        opened = []
        for _ in range(2):
            await pilot.click("#scenarios", offset=(3, 5))
            await settle(pilot)
            opened.append([session.scenario.name for session in pilot.app.sessions])
        return opened

    assert drive(script, None, {"population": 10}) == [[], [library.entries("scenarios")[0].name]]


def test_a_failed_write_names_the_record_and_how_to_go_on(monkeypatch):
    def full(writer, frame):
        raise OSError(errno.ENOSPC, "No space left on device")

    async def script(pilot):
        monkeypatch.setattr("lexiscope.scenarios.records.writer.RecordWriter.add", full)
        await press(pilot, "n")
        return pilot.app.screen.session

    session = drive(script, *PUSH)
    assert "No space left on device" in session.failure
    assert f"lexiscope resume {shell_word(session.run.out)}" in session.failure


def test_a_field_takes_a_path_as_windows_copies_it_and_an_empty_one_is_the_default():
    assert FormField("program.initial", "", None, ()).parse(r'"C:\temp\new.txt"') == r"C:\temp\new.txt"
    assert FormField("program.initial", "", "old.txt", ()).parse(" ") is None
