"""A user's instruction beside the built-in one that it copies: the same programs, in CPU time in one process."""

import math
import re
from functools import partial

import numpy as np
import pandas as pd

from lexiscope.engine.population import Population
from lexiscope.engine.problems.problem import Metric
from lexiscope.engine.problems.scoring import Answers
from lexiscope.scenarios import instruction, load

from .timing import cpu_seconds, table

PROGRAMS, USES, CASES = 300, 40, 200


def plus(a: int, b: int) -> int:
    return a + b


def times(a: int, b: int) -> int:
    return a * b


def quotient(a: int, b: int) -> int:
    return int(a / b)


def remainder(a: int, b: int) -> int:
    return a % b


def less(a: int, b: int) -> bool:
    return a < b


def real_times(a: float, b: float) -> float:
    return a * b


def real_quotient(a: float, b: float) -> float:
    return a / b


def sine(a: float) -> float:
    return math.sin(a)


ROWS = (
    ("push", "integer_add", plus, "in2 {}"),
    ("push", "integer_mult", times, "in2 {}"),
    ("push", "integer_div", quotient, "in2 {}"),
    ("push", "integer_mod", remainder, "in2 {}"),
    ("push", "integer_lt", less, "in1 in2 {}"),
    ("push", "float_mult", real_times, "1.5 {}"),
    ("push", "float_sin", sine, "{}"),
    ("linear", "Add", plus, "{} r0 r1 r0"),
    ("linear", "Mult", real_times, "{} r0 r1 r0"),
    ("linear", "Div", real_quotient, "{} r0 r1 r0"),
)


def texts(language, step, is_real):
    """No two linear programs start alike, or the machine would find their values and not compute them."""
    if language == "push":
        return [f"(in1 {'float_frominteger' * is_real} {' '.join([step] * USES)})"] * PROGRAMS
    starts = (f"Load_{first} r2\nAdd r0 r2 r0\n" for first in range(256))
    return [start + f"{step}\n" * USES + "SubmitNum r0" for start in starts]


def seconds(language, built_in, function, step):
    rows = np.random.default_rng(0).integers(1, 100, (CASES, 3))
    program = {"language": language, "instructions": [built_in, instruction(function).__name__]}
    if language == "linear":
        program |= {"instructions": [*program["instructions"], "Add"], "constants": list(range(256))}
    problem = {"training": pd.DataFrame(rows, columns=["a", "b", "output"]), "task": "exact", "holdout": 0}
    both = (texts(language, step.format(name), built_in.startswith("float")) for name in (built_in, function.__name__))
    return _timed(load({"problem": problem, "program": program}), both) / (USES * CASES)


def random_programs():
    """With each of the five integer instructions above in place of its built-in one."""
    copies = {name: instruction(function).__name__ for _, name, function, _ in ROWS if name.startswith("integer")}
    usual = load("change-no-simp").language
    programs = usual.random(PROGRAMS, 0)
    ours = [usual.text(programs[row]) for row in range(PROGRAMS)]
    theirs = [re.sub(r"\w+", lambda word: copies.get(word[0], word[0]), text) for text in ours]
    scenario = load("change-no-simp", {"program.instructions": ["inputs", *copies.values()]})
    return _timed(scenario, [ours, theirs]) / len(scenario.problem.training)


def _timed(scenario, both):
    """Seconds a program, for each list of texts."""
    works = []
    for written in both:
        programs = Population.of([scenario.language.parse(text) for text in written])
        cases = scenario.problem.training_cases
        works.append(partial(_evaluate, scenario, programs, cases))
    tries = [[cpu_seconds(work) for work in works] for _ in range(20)]
    return np.min(tries, axis=0) / len(programs)


def _evaluate(scenario, programs, cases):
    """Past the evaluator, which runs equal programs once. With new answers, a linear machine starts afresh."""
    answers, errors = Answers.of(scenario.problem, Metric.OUTPUT), np.empty((len(programs), len(cases)))
    scenario.language.run(programs, np.arange(len(programs)), scenario.problem.input_rows, cases, answers, errors)


def main():
    def cells(ours, theirs):
        return f"{ours * 1e9:.2f}", f"{theirs * 1e9:.2f}", f"{theirs / ours:.2f}"

    def rows():
        for row in ROWS:
            yield row[0], f"`{row[1]}`", *cells(*seconds(*row))
        yield "push", "all five on integers, in random programs", *cells(*random_programs())

    table(["Language", "Instruction", "Built in, ns a case", "A user's copy", "Ratio"], rows())
