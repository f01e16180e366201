"""A user's function as an instruction of either language."""

import math
import pickle
import re

import numpy as np
import pandas as pd
import pytest

from lexiscope.engine import push
from lexiscope.engine.explanation.vocabulary import vocabulary
from lexiscope.engine.kernels.progress import watch_compiling
from lexiscope.engine.user_instructions import DEFINED
from lexiscope.scenarios import InputError, Run, instruction, load, plugins
from lexiscope.scenarios.runs.replay import replay

SMALL = {"population": 30, "stop.generations": 4, "stop.on_solution": False, "simplification.final_steps": 0}
PRIMES = np.array([2, 3, 5])


@pytest.fixture(autouse=True)
def no_instructions_left_over():
    yield
    DEFINED.clear()


def quotient(a: int, b: int) -> int:
    """Divides, and rounds down.

    Only the first line is help.
    """
    return a // b


def is_above(a: int, b: int) -> bool | None:
    return None if a == b else a > b


def product_mod(a: int, b: int, c: int) -> int:
    return a * b % c if c else a * b


def inverse(x):
    return 1 / x


def scaled(x: float, n: int, inverted: bool) -> float:
    return n * (inverse(x) if inverted else math.sqrt(x))


def scenario(language, *functions, **keys):
    names = [instruction(each).__name__ for each in functions]
    usual = ["integer", "boolean", "exec", "inputs"] if language == "push" else ["core"]
    own = {"program.language": language, "program.instructions": [*usual, *names * 4]}
    return load("median-standard", SMALL | own | keys)


@pytest.mark.parametrize(
    ("function", "program", "stacks"),
    [
        (quotient, "(1 -7 2 quotient)", {"integer": [1, -4]}),
        (quotient, "(7 0 quotient)", {"integer": [7, 0]}),
        (quotient, "(7 quotient)", {"integer": [7]}),
        (is_above, "(true 1 2 is_above 3 3 is_above)", {"integer": [3, 3], "boolean": [True, False]}),
        (product_mod, "(4 5 7 product_mod)", {"integer": [6]}),
        (product_mod, "(9000000 9000000 0 product_mod)", {"integer": [10**12]}),
        (product_mod, f"({10**12} -{10**12} 0 product_mod)", {"integer": [-(10**12)]}),
        (product_mod, f"({10**12} {10**12} 7 product_mod)", {"integer": [10**12, 10**12, 7]}),
        (scaled, "(4.0 3 true scaled)", {"float": [0.75]}),
        (scaled, "(0.0 3 true scaled)", {"float": [0.0], "integer": [3], "boolean": [True]}),
        (scaled, "(-1.0 3 false scaled 0.000001 9000000 true scaled)", {"float": [0.0, 1e12]}),
    ],
)
def test_push_takes_its_stacks_from_the_annotations(function, program, stacks, compiled={}):  # noqa: B006
    instruction(function)
    DEFINED.update({function.__name__: compiled.setdefault(function, DEFINED[function.__name__])})
    assert {name: items for name, items in push.run(program).stacks.items() if items} == stacks


def arithmetic(a: int, b: int, kind: int) -> int:
    if kind == 0:
        return a * 1000 // b
    if kind == 1:
        return a * 1_000_000 % b
    if kind == 2:
        return round(a / b) - math.ceil(a / b) + int(a / b) - math.floor(b / a)
    if kind == 3:
        return a**3 + b
    if kind == 4:
        return a << b % 70
    a *= b
    return a - 1 if kind == 5 else int(float(a) * b)


@pytest.mark.slow
def test_integers_are_as_in_python_unless_they_overflow():
    ours, rng = scenario("push", arithmetic), np.random.default_rng(0)
    numbers = (rng.choice([-1, 1], (3000, 2)) * 10 ** rng.uniform(-0.3, 12, (3000, 2))).astype(np.int64).tolist()
    rows = [[a, b, place % 7] for place, (a, b) in enumerate(numbers)]

    def expected(a, b, kind):
        try:
            return min(max(arithmetic(a, b, kind), -(10**12)), 10**12)
        except ZeroDivisionError:
            return kind

    assert ours.predict("(in1 in2 in3 arithmetic)", rows) == [expected(*row) for row in rows]


def test_it_is_printed_and_described_by_its_name():
    ours = scenario("push", quotient, is_above)
    text = "(print_exec (quotient 1 is_above) quotient)"
    assert ours.language.text(ours.language.parse(text)) == text
    state = ours.language.state_after(ours.language.parse("(4 2 quotient)"), [1, 2, 3], 3)
    assert (state.exec, state.next_effect) == (["quotient"], "Divides, and rounds down.")
    assert ours.language.state_after(ours.language.parse(text), [1, 2, 3], 9).text == "(quotient 1 is_above)"
    entry = vocabulary(ours.language)["quotient"]
    assert str(entry) == "quotient (integer integer → integer): Divides, and rounds down."
    assert ours.explain("(in1 in2 quotient)").reason == "it uses quotient, an instruction from a plugin"
    assert ours.explain("(in1 in2 integer_add)").depends_on_step_limit is False
    with pytest.raises(InputError, match=r"add it to program\.instructions"):
        scenario("push").evaluate("(quotient)")


@pytest.mark.parametrize("first", ["", "1.5"], ids=["plain", "typed"])
def test_cases_side_by_side_give_what_each_gives_alone(first):
    ours = scenario("push", quotient, is_above)
    rows = np.random.default_rng(0).integers(-2, 3, (90, 3)).tolist()
    program = f"({first} 5 in1 in2 is_above in3 quotient integer_fromboolean integer_add integer_sub)"
    alone = [ours.language.state_after(ours.language.parse(program), row, 99).integers[-1] for row in rows]
    assert ours.predict(program, rows) == alone
    assert len(set(alone)) > 5
    assert ours.predict("(in1 in2 quotient)", rows) == [a // b if b else 0 for a, b, _ in rows]


def test_linear_instructions_write_a_register_and_give_0_for_no_result():
    ours = scenario("linear", quotient, is_above, product_mod)
    rows = np.random.default_rng(0).integers(-4, 5, (90, 3)).tolist()
    loads = "LoadNum1 r0\nLoadNum2 r1\nLoadNum3 r2\n"
    both = f"{loads}quotient r0 r1 r3\nis_above r0 r1 r4\nAdd r3 r4 r3\nSubmitNum r3"
    assert ours.predict(both, rows) == [(a // b if b else 0) + (a > b) for a, b, _ in rows]
    assert ours.predict(f"{loads}product_mod r0 r1 r2\nSubmitNum r0", rows) == [product_mod(*row) for row in rows]
    halves = f"{loads}Div r0 r1 r0\nquotient r0 r2 r0\nSubmitNum r0"
    assert ours.predict(halves, [[7, 2, 1], [-7, 2, 1]]) == [3, -3]
    assert vocabulary(ours.language)["quotient"].help == "r3 = quotient(r1, r2); Divides, and rounds down."
    assert ours.explain(both).reason == "it uses is_above, an instruction from a plugin"


def test_only_the_function_is_compiled_and_no_kernel():
    def negated(x: float) -> float:
        return -x

    push.run("(1.5)")
    with watch_compiling((reports := []).append):
        assert push.run(f"(1.5 {instruction(negated).__name__})").stacks["float"] == [-1.5]
    assert not reports


def marks(run):
    run.finish()
    return run.series.fingerprints


@pytest.mark.parametrize("language", ["push", pytest.param("linear", marks=pytest.mark.slow)])
def test_a_record_keeps_its_sense_whatever_else_is_loaded(tmp_path, language):
    ours = scenario(language, quotient, is_above)
    expected = marks(Run(ours, threads=1))
    Run(scenario(language, quotient, is_above, **{"stop.generations": 2}), tmp_path, 1).finish()
    sent = pickle.dumps(ours)

    plugins._registered.clear()
    assert marks(Run(pickle.loads(sent), threads=1)) == expected
    opened = Run.open(tmp_path, 1)
    assert "quotient" in vocabulary(opened.scenario.language)
    example = [opened.scenario.language.example]
    for use in (lambda: replay(opened), lambda: opened.scenario.evaluate(example), lambda: load(tmp_path)):
        with pytest.raises(InputError, match="its instruction 'is_above' is not loaded"):
            use()

    for function in product_mod, is_above, quotient:
        instruction(function)
    run = Run.open(tmp_path, 1, {"stop.generations": 4})
    assert marks(run) == expected
    assert replay(Run.open(tmp_path, 1)) is None
    assert marks(run.fork(run.frame_at(1), {})) == expected


def test_a_record_notices_other_annotations(tmp_path):
    Run(scenario("push", quotient, **{"stop.generations": 0}), tmp_path / "run", 1).finish()
    source = "from lexiscope.scenarios import instruction\n@instruction\n"
    source += "def quotient(a: int, b: int) -> {}:\n  return a // b"
    for kind, complaint in ("int", None), ("float", "has changed"):
        (tmp_path / "mine.py").write_text(source.format(kind))
        plugins.load_plugin(tmp_path / "mine.py")
        obstacle = Run.open(tmp_path / "run", 1).cannot_recompute
        assert complaint in obstacle if complaint else obstacle is None


@pytest.mark.slow
@pytest.mark.parametrize("language", ["push", "linear"])
def test_a_regression_gives_the_error_that_it_reports(language):
    @instruction
    def root_gap(x: float, y: float) -> float | None:
        return math.sqrt(x - y) if x > y else None

    inputs = np.random.default_rng(0).uniform(-1, 1, (60, 2))
    outputs = np.sqrt(np.abs(inputs[:, 0] - inputs[:, 1]))
    usual = ["float_add", "inputs"] if language == "push" else ["Add", "SubmitNum"]
    keys = {"program.language": language, "program.instructions": [*usual, "root_gap"], "problem.holdout": 0}
    ours = load(pd.DataFrame({"x": inputs[:, 0], "y": inputs[:, 1], "output": outputs}), SMALL | keys)
    best = Run(ours, threads=1).finish()["best"]
    assert "root_gap" in best["program"]
    assert ours.evaluate(best["program"]).total_errors[0] == pytest.approx(best["total_error"], rel=1e-4)


FAULTS = {
    "def f(n) -> int:\n  return n": "line 3, needs an annotation for 'n'",
    "def f(n: int):\n  return n": "needs an annotation for its result",
    "def f(n: str) -> int:\n  return 1": "has the type str for 'n'",
    "def f(a: int, b: int, c: int, d: int) -> int:\n  return a": "up to three arguments",
    "def integer_add(n: int) -> int:\n  return n": "has a name that is built in",
    "def f(n: int) -> int:\n  return n / 2": "returns float, though its annotation says int",
    "def f(n: int) -> int:\n  n + 1": "returns none, though",
    "def f(n: int) -> int:\n  n += 1\n  return open(n)": "cannot be compiled: line 6: .*open",
    "def f(n: int) -> int:\n  return f(n - 1)": "f calls itself",
    "def f(n: int) -> float:\n  return np.random.random()": "draws random numbers",
    "def f(n: int) -> int:\n  if n > 1:\n    raise ValueError('odd')\n  return n": r"on \(5\): line 6: ValueError: odd",
    "def f(n: int) -> int:\n  n += 1\n  return PRIMES[n]": r"failed on \(5\): line 6: IndexError",
    "def f(n: int) -> int:\n  while n:\n    n = n * 2 % 7\n  return n": r"line [56]: .*had not ended after 10,000,000",
}


@pytest.mark.parametrize(("source", "message"), FAULTS.items(), ids=range(len(FAULTS)))
def test_a_faulty_one_gets_a_short_message_with_its_file_and_line(tmp_path, source, message):
    path = tmp_path / "mine.py"
    head = "from lexiscope.scenarios import instruction\nimport numpy as np; PRIMES = np.array([2, 3, 5])\n"
    path.write_text(f"{head}@instruction\n{source}\n")

    def use():
        plugins.load_plugin(path)
        push.run("(5 f)")

    with pytest.raises(InputError, match=message) as caught:
        use()
    text = str(caught.value).removeprefix(str(path))
    assert re.search(r"in mine\.py.* line [3-6]", text)
    assert len(text) < 300
    assert "\n" not in text


@pytest.mark.slow
@pytest.mark.parametrize("language", ["push", "linear"])
def test_an_exception_stops_a_run_on_any_thread(language):
    def prime(n: int) -> int:
        return PRIMES[n]

    with pytest.raises(InputError, match=r"'prime' in test_plugin_instructions\.py failed on .*IndexError") as caught:
        Run(scenario(language, prime, population=300), threads=2).finish()
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
