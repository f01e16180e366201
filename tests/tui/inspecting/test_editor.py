"""The editor."""

import asyncio
import threading
from pathlib import Path

import pytest
from textual import events

from lexiscope.engine.errors import InputError
from lexiscope.engine.generation import Origin
from lexiscope.scenarios.inspection.editing import Completer, Trial
from lexiscope.scenarios.loading import load
from lexiscope.scenarios.records.places import home
from lexiscope.tui.app import editor_for
from tests.tui.conftest import LINEAR, PUSH, drive, press, screen_text, settle

from .helpers import after

TWO = "# mine\n(in1 1 integer_add)\n\n(in1 exec_noop exec_noop)\n# the end\n"


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("same.csv").write_text("input1,output1\n1,1\n2,2\n3,3\n")
    Path("two.txt").write_text(TWO)
    return Path("two.txt")


def edit(script, file):
    async def run():
        async with editor_for(str(file), "same.csv", {"population": 10, "problem.holdout": 0}, 1).run_test() as pilot:
            await settle(pilot)
            await script(pilot)

    asyncio.run(run())


async def burst(pilot, *keys):
    """Keys that come faster than the app can take them."""
    for key in keys:
        pilot.app.post_message(events.Key(key, key if len(key) == 1 else None))
    await pilot.pause()
    await settle(pilot)
    return screen_text(pilot.app)


def text_of(pilot):
    return pilot.app.screen.query_one("ProgramText").text


def test_typing_completing_and_forking():
    async def script(pilot):
        await press(pilot, "e")
        assert "line 1: unknown instruction 'qfn'" in await burst(pilot, *"(qfn)")
        assert "multiplies the top two integers" in await burst(pilot, *["backspace"] * 4, *"in1 7 mult")
        assert "Cases · passes" in await burst(pilot, "tab", ")")
        assert text_of(pilot) == "(in1 7 integer_mult)"
        assert "From the editor" in await after(pilot, "ctrl+d")
        await press(pilot, "escape", "ctrl+f", "enter", "n")
        session = pilot.app.current
        generation = session.frame.generation
        assert generation.brood.origins[0] == Origin.WRITTEN
        assert session.scenario.language.text(generation.programs[0]) == "(in1 7 integer_mult)"
        assert [path.read_text() for path in home().glob("drafts/*/*")] == ["(in1 7 integer_mult)"]

    drive(script, *PUSH)


def test_only_the_program_at_the_cursor_is_simplified(file):
    async def script(pilot):
        assert "passes 0 of 3" in screen_text(pilot.app)
        shown = await burst(pilot, "down", "down", "down")
        assert "passes 3 of 3" in shown
        assert "program 2 of 2" in shown
        await press(pilot, "ctrl+r", "ctrl+s")
        assert file.read_text() == TWO.replace(" exec_noop", "")
        await press(pilot, "ctrl+z")
        assert text_of(pilot) == TWO
        file.write_text("changed elsewhere")
        assert "two.txt has changed on disk" in await after(pilot, "ctrl+s")
        await press(pilot, "enter")
        assert "same.csv already exists" in await burst(pilot, *"same.csv", "enter")
        await press(pilot, "escape")
        assert "The text is not saved" in await after(pilot, "escape")
        await press(pilot, "escape")
        await pilot.app.action_quit()

    edit(script, file)
    assert (file.read_text(), Path("same.csv").read_text()[:6]) == ("changed elsewhere", "input1")
    assert [path.read_text() for path in home().glob("drafts/*/*")] == [TWO]


@pytest.mark.slow
def test_a_slow_program_does_not_hold_up_keys(file, monkeypatch):
    released, real, tried = threading.Event(), Trial.of, []

    def slowly(scenario, program):
        tried.append(scenario.language.text(program))
        assert released.wait(60)
        return real(scenario, program)

    async def script(pilot):
        monkeypatch.setattr(Trial, "of", slowly)
        await pilot.press("down", "right", "1", "space", "2", "space")
        assert "(1 2 in1" in screen_text(pilot.app)
        released.set()
        await settle(pilot)
        assert pilot.app.screen.trial.form.text == tried[-1] == "(1 2 in1 1 integer_add)"
        assert len(tried) <= 2

    edit(script, file)


@pytest.mark.slow
def test_a_linear_program_opens_in_either_form():
    async def script(pilot):
        await press(pilot, "i")
        inspection = pilot.app.screen.inspection
        result = inspection.simplification
        for key, form in (("E", result.original), ("e", result.simplified)):
            await press(pilot, key)
            assert (pilot.app.screen.trial.form.size, pilot.app.screen.trial.form.total_error) == (
                form.size,
                form.total_error,
            )
            shown = await after(pilot, "ctrl+o")
            assert "def solve" in shown or "No source: " in shown
            await press(pilot, "escape")
        assert not list(home().glob("drafts/*"))

    drive(script, *LINEAR)


@pytest.mark.slow
def test_the_debugger_shows_the_stacks_that_a_typed_program_needs(file):
    async def script(pilot):
        await press(pilot, "ctrl+d", "end")
        assert pilot.app.screen.query("TypedStacks")
        assert '"cba"' in screen_text(pilot.app)

    file.write_text('("abc" string_reverse in1)')
    edit(script, file)


def test_strings_and_comments_are_not_completed():
    completer = Completer(load("change-simp-1").language)
    assert completer.hint("(integer_mu", 11).entries[0].name == "integer_mult"
    assert not any(completer.hint(line, len(line)).typed for line in ('("a mult', "(; mult", "(1", "(mult "))


def test_what_cannot_be_opened_is_named(file):
    with pytest.raises(InputError, match=r"missing\.txt"):
        editor_for("missing.txt", "same.csv", {}, 1)
    with pytest.raises(InputError, match="is not a scenario"):
        editor_for("two.txt", "1-lexicase", {}, 1)
