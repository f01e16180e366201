from hypothesis import given, settings
from hypothesis import strategies as st

from lexiscope.engine import push
from lexiscope.engine.push.text import parse, text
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
