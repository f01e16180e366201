"""Random programs and the three stages of mutation, against their stated rates and the plain operator."""

import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexiscope.engine.linear.mutation import Rates
from lexiscope.scenarios import load
from tests.engine.helpers import children_of, texts_of
from tests.reference import linear as reference
from tests.reference.linear import TASKS
from tests.reference.linear_mutation import mutate

from .programs import programs, scenario_of, written

MEDIAN = TASKS["median"]
MODULES = "Inc 1; ModuleDef 2; Dec 3; ModuleDef 4; Not 5"
PLAIN = "; ".join(f"Inc {number}" for number in range(10))


def only(*names, rate=None, max_size=64):
    """A scenario with the named kinds of mutation alone, at their default rates or at `rate`."""
    rates = {name: 0 for name in Rates._fields if name not in names} | (dict.fromkeys(names, rate) if rate else {})
    return load("median-standard", {"variation": rates, "program.max_size": max_size})


def children(scenario, source, count):
    return children_of(scenario, [written(source)], count)[0]


def near(count, trials, chance):
    return abs(count - trials * chance) <= 4 * (trials * chance * (1 - chance)) ** 0.5


def test_random_programs_are_uniform_in_length_names_and_bits():
    scenario = scenario_of("median")
    drawn = scenario.language.random(3200, 1)
    lines = [line for text in texts_of(scenario, drawn) for line in reference.parse(text)]
    lengths, names = Counter(drawn.lengths.tolist()), Counter(line.name for line in lines)
    assert all(near(lengths[length], 3200, 1 / 64) for length in range(1, 65)) and len(lengths) == 64
    assert all(near(names[name], len(lines), 1 / 54) for name in MEDIAN.names)
    tags = np.array([line.tags for line in lines])
    assert all(near(ones, len(lines), 0.5) for bit in range(16) for ones in (tags >> bit & 1).sum(axis=0))


@settings(max_examples=settings().max_examples // 3)
@given(
    programs(MEDIAN, 12), st.integers(0, 3), st.sampled_from([0.05, 0.5, 1]), st.sets(st.sampled_from(Rates._fields))
)
def test_children_are_valid_and_within_the_limits(parent, room, rate, kinds):
    scenario = only(*kinds, rate=rate, max_size=len(parent) + room)
    texts, oversize = children_of(scenario, [reference.text(parent)], 20)
    assert not oversize.any()
    assert all(1 <= len(scenario.language.parse(text)) <= len(parent) + room for text in texts)
    assert kinds or set(texts) == {reference.text(parent)}


def test_modules_are_deleted_and_duplicated_with_the_lines_above_the_first():
    counts = Counter(children(only("module_deletion", "module_duplication"), MODULES, 20_000))
    kept, deleted, duplicated = 0.95 * 0.95, 0.05, 0.05 * 0.95
    for source, chance in [
        (MODULES, kept * kept),
        ("Inc 1; ModuleDef 4; Not 5", deleted * (kept + deleted)),  # deleting both would leave nothing
        ("ModuleDef 2; Dec 3", kept * deleted),
        ("Inc 1; ModuleDef 2; Dec 3; ModuleDef 2; Dec 3; ModuleDef 4; Not 5", duplicated * kept),
        ("Inc 1; ModuleDef 2; Dec 3; ModuleDef 4; Not 5; Inc 1; ModuleDef 4; Not 5", kept * duplicated),
    ]:
        assert near(counts[written(source)], 20_000, chance), source


def test_a_slip_repeats_or_removes_a_run():
    lines = PLAIN.split(";")[:4]
    counts = Counter(children(only("slip"), ";".join(lines), 32_000))
    runs = [(p, q + 1) for q in range(4) for p in range(q)]
    slipped = [lines[:q] + lines[p:] for p, q in runs] + [lines[:p] + lines[q:] for p, q in runs if q - p < 4]
    assert len(counts) == len(slipped) + 1
    assert all(near(counts[written(";".join(child))], 32_000, 0.05 / 16) for child in slipped)


def test_a_repeated_run_and_its_last_line_sit_out_the_last_stage():
    parent = reference.parse(written("Inc 1; Dec 2"))
    slipped = [reference.parse(text) for text in children(only("slip", "bit_flip", rate=1), "Inc 1; Dec 2", 50)]
    flipped = parent[0]._replace(tags=tuple(tag ^ 0xFFFF for tag in parent[0].tags))
    assert {tuple(child) for child in slipped if len(child) == 4} == {(flipped, parent[1], *parent)}


@pytest.mark.parametrize(
    ("kind", "chance"), [("deletion", 0.005), ("insertion", 0.005), ("substitution", 0.005 * 53 / 54)]
)
def test_each_line_changes_at_its_rate(kind, chance):
    parent = written(PLAIN).split("\n")
    offspring = [text.split("\n") for text in children(only(kind), PLAIN, 20_000)]
    if kind == "insertion":
        struck = Counter(child[at] for child in offspring for at, line in enumerate(child[1:]) if line not in parent)
        assert all(child[0] == parent[0] for child in offspring)
    else:
        struck = Counter(line for child in offspring for line in parent if line not in child)
    assert all(near(struck[line], 20_000, chance) for line in parent)
    assert near(struck.total(), 200_000, chance)


def test_each_tag_bit_flips_at_its_rate():
    parent = np.array([line.tags for line in reference.parse(written(PLAIN))])
    offspring = [reference.parse(text) for text in children(only("bit_flip"), PLAIN, 5000)]
    flips = np.array([[line.tags for line in child] for child in offspring]) ^ parent
    assert {line.name for child in offspring for line in child} == {"Inc"}
    assert all(near(count, 50_000, 0.001) for bit in range(16) for count in (flips >> bit & 1).sum(axis=(0, 1)))
    assert near(np.bitwise_count(flips).sum(), 50_000 * 48, 0.001)


@pytest.mark.parametrize("max_size", [10, 64])
def test_all_stages_together_agree_with_the_plain_operator(max_size):
    source, rng, trials = f"{MODULES}; {MODULES}", random.Random(1), 4000
    parent = reference.parse(written(source))
    ours = [reference.parse(text) for text in children(only(*Rates._fields, max_size=max_size), source, trials)]
    plain = [mutate(parent, MEDIAN.names, max_size, rng) for _ in range(trials)]
    first, second = (Counter((len(child), set(child) <= set(parent)) for child in brood) for brood in (ours, plain))
    assert all(abs(first[kind] - second[kind]) <= 4 * (first[kind] + second[kind]) ** 0.5 for kind in first | second)
