"""Tiny programs, tiny settings, deep nesting and users' text, on every screen that looks inside a run."""

import pytest

from lexiscope.tui.screens.family_tree import FamilyTreeScreen
from tests.engine.linear.programs import written
from tests.tui.conftest import drive

from .helpers import after, found_with

TITLE = "[bold]x[/] <b>"
TOUR = {"p": "v", "i": "v down a x", "d": "right end v full_stop", "w": "right full_stop", "t": "down"}
HEADINGS = {"p": "Error matrix", "i": "Ancestors", "d": "Next", "w": "Why program", "t": "alive in generation 1"}
slow = pytest.mark.slow


def tour(what, overrides, size=(80, 24)):
    """Each screen's text, in generation 1."""

    async def script(pilot):
        await after(pilot, "n")
        texts = {}
        for key, more in TOUR.items():
            await after(pilot, key)
            texts[key] = await after(pilot, *more.split())
            assert TITLE in texts[key] and HEADINGS[key] in texts[key] and "cannot" not in texts[key]
        assert isinstance(pilot.app.screen, FamilyTreeScreen)
        return texts

    return drive(script, what, {"title": TITLE, "stop.on_solution": False, **overrides}, size)


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("(" * 2000 + "in" + ")" * 2000, id="2000 brackets"),
        "()",
        pytest.param("7", marks=pytest.mark.slow),
        pytest.param("(() in)", marks=pytest.mark.slow),
    ],
)
def test_tiny_and_deep_push_programs(text, monkeypatch):
    overrides = found_with(monkeypatch, [text]) | {"variation": {"ultra": 0, "reproduction": 1}}
    texts = tour("change-no-simp", overrides)
    assert text[:20] in texts["i"] and "the same as its parent" in texts["i"]
    assert "had no rival" in texts["w"]


def test_a_lone_module_line(monkeypatch):
    texts = tour("grade-down-sampled", found_with(monkeypatch, [written("ModuleDef")]) | {"sampling.rate": 0.001})
    assert "step 0 of 0" in texts["d"] and "gives nothing" in texts["d"]


@pytest.mark.parametrize("language", ["linear", pytest.param("push", marks=slow)])
def test_one_case_with_a_label_that_looks_like_markup(language, tmp_path):
    (tmp_path / "cases.csv").write_text("a,b,output\n1,2,[b]{a}[/]\n")
    texts = tour(str(tmp_path / "cases.csv"), {"population": 3, "program.language": language}, (200, 50))
    assert all("[b]{a}[/]" in texts[key] for key in "id")


@slow
@pytest.mark.parametrize("size", [(20, 6), (80, 17), (130, 24), (200, 50)])
@pytest.mark.parametrize("name", ["for-loop-index-cohort", "change-simp-1"])
def test_cohorts_that_divide_nothing_at_any_size(name, size):
    async def script(pilot):
        await after(pilot, "n")
        for key, more in (TOUR | {"l": "5 v up"}).items():
            await after(pilot, key)
            await after(pilot, *more.split(), "z", "z")
            assert pilot.app.screen.focused.region.area or size[1] < 17

    drive(script, name, {"population": 23, "sampling": {"scheme": "cohort", "rate": 1 / 7}}, size)
