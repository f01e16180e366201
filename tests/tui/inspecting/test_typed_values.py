"""Strings, vectors, floats and several errors a case, on the screens."""

import numpy as np
import pytest
from rich.style import Style

from lexiscope.scenarios import load
from lexiscope.scenarios.inspection.numbers import short_error
from lexiscope.tui.drawing.plot import Curve, plot
from lexiscope.tui.drawing.scales import Scale
from lexiscope.tui.text import shown, shown_output
from lexiscope.tui.themes import Inks
from tests.tui.conftest import drive
from tests.tui.inspecting.helpers import after, found_with, words

TWO_OUTPUTS = "psb1-replace-space-with-newline"


@pytest.mark.parametrize(
    ("value", "kind", "text"),
    [
        (' a\n"b"\x1b', "string", r'" a\n\"b\"\u001b"'),
        ("", "printed", '""'),
        ("\n", "char", r"'\n'"),
        ("small", "label", "small"),
        (["a", ""], "vector_string", '["a", ""]'),
        ([True, False], "vector_boolean", "[true, false]"),
        ([0.1 + 0.2, 2.0], "vector_float", "[0.3, 2.0]"),
        (None, "string", "nothing"),
    ],
)
def test_a_value_is_shown_on_one_line(value, kind, text):
    assert shown(value, kind) == text


def test_a_long_output_leaves_room_for_the_next():
    assert shown_output(load(TWO_OUTPUTS).problem, ("a" * 50, 123), 12) == '"aaaaa…, 123'
    assert shown_output(load(TWO_OUTPUTS).problem, ("", None)) == '"", –'


def test_small_errors_fit_their_columns():
    assert [short_error(it) for it in (0.00012345, 1.2345e-9, 1e-120)] == ["1.2e-04", "1.2e-09", "1e-120"]
    errors, inks = np.array([0.00025, 0.0001, 0.0]), Inks(*[Style()] * len(Inks.__annotations__))
    lines = plot([Curve(np.arange(3.0), errors, Style())], Scale.for_errors(errors), "generation", 40, 12, inks)
    assert {len(line[0].text) for line in lines[:-1]} == {6}


def test_the_screens_show_strings_as_text_and_name_error_columns(monkeypatch):
    texts = [r'("[b]\n" print_string 2)', '("[/b] wrong" print_string 70)']
    overrides = found_with(monkeypatch, texts) | {"program.genome": "tree", "stop.generations": 0}

    async def script(pilot):
        keys = [["i"], ["escape", "p"], ["escape", "w"], ["escape", "l"], ["e"]]
        return [words(await after(pilot, *each)) for each in keys]

    program, population, selection, _, lab = drive(script, TWO_OUTPUTS, overrides, (120, 36))
    assert r'1 "A" "A", 1 ✗ "[b]\n", 2 4+1 same' in program and "of 100 training" in program
    assert "all 100 cases, 2 errors each" in population
    assert any(f"on case {case}{letter}." in selection for case in range(100) for letter in "ab")
    assert "sum 0a 0b 1a 1b" in lab
