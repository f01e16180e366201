import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexiscope.engine import push
from lexiscope.engine.fitting.front import unbeaten
from lexiscope.engine.fitting.weights import fitted
from lexiscope.engine.population import Population
from lexiscope.engine.problems.decimals import decimal_near, decimal_of, decimal_value
from lexiscope.engine.variation.tuning import tuned
from lexiscope.scenarios import load

RNG = np.random.default_rng(5)
A, B, C, NOISE = RNG.normal(size=(4, 200))
values_of = np.vectorize(decimal_value, otypes=[float])


def scenario_of(overrides=(), **columns):
    return load(pd.DataFrame(columns), {"population": 60, "stop.generations": 2, **dict(overrides)})


def expressed(scenario, genome):
    genes = [scenario.language.parse(word)[0] for word in genome.split()]
    return scenario.language.text(scenario.evaluator.express(Population.of([np.array(genes)]))[0])


@given(st.floats(-1e12, 1e12))
def test_a_decimal_is_near_its_number_and_reads_back_exactly(number):
    value = float(decimal_value(decimal := decimal_near(number, 0)))
    assert value == pytest.approx(number, rel=1e-10, abs=1e-22) and decimal_of(value) == decimal


def test_weights_are_those_of_least_squares_on_the_terms_that_matter():
    answers = 3 * A - 0.5 * B + 7 + 0.1 * NOISE
    fit = fitted(np.array([[A, C, B, 2 * A, A * 0, A * np.nan]]), None, answers, 0)
    weights, wanted = values_of(fit.weights[0, 0]), np.linalg.lstsq(np.column_stack([A, B, A * 0 + 1]), answers)[0]
    assert [weights[0] + 2 * weights[3], weights[2], decimal_value(fit.offsets[0, 0])] == pytest.approx(
        wanted, abs=1e-3
    )
    assert np.count_nonzero(weights) == 2


def test_noise_and_a_term_that_rests_on_one_row_get_no_weight():
    spike = np.eye(200)[3]
    assert not fitted(np.array([[A, B, C, spike]]), None, NOISE + 6 * spike, 0).weights.any()


def test_a_class_between_two_others_is_not_masked():
    labels = np.arange(200) % 3
    assert fitted(np.array([[labels + 0.1 * NOISE]]), None, labels.astype(float), 3).losses[0] == 0


def test_the_fit_is_written_into_the_program_and_unused_code_is_left_out():
    scenario = scenario_of(a=A, b=B, y=2.5 * A * B + 1)
    text = expressed(scenario, "float_add in2 float_sin in1 in2 float_mult in1")
    assert text == "(in1 in2 float_mult 2.5 float_mult 1.0 float_add)"
    assert push.run(text, [2.0, 3.0]).stacks["float"] == [16.0]


@pytest.mark.parametrize(("unit", "offset", "size"), [(1e-25, 0, 1e30), (1e18, 0, 1e-18), (1, 2000, 1), (1e4, 0, 1e6)])
def test_any_scale_is_fitted_exactly(unit, offset, size):
    scenario = scenario_of(a=A * unit + offset, y=(A * A + A) * size)
    text = expressed(scenario, "in1 in1 float_square")
    assert scenario.predict(text, [[3 * unit + offset]])[0] == pytest.approx(12 * size, rel=1e-6, abs=0)


def test_held_out_rows_change_no_program():
    def fingerprint(held_out):
        tables = {"training": pd.DataFrame({"a": A, "y": A * A + NOISE}), "validation": held_out}
        return [*load({"problem": tables, "population": 40, "stop": {"generations": 2}}).run()][-1].fingerprint

    assert fingerprint(pd.DataFrame({"a": B, "y": C})) == fingerprint(pd.DataFrame({"a": 1e6 * C, "y": 1e9 * B}))


@settings(max_examples=12)
@given(
    seed=st.integers(0, 99),
    output=st.sampled_from([A * B + NOISE, A + NOISE > 0, np.array(["x", "y", "z"])[(A > 0) + 1 * (B > 0)]]),
    program=st.sampled_from(
        [{}, {"program.genome": "tree"}, {"program.instructions": ["inputs", "float_dup", "float_swap", "float_mult"]}]
    ),
)
def test_the_front_holds_the_best_of_every_generation_and_losses_are_the_true_errors(seed, output, program):
    program = program | ({"variation.umad": 0, "variation.ultra": 1} if "program.genome" in program else {})
    scenario = scenario_of({"seed": seed, **program}, a=A, b=100 * B, kind=np.where(C > 0, "up", "down"), y=output)
    sizes, errors = [], []
    for generation in scenario.run(threads=2):
        errors += list(scenario.evaluator.errors(generation.programs, scenario.problem.training_cases).sum(axis=1))
        sizes += list(generation.sizes)
        assert generation.programs.losses == pytest.approx(errors[-60:], rel=1e-6)
    places = unbeaten(np.array(sizes), np.array(errors))
    assert generation.front.errors == pytest.approx(np.array(errors)[places]) and generation.front.errors[-1] <= min(
        errors
    ) * (1 + 1e-9)


def test_tuning_finds_a_constant_inside_a_function():
    scenario = scenario_of(a=A, y=3 * np.exp(-0.7 * A))
    program = tuned(scenario.evaluator, scenario.language.parse("(in1 -1.0 float_mult float_exp 2.0 float_mult)"))
    assert scenario.language.text(program) == "(in1 -0.7 float_mult float_exp 3.0 float_mult)"


@pytest.mark.parametrize(("tolerance", "size"), [(0.0, 8), (0.5, 4)])
def test_simplifying_may_add_a_share_to_the_error(tolerance, size):
    scenario = scenario_of({"simplification.tolerance": tolerance}, a=A, b=B, y=3 * A + 0.6 * B + NOISE)
    assert scenario.simplify("(in1 3.0 float_mult in2 0.6 float_mult float_add 50.0 float_min)").simplified.size == size
