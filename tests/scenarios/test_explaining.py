import time

import numpy as np
import pytest
from hypothesis import given, settings

from lexiscope.scenarios import load
from lexiscope.scenarios.explaining import in_time
from tests.engine.linear.programs import problems_and_programs, scenario_of
from tests.reference import linear as reference

ENDLESS = "Inc r5\nWhile r5\nInc r7\nInc r0\nSubmitNum r0\nClose"


@pytest.mark.parametrize(
    ("text", "idle"),
    [
        ("Inc r7\nCopyMem r7 r8\nSubmitNum r0", [0, 1]),
        ("SubmitNum r0\nSubmitNum r0", [0]),
        ("SubmitNum r0\nIf r9\nSubmitNum r1\nClose\nInc r3", [1, 2, 3, 4]),
        ("TestNumLess r0 r1 r9\nSubmitNum r0\nIf r9\nSubmitNum r1\nClose", []),
        ("ModuleDef main\nSubmitNum r0\nModuleDef other\nSubmitNum r1", [2, 3]),
        (ENDLESS, [2]),
    ],
)
def test_idle_lines(text, idle):
    assert scenario_of("median").explain(text).idle == idle


def test_a_line_that_only_uses_up_steps_is_folded_though_it_cannot_be_removed():
    scenario = scenario_of("median")
    explanation = scenario.explain(ENDLESS)
    assert scenario.evaluate([ENDLESS]).outputs != scenario.evaluate([ENDLESS.replace("Inc r7\n", "")]).outputs
    assert explanation.listing.split("\n")[1:4] == ["  2 while r5 is not 0", "  3   … 1 idle", "  4   r0 = r0 + 1"]
    assert explanation.depends_on_step_limit and not scenario.explain("Inc r0\nSubmitNum r0").depends_on_step_limit


def test_idle_push_code():
    change = load("change-simp-1")
    explanation = change.explain("(1 integer_pop in 50 integer_lt exec_if (2 integer_mult) (true (true)) false)")
    assert explanation.listing == "(…2 in 50 integer_lt exec_if (2 integer_mult) …3)"
    assert explanation.idle == [1, 2, 12, 14, 17] and not explanation.depends_on_step_limit
    assert change.explain("(in exec_y integer_inc)").depends_on_step_limit


def test_code_that_only_a_validation_case_needs_is_not_idle(tmp_path):
    (tmp_path / "training.csv").write_text("input1,output1\n" + "".join(f"{n},{n}\n" for n in range(1, 60)))
    (tmp_path / "validation.csv").write_text("input1,output1\n-1,0\n70,70\n")
    scenario = load(str(tmp_path / "training.csv"), {"problem.validation": str(tmp_path / "validation.csv")})
    assert scenario.explain("(in1 0 integer_max true)").idle == [4]


@settings(max_examples=settings().max_examples // 5)
@given(problems_and_programs)
def test_all_the_idle_lines_can_go_at_once(case):
    scenario, text = scenario_of(case[0]), reference.text(case[1])
    lines = np.array(text.split("\n"), object)
    lines[scenario.explain(text).idle] = "SwapMem r3 r3"
    before, after = scenario.evaluate([text, "\n".join(lines)]).outputs
    assert before == after


def test_work_that_is_late_or_cancelled_is_left_behind():
    assert in_time(lambda: 7, 60, lambda: False) == 7
    for seconds, cancelled in [(0.01, False), (60, True)]:
        with pytest.raises(TimeoutError):
            in_time(lambda: time.sleep(1), seconds, cancelled.__bool__)


def test_a_column_may_be_named_range():
    scenario = load([{"range": n, "y": 10 * n} for n in range(5)])
    scope = {}
    exec(scenario.explain("(0 10 exec_do*times (in1 integer_max in1 integer_add))").source, scope)
    assert scope["solve"](3) == 33
