import re
from threading import Event

import pytest
from hypothesis import given, settings

from lexiscope.engine.explanation.diff import diff
from lexiscope.engine.explanation.listings import words_of
from lexiscope.scenarios import load
from lexiscope.scenarios.formats.program_files import read_programs
from lexiscope.tui.widgets.ancestors import AncestorTable
from tests.engine.linear.programs import MEDIAN_SOLUTION, scenario_of, written
from tests.engine.push.programs import change_programs
from tests.reference import push as reference
from tests.tui.conftest import drive, settle

from .helpers import ABSOLUTE_VALUE, absolute_value, after, found_with, struck_out, words

change = load("change-no-simp").language


def test_a_linear_program_beside_its_simplified_form(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    source = written(f"Inc 7; {MEDIAN_SOLUTION}")

    async def script(pilot):
        text = await after(pilot, "i")
        result, language = pilot.app.screen.inspection.simplification, pilot.app.screen.session.scenario.language
        assert "Program 1 of generation 0, the solution" in text and "100 of 100 training, 1,000 of 1,000" in text
        assert "  3 if r9 is not 0" in text and "  4   swap r0 and r1" in text
        assert struck_out(pilot.app).startswith("removed r7 = r7 + 1")
        assert "Inc 0110100101101001" in await after(pilot, "x")
        assert "Step 2 ·" in await after(pilot, "v", "down")
        assert "✗ rejected" not in await after(pilot, "r", "y", "s", "s")
        assert pilot.app.clipboard == result.simplified.text
        for name in ("generation-0-program-1.txt", "generation-0-program-1-2.txt"):
            assert list(map(language.text, read_programs(tmp_path / name, language))) == [
                source,
                result.simplified.text,
            ]

    drive(script, "median-standard", found_with(monkeypatch, [written("SubmitNum"), source]))


@pytest.mark.parametrize(
    ("solution", "errors", "caption"),
    [
        ("training", ["0", "6"], "r hides rejected cuts"),
        ("validation", ["0", "0"], "the last form has validation error 6"),
    ],
)
def test_both_errors_are_shown_when_the_smaller_program_fails_validation(
    solution, errors, caption, monkeypatch, tmp_path
):
    cases, overrides = absolute_value(tmp_path)
    overrides |= found_with(monkeypatch, [ABSOLUTE_VALUE]) | {"stop.solution": solution, "program.genome": "tree"}

    async def script(pilot):
        return await after(pilot, "i"), await after(pilot, "v")

    forms, steps = drive(script, cases, overrides, (120, 30))
    assert re.findall(r"validation error (\d+)", forms) == errors and caption in steps


def test_ancestors_are_found_as_the_list_is_scrolled_and_a_rewind_is_followed():
    overrides = {"population": 20, "stop.generations": 70}
    generations = list(load("median-down-sampled", overrides).run(threads=1))

    async def script(pilot):
        await after(pilot, "space")
        await after(pilot, "i")
        assert "Ancestors · 60" in await after(pilot, "a")
        await after(pilot, "end")
        assert "made at random" in await after(pilot, "end")
        index = pilot.app.screen.inspection.index
        members = pilot.app.screen.query_one(AncestorTable).lineage.members
        for generation, member in zip(generations[::-1], members, strict=True):
            assert member.ancestor.program.tolist() == generation.programs[index].tolist()
            index = generation.brood.parents[index, 0]
        assert "of generation 69, the best" in await after(pilot, "b")

    drive(script, "median-down-sampled", overrides)


def test_a_search_for_ancestors_can_be_cancelled_and_taken_up_again():
    async def script(pilot):
        await after(pilot, "space")
        await after(pilot, "i")
        screen, gate = pilot.app.screen, Event()
        screen.session.ask(gate.wait)
        await pilot.press("a")
        screen.query_one(AncestorTable).lineage.cancel()
        gate.set()
        await settle(pilot)
        assert "a tries again: cancelled" in await after(pilot)
        assert "Ancestors · 3" in words(await after(pilot, "a"))

    drive(script, "change-simp-1", {"population": 10, "program.max_size": 30, "stop.generations": 3})


@settings(max_examples=settings().max_examples // 4)
@given(change_programs, change_programs)
def test_a_diff_holds_both_programs(first, second):
    parent, child = (change.parse(reference.text(program)) for program in (first, second))
    changes = diff(change, parent, child)
    for program, left_out in ((parent, "added"), (child, "lost")):
        kept = [word.text for word in changes.words if changes.marks.get(word.position) != left_out]
        assert kept == [word.text for word in words_of(change, program)]


@pytest.mark.parametrize(("exact", "marks"), [(False, ["silent", "lost", "added"]), (True, ["lost", "added"] * 2)])
def test_a_flipped_bit_that_selects_the_same_register_is_a_silent_change(exact, marks):
    language = scenario_of("median").language
    parent, child = (language.parse(written(text)) for text in ("Not 1; Inc 1; Dec 2", "Not 1; Inc 1; Dec 3"))
    child[1] ^= 1 << 16
    assert list(diff(language, parent, child, exact).marks.values()) == marks


def test_idle_code_is_folded_and_the_source_is_a_third_form(monkeypatch):
    endless = "Inc r5\nWhile r5\nInc r7\nInc r0\nSubmitNum r0\nClose"
    overrides = found_with(monkeypatch, [endless] * 2) | {"simplification.final_steps": 0}

    async def script(pilot):
        folded, unfolded = await after(pilot, "i"), await after(pilot, "h")
        assert "… 1 idle" in folded and (folded.count("r7 = r7 + 1"), unfolded.count("r7 = r7 + 1")) == (1, 2)
        assert "def solve" not in unfolded
        assert "depends on the step limit" in (text := await after(pilot, "o")) and "def solve(input1" in text
        await after(pilot, "O")
        assert "def solve" in pilot.app.clipboard and "def solve" not in await after(pilot, "o")

    drive(script, "median-standard", overrides)
