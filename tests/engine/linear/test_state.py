"""The debugger's states and the readable listing, against the plain machine."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from lexiscope.engine.linear.listing import listing
from lexiscope.engine.linear.state import state_after
from tests.reference import linear as reference
from tests.reference.linear import TASKS

from .programs import integers, problems_and_programs, scenario_of, written


def listed(source):
    language = scenario_of("median").language
    lines = listing(language.parse(written(source)), language.instructions)
    return [f"{line.position + 1} {'  ' * line.depth}{line.text}" for line in lines]


def plain_run(problem, program, inputs, steps):
    """The plain machine before each step, and at the end."""
    machine = reference.Machine(program, TASKS[problem], inputs)
    for _ in range(steps + 1):
        machine.settle()
        yield machine
        if not machine.stack:
            return
        machine.step()


def plain_selection(machine):
    top = machine.stack[-1]
    name, tags = machine.program[top.body[top.cursor]]
    kinds = (reference.KINDS | dict.fromkeys(machine.task.loads, "*")).get(name, "")
    chosen = [reference.select(tag, kind, top.working) for tag, kind in zip(tags, kinds, strict=False)]
    return None if None in chosen else chosen


@settings(max_examples=settings().max_examples // 2)
@given(problems_and_programs, st.lists(integers, min_size=5, max_size=5))
def test_every_state_equals_the_reference(case, inputs):
    (problem, program), scenario = case, scenario_of(case[0])
    codes, inputs = scenario.language.parse(reference.text(program)), inputs[: scenario.problem.input_count]
    for steps, machine in enumerate(plain_run(problem, program, inputs, 40)):
        state = state_after(scenario.language, scenario.problem, codes, inputs, steps)
        last = machine.submitted if problem == "for-loop-index" else machine.submitted[-1:] and machine.submitted[-1]
        assert (state.steps, state.submitted) == (steps, last if machine.submitted else None)
        assert [(each.is_call, each.line, each.blocks) for each in state.stack] == [
            (
                each.is_call,
                each.body[each.cursor - (each is not machine.stack[-1])],
                [(each.body[opener], passes) for opener, passes in each.blocks],
            )
            for each in machine.stack
        ]
        if machine.stack:
            top, head = machine.stack[-1], state.stack[-1].module
            banks = [state.working, state.inputs, state.outputs, state.globals]
            expected = [top.working, top.input, dict(sorted(top.output.items())), machine.globals]
            assert repr(banks).replace("-0.0", "0.0") == repr(expected).replace("-0.0", "0.0")  # NaN equals itself
            assert state.selected == plain_selection(machine)
            assert top.body[0] == (0 if head is None else (head + 1) % len(program))


def test_a_run_stops_at_the_step_limit():
    scenario = scenario_of("median")
    program = scenario.language.parse(written("Inc 0; Routine"))
    state = state_after(scenario.language, scenario.problem, program, [5, 0, 0], 1000)
    assert (state.steps, state.working[0], len(state.stack)) == (64, 37, 33)


def test_a_listing_has_modules_blocks_and_names():
    assert listed("SubmitNum 2; ModuleDef 3; Inc 1; ModuleDef 0; While 1; Call 0; Call 3; Close; Close; If 2") == [
        "2 module main",
        "3   r1 = r1 + 1",
        "4 module m2",
        "5   while r1 is not 0",
        "6     call m2, with fresh registers",
        "7     call main, with fresh registers",
        "8   end",
        "9   end the innermost block",
        "10   if r2 is not 0  # the next lines run either way",
        "1     submit r2",
    ]


def test_a_name_that_depends_on_vectors_is_marked():
    assert listed("VecLen 0 1") == ["1 no-op: VecLen has no vector"]
    assert listed("MakeVector 0 1 2; VecGet 0 2 3")[1] == "2 r3 = r2[~r2]"
    assert listed("MakeVector 0 1 2; CopyMem 2 4; VecGet 4 1 3")[2] == "3 r3 = ~r4[r1]"


@given(problems_and_programs)
def test_a_listing_never_misleads(case):
    (problem, program), scenario = case, scenario_of(case[0])
    lines = listing(scenario.language.parse(reference.text(program)), scenario.language.instructions)
    by_position = {line.position: line for line in lines}
    bodies = reference.modules(program)[1]
    assert [line.position for line in lines if line.instruction.name != "ModuleDef"] == list(np.concatenate(bodies))
    for body in bodies:
        for at, position in enumerate(body):
            if program[position].name in reference.OPENERS:
                back = (to := reference.block_exit(program, body, at)) <= at
                assert (by_position[position].note == f"else back to line {to + 1}") == back
    for machine in plain_run(problem, program, scenario.problem.training.inputs[7].tolist(), 64):
        if machine.stack:
            names = by_position[machine.stack[-1].body[machine.stack[-1].cursor]].names.values()
            for name, register in zip(names, plain_selection(machine) or [], strict=False):
                assert name == f"r{register}" or name.startswith("~")
