from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiscope.engine.errors import InputError
from lexiscope.engine.measures.figures import pass_shares
from lexiscope.engine.selection import Sampling, chances
from lexiscope.engine.taxa import Taxa
from lexiscope.scenarios import Run, load
from lexiscope.scenarios.records.checkpoints import first_difference, read_checkpoint, write_checkpoint
from tests.engine.helpers import CHANGE_SOLUTION, fingerprint, founded_by, parsed, short_run
from tests.reference import taxa as reference

SCHEMES = ["down-sampled", "cohort", "informed", "individual", "ancestor-based"]
SMALL = {"population": 20, "stop.generations": 6, "stop.on_solution": False}


def estimating(scheme, rate=0.1, **more):
    return {"sampling": {"scheme": scheme, "rate": rate, "estimate": "ancestor", **more}}


@given(st.integers(1, 6), st.integers(1, 3), st.integers(0, 3), st.integers(0, 2**32))
def test_taxa_estimate_sample_and_forget_as_plain_lines_of_descent_do(cases, width, depth, seed):
    rng, taxa, living = np.random.default_rng(seed), Taxa.founded(3, width), [reference.Taxon() for _ in range(3)]
    for key in range(8):
        size = int(rng.integers(1, cases + 1))
        ran = taxa.stalest(cases, size, depth, key)
        errors = rng.choice([0, 0.5, 1, 2, 7, 9], (len(living), cases, width))
        twins = [living.index(taxon) for taxon in living]
        for taxon, own in zip(living, ran, strict=True):
            ages = np.array([taxon.staleness(case, depth) for case in range(cases)])
            assert sorted(ages[own]) == sorted(ages)[-size:]
        for taxon, own, row in zip(living, ran, errors[twins].tolist(), strict=True):
            taxon.errors |= {case: row[case] for case in np.flatnonzero(own)}
        taxa = taxa.remembering(ran, errors[twins].reshape(len(living), -1))
        assert taxa.estimates(cases, depth).tolist() == reference.estimates(living, cases, width, depth)

        parents = rng.integers(len(living), size=rng.integers(1, 5))
        unchanged = rng.random(len(parents)) < 0.4
        taxa, living = taxa.inherited(parents, unchanged, depth), reference.children(living, parents, unchanged)
        kept = reference.within_reach(living, depth)
        assert (len(taxa.parents), len(taxa.cases)) == (len(kept), sum(len(taxon.errors) for taxon in kept))


@pytest.mark.parametrize(("size", "expected"), [(1, [0, 0, 0, 0.5, 0.5]), (3, [1 / 3, 1 / 3, 1 / 3, 1, 1])])
def test_equally_stale_cases_are_equally_likely(size, expected):
    taxa = Taxa.founded(1).remembering(np.arange(5)[None] < 3, np.zeros((1, 5)))
    clones = taxa.inherited(np.zeros(4000, np.int64), np.ones(4000, np.bool_), 2)
    assert clones.stalest(5, size, 2, 1).mean(axis=0) == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize(
    ("name", "scheme"), [*(("median-standard", scheme) for scheme in SCHEMES), ("psb1-number-io", "ancestor-based")]
)
def test_a_run_selects_on_what_its_lines_measured_and_pays_only_for_that(name, scheme):
    scenario, generations = short_run(name, SMALL | estimating(scheme, depth=2))
    problem, living = scenario.problem, [reference.Taxon() for _ in range(20)]
    cases, runs = len(problem.training), 0
    for generation in generations:
        truth = scenario.evaluator.errors(generation.programs, problem.training_cases).reshape(20, cases, -1)
        ran, seen = np.empty((20, cases), np.bool_), np.empty((20, cases * problem.width))
        for group in generation.groups:
            ran[group.programs], seen[group.programs] = group.ran, group.errors
        for taxon, own, row in zip(living, ran, truth.tolist(), strict=True):
            taxon.errors |= {case: row[case] for case in np.flatnonzero(own)}
        assert seen.tolist() == reference.estimates(living, cases, problem.width, 2)
        runs += ran.sum()
        assert set(ran.sum(axis=1)) == {scenario.sampling.sample_size(cases)}
        assert generation.evaluations.search == runs + 2 * cases * (scheme == "informed")

        assert generation.errors is None
        assert generation.sample_errors == pytest.approx((truth.sum(axis=2) * ran).sum(axis=1) / ran.sum(axis=1))
        passes = np.ma.array(problem.passes(truth.reshape(20, -1)), mask=~ran)
        np.testing.assert_allclose(pass_shares(problem, generation), passes.mean(axis=0).filled(np.nan))

        parents, genomes = generation.offspring.parents[:, 0], generation.brood.genomes
        same = [np.array_equal(generation.offspring.genomes[child], genomes[it]) for child, it in enumerate(parents)]
        living = reference.children(living, parents, same)


def test_a_line_that_does_not_change_runs_every_case_before_any_again():
    generations = short_run(
        "change-no-simp", {"population": 1, "variation": {"reproduction": 1}} | estimating("ancestor-based", 0.2)
    )[1]
    assert Counter(sum(generation.groups[0].ran[0].astype(int) for generation in generations)) == {1: 150}


@pytest.mark.parametrize("scheme", SCHEMES)
def test_with_all_the_cases_there_is_nothing_to_estimate(scheme):
    assert fingerprint("median-standard", estimating(scheme, 1)) == fingerprint("median-standard")


def test_estimates_of_no_error_make_no_solution_and_unknown_errors_hide_none():
    overrides = estimating("individual", 0.01)
    evolution, first = founded_by("change-no-simp", [CHANGE_SOLUTION] * 30, overrides)
    assert first.solution and first.groups[0].errors[first.solution.index].any()

    perfect = Taxa.founded(30).remembering(np.ones((30, 150), np.bool_), np.zeros((30, 150)))
    nearly = f"({CHANGE_SOLUTION} 6 integer_min)"
    offspring = replace(first.brood, genomes=parsed(load("change-no-simp"), [nearly] * 30))
    misled = evolution.step(replace(evolution.start(), offspring=offspring, taxa=perfect))
    assert not misled.groups[0].errors.any(axis=1).all() and misled.solution is None


def test_simplification_compares_measured_errors():
    overrides = {"population": 20, "simplification.rate": 1, "simplification.steps": 20} | estimating("individual")
    scenario, (first, second, *_) = short_run("change-simp-1", overrides | {"stop.generations": 1})
    before, after = (scenario.evaluator.errors(it.programs, np.arange(150)) for it in (first, second))
    parents = first.offspring.parents[:, 0]
    assert (after == before[parents]).all() and (second.sizes < first.sizes[parents]).any()


def looking_back(errors, count, rng, context):
    shift = int(context.previous.groups[0].ran.argmax()) if context.previous else 0
    return (errors.sum(axis=1).argmin() + shift + np.arange(count) // 2) % len(errors)


@pytest.mark.parametrize(("scheme", "method"), [("cohort", "lexicase"), ("ancestor-based", looking_back)])
def test_measures_threads_checkpoints_and_forks_change_nothing(scheme, method, tmp_path):
    scenario, generations = short_run("median-standard", SMALL | estimating(scheme) | {"selection.method": method})
    run = Run(scenario, threads=2)
    frames = [run.advance(thorough=True) for _ in generations]
    write_checkpoint(tmp_path / "stored", frames[3])
    stored = read_checkpoint(tmp_path / "stored", scenario)
    assert first_difference(stored, frames[3]) is None
    ends = frames[-1].generation.fingerprint, run.fork(stored, {}).finish()["fingerprint"]
    assert set(ends) == {generations[-1].fingerprint}
    for overrides in (
        {"population": 30, "sampling.depth": 1},
        {"sampling.scheme": "all", "selection.method": "lexicase"},
    ):
        assert run.fork(stored, overrides).finish()["generation"] == 6


def test_a_program_written_into_a_fork_inherits_no_errors():
    run = Run(load("change-no-simp", SMALL | estimating("individual")), threads=1)
    generation = run.fork(run.advance(), {}, programs=[CHANGE_SOLUTION]).advance().generation
    group = generation.groups[0]
    assert (group.errors[0, group.ran[0]] == 0).all() and set(group.errors[0, ~group.ran[0]]) == {group.errors.max()}


@pytest.mark.parametrize("name", ["living", "parents", "starts", "cases", "errors"])
def test_a_checkpoint_with_impossible_taxa_is_damaged(name, tmp_path):
    run = Run(load("median-standard", SMALL | estimating("individual")), threads=1)
    frame = run.advance()
    getattr(frame.generation.next.taxa, name)[0] = -5 if name == "errors" else 10**6
    write_checkpoint(tmp_path / "stored", frame)
    with pytest.raises(InputError, match="damaged"):
        read_checkpoint(tmp_path / "stored", run.scenario)


@pytest.mark.parametrize(
    ("sampling", "complaint"),
    [
        ({"scheme": "individual", "estimate": "none"}, "needs"),
        ({"scheme": "cohort", "depth": 2}, 'no effect, as sampling.estimate is not "ancestor"'),
        ({"estimate": "ancestor"}, 'no effect, as sampling.scheme is "all"'),
        ({"scheme": "cohort", "estimate": "ancestors"}, "did you mean 'ancestor'"),
        ({"scheme": "individual", "depth": -1}, "sampling.depth"),
    ],
)
def test_settings_that_cannot_work_are_refused(sampling, complaint):
    with pytest.raises(InputError, match=complaint):
        load("median-standard", {"sampling": sampling})


def test_a_matrix_has_no_ancestors():
    with pytest.raises(InputError, match="no ancestors"):
        chances(np.eye(4), sampling=Sampling("individual", 0.5))
