from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiscope.engine.generation import Origin
from lexiscope.engine.population import Population
from lexiscope.engine.push.instructions import CLOSE, FAMILIES
from lexiscope.engine.push.text import parse_word
from lexiscope.scenarios import InputError, load
from tests.engine.helpers import fingerprint, short_run, texts_of
from tests.reference.plushy import translate

genomes = st.lists(st.sampled_from([*FAMILIES["exec"], "1", "in1", "true", *["close"] * 8]), max_size=25)


@cache
def plushy(max_size=500):
    return load({"problem": {"name": "median"}, "program": {"language": "push", "max_size": max_size}})


def encoded(*listed):
    return Population.of(
        [np.array([CLOSE if g == "close" else parse_word(g, 3) for g in it], np.int64) for it in listed]
    )


def children(genome, count, scenario, key=1):
    return scenario.variation.operators[0].vary(encoded(genome), np.tile([0, -1], (count, 1)), key, 0)


@pytest.mark.parametrize(
    ("genome", "program"),
    [
        ("", "()"),
        ("close 5", "(5)"),
        ("exec_if 1 close 2 close 3", "(exec_if (1) (2) 3)"),
        ("exec_if exec_dup 1 close 2", "(exec_if (exec_dup (1) 2) ())"),
    ],
)
def test_translation(genome, program):
    assert texts_of(plushy(), plushy().language.express(encoded(genome.split()))) == [program]


@given(st.lists(genomes, min_size=1, max_size=4), st.sampled_from([1, 12, 500]))
def test_translation_equals_the_reference(listed, max_size):
    scenario = plushy(max_size)
    assert texts_of(scenario, scenario.language.express(encoded(*listed))) == [translate(it, max_size) for it in listed]


def test_umad_is_size_neutral_and_works_at_its_rate():
    markers = [str(1000 + number) for number in range(100)]
    made, oversize = children(markers, 4000, plushy())
    old = np.isin(made.codes, encoded(markers).codes)
    assert not oversize.any()
    assert made.lengths.mean() == pytest.approx(100, abs=0.3)
    assert old.sum() / 4000 == pytest.approx(100 / 1.1, abs=0.2)
    assert (made.codes[~old] == CLOSE).mean() == pytest.approx(plushy().language.close_share, abs=0.01)
    assert all((np.diff(made.keep(old)[child]) > 0).all() for child in range(50))
    # A new gene goes before or after its neighbour alike.
    assert (~old[made.offsets[:-1]]).mean() == pytest.approx((~old[made.offsets[1:] - 1]).mean(), abs=0.02)


@given(genomes, st.integers(0, 2**62))
def test_children_are_valid_and_an_overlong_one_gives_way_to_its_parent(genome, key):
    scenario = plushy(25)
    made, oversize = children(genome, 30, scenario, key)
    assert scenario.language.are_genomes(made) and made.longest <= (25 if genome else 0)
    assert all(made[child].tolist() == encoded(genome).codes.tolist() for child in np.flatnonzero(oversize))


def test_close_is_as_likely_as_a_block_is_opened():
    program = {
        "language": "push",
        "instructions": ["exec_if", "exec_dup", "in1"],
        "constants": [1] * 7,
        "initial_genes": 9,
    }
    founders = load({"problem": {"name": "median"}, "program": program}).language.random(5000, 1)
    assert (founders.codes == CLOSE).mean() == pytest.approx(0.3, abs=0.015)
    assert set(founders.lengths) == set(range(1, 10))


def test_simplified_genomes_keep_their_errors():
    _, (first, second) = short_run(
        "median-standard", {"program.language": "push", "simplification.rate": 0.5, "stop.generations": 1}
    )
    simplified = np.flatnonzero(second.brood.origins == Origin.SIMPLIFICATION)
    parents = second.brood.parents[simplified, 0]
    assert (second.errors[simplified] == first.errors[parents]).all()
    shrinking = first.brood.genomes.lengths[parents] - second.brood.genomes.lengths[simplified]
    assert shrinking.min() >= 0 < shrinking.max()


def test_an_operator_must_suit_the_genome():
    with pytest.raises(InputError, match=r"variation\.umad.*tree"):
        load("change-no-simp", {"variation.umad": 1})
    assert fingerprint("change-no-simp", {"program.genome": "plushy"}) != fingerprint("change-no-simp")
