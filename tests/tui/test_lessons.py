"""Lessons, walked with the keys."""

from pathlib import Path

import pytest

from lexiscope.scenarios import library, load
from lexiscope.tui.screens.start import StartScreen

from .conftest import drive, press, screen_text

QUICK = {"population": 30, "stop.generations": 4}


async def walk(pilot):
    """Answer 1 to each question, and give each step's page with the screen that it was on."""
    app, player, seen = pilot.app, pilot.app.lesson, []
    for step in player.lesson.steps:
        if step.ask:
            await press(pilot, "enter")
            assert player.page.state == "asking"
            await press(pilot, "1")
            assert player.page.verdict
        assert player.page.state == "telling" and "{" not in player.page.text
        assert player.page.text[:20] in " ".join(screen_text(app).replace("│", " ").split())
        seen.append((player.page, type(app.screen).__name__))
        await press(pilot, "enter")
    assert isinstance(app.screen, StartScreen) and app.lesson is None
    assert not [session.failure for session in app.sessions if session.failure]
    return seen


@pytest.mark.parametrize("name", library.names("lessons"))
def test_a_lesson_can_be_walked_to_its_end(name):
    assert len(drive(walk, name, QUICK)) >= 5


@pytest.mark.slow
@pytest.mark.parametrize("name", library.names("lessons"))
def test_at_full_size_a_lesson_has_every_figure_and_settles_every_question(name):
    for page, _ in drive(walk, name):
        assert "–" not in page.text and "does not settle" not in page.verdict


@pytest.mark.slow
def test_the_first_lesson_opens_with_a_solution_its_program_and_its_parents_selection():
    _, (solved, _), (_, program), (_, selection), *_ = drive(walk, "1-lexicase")
    assert "found a solution" in solved.text and (program, selection) == ("ProgramScreen", "SelectionScreen")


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
        await press(pilot, "enter")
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
    assert [screen for _, screen in drive(walk, str(tmp_path / "example.toml"), QUICK)] == [
        "RunScreen",
        "CompareScreen",
    ]
