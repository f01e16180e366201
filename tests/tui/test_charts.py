"""Charts can be read as they stand: even and round ticks, a named scale, and no line hidden."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.style import Style

from lexiscope.tui.drawing.plot import Curve, plot
from lexiscope.tui.drawing.scales import Scale, axis_end, axis_ticks
from lexiscope.tui.themes import Inks

from .conftest import PUSH, drive
from .inspecting.helpers import after

INKS = Inks(*[Style()] * 10)
RED, BLUE = Style(color="red"), Style(color="blue")


def texts(lines):
    return ["".join(segment.text for segment in line) for line in lines]


@given(st.lists(st.just(0.0) | st.floats(1e-9, 1e15), min_size=1, max_size=4), st.integers(2, 50))
def test_ticks_are_round_and_even_and_every_value_has_room(values, rows):
    axis = Scale.for_errors(np.array(values)).on(rows)
    assert np.allclose(axis.rows(np.array(axis.ticks)), axis.pitch * np.arange(len(axis.ticks)))
    assert f"{axis.ticks[1]:e}"[:8] in ("1.000000", "2.000000", "5.000000")
    placed = axis.rows(np.array(values))
    assert (len(axis.ticks) - 1) * axis.pitch < rows and placed.min() >= -1e-6 and placed.max() <= rows - 0.5 + 1e-6


@given(st.integers(0, 10**12), st.integers(0, 20))
def test_the_horizontal_axis_is_cut_into_equal_parts(last, most):
    end = axis_end(last)
    assert last <= end <= max(1.5 * last, 10) and len(set(np.diff([*axis_ticks(end, most), end]))) == 1


@pytest.mark.parametrize(("errors", "corner"), [([90, 40, 0], ""), ([1e6, 40, 0], "log")])
def test_only_a_logarithmic_axis_says_so(errors, corner):
    curve = Curve(np.arange(3.0), np.array(errors, float), RED)
    assert texts(plot([curve], Scale.for_errors(curve.y), "generation", 40, 6, INKS))[-1][:5].strip() == corner


def test_of_two_equal_lines_both_show_in_colour_and_without():
    x, y = np.arange(11.0), np.full(11, 5.0)
    lines = plot([Curve(x, y, RED), Curve(x, y, BLUE, "┄")], Scale(0, 10), "generation", 40, 6, INKS)
    strokes = {style: {*"".join(it.text for it in lines[2] if it.style == style)} for style in (RED, BLUE)}
    assert strokes[RED] and strokes[BLUE] and not strokes[RED] & strokes[BLUE]


@pytest.mark.slow
def test_the_candidates_say_how_many_programs_a_mark_is():
    async def script(pilot):
        await after(pilot, "w")
        crowd = pilot.app.screen.query_one("Crowd")
        return await after(pilot), texts(crowd.lines(*crowd.size, INKS))

    text, rows = drive(script, PUSH[0], {"population": 1000}, (80, 36))
    each = int(re.search(r"a mark is (\d+) programs", text)[1])
    assert sum(len(row.partition("┤")[2].replace(" ", "")) for row in rows) == -(-1000 // each)
    totals = [float(row.partition("┤")[0].replace(",", "")) for row in rows]
    assert totals == sorted(totals) and totals[0] < totals[-1]
