"""A plugin's instruction in the editor and the Debugger."""

import pytest

from lexiscope.scenarios import instruction
from tests.tui.conftest import drive, press

from .helpers import after, words
from .test_editor import burst, text_of


def halved(n: int) -> int:
    """takes [b]half[/b] of {n}"""
    return n // 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scenario", "others", "typed", "rest"),
    [("change-no-simp", "inputs", "(in1 halv", ")"), ("median-standard", "core", "halv", " r0 r1")],
)
def test_it_completes_has_help_and_steps(scenario, others, typed, rest):
    async def script(pilot):
        await press(pilot, "e")
        assert "takes [b]half[/b] of {n}" in words(await burst(pilot, *typed))
        await burst(pilot, "tab", *rest)
        assert "halved" in text_of(pilot)
        await after(pilot, "ctrl+d")
        assert "halved" in await after(pilot, *["right"] * 2 * (others == "inputs"))

    drive(script, scenario, {"program.instructions": [others, instruction(halved).__name__], "population": 10})
