"""Sampling schemes and selection methods in whole runs."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexiscope.engine.generation import STREAM_VERSION
from lexiscope.engine.kernels import threads as workers
from lexiscope.engine.selection.methods import METHODS
from lexiscope.engine.selection.sampling import SCHEMES, Sampling
from lexiscope.scenarios import InputError
from tests.engine.helpers import fingerprint, short_run

# A change here means that recorded runs no longer replay: raise STREAM_VERSION with it.
PINNED_STREAM_VERSION = 1
PINNED = [
    ("smallest-standard", {}, "498828970dd2eff2"),
    ("median-down-sampled", {"seed": 2}, "7da17b738643a9c2"),
    ("grade-cohort", {}, "a7ef02de1282433a"),
    ("for-loop-index-truncated", {}, "f1f084b4bbddf5e6"),
    ("median-reduced", {"simplification.rate": 0.3}, "154590879e0cb2d8"),
]


def test_pinned_fingerprints():
    assert STREAM_VERSION == PINNED_STREAM_VERSION
    assert [(name, overrides, fingerprint(name, overrides)) for name, overrides, _ in PINNED] == PINNED


@pytest.mark.parametrize(("name", "overrides", "pinned"), PINNED)
def test_threads_change_nothing(name, overrides, pinned, monkeypatch):
    monkeypatch.setattr(workers, "_PIECE_OVERHEAD", 1)  # so that even a short run is split
    assert fingerprint(name, overrides, threads=2) == pinned


@given(st.integers(1, 20), st.integers(0, 50), st.integers(0, 50), st.integers(0, 2**40))
def test_cohorts_partition_programs_and_cases(cohorts, more_programs, more_cases, key):
    sizes = cohorts + more_programs, cohorts + more_cases
    groups = Sampling("cohort", 1 / cohorts).sample(*sizes, key, 0, None, None).groups
    assert len(groups) == cohorts
    for parts, size in zip(zip(*groups, strict=True), sizes, strict=True):
        assert sorted(np.concatenate(parts)) == list(range(size))
        assert max(map(len, parts)) - min(map(len, parts)) <= 1


@settings(max_examples=settings().max_examples // 4)
@given(
    st.sampled_from([("smallest", 100), ("median", 100), ("grade", 200), ("for-loop-index", 100)]),
    st.sampled_from(["standard", "truncated", "down-sampled", "cohort", "reduced"]),
    st.sampled_from([1, 2, 4, 10, 20]),
    st.integers(1, 3),
    st.integers(0, 3),
)
def test_counters_equal_the_papers_formula(problem, scheme, divisor, cohort_size, last):
    (name, cases), population = problem, divisor * cohort_size
    rate = None if scheme in ("standard", "truncated") else 1 / divisor
    overrides = {"population": population, "sampling.rate": rate, "stop.generations": last}
    each = cases // divisor if rate else cases
    assert short_run(f"{name}-{scheme}", overrides)[1][-1].evaluations.charged == (last + 1) * population * each


@settings(max_examples=settings().max_examples // 20)
@given(st.sampled_from(["median-standard", "change-simp-1"]), st.integers(0, 1000))
def test_a_rate_of_100_percent_is_standard_lexicase(name, seed):
    variants = [{"sampling": {"scheme": scheme, "rate": "100%"}} for scheme in SCHEMES]
    variants.append({"selection": {"method": "truncated", "depth": "100%"}})
    assert {fingerprint(name, {"seed": seed} | each) for each in variants} == {fingerprint(name, {"seed": seed})}


@pytest.mark.parametrize(("scheme", "samples"), [("reduced", 1), ("down-sampled", 5), ("cohort", 5)])
def test_only_a_reduced_sample_stays_the_same(scheme, samples):
    _, generations = short_run(f"median-{scheme}")
    assert len({tuple(generation.groups[0].cases) for generation in generations}) == samples


@pytest.mark.parametrize("scheme", [name for name, entry in SCHEMES.items() if not entry.needs_estimates])
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", ["median-standard", "change-simp-1"])
def test_every_scheme_and_method_runs_with_both_languages(name, scheme, method):
    overrides = {"sampling.scheme": scheme, "selection.method": method, "simplification.rate": 0.2, "population": 43}
    scenario, generations = short_run(name, overrides | {"stop.generations": 2})
    for generation in generations:
        errors = scenario.evaluator.errors(generation.programs, scenario.problem.training_cases)
        homes = np.full(43, -1)
        for number, group in enumerate(generation.groups):
            assert (group.errors == errors[np.ix_(group.programs, group.cases)]).all()
            homes[group.programs] = number
        first, second = generation.offspring.parents.T
        assert np.bincount(homes[first]).tolist() == [len(group.programs) for group in generation.groups]
        assert (homes[first] == homes[second])[second >= 0].all()


@pytest.mark.parametrize(
    ("name", "overrides", "shapes"),
    [
        ("median-down-sampled", {"population": 1}, {(1, 10)}),
        ("median-down-sampled", {"sampling.rate": 0.001}, {(40, 1)}),
        ("median-truncated", {"selection.depth": 0.001}, {(40, 100)}),
        ("median-cohort", {"sampling.rate": 1 / 7}, {(5, 14), (5, 15), (6, 14), (6, 15)}),
        ("median-standard", {"program": {"max_size": 1, "step_limit": 1}}, {(40, 100)}),
    ],
)
def test_tiny_settings_run(name, overrides, shapes):
    last = short_run(name, overrides)[1][-1]
    assert (last.number, {group.errors.shape for group in last.groups}) == (4, shapes)


@pytest.mark.parametrize("overrides", [{"population": 9}, {"population": 500, "sampling.rate": 0.005}])
def test_more_cohorts_than_programs_or_cases_are_refused(overrides):
    with pytest.raises(InputError, match=r"sampling\.rate"):
        short_run("median-cohort", overrides)
