"""The app on a regression or a classification."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiscope.scenarios import Run, load
from lexiscope.scenarios.inspection.fits import Confusion, Scatter, fit_of, front_rows, located
from lexiscope.tui.drawing.confusion import confusion_table
from lexiscope.tui.drawing.scatter import scatter
from lexiscope.tui.themes import _inks
from tests.tui.conftest import drive, press, screen_text
from tests.tui.inspecting.helpers import after, words
from tests.tui.tables import noisy_curve, noisy_labels

SMALL = {"population": 20, "stop.generations": 5, "simplification.final_steps": 10}
INKS = _inks(*["#808080"] * 7)


def texts(lines):
    return ["".join(segment.text for segment in line) for line in lines]


def test_the_curve_is_the_program_s_output_across_the_input_s_range(tmp_path):
    scenario = load(noisy_curve(tmp_path))
    points = fit_of(scenario.evaluator, scenario.language.parse("(in1 in1 float_mult)")).figure
    x, y = points.curve
    assert (x[0], x[-1]) == (0.25, 9.75)
    assert y == pytest.approx(x * x)
    assert points.y[points.held_out].tolist() == list(scenario.problem.validation.answers)


def test_the_confusion_table_counts_answers_by_prediction(tmp_path):
    scenario = load(noisy_labels(tmp_path))
    problem = scenario.problem
    table = fit_of(scenario.evaluator, scenario.language.parse("(1)")).figure
    for counts, cases in ((table.training, problem.training), (table.held_out, problem.validation)):
        assert counts.tolist() == [[0, cases.answers.count(label), 0, 0] for label in problem.labels]


def test_each_program_of_the_front_is_found_in_its_generation(tmp_path):
    run = Run(load(noisy_curve(tmp_path), SMALL), threads=1)
    run.finish()
    for found, _, _ in front_rows(run.scenario, run.latest.generation, is_last=True):
        generation, index = located(run, found)
        assert (generation.number, generation.programs[index].tolist()) == (found.generation, found.evolved.tolist())
        assert len(found.program) == len(found.evolved)


def test_points_stand_where_their_values_are():
    points = Scatter(np.array([0.0, 5, 10, 7]), np.array([0.0, 10, 1e300, np.nan]), np.array([0, 1, 0, 0], bool), None)
    *rows, axis = texts(scatter(points, "actual", 40, 11, INKS))
    marks = {it: (y, x) for y, row in enumerate(rows) for x, it in enumerate(row) if it in "•○▴▾"}
    assert marks == {"•": (9, axis.index("0")), "○": (0, axis.index("5")), "▴": (0, 38)}
    assert [rows[0][:4], rows[9][:4]] == [" 10┤", "  0┤"]


FINITE = st.floats(allow_nan=False, allow_infinity=False)


@given(st.lists(st.tuples(FINITE, FINITE, st.floats()), min_size=1, max_size=4), st.integers(1, 60), st.integers(1, 9))
def test_any_numbers_are_drawn_within_the_panel(rows, width, height):
    x, y, outputs = np.array(sorted(rows)).T
    held_out = np.arange(len(x)) > 1
    for points in (Scatter(x, y, held_out, (x, outputs)), Scatter(x, outputs, held_out, None)):
        lines = texts(scatter(points, "x", width, height, INKS))
        assert {(len(lines), len(line)) for line in lines} <= {(height, width)}


def test_labels_that_do_not_fit_are_numbered_and_any_left_out_are_mentioned():
    counts = np.eye(12, 13, dtype=int)
    table = Confusion(tuple(f"a long label {at}" for at in range(12)), counts, counts)
    assert "part of 12 labels" in texts(confusion_table(table, 40, 20, INKS))[-1]
    assert texts(confusion_table(table, 80, 20, INKS))[1].split()[2:] == [str(at) for at in range(1, 13)]


def test_the_dashboard_shows_the_best_so_far_and_opens_the_front(tmp_path):
    async def script(pilot):
        app = pilot.app
        first = screen_text(app)
        await press(pilot, "space")
        summary = app.current.run.summary()
        best, smallest = summary["best"], summary["front"][0]
        shown = screen_text(app)
        assert f"Fit R² {best['validation_r2']:.3f} held-out, {best['r2']:.3f} training" in shown
        assert all(word in shown for word in ("hour", "demand", "○"))
        assert first.splitlines()[2] != shown.splitlines()[2]

        listed = [row.score.training for row in app.screen.query_one("FrontTable").rows]
        assert listed[::-1] == [it["r2"] for it in summary["front"]]
        assert f"Fit R² {smallest['validation_r2']:z.3f} held-out" in await after(pilot, "tab", "tab", "end")
        assert "On the front, from generation" in await after(pilot, "enter")
        assert app.screen.inspection.simplification.original.text == smallest["program"]
        await press(pilot, "escape", "tab", "i")
        assert app.screen.inspection.simplification.original.text == best["program"]
        born = app.screen.inspection.index.generation
        assert f"Ancestors · {born}" in await after(pilot, "a")
        assert f"in generation {max(born - 1, 0)} chose" in await after(pilot, "w")

    drive(script, noisy_curve(tmp_path), SMALL)


def test_a_confusion_table_shows_labels_as_text(tmp_path):
    async def script(pilot):
        assert "actual ↓ " + " ".join(pilot.app.current.scenario.problem.labels) in words(screen_text(pilot.app))

    drive(script, noisy_labels(tmp_path), SMALL)


@pytest.mark.slow
@pytest.mark.parametrize("table", [noisy_curve, noisy_labels])
@pytest.mark.parametrize(("language", "size"), [("push", (80, 24)), ("linear", (140, 40))])
def test_no_screen_calls_a_fit_unsolved(table, language, size, tmp_path):
    async def script(pilot):
        for keys in (
            "n",
            "v",
            "p v escape",
            "i v a escape",
            "d w escape escape",
            "t escape",
            "N N N N escape",
            "c enter n",
        ):
            for key in keys.split():
                assert "solved" not in await after(pilot, key)

    drive(script, table(tmp_path), SMALL | {"program.language": language}, size)
