"""What a screen says is so: its numbers, its keys, and who made a generation."""

import asyncio

from rich.segment import Segment
from rich.style import Style

from lexiscope.scenarios import Run, load
from lexiscope.tui.drawing.lines import strip_of
from tests.engine.linear.programs import written

from .conftest import LINEAR, PUSH, drive, screen_text, settle
from .inspecting.helpers import after, found_with, words


def test_a_line_that_is_cut_shows_it():
    line = [Segment("r9 "), Segment("159  ")]
    assert [strip_of(line, width, Style()).text for width in (4, 5, 6, 9)] == ["r9 …", "r9 1…", "r9 159", "r9 159   "]


def test_the_debugger_after_shrinking_is_as_if_opened_small(monkeypatch):
    async def script(pilot):
        await after(pilot, "d")
        await after(pilot, "right")
        await pilot.resize_terminal(80, 24)
        return await after(pilot)

    overrides = found_with(monkeypatch, [written("LoadNum3 9; Inc 9")])
    shrunk, small = (drive(script, "median-standard", overrides, size) for size in [(120, 36), (80, 24)])
    assert shrunk == small and "r9 •59" in shrunk


def test_the_footer_tells_a_step_of_the_program_from_a_generation():
    async def script(pilot):
        footer = (await after(pilot, "d")).splitlines()[-1]
        assert "space evolve  n next gen  ←→ step" in footer
        assert "gen 1/" in await after(pilot, "n")

    drive(script, *PUSH)


def test_a_forks_first_generation_is_credited_to_its_source():
    async def script(pilot):
        await after(pilot, "n")
        session = pilot.app.current
        pilot.app.fork(session, session.frame, {"selection.method": "tournament", "sampling.scheme": "cohort"})
        text = words(await after(pilot))
        assert "made before the fork, with sampling.scheme = down-sampled, selection.method = lexicase" in text
        assert "cohort ◂" not in text
        assert "lexicase selection, made before the fork" in await after(pilot, "w")
        text = await after(pilot, "n")
        assert "lexicase selection, made before the fork" in text and "Generation 1 was made" not in text
        text = await after(pilot, "n")
        assert "tournament selection" in text and "before the fork" not in text

    drive(script, *LINEAR)


def test_a_forks_first_generation_is_measured_as_its_source_made_it():
    run = Run(load(*PUSH))
    frame = [run.advance() for _ in range(4)][-1]
    fork = run.fork(frame, {"selection.method": "tournament"})
    assert fork.examine(fork.latest).figures["expected_survival"] == run.examine(frame).figures["expected_survival"]


def test_recent_runs_keep_up_with_the_open_ones(monkeypatch):
    async def script(pilot):
        await after(pilot, "n", "n")
        assert "gen 2 ·" in await after(pilot, "escape")
        pilot.app.current.step()
        async with asyncio.timeout(30):
            while "gen 3 ·" not in screen_text(pilot.app):
                await settle(pilot)

    monkeypatch.setattr("lexiscope.tui.screens.start._REFRESH_SECONDS", 0.05)
    drive(script, *PUSH)
