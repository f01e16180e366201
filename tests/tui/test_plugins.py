"""Plugins' parameters in the form, and their measures on the dashboard."""

from typing import Literal

import pytest

from lexiscope.scenarios import measure, selection_method

from .conftest import LINEAR, drive, press, screen_text


@pytest.mark.slow
def test_a_fork_chooses_a_method_and_its_parameters_and_the_panel_follows():
    @selection_method
    def nth(errors, count, rng, row: int = 1, end: Literal["first", "last"] = "first"):
        return [row if end == "first" else len(errors) - 1 - row] * count

    @measure
    def winner(generation):
        return generation.selections[0]

    async def script(pilot):
        await press(pilot, "f")
        fields = {each.name: each for each in pilot.app.screen.query("Input, Switcher")}
        assert fields["selection.row"].value == "1"
        for key in ("selection.method", "selection.end"):
            fields[key].focus()
            await press(pilot, "left")
        fields["selection.row"].value = "3"
        await press(pilot, "enter", "n")
        text, panel = screen_text(pilot.app), pilot.app.screen.query_one("MeasuresPanel").focus()
        await press(pilot, "z")
        assert panel.size.height > 15
        return text

    text = drive(script, LINEAR[0], LINEAR[1] | {"measures.extra": ["winner"]})
    assert "Measures" in text and next(line for line in text.splitlines() if "winner" in line).split()[2] == "56"
