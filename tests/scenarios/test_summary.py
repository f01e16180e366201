import pytest

from lexiscope.engine.measures.monitor import Frame
from lexiscope.scenarios import load
from lexiscope.scenarios.runs.summary import summarise
from tests.engine.helpers import CHANGE_SOLUTION, founded_by

# Right on every amount but 0, where it is 1000 out; and wrong on every amount by 1.
SPECIALIST = f"({CHANGE_SOLUTION} 1 1 in integer_min integer_sub 1000 integer_mult integer_add)"
GENERALIST = f"({CHANGE_SOLUTION} 1 integer_add)"
# Right only on the first case, which puts it first in lexicographic order.
FIRST_CASE_ONLY = "(0)"


def summary_of(texts, scheme):
    _, generation = founded_by("change-no-simp", texts, {"sampling.scheme": scheme})
    return summarise(load("change-no-simp"), Frame(generation))


@pytest.mark.parametrize("scheme", ["all", "down-sampled"])
def test_the_best_program_has_the_lowest_total_error_on_all_the_cases(scheme):
    assert load("change-no-simp").evaluate([SPECIALIST]).errors == [[1000] + [0] * 149]
    (errors,) = load("change-no-simp").evaluate([FIRST_CASE_ONLY]).errors
    assert errors[0] == 0 and all(errors[1:]) and sum(errors) > 150
    summary = summary_of([FIRST_CASE_ONLY, SPECIALIST, GENERALIST], scheme)
    assert (summary["solved"], summary["best"]["total_error"]) == (False, 150)


def test_a_solution_is_reported_with_its_simplified_form():
    summary = summary_of([GENERALIST, f"({CHANGE_SOLUTION} (0 integer_add))"], "all")
    assert (summary["solved"], summary["generalised"]) == (True, None)
    assert summary["best"]["total_error"] == summary["simplified"]["total_error"] == 0
    assert summary["simplified"]["size"] < summary["best"]["size"]
