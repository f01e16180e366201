from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lexiscope.engine.evaluation import totals
from lexiscope.engine.problems.problem import Metric
from lexiscope.scenarios import Scenario
from tests.engine.helpers import general_push
from tests.reference.scoring import list_error

lengths = st.integers(0, 8) | st.sampled_from([63, 64, 65, 127, 128, 129, 200])


@given(lengths, lengths, lengths, st.integers(2, 9), st.integers(0, 2**32))
def test_a_list_is_scored_by_edit_distance_over_the_longer_length(common, extra, missing, symbols, seed):
    rng = np.random.default_rng(seed)
    start, *ends = (rng.integers(-1, symbols - 1, size).tolist() for size in (common % 70, extra, missing))
    output, answer = (start + end for end in ends)
    base = general_push("list", 1000)
    scenario = Scenario(
        "lists", base.settings, replace(base.problem, error=Metric.LEVENSHTEIN, answer=lambda *_: answer)
    )
    results = scenario.evaluate([f"({' '.join(f'{item} print_integer' for item in output)})"], [(0, 0, 0)])
    assert (results.outputs, results.errors) == ([[output]], [[list_error(output, answer)]])


def test_totals_are_exact_beyond_the_precision_of_a_double():
    assert totals(np.array([[2.0**53, 1.0], [2.0**53, 0.0]])).tolist() == [2**53 + 1, 2**53]
