"""Regression and classification: fit lines against the plain machine, and fits against what programs really give."""

import math
from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexiscope.engine.assessment import assess
from lexiscope.engine.errors import InputError
from lexiscope.engine.explanation.listings import readable, words_of
from lexiscope.engine.linear.state import state_after
from lexiscope.scenarios import load
from tests.engine.helpers import parsed, texts_of
from tests.reference import linear as reference

from .programs import FLOW, tags, written

LABELS = ("high", "low", "middle")
STEPS = 40
EVERYTHING = {"program.instructions": ["core", "vector", "real", *["SubmitNum"] * 15], "program.step_limit": STEPS}
ROWS = [(0.5, 2001.0, 3e-7), (0.0, -1.0, 0.0), (-2.25, 0.0, 7.0), (1e308, -1e308, 5e-324), (3.0, 1990.5, 1.0)]


def table(kind, rows=60):
    """The second input needs a centre, the third a power, and the real answers a power too."""
    a, b, c = np.random.default_rng(1).uniform(-2, 2, (3, rows))
    y = a * b + np.sin(c)
    answers = {"float": y * 1e14, "boolean": y > 0, "label": np.select([y > 1, y < -1], LABELS[:2], LABELS[2])}
    return pd.DataFrame({"a": a, "b": b + 2000, "c": c * 1e-7, "y": answers[kind]})


def fitting(kind, overrides=(), rows=60):
    return load(table(kind, rows), {"program.language": "linear", "population": 40, **dict(overrides)})


@cache
def with_everything(kind):
    return fitting(kind, EVERYTHING)


def outputs(scenario, sources):
    rows = pd.DataFrame(ROWS, columns=list("abc")).assign(y=scenario.problem.training.answers[0])
    return scenario.evaluate(sources, rows).outputs


def text_of(source):
    """Like `written`, where a fit line stands as it is."""
    is_fit = ("Power", "Centre", "Weight", "Offset", "OutputPower")
    return "\n".join(line if line.startswith(is_fit) else written(line) for line in source.split("; "))


def texts(kind):
    scores = [f"_{label}" for label in LABELS[1:]] if kind == "label" else [""]
    weights = [word + score for word in ("Weight", "Weight", "Offset") for score in scores]
    powers = ["Power1", "Power3", *["OutputPower"] * (kind == "float")]
    fit_lines = st.builds(
        "{} {}".format, st.sampled_from([*weights, "Centre2"]), st.sampled_from([-0.35, 2000, 1.5e-9])
    ) | st.builds("{} {}".format, st.sampled_from(powers), st.sampled_from([-2, 7, 300]))
    formula = [*reference.REAL, "Add", "Sub", "Mult", "Div", "Inc", "CopyMem", "LoadNum2", *["SubmitNum"] * 5]

    def lines(names):
        code = st.builds(reference.Line, st.sampled_from(names), st.tuples(tags, tags, tags))
        code = code.map(lambda line: reference.text([line]))
        return st.lists(st.one_of(code, code.map(str), code.map(str.strip), fit_lines), min_size=6, max_size=30)

    return (lines(formula) | lines([*formula * 3, *FLOW, *reference.CORE, *reference.VECTOR])).map("\n".join)


@pytest.mark.parametrize("kind", ["float", "label"])
@settings(max_examples=settings().max_examples // 3)
@given(data=st.data())
def test_programs_with_fit_lines_equal_the_reference(kind, data):
    scenario, sources = with_everything(kind), data.draw(st.lists(texts(kind), min_size=1, max_size=2))
    language, labels = scenario.language, scenario.problem.labels
    expected = [[reference.fitted_output(source, row, STEPS, labels) for row in ROWS] for source in sources]
    assert outputs(scenario, sources) == expected
    assert kind == "label" or all(map(math.isfinite, expected[0]))
    program = language.parse(sources[0])
    assert language.parse(language.text(program)).tolist() == program.tolist()
    assert state_after(language, scenario.problem, program, ROWS[0], STEPS).submitted == expected[0][0]
    assert {word.position for word in words_of(language, program)} == set(range(len(program)))


@pytest.mark.parametrize("name", reference.REAL)
def test_each_real_instruction_equals_the_reference(name):
    source = text_of(f"{name} 0 1 2; SubmitNum 1; Weight 2; SubmitNum 2; Weight 1")
    expected = [reference.fitted_output(source, row, STEPS) for row in ROWS]
    assert outputs(with_everything("float"), [source]) == [expected]


@pytest.mark.parametrize("overrides", [{}, EVERYTHING], ids=["formulas", "everything"])
@pytest.mark.parametrize("kind", ["float", "boolean", "label"])
def test_a_fit_knows_the_errors_of_the_program_that_it_writes(kind, overrides):
    """There are more rows than lanes, and programs of several scalings run together."""
    scenario = fitting(kind, overrides, rows=400)
    evaluator, cases = scenario.evaluator, scenario.problem.training_cases
    programs = evaluator.express(scenario.language.random(60, 1))
    errors = evaluator.errors(programs, cases)
    assert errors.sum(axis=1) == pytest.approx(programs.losses, rel=1e-6)
    assert len(set(programs.losses)) > 2
    sources = texts_of(scenario, programs)
    sources[::3] = [source + "\nCentre3 0.5" for source in sources[::3]]
    mixed = evaluator.errors(parsed(scenario, sources), cases)
    assert np.array_equal(mixed[1::3], errors[1::3]) and not np.array_equal(mixed[::3], errors[::3])


def test_a_formula_keeps_only_what_its_weights_need():
    scenario = fitting("float")
    genome = text_of("Exp 0 9; SubmitNum 9; Mult 0 1 4; Cos 1 8; SubmitNum 4; Sin 2 2; SubmitNum 2; Square 3 3")
    program = scenario.evaluator.express(parsed(scenario, [genome]))[0]
    assert [line[4:] for line in readable(scenario.language, scenario.language.text(program)).split("\n")] == [
        "multiply in3 by 10^7",
        "take 2000 from in2",
        "r4 = in1 × in2",
        "submit r4",
        "  add 1 × that to the output",
        "r2 = sin in3",
        "submit r2",
        "  add 1 × that to the output",
        "add 0 to the output",
        "multiply the output by 10^14",
    ]


def test_terms_count_from_the_last_submit_and_know_their_sizes():
    scenario = fitting("float")
    genome = text_of("SubmitNum 1; SubmitNum 3; Mult 0 0 4; Sin 4 5; SubmitNum 5; Div 5 0 5; SubmitNum 5")
    a, terms = (
        scenario.problem.input_rows[0, scenario.problem.training_cases],
        np.empty((1, 3, len(scenario.problem.training))),
    )
    assert scenario.language.terms(parsed(scenario, [genome]), scenario.problem, terms).tolist() == [[6, 4, 1]]
    assert terms[0] == pytest.approx(np.array([np.sin(a * a) / a, np.sin(a * a), a]))


def test_the_debugger_points_at_lines_among_fit_lines():
    scenario = with_everything("float")
    source = "Power1 1; SubmitNum 0; Weight 2; ModuleDef; If 0; SubmitNum 1; Weight 3; Offset 1"
    program = scenario.language.parse(text_of(source))
    states = [state_after(scenario.language, scenario.problem, program, [0.5, 7.0, 0.0], steps) for steps in range(4)]
    assert [state.stack[-1].line for state in states[:3]] == [4, 5, 1]
    assert [state.submitted for state in states] == [1, 1, 22, 32]
    assert states[1].stack[-1].blocks == [(4, 0)]


def test_a_run_finds_a_polynomial_and_it_simplifies():
    scenario = load("koza-quartic", {"program.language": "linear", "stop.generations": 50})
    *_, last = scenario.run(threads=1)
    assert assess(scenario.evaluator, last.front.best).generalises
    padded = text_of("Sin 0 15; SubmitNum 15; Weight 0") + "\n" + scenario.language.text(last.front.best)
    result = scenario.simplify(padded)
    assert not result.kept[:3].any() and result.simplified.generalises


@pytest.mark.parametrize(
    "line", ["Weight", "Weight 1 2", "Weight nan", "Offset 0.123456789012", "Power1 0.5", "OutputPower 400", "Power4 1"]
)
def test_a_bad_fit_line_is_named(line):
    with pytest.raises(InputError, match=f"line 2.*{line.split()[0]}"):
        with_everything("float").language.parse(f"Offset 1\n{line}")


def test_an_exact_problem_has_no_fit_lines():
    with pytest.raises(InputError, match="Offset"):
        load("median-standard").language.parse("Offset 1")


def test_a_string_input_is_refused():
    with pytest.raises(InputError, match="input 1 is of the type string"):
        load(table("float").assign(a=["red", "blue"] * 30), {"program.language": "linear"})


def test_constants_may_be_floats():
    scenario = fitting("float", {"program.constants": [-0.25, 2.0]})
    assert outputs(scenario, [written("Load_-0.25 0; Load_2 1; SubmitNum 0; SubmitNum 1")]) == [[1.75] * len(ROWS)]
    assert repr(scenario.document()["program"]["constants"]) == "[-0.25, 2]"
