import numpy as np
import pytest

from lexiscope.scenarios.formats.matrices import read_matrix
from lexiscope.scenarios.inspection.numbers import chance
from lexiscope.tui.screens.lab import LabScreen
from lexiscope.tui.widgets.lab.matrix_editor import MatrixEditor
from tests.tui.conftest import LINEAR, drive, settle

from .helpers import after, words


@pytest.fixture(autouse=True)
def quick_estimates(monkeypatch):
    monkeypatch.setattr("lexiscope.tui.screens.lab._EFFORTS", [0.03])


async def open_lab(pilot, **options):
    await pilot.app.push_screen(LabScreen(None, **options))
    return words(await after(pilot))


def matrix(pilot):
    return pilot.app.screen.query_one(MatrixEditor).matrix


async def fill(pilot, *values):
    for field, value in zip(pilot.app.screen.fields.values(), values, strict=False):
        field.value = value
    await pilot.press("enter")
    await pilot.pause()


def test_chances_follow_typing_and_undo_with_no_run():
    async def script(pilot):
        start = await open_lab(pilot)
        assert "exact exact exact ≈ ±" in start and "F 27 9 9 9 0 25% 82%" in start
        assert "▸ 8% 41%" in words(await after(pilot, "0"))  # case 0 first, and then case 3
        await after(pilot, "full_stop", "2", "5", "backspace", "right", "1", "2")
        assert matrix(pilot).errors[0].tolist() == [0.2, 12, 1, 1]
        await after(pilot, "a", "A", "up", "x")
        assert (matrix(pilot).programs, matrix(pilot).errors.shape) == (list("ABCDEG"), (6, 5))
        await after(pilot, *"uuuuuu", "home", *["left"] * 4)
        assert words(await after(pilot)) == start
        await after(pilot, "m")
        assert "tournament of 7" in await after(pilot, "end", *["up"] * 3, "enter")
        assert "too few" in await after(pilot, "r", "end", "enter")

    drive(script)


def test_the_generated_specialist_survives_as_the_equations_say():
    async def script(pilot):
        await open_lab(pilot)
        await after(pilot, "g")
        await fill(pilot, "none")
        assert "programs: should be a whole number" in await after(pilot)
        await fill(pilot, "6", "10")
        await after(pilot, "r")
        assert "▸ 10% 47% 10% 20%" in words(await after(pilot, *["down"] * 4, "enter"))
        text = words(await after(pilot, "v"))
        assert all(line in text for line in ("all 64.2%", "down-sampled 10.0%", "cohort 7.5%"))
        text = words(await after(pilot, "down", "right", "down", "right", "6"))
        assert "all 46.9%" in text and "down-sampled 19.7%" in text
        assert "D may not exceed N" in await after(pilot, "left", "up")

    drive(script)


def test_files_are_loaded_as_text_and_saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "odd.csv").write_text("name,[b]x[/],<b>\n[bold]x[/],nan,1\n=1+1,inf,0\n")
    (tmp_path / "bare.csv").write_text("0,1,2\n5,5,5\n")

    async def script(pilot):
        await open_lab(pilot)
        await after(pilot, "o")
        await fill(pilot, "absent.csv")
        assert "absent.csv" in await after(pilot)
        await fill(pilot, "odd.csv")
        assert "[bold]x[/], [b]x[/]" in await after(pilot)
        await after(pilot, "s", "s", "o")
        saved = read_matrix(tmp_path / "errors-2.csv")
        assert np.array_equal(saved.errors, [[np.nan, 1], [np.inf, 0]], equal_nan=True)
        await fill(pilot, "bare.csv")
        assert "What is the first row?" in await after(pilot)
        await after(pilot, "down", "enter")
        assert matrix(pilot).errors.tolist() == [[0, 1, 2], [5, 5, 5]]

    drive(script)


@pytest.mark.slow
def test_a_runs_errors_can_be_taken_and_a_cell_clicked():
    async def script(pilot):
        await after(pilot, "l")
        await after(pilot, "e")
        assert (matrix(pilot).errors == pilot.app.screen.session.frame.errors).all()
        await pilot.click(MatrixEditor, offset=(15, 6))
        await settle(pilot)
        assert "2, case 1:" in await after(pilot)

    drive(script, *LINEAR)


@pytest.mark.parametrize(("share", "text"), [(0, "·"), (0.001, "<1%"), (0.5, "50%"), (0.999, ">99%"), (1, "100%")])
def test_rounding_never_makes_a_chance_certain(share, text):
    assert chance(share, 0) == text
