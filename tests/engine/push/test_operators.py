"""Random code, ULTRA, the subtree operators and the simplifier's proposals."""

import json
from collections import Counter
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexiscope.engine.population import Population
from lexiscope.engine.push.instructions import CLOSE, OPEN
from lexiscope.engine.push.random_code import random_programs
from lexiscope.scenarios import load
from tests.engine.helpers import children_of, parsed, texts_of
from tests.reference import push as reference

from .programs import change_programs

change = load("change-no-simp")
keys = st.integers(0, 2**63 - 1)
OPERATORS = {
    "ultra": {"ultra": 1},
    "wild ultra": {"ultra": 1, "alternation_rate": 0.9, "alignment_deviation": 30, "mutation_rate": 1},
    "ultra padded by tokens": {"ultra": 1, "padding": "tokens"},
    "mutation": {"mutation": 1},
    "crossover": {"crossover": 1},
    "reproduction": {"reproduction": 1},
}


@cache
def scenario_with(operator, max_size=500):
    return load("change-no-simp", {"variation": OPERATORS[operator], "program.max_size": max_size})


def assert_valid_children(operator, parents, max_size, key):
    children, oversize = children_of(scenario_with(operator, max_size), parents, 8, key)
    for child, was_oversize in zip(children, oversize, strict=True):
        assert reference.points(reference.parse(child)) <= max_size
        assert change.language.text(change.language.parse(child)) == child
        assert child == parents[0] or not was_oversize


@settings(max_examples=settings().max_examples // 2)
@given(change_programs, change_programs, st.sampled_from([0, 3, 400]), keys)
def test_children_are_valid_and_within_the_limit(first, second, room, key):
    max_size = max(reference.points(first), reference.points(second)) + room
    for operator in OPERATORS:
        assert_valid_children(operator, [reference.text(first), reference.text(second)], max_size, key)


@pytest.mark.parametrize("operator", OPERATORS)
def test_tiny_parents(operator):
    tiny = ["()", "7", "(() in)"]
    for first in tiny:
        for second in tiny:
            assert_valid_children(operator, [first, second], 3, 1)


def test_ultra_with_a_bare_atom_gives_the_first_parent():
    for parents in (["7", "(1 2 3)"], ["(1 2 3)", "7"]):
        children, oversize = children_of(change, parents, 50)
        assert set(children) == {parents[0]}
        assert not oversize.any()


def test_ultra_without_switches_or_mutation_gives_either_parent_unpadded():
    scenario = load("change-no-simp", {"variation.alternation_rate": 0, "variation.mutation_rate": 0})
    parents = ["(1 (2 ()) 3 4)", "(5)"]
    counts = Counter(children_of(scenario, parents, 1000)[0])
    assert counts == pytest.approx(dict.fromkeys(parents, 500), abs=65)


def test_crossover_draws_both_points_evenly():
    counts = Counter(children_of(scenario_with("crossover"), ["(1 (2))", "(3)"], 8000)[0])
    expected = [host.format(graft) for host in ("{}", "({} (2))", "(1 {})", "(1 ({}))") for graft in ("3", "(3)")]
    assert counts == pytest.approx({child: 1000 * count for child, count in Counter(expected).items()}, abs=160)


def test_mutation_grafts_1_to_20_points():
    children, _ = children_of(scenario_with("mutation"), ["7"], 500)
    assert {reference.points(reference.parse(child)) for child in children} == set(range(1, 21))


def test_founders_have_every_size_and_no_empty_list():
    scenario = scenario_with("ultra", 12)
    founders = texts_of(scenario, scenario.language.random(500, 1))
    assert {reference.points(reference.parse(text)) for text in founders} == set(range(1, 13))
    assert not any("()" in text for text in founders)


def test_the_change_problem_has_16_equally_likely_generators():
    scenario = scenario_with("ultra", 1)
    counts = Counter(texts_of(scenario, scenario.language.random(32_000, 1)))
    numbers = {int(word): counts.pop(word) for word in list(counts) if word[-1].isdigit()}
    assert list(counts.values()) == pytest.approx([2000] * 14, abs=180)
    assert set(numbers) == set(range(-50, 51))
    assert sum(numbers[value] for value in (0, 1, 4, 5, 9, 10, 24, 25)) == pytest.approx(2000 * 109 / 101, abs=180)


def shape_means(programs):
    codes = programs.codes
    opens, closes = codes == OPEN, codes == CLOSE
    depth_before = np.cumsum(opens) - np.cumsum(closes) - opens + closes
    counted = {"points": ~closes, "lists": opens, "top_level": ~closes & (depth_before == 1)}
    return {name: marks.sum() / len(programs) for name, marks in counted.items()}


def random_code(sample, count):
    return Population(*random_programs(change.language.atoms, count, sample["size"], sample["size"], 1))


def ultra(sample, count):
    parents = parsed(change, [sample["first"], sample["second"]])
    return change.variation.operators[0].vary(parents, np.tile([0, 1], (count, 1)), 1, 0)[0]


def simplification(sample, count):
    copies = parsed(change, [sample["program"]]).take(np.zeros(count, np.int64))
    return copies.keep(change.language.random_cuts(copies, 1))


@pytest.mark.parametrize("make", [random_code, ultra, simplification])
def test_operators_agree_with_recorded_samples(shared, make):
    samples = json.loads((shared / "conformance" / "push-operators.json").read_text())[make.__name__]
    assert samples
    for sample in samples:
        for name, mean in shape_means(make(sample, sample["points"]["n"])).items():
            recorded = sample[name]
            assert abs(mean - recorded["mean"]) <= 4 * recorded["sd"] * (2 / recorded["n"]) ** 0.5, (name, sample)
