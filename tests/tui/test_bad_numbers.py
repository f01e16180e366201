"""NaN and infinity never reach a chart."""

import math
import re

import numpy as np
import pytest

from lexiscope.scenarios import error_function
from lexiscope.tui.drawing.plot import Curve, plot
from lexiscope.tui.drawing.scales import Scale
from lexiscope.tui.themes import inks_of

from .conftest import PUSH, drive, press, screen_text


@pytest.mark.parametrize("bad", [math.nan, math.inf])
def test_charts_leave_bad_errors_out(bad):
    error_function(lambda output, expected: bad, "hopeless")

    def drawn(x, y, inks):
        x, y = np.array(x, float), np.array(y, float)
        return plot([Curve(x, y, inks.text, letter="A")], Scale.for_errors(y), "generation", 40, 8, inks)

    async def script(pilot):
        await press(pilot, "n")
        inks = inks_of(pilot.app)
        assert drawn([0, 1, 2, 3], [9, bad, 4, bad], inks) == drawn([0, 2], [9, 4], inks)
        return screen_text(pilot.app)

    text = drive(script, PUSH[0], {"population": 10, "problem.error": "hopeless"})
    assert "best inf" in text and not re.search(r"\bnan\b|inf┤", text, re.IGNORECASE)
