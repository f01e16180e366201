import re

from hypothesis import given, settings
from hypothesis import strategies as st

from lexiscope.engine import push
from lexiscope.engine.explanation.diff import diff
from lexiscope.engine.population import Population
from lexiscope.engine.push.plushy import Plushy
from lexiscope.engine.push.text import parse, text
from lexiscope.scenarios import load
from lexiscope.tui.widgets.debugger.machine_view import Scrubber
from tests.engine.linear.programs import written
from tests.engine.push.programs import general_programs
from tests.reference import push as reference
from tests.tui.conftest import drive

from .helpers import after, found_with, words


@settings(max_examples=settings().max_examples // 2)
@given(general_programs, st.integers(0, 30))
def test_the_highlighted_token_starts_the_next_item(program, steps):
    state = push.run(reference.text(program), (3, 1, 2), steps)
    if state.position is not None:
        assert text(parse(reference.text(program), 3)[state.position :]).startswith(state.exec[0].removesuffix(" …"))
    assert state.position is not None or not state.exec or "exec_" in reference.text(program)


def test_push_forward_and_back_on_a_chosen_case(monkeypatch):
    async def script(pilot):
        await after(pilot, "i")
        start = words(await after(pilot, "down", "down", "down", "enter"))
        assert "Case 3 · input 3 · ✗ gives 7, not 3" in start and "step 0 of 4" in start
        assert "integer_add adds the top two integers" in words(await after(pilot, "right", "right"))
        text = words(await after(pilot, "right"))
        assert "•7" in text and "does nothing: too few integers" in text
        assert "The program has ended" in await after(pilot, "end", "right")
        assert words(await after(pilot, "left", "shift+left")) == start
        assert "step 0 of 3" in await after(pilot, "v")
        assert "Case 149" in await after(pilot, "e", "comma", "comma", "comma", "comma", "comma")

    drive(script, "change-no-simp", found_with(monkeypatch, ["(4 integer_add integer_mult)"]))


def test_a_fitted_linear_program_builds_its_output_step_by_step(monkeypatch, tmp_path):
    rows = "".join(f"{x}.5,{2 * (x + 0.5) ** 2 + 1 + (-1) ** x / 10}\n" for x in range(-10, 10))
    (tmp_path / "curve.csv").write_text("x,y\n" + rows)
    overrides = found_with(monkeypatch, [written("Sin 0 2; Square 0 1; SubmitNum 1")]) | {"program.language": "linear"}

    async def script(pilot):
        text = words(await after(pilot, "d"))
        assert "r1 = in1²" in text and "× that to the output" in text and "sin" not in text and "step 0 of 2" in text
        given = re.search(r"≈ gives (\S+), for", text)[1]
        assert f"output so far: {given}" not in text
        assert f"output so far: {given}" in await after(pilot, "end")
        assert "3 Weight " in words(await after(pilot, "x"))

    drive(script, str(tmp_path / "curve.csv"), overrides)


def founded_with(monkeypatch, genes):
    monkeypatch.setattr(Plushy, "random", lambda self, *_: Population.of([self.parse(f"({genes})")[1:-1]]))
    return {"population": 1, "stop.on_solution": False}


def test_typed_stacks_and_printed_text_show_strings_as_text(monkeypatch):
    genes = f'"[b]x[/] \x1b" string_dup print_string "{"long " * 30}end" print_string 1.5 \\newline'

    async def script(pilot):
        text = words(await after(pilot, "d"))
        assert '★ printed "" ★ integer 0 empty float 0 empty char 0 empty string 0 empty' in text
        assert "\x1b" not in text and text.count('"[b]x[/] �"') == 3
        assert 'string 2 •"[b]x[/] �" "[b]x[/] �"' in words(await after(pilot, *["right"] * 3))
        assert '★ printed •"[b]x[/] �"' in words(await after(pilot, "right"))
        text = words(await after(pilot, "end"))
        assert "★ printed …" in text and 'long end" ★ integer 0 empty float 1 1.5 char 1 •\\newline' in text

    drive(script, "psb1-replace-space-with-newline", founded_with(monkeypatch, genes))


def test_slots_and_the_verdict_on_several_outputs(monkeypatch):
    async def script(pilot):
        text = words(await after(pilot, "d"))
        assert "Case 0 · input 1 · ✓ gives 1, 0, 0, 0" in text and "★ slot 1 unset ★ slot 2 unset" in text
        assert "Case 4 · input 5 · ✗ gives 5, 0, 0, 0, not 0, 1, 0, 0" in await after(pilot, "e")
        assert "★ slot 1 5 ★ slot 2 0 ★ slot 3 0 ★ slot 4 •0 integer 2 0 5" in words(await after(pilot, "end"))

    genes = "in1 output_integer1 0 output_integer2 output_integer3 output_integer4"
    drive(script, "psb2-coin-sums", founded_with(monkeypatch, genes))


def test_typed_literals_are_single_values_in_listings_and_diffs():
    language = load("psb1-pig-latin").language
    parent, child = (language.parse(f'("( a )" \\( {it} [1 2] exec_if)') for it in ("-1.5", '""'))
    changes = diff(language, parent, child)
    assert [(word.text, word.role, changes.marks.get(word.position)) for word in changes.words[1:-1]] == [
        ('"( a )"', "value", None),
        ("\\(", "value", None),
        ("-1.5", "value", "lost"),
        ('""', "value", "added"),
        ("[1 2]", "value", None),
        ("exec_if", "control", None),
    ]


def test_linear_registers_calls_and_tags(monkeypatch):
    source = "ModuleDef 3; MakeVector 0 2 1; Inc 1; Call 0; SubmitNum 5; ModuleDef 0; Input 1 4; VecLen 0 4; Output 4 5"

    async def script(pilot):
        await after(pilot, "d")
        text = words(await after(pilot, "right"))
        assert "r1 •[-28 14" in text
        assert "line 3 Inc r0 = r0 + 1 a 0101010101010101 → r0 nearest number, 8 off holds -28" in text
        text = words(await after(pilot, *["right"] * 3))
        assert "call m2 at line 8" in text and "call main at line 4" in text and "→ r4 nearest vector" in text
        scrubber = pilot.app.screen.query_one(Scrubber)
        await pilot.click(scrubber, offset=(78, 0))
        text = words(await after(pilot))
        assert "step 7 of 7" in text and "submitted: 3" in text

    drive(script, "median-standard", found_with(monkeypatch, [written(source)]))
