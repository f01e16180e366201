"""The generation loop: what it counts, when it stops and what it hands on."""

from dataclasses import replace

import numpy as np
import pytest

from lexiscope.engine.generation import Origin
from lexiscope.engine.measures.figures import basic_figures
from lexiscope.scenarios import InputError, load

from .helpers import CHANGE_SOLUTION, founded_by, short_run, texts_of

EVERY_ORIGIN = {
    "population": 120,
    "program.max_size": 12,
    "variation": {"ultra": 0.3, "mutation": 0.3, "crossover": 0.3, "reproduction": 0.1},
    "simplification": {"rate": 0.2, "steps": 3},
}


def count(generation, *origins):
    return int(np.isin(generation.brood.origins, origins).sum())


def test_copies_and_oversize_children_are_free_and_simplification_steps_are_not():
    _, generations = short_run("change-no-simp", EVERY_ORIGIN)
    search = simplification = 0
    for generation in generations:
        search += 150 * count(generation, Origin.RANDOM, Origin.ULTRA, Origin.MUTATION, Origin.CROSSOVER)
        simplification += 150 * 3 * count(generation, Origin.SIMPLIFICATION)
        assert generation.evaluations == (search, simplification, 0, 0)
    assert all(
        count(generations[1], origin) for origin in (Origin.OVERSIZE, Origin.REPRODUCTION, Origin.SIMPLIFICATION)
    )


def test_under_sampling_every_child_is_charged_and_simplification_runs_on_all_the_cases():
    _, generations = short_run("change-no-simp", EVERY_ORIGIN | {"sampling.scheme": "down-sampled"})
    simplified = sum(count(generation, Origin.SIMPLIFICATION) for generation in generations)
    assert generations[-1].evaluations[:2] == (5 * 120 * 15, simplified * (3 + 1) * 150)


def test_children_come_from_the_selected_parents():
    scenario, generations = short_run("change-no-simp", EVERY_ORIGIN)
    for generation in generations:
        offspring, parents = generation.offspring, texts_of(scenario, generation.programs)
        assert sorted(offspring.parents[offspring.parents >= 0]) == sorted(generation.selections)
        for child, origin, (first, second) in zip(
            texts_of(scenario, offspring.genomes), offspring.origins, offspring.parents, strict=True
        ):
            if origin in (Origin.OVERSIZE, Origin.REPRODUCTION):
                assert child == parents[first]
            if origin != Origin.OVERSIZE:
                assert (second >= 0) == (origin in (Origin.ULTRA, Origin.CROSSOVER))


def test_reused_errors_are_those_of_a_fresh_run():
    scenario, generations = short_run("change-no-simp", EVERY_ORIGIN)
    for generation in generations:
        assert generation.errors.tolist() == scenario.evaluate(texts_of(scenario, generation.programs)).errors


def test_operators_are_drawn_by_their_shares():
    _, (_, second) = short_run("change-simp-1", {"population": 4000, "program.max_size": 20, "stop.generations": 1})
    assert count(second, Origin.SIMPLIFICATION) == pytest.approx(400, abs=80)


def test_figures_of_a_generation():
    scenario, generations = short_run("change-simp-1")
    texts = texts_of(scenario, generations[-1].programs)
    results = scenario.evaluate(texts)
    expected = {
        "generation": 4,
        "best_error": min(results.total_errors),
        "median_error": sorted(results.total_errors)[20],
        "mean_size": sum(results.sizes) / 40,
        "unique_programs": len(set(texts)),
    }
    assert expected.items() <= basic_figures(generations[-1]).items()


@pytest.mark.parametrize(("budget", "generations"), [(6000, 1), (17_999, 2), (18_000, 3)])
def test_no_generation_starts_that_would_pass_the_budget(budget, generations):
    evolution = load("change-simp-1", {"population": 40, "stop.evaluations": budget}).evolution()
    ran = list(evolution.run())
    assert (len(ran), ran[-1].evaluations.charged) == (generations, generations * 6000)
    assert evolution.stops_after(ran[-1]) == "evaluations"


def test_a_budget_below_one_generation_is_refused():
    with pytest.raises(InputError, match=r"stop\.evaluations"):
        short_run("change-simp-1", {"stop.evaluations": 5999})


@pytest.mark.parametrize("last", [0, 3])
def test_the_last_generation_is_evaluated(last):
    _, generations = short_run("change-simp-1", {"stop.generations": last, "population": 1})
    assert [generation.number for generation in generations] == list(range(last + 1))


def test_a_solution_stops_the_run_unless_told_otherwise():
    evolution, generation = founded_by("change-no-simp", ["7", CHANGE_SOLUTION, "in"])
    assert (generation.solution.generation, generation.solution.index) == (0, 1)
    assert evolution.stops_after(generation) == "solution"
    assert replace(evolution, stop=replace(evolution.stop, on_solution=False)).stops_after(generation) is None
    assert evolution.step(generation.next).solution is generation.solution


@pytest.mark.slow
def test_simplification_solves_change_with_small_programs():
    lasts = [_last(load("change-simp-1").run(seed)) for seed in range(1, 11)]
    assert sum(last.solution is not None for last in lasts) >= 5
    assert np.mean([last.sizes.mean() for last in lasts]) == pytest.approx(31, abs=8)


@pytest.mark.slow
def test_without_simplification_programs_grow_to_hundreds_of_points():
    lasts = [_last(load("change-no-simp").run(seed)) for seed in range(1, 11)]
    assert np.mean([last.sizes.mean() for last in lasts]) >= 200


def _last(generations):
    return max(generations, key=lambda generation: generation.number)
