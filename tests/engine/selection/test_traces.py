import pytest

from lexiscope.engine.selection.traces import trace
from tests.engine.helpers import short_run

METHODS = [{"method": name} for name in ("lexicase", "truncated", "batch", "tournament")]
METHODS += [{"method": "epsilon", "variant": variant} for variant in ("static", "semi-dynamic", "dynamic")]


@pytest.mark.parametrize("selection", METHODS, ids=str)
@pytest.mark.parametrize("scheme", ["all", "cohort"])
def test_every_selection_s_trace_ends_with_its_real_winner(selection, scheme):
    scenario, generations = short_run(
        "change-simp-1", {"selection": selection, "sampling": {"scheme": scheme, "rate": 0.5}}
    )
    generation, sole_winners = generations[2], 0
    for event, winner in enumerate(generation.selections):
        found = trace(scenario.method, 1, generation, event)
        assert found.winner == winner and winner in found.finalists
        assert all(set(step.cases) <= set(generation.groups[found.group].cases) for step in found.steps)
        sole_winners += len(found.finalists) <= 3
    assert sole_winners > len(generation.selections) / 3


def test_each_step_keeps_the_best_of_the_pool_that_the_last_one_left():
    scenario, generations = short_run("change-no-simp")
    pool = list(range(40))
    for step in trace(scenario.method, 1, generations[1], 7).steps:
        assert step.pool.tolist() == pool
        assert step.errors.tolist() == generations[1].errors[pool, step.cases[0]].tolist()
        pool = step.pool[step.errors == step.errors.min()].tolist()
        assert step.survivors.tolist() == pool
    assert len(pool) < 40
