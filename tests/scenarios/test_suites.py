"""The problems of PSB1 and PSB2: their answers, their cases and their published settings."""

import gzip
import json
import re
import runpy
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ks_2samp

from lexiscope.engine.assessment import assess
from lexiscope.engine.problems import RECIPES
from lexiscope.engine.problems.draws import CaseRng
from lexiscope.scenarios import library, load
from lexiscope.scenarios.reports.report import make_report
from lexiscope.scenarios.reports.summary import summary_text
from lexiscope.scenarios.studies.counts import counts_of
from tests.scenarios.studies.helpers import rows_of, run_here

NAMES = {name[5:]: name for name in RECIPES if name.startswith("psb")}
DRAWN_EDGES = {"compare-string-lengths": 15, "for-loop-index": 10, "last-index-of-zero": 60}
DRAWN_EDGES |= {"negative-to-zero": 5, "vectors-summed": 5}
WITH_PROGRAMS = ["number-io", "replace-space-with-newline", "vector-average", "negative-to-zero", "syllables"]
WITH_PROGRAMS += ["fizz-buzz", "fuel-cost", "middle-character"]
EXAMPLES = {
    "basement": ([[3, -3, -1, -9]], 2),
    "bouncing-balls": ([8.0, 4.0, 2], 18.0),
    "bowling": (["X7/9-" + "--" * 6 + "X3/"], 68),
    "camel-case": (["a-long way-off"], "aLong wayOff"),
    "checksum": (["AB"], "Check sum is #"),
    "coin-sums": ([68], (3, 1, 1, 2)),
    "collatz-numbers": ([6], 9),
    "compare-string-lengths": (["a", "bc", "de"], False),
    "count-odds": ([[-3, 2, 5]], 2),
    "cut-vector": ([[1, 0, 2]], ([1, 0], [2])),
    "dice-game": ([4, 2], 0.625),
    "digits": ([-120], "0\n2\n-1"),
    "double-letters": (["a1!B"], "aa1!!!BB"),
    "even-squares": ([36], "4\n16"),
    "find-pair": ([[4, 9, -1], 8], (9, -1)),
    "fizz-buzz": ([45], "FizzBuzz"),
    "for-loop-index": ([-2, 4, 3], "-2\n1"),
    "fuel-cost": ([[12, 32]], 10),
    "gcd": ([12, 18], 6),
    "grade": ([9, 7, 5, 3, 5], "Student has a C grade."),
    "indices-of-substring": (["aaab", "aa"], [0, 1]),
    "last-index-of-zero": ([[0, 4, 0, 7]], 2),
    "leaders": ([[3, 9, 9, 2, 5]], [9, 9, 5]),
    "luhn": ([[7, 7, 2, 1] + [0] * 12], 17),
    "mastermind": (["RRBG", "RBRR"], (2, 1)),
    "median": ([5, -1, 3], "3"),
    "middle-character": (["abcd"], "bc"),
    "mirror-image": ([[1, 2], [2, 1]], True),
    "negative-to-zero": ([[-1, 4]], [0, 4]),
    "number-io": ([0.25, -3], "-2.75"),
    "paired-digits": (["33353"], 6),
    "pig-latin": (["eat ham"], "eatay amhay"),
    "replace-space-with-newline": (["a bc"], ("a\nbc", 3)),
    "scrabble-score": (["Quiz!"], 22),
    "shopping-list": ([[10.0, 4.0], [50.0, 25.0]], 8.0),
    "small-or-large": ([1999], ""),
    "smallest": ([5, -1, 3, 0], "-1"),
    "snow-day": ([2, 8.0, 1.0, 0.5], 3.5),
    "solve-boolean": (["t|t&f"], False),
    "spin-words": (["four seven"], "four neves"),
    "square-digits": ([907], "81049"),
    "string-differences": (["cart", "bar"], "0 c b"),
    "string-lengths-backwards": ([["abc", ""]], "0\n3"),
    "substitution-cipher": (["abc", "bca", "cab"], "abc"),
    "sum-of-squares": ([3], 14),
    "super-anagrams": (["oo", "on"], False),
    "syllables": (["yes sir"], "The number of syllables is 3"),
    "twitter": (["x" * 140], "Your tweet has 140 characters"),
    "vector-average": ([[1.0, 4.0]], 2.5),
    "vector-distance": ([[0.0, 1.0], [3.0, 5.0]], 5.0),
    "vectors-summed": ([[1, 2], [3, -4]], [4, -2]),
    "wallis-pi": ([3], 0.71111),
    "word-stats": (
        ["a b. c!"],
        "words of length 1: 1\nwords of length 2: 2\nnumber of sentences: 2\naverage sentence length: 1.5",
    ),
    "x-word-lines": ([" a\nb  c", 2], "a b\nc"),
}


@cache
def small(name):
    return load(NAMES[name], {"population": 8, "stop.generations": 1})


@cache
def recorded(path):
    rows = {}
    for row in map(json.loads, gzip.decompress(path.read_bytes()).splitlines()):
        rows.setdefault(row["problem"], []).append(row)
    return rows


@pytest.fixture
def rows(shared, name):
    return recorded(shared / "conformance" / "benchmark-cases.jsonl.gz")[name]


def outputs(answer):
    return list(answer) if isinstance(answer, tuple) else [answer]


def test_every_problem_is_a_scenario_and_is_in_its_study():
    for suite, count in (("psb1", 29), ("psb2", 25)):
        names = [entry.name for entry in library.entries("scenarios") if entry.suite == suite]
        assert names == library.document("studies", suite)["problems"] == [it for it in RECIPES if suite in it]
        assert len(names) == count


@pytest.mark.parametrize("name", NAMES)
def test_an_answer_worked_out_by_hand(name):
    inputs, answer = EXAMPLES[name]
    assert RECIPES[NAMES[name]].answer(*inputs) == answer


@pytest.mark.parametrize(
    "name", [pytest.param(it, marks=[pytest.mark.slow] * bool(place % 3)) for place, it in enumerate(NAMES)]
)
def test_it_runs(name):
    scenario = small(name)
    assert [generation.number for generation in scenario.run(threads=1)] == [0, 1]
    assert len(scenario.problem.training) in (25, 50, 100, 150, 200, 250, 300)
    assert len(scenario.problem.validation) in (50, 100, 1000, 1500, 2000, 2550)


def test_the_settings_that_all_share():
    settings = load("psb2-basement").settings
    program = settings.program
    assert (settings.population, settings.stop.generations, settings.stop.solution) == (1000, 300, "training")
    assert (program.initial_genes, program.max_genes, program.max_size, program.step_limit) == (291, 582, 2000, 2000)
    assert (settings.variation.umad, settings.variation.umad_rate) == (1, 0.09)
    assert (settings.selection.method, settings.sampling.scheme) == ("lexicase", "all")
    assert (settings.problem.case_seed, settings.simplification.final_steps) == ("run", 5000)


def test_basement_has_its_shares_of_inputs_and_constants():
    scenario = small("basement")
    assert len(scenario.settings.program.generators(scenario.problem, scenario.language.literals)) == 112 + 21 + 10


@pytest.mark.parametrize(("low", "high"), [(0, 0), (-3, 4), (1, 1000), (10**9, 10**10 - 1)])
def test_draws_cover_their_range_evenly(low, high):
    draws = np.array(CaseRng(3).several(4000, low, high))
    assert low <= draws.min() <= low + (high - low) / 100
    assert high >= draws.max() >= high - (high - low) / 100
    assert draws.mean() == pytest.approx((low + high) / 2, abs=(high - low) / 50)


def test_a_study_counts_successes_before_and_after_simplification():
    # Printing the first input fits these two cases, and few others.
    keys = {"program.types": ["print"], "program.constants": [], "program.instructions": ["in1", "print_integer"]}
    keys |= {"population": 30, "program.initial_genes": 4, "stop.generations": 1, "replicates": 2}
    Path("same.csv").write_text("input1,input2,input3,output1\n1,1,1,1\n7,7,9,7\n")
    keys |= {"problem.training": "same.csv", "simplification.final_steps": 30}
    counts = counts_of(run_here("psb1-median", "overfit", keys).rows)
    assert [*counts.values()] == [(2, 2, 0, 0, None)]
    run = run_here("psb1-median", "right", keys | {"problem.validation": "same.csv"})
    assert counts_of(run.rows)["psb1-median"].in_words(Path("right"), "psb1-median") == (
        "2 of 2 generalise, and 2 once simplified; 2 fit the training cases"
    )
    assert [row["generalised_simplified"] for row in rows_of(Path("right"))] == ["True"] * 2
    report = make_report("right")
    assert report.tables()["generalisation"]["generalised_simplified"].tolist() == [2]
    assert "generalised simplified" in summary_text(report)


@pytest.mark.parametrize("name", NAMES)
def test_the_recorded_answers(name, rows):
    recipe = RECIPES[NAMES[name]]
    for row in rows:
        for ours, theirs in zip(outputs(recipe.answer(*row["inputs"])), row["expected"], strict=True):
            ours = type(theirs)(ours) if recipe.kind == "printed" else ours  # the files hold some as numbers
            assert ours == (pytest.approx(theirs, 1e-6, 1e-6) if isinstance(theirs, float) else theirs), row


@pytest.mark.parametrize("name", NAMES)
def test_the_edge_cases_are_the_official_ones(name, rows):
    left = [row["inputs"] for row in rows if row["kind"] == "edge"]
    training = small(name).problem.training.inputs.tolist()
    for inputs in map(list, RECIPES[NAMES[name]].fixed):
        assert inputs in training
        left.remove(inputs)
    assert len(left) == DRAWN_EDGES.get(name, 0)


def features(value):
    """A few numbers that describe a value."""
    if not isinstance(value, str | list):
        return [value]
    items = [ord(it) for it in value] if isinstance(value, str) else [features(it)[0] for it in value]
    return [len(items), len(set(items)), min(items, default=0), max(items, default=0), sum(items)]


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_random_cases_are_distributed_as_the_recorded_ones(name, rows):
    cases, answer = small(name).problem.validation, RECIPES[NAMES[name]].answer
    ours, theirs = (
        np.array([[it for value in (*row, *outputs(answer(*row))) for it in features(value)] for row in inputs], float)
        for inputs in (cases.inputs.tolist()[::3], [row["inputs"] for row in rows if row["kind"] == "random"])
    )
    assert ks_2samp(ours, theirs, method="asymp").pvalue.min() > 1e-4


@pytest.mark.parametrize("name", NAMES)
def test_the_published_table(shared, name):
    text = (shared / "spec" / "benchmarks.md").read_text(encoding="utf-8")
    cells = re.search(rf"^\| {name} \|[^|]+\|(.+)\|$", text, re.MULTILINE)[1].split("|")
    instructions, _, training, test, steps, size = [*map(int, cells), 200, 2000, 2000, 250][:6]
    problem, program = small(name).problem, small(name).settings.program
    bare = program.model_copy(update={"constants": (), "input_share": None, "constant_share": None})
    named = len(bare.generators(problem, small(name).language.literals)) - problem.input_count
    assert named == instructions - 4 * (name == "word-stats")  # it has no instructions to read a file
    assert (len(problem.training), len(problem.validation)) == (training, test)
    assert (program.step_limit, program.max_size) == (steps, 8 * size)


@pytest.mark.parametrize("name", WITH_PROGRAMS)
def test_recorded_programs_have_their_recorded_errors(shared, name):
    head, *programs = recorded(shared / "conformance" / "benchmark-programs.jsonl.gz")[name]
    program = small(name).settings.program
    assert (program.step_limit, program.max_size) == (head["step_limit"], head["max_points"])
    results = small(name).evaluate([it["program"] for it in programs], [it["inputs"] for it in head["cases"]])
    assert results.sizes == [it["points"] for it in programs]
    same = np.isclose(results.errors, [it["errors"] for it in programs], 1e-6, 1e-6).all(axis=1)
    differing = np.flatnonzero(~same).tolist()
    # These print floats above 10^9, on which Clojush's rounding overflows and ours does not.
    assert differing == ([20, 91, 105] if name == "number-io" else [])
    assert all("E12" in results.outputs[index][0] for index in differing)


@pytest.mark.slow
def test_the_solutions_in_the_results_generalise():
    results = Path(__file__).parents[2] / "docs" / "results"
    settings = runpy.run_path(str(results / "search.py"))["SETTINGS"]
    found = pd.read_csv(results / "suites-search.csv").query("generalised_simplified")
    assert len(found)
    for run in found.itertuples():
        scenario = load(run.problem, settings[run.setting] | {"seed": run.seed})
        solution = assess(scenario.evaluator, scenario.language.parse(run.program))
        assert solution.solves and solution.generalises, run.problem
