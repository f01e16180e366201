"""`context` tells a function about the run, and its `state` goes wherever the run does."""

import numpy as np
import pytest

from lexiscope.scenarios import InputError, Run, load
from lexiscope.scenarios.runs.replay import replay

SMALL = {"population": 20, "stop.generations": 5, "stop.on_solution": False, "simplification.final_steps": 0}


def remembering(errors, count, rng, context, pressure: float = 2.0):
    """Every part of the context bears on who is selected."""
    state, previous = context.state, context.previous
    state["calls"] = state.get("calls", 0) + 1
    state["mean"] = state.get("mean", np.float32(0)) + np.float32(context.sizes.mean())
    state.setdefault("wins", np.full(20, np.nan))
    inherited = previous.sizes[context.parents[:, 0]] + previous.children.max() if previous else 0
    scores = inherited + context.tree.depths[context.taxa] + context.tree.taxa_founded + state["calls"] + state["mean"]
    weights = (1 + (scores + np.nan_to_num(state["wins"][context.programs]) + context.cases[0]) % 7) ** pressure
    chosen = rng.choice(len(errors), count, p=weights / weights.sum())
    state["wins"][context.programs[chosen]] = context.generation
    return chosen


def hardest(generation, cases, rate, rng, context):
    if generation % 2 == 0:
        context.state["passed"] = context.probe([0, 1]).sum(axis=0) + rng.random(cases)
    return np.argsort(context.state["passed"])[: 3 + context.sizes[0] % 3]


def small(**keys):
    return load("change-no-simp", SMALL | {"selection.method": remembering} | keys)


def marks(run):
    run.finish()
    return run.series.fingerprints


@pytest.mark.parametrize("scheme", ["cohort", hardest])
def test_state_survives_a_resume_and_no_measure_disturbs_it(tmp_path, scheme):
    keys = {"sampling.scheme": scheme, "sampling.rate": 0.5, "selection.pressure": 3, "stop.evaluations": 10**6}
    whole = Run(small(**keys, **{"measures.every": 1}), threads=1)
    expected = marks(whole)
    assert whole.latest.generation.next.history.state["calls"] == (12 if scheme == "cohort" else 6)
    unmeasured = {"measures.phylogeny": False, "measures.specialists": False, "stop.generations": 2}
    Run(small(**keys, **unmeasured), tmp_path, 1).finish()
    run = Run.open(tmp_path, 1, {"stop.generations": 5})
    run.trace(run.frame_at(1).generation, 0)
    assert marks(run) == expected
    assert type(run.latest.generation.next.history.state["mean"]) is np.float32
    assert replay(Run.open(tmp_path, 1)) is None
    assert marks(run.fork(run.frame_at(3), {})) == expected


def test_a_stored_generation_is_measured_as_it_was_live(tmp_path):
    run = Run(small(**{"measures.rare_share": 0.5, "stop.generations": 1}), tmp_path, 1)
    run.finish()
    opened = Run.open(tmp_path, 1)
    live, stored = (each.examine(each.latest).specialists for each in (run, opened))
    assert live.own is not None and (live.own, live.expected) == (stored.own, stored.expected)


def test_step_is_a_function_of_the_state():
    evolution = small().evolution(threads=1)
    first = evolution.step(evolution.start())
    once, again = evolution.step(first.next), evolution.step(first.next, first)
    assert once.selections.tolist() == again.selections.tolist()
    assert (first.next.history.state["calls"], once.next.history.previous.history) == (1, None)


def test_the_context_describes_the_group():
    seen = []

    def watching(errors, count, rng, context):
        seen.append(context)
        return rng.integers(len(errors), size=count)

    keys = {"selection.method": watching, "sampling.scheme": "cohort", "sampling.rate": 0.5, "stop.generations": 1}
    first, second = small(**keys).run(threads=1)
    context, group = seen[-1], second.groups[-1]
    assert (seen[0].previous, context.generation, context.previous.fingerprint) == (None, 1, first.fingerprint)
    assert (context.programs.tolist(), context.cases.tolist()) == (group.programs.tolist(), group.cases.tolist())
    assert context.sizes.tolist() == second.sizes[group.programs].tolist()
    assert context.parents.tolist() == first.offspring.parents[group.programs].tolist()


def test_with_estimates_each_program_can_have_its_own_sample(tmp_path):
    def own(generation, cases, rate, rng, context):
        return [[program, 149 - generation] for program in context.programs]

    keys = {"sampling.scheme": own, "sampling.estimate": "ancestor", "stop.generations": 1}
    run = Run(small(**keys), tmp_path, 1)
    assert run.finish()["evaluations"]["search"] == 2 * 20 * 2
    assert [np.flatnonzero(row).tolist() for row in run.latest.generation.groups[0].ran] == [
        [n, 148] for n in range(20)
    ]
    assert replay(Run.open(tmp_path, 1)) is None
    for samples, message in (([[0]] * 19, "gave 19 samples for 20 programs"), ([[0]] * 19 + [[]], "case numbers")):
        with pytest.raises(InputError, match=message):
            next(small(**keys | {"sampling.scheme": lambda *given, samples=samples: samples}).run(threads=1))


def test_a_probe_is_charged():
    (first,) = small(**{"sampling.scheme": hardest, "stop.generations": 0}).run(threads=1)
    assert first.evaluations.search == 20 * len(first.groups[0].cases) + 2 * 150


def test_a_fork_can_take_up_a_function_with_context(tmp_path):
    source = Run(load("change-no-simp", SMALL | {"stop.generations": 1}), threads=1)
    source.finish()
    source.fork(source.latest, {"selection.method": remembering, "stop.generations": 3}, tmp_path).finish()
    assert replay(Run.open(tmp_path, 1)) is None


def test_state_that_suits_only_the_run_s_own_scheme_leaves_the_others_unmeasured():
    def by_case(errors, count, rng, context):
        context.state["total"] = context.state.get("total", 0) + errors.min(axis=0)
        return rng.integers(len(errors), size=count)

    run = Run(small(**{"selection.method": by_case, "measures.rare_share": 0.5, "stop.generations": 1}), threads=1)
    run.finish()
    assert list(run.latest.specialists.expected) == ["all"]


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda context: context.state.update(a=[1]), r"line \d+, left a list in context\.state\['a'\]"),
        (lambda context: context.state.update(a=np.array(["x"])), "left an array of <U1"),
        (lambda context: context.state.update(a=2**70), "beyond 64 bits"),
        (lambda context: context.state.update({1: 1}), "keys must be text"),
        (lambda context: context.previous and context.previous.sizes.fill(0), r"line \d+: ValueError: .*read-only"),
        (lambda context: context.probe([0]), "only a sampling scheme can probe"),
    ],
)
def test_what_cannot_be_kept_or_done_is_named(act, message):
    def faulty(errors, count, rng, context):
        act(context)
        return [0] * count

    with pytest.raises(InputError, match=rf"'faulty-\w+' in test_plugin_context\.py.*{message}"):
        list(small(**{"selection.method": faulty}).run(threads=1))


def test_an_error_function_knows_only_its_case():
    (first,) = small(**{"problem.error": lambda got, wanted, context: context.cases[0], "stop.generations": 0}).run()
    assert first.errors[0].tolist() == list(range(150))
    with pytest.raises(InputError, match="an error may not depend on 'generation'"):
        next(small(**{"problem.error": lambda got, wanted, context: context.generation}).run())


@pytest.mark.parametrize("name", ["change-no-simp", "psb1-replace-space-with-newline"])
def test_columns_name_the_same_errors_whatever_the_sample(name):
    seen = []

    def watching(errors, count, rng, context):
        seen.append((errors, context.programs, context.columns, context.case_count, context.column_count))
        return rng.integers(len(errors), size=count)

    keys = {"selection.method": watching, "sampling.scheme": "down-sampled", "sampling.rate": 0.2}
    scenario = load(name, SMALL | keys)
    generation = next(iter(scenario.run()))
    whole = scenario.evaluator.errors(generation.programs, scenario.problem.training_cases)
    errors, programs, columns, *counts = seen[0]
    assert counts == [len(scenario.problem.training), whole.shape[1]] and len(columns) < whole.shape[1]
    assert np.array_equal(errors, whole[programs][:, columns])
