"""Lessons, walked with the keys."""

import asyncio
import re
from pathlib import Path
from threading import Event

import pytest

from lexiscope.scenarios import library, load
from lexiscope.tui.app import app_for
from lexiscope.tui.lessons.player import TALLY_MARK
from lexiscope.tui.screens.start import StartScreen
from lexiscope.tui.sessions.session import Session
from lexiscope.tui.widgets.chrome.lesson_box import LessonBox

from .conftest import drive, press, screen_text, settle

QUICK = {"population": 30, "stop.generations": 4}
FIGURE = re.compile(r"(?<![\w.])(?<![A-Z]-)-?\d(?:[\d,]*\d)?(?:\.\d+)?(?:%|[kMG]\b)?")
YEAR = re.compile(r"(?:19|20)\d\d\)")


def unseen_figures(app):
    """The numbers in the lesson's words that are neither above its box nor marked as tallies."""
    page, box = app.lesson.page, app.screen.query_one(LessonBox)
    lines = screen_text(app).splitlines()
    above, inside = (
        "\n".join(lines[: box.region.y]),
        " ".join(" ".join(lines[box.region.y :]).replace("│", " ").split()),
    )
    assert page.text in inside and page.footnote in inside
    assert (TALLY_MARK in page.text) == ("other runs" in page.footnote)
    text = YEAR.sub("", re.sub(FIGURE.pattern + TALLY_MARK, "", page.text))
    return sorted(set(FIGURE.findall(text)) - set(FIGURE.findall(above)))


async def walk(pilot):
    """Answer 1 to each question. Give each step's page, the screen that it was on, and its unseen figures."""
    app, player, seen = pilot.app, pilot.app.lesson, []
    for step in player.lesson.steps:
        if step.ask:
            assert player.page.state == "asking"
            await press(pilot, "1")
            assert player.page.verdict
        assert player.page.state == "telling" and "{" not in player.page.text
        seen.append((player.page, type(app.screen).__name__, unseen_figures(app)))
        await press(pilot, "pagedown")
    assert isinstance(app.screen, StartScreen) and app.lesson is None
    if name := player.lesson.name:
        shelf = app.screen.focused
        assert f"{player.lesson.title} ✓" in screen_text(app)
        assert int(shelf.item.source[0]) == (int(name[0]) + 1) % len(shelf.items)
    assert not [session.failure for session in app.sessions if session.failure]
    return seen


def faults(seen):
    return {page.title: unseen for page, _, unseen in seen if unseen}


@pytest.mark.parametrize("name", library.names("lessons"))
def test_each_figure_of_a_lesson_is_on_its_screen_or_marked_as_a_tally(name):
    assert faults(drive(walk, name, QUICK | {"population": 6} if name == "0-first-steps" else QUICK)) == {}


@pytest.mark.slow
@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
@pytest.mark.parametrize("name", library.names("lessons"))
def test_at_full_size_a_lesson_shows_every_figure_and_settles_every_question(name, size):
    seen = drive(walk, name, size=size)
    assert faults(seen) == {}
    assert not [page for page, *_ in seen if "–" in page.text or "does not settle" in page.verdict]
    if name == "1-lexicase":
        assert "is a solution" in seen[1][0].text


def test_the_first_steps_can_be_read_and_answered_before_any_program_has_run(monkeypatch):
    compiled, begin = Event(), Session._open
    monkeypatch.setattr(Session, "_open", lambda *arguments: compiled.wait(60) and begin(*arguments))

    async def read(pilot, key, words):
        await pilot.press(key)
        for _ in range(500):
            if words in screen_text(pilot.app):
                return
            await pilot.pause(0.01)
        pytest.fail(screen_text(pilot.app))

    async def script():
        async with app_for("0-first-steps", {}, 1).run_test() as pilot:
            try:
                await read(pilot, "[", "Coins are 25")
                await read(pilot, "enter", "Question:")
                await read(pilot, "2", "✓ Right")
                await read(pilot, "enter", "(in1 5 integer_mod)")
                await read(pilot, "pagedown", "Question:")
                await read(pilot, "pagedown", "Meanwhile, “genetic programming”: Breeding")
                assert pilot.app.sessions[0].frame is None
            finally:
                compiled.set()
            await settle(pilot)
            assert "The answer is: it gives 2." in screen_text(pilot.app) and "✗" not in screen_text(pilot.app)

    asyncio.run(script())


def test_an_exercise_notices_a_program_that_passes_and_keeps_what_was_typed(tmp_path):
    (tmp_path / "mine.toml").write_text("""
        title = "Mine"
        runs.a.set = { population = 4, problem.training = [[2, 3], [7, 8], [4, 5]], program.language = "push" }
        steps = [
            { screen = "editor", program = "(in1 integer_inc integer_inc)", text = "Mend it.", passed = "Well done." },
            { screen = "curves", dials = { N = 37, chosen = "D" }, text = "There are 37 of 99." },
        ]
    """)

    async def script(pilot):
        app = pilot.app
        assert "Mend it." in screen_text(app)
        await press(pilot, "ctrl+w", "enter")
        assert "✓ It passes every case. Well done." in screen_text(app)
        await press(pilot, "]")
        assert "Mend it." in screen_text(app)
        await press(pilot, "backspace", "pagedown")
        assert re.search(r"N programs +37 +T cases +3 +▸D", screen_text(app)) and unseen_figures(app) == ["99"]
        await press(pilot, "pageup")
        assert "Well done." in screen_text(app)

    drive(script, str(tmp_path / "mine.toml"))


def test_the_palette_defines_terms():
    async def script(pilot):
        await pilot.press("ctrl+p", *"elite")
        await settle(pilot)
        assert f"elite: {library.glossary()['elite']}" in screen_text(pilot.app)

    drive(script)


def test_a_lecturers_file_asks_first_and_quotes_the_live_run(tmp_path):
    (tmp_path / "mine.toml").write_text("""
        title = "[b]Mine[/]"
        runs.a = { scenario = "change-simp-1", set = { population = 30, seed = 7 } }
        [[steps]]
        text = "Begin [i]here[/]."
        [[steps]]
        ask = "How many?"
        choices = [{ text = "none", when = "a.unique_programs = 0" }, { text = "some", when = "a.unique_programs > 0" }]
        generation = 3
        text = "There are {a.unique_programs}."
        remarks = [{ text = "Early.", when = "a.generation < 5" }, { text = "Late.", when = "a.generation >= 5" }]
    """)
    *_, third = load("change-simp-1", {"population": 30, "seed": 7, "stop.generations": 3}).run()
    told = f"✗ This run says: some. There are {third.programs.unique}. Early. "

    async def script(pilot):
        app = pilot.app
        assert "[b]Mine[/]" in screen_text(app) and "Begin [i]here[/]." in screen_text(app)
        await press(pilot, "enter", "enter")
        assert "How many?" in screen_text(app) and app.screen.session.last_number == 0
        await press(pilot, "1")
        assert told in screen_text(app) and "Late" not in screen_text(app)
        await press(pilot, "[")
        assert app.screen.session.frame.generation.number == 0
        await press(pilot, "]")
        assert told in screen_text(app) and app.screen.session.frame.generation.number == 3

    drive(script, str(tmp_path / "mine.toml"))


def test_the_example_in_the_docs_plays(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text()
    (tmp_path / "example.toml").write_text(page.split("```toml")[1].split("```")[0])
    assert [screen for _, screen, _ in drive(walk, str(tmp_path / "example.toml"), QUICK)] == [
        "RunScreen",
        "CompareScreen",
    ]
