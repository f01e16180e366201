from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiscope.engine.generation import Origin
from lexiscope.engine.population import Population
from lexiscope.scenarios import InputError, load
from tests.engine.helpers import fingerprint, short_run

CROSSING = {"program.language": "push", "variation.alternation": 1}


@cache
def operator(rate, deviation, max_genes):
    keys = {"variation.alternation_rate": rate, "variation.alignment_deviation": deviation, "variation.umad": 0}
    [only] = load("median-standard", CROSSING | keys | {"program.max_genes": max_genes}).variation.operators
    return only


def children(lengths, count, rate=0.1, deviation=0, max_genes=500, key=1):
    """A gene is its position, plus 1000 in the second parent."""
    parents = Population.of([np.arange(length) + 1000 * place for place, length in enumerate(lengths)])
    made, oversize = operator(rate, deviation, max_genes).vary(parents, np.tile([0, 1], (count, 1)), key, 0)
    return [made[child] for child in range(count)], oversize


def test_without_deviation_genes_keep_their_places_and_parents_alternate_at_the_rate():
    made = np.array(children((100, 100), 3000, rate=0.2)[0])
    assert (made % 1000 == np.arange(100)).all()
    assert (made[:, 0] == 0).mean() == pytest.approx(0.5, abs=0.03)
    # Switches may follow each other, and only an odd number of them shows.
    assert (np.diff(made // 1000) != 0).mean() == pytest.approx(0.2 / 1.2, abs=0.003)


def test_a_switch_moves_the_cursor_by_the_deviation():
    made, _ = children((900, 900), 1000, rate=0.01, deviation=5, max_genes=2000)
    jumps = np.concatenate([(np.diff(child % 1000) - 1)[np.diff(child // 1000) != 0] for child in made])
    assert (jumps.mean(), jumps.std()) == pytest.approx((0, 5), abs=0.2)


def test_a_child_ends_where_its_current_parent_does():
    assert {tuple(child) for child in children((0, 3), 50, rate=0)[0]} == {(), (1000, 1001, 1002)}


@given(st.tuples(st.integers(0, 25), st.integers(0, 25)), st.integers(0, 2**62))
def test_genes_come_from_the_parents_and_an_overlong_child_gives_way_to_the_first(lengths, key):
    for child, is_oversize in zip(*children(lengths, 30, 0.5, 4, 25, key), strict=True):
        assert len(child) <= 25 and (child % 1000 < np.array(lengths)[child // 1000]).all()
        assert not is_oversize or child.tolist() == list(range(lengths[0]))


def test_a_child_may_have_exactly_max_genes():
    made, oversize = children((25, 25), 300, 0.1, 2, 25)
    assert 0 < oversize.sum() < 300 and max(len(made[child]) for child in np.flatnonzero(~oversize)) == 25


def test_a_run_mixes_it_with_umad_whatever_the_threads():
    brood = short_run("median-standard", CROSSING)[1][-1].brood
    assert set(brood.origins) == {Origin.UMAD, Origin.ALTERNATION}
    assert ((brood.parents[:, 1] >= 0) == (brood.origins == Origin.ALTERNATION)).all()
    assert fingerprint("median-standard", CROSSING) == fingerprint("median-standard", CROSSING, threads=2)


def test_it_needs_plushy_genomes_and_its_rates_need_it():
    with pytest.raises(InputError, match=r"variation\.alternation.*tree"):
        load("change-no-simp", {"variation.alternation": 1})
    with pytest.raises(InputError, match=r"no effect, as variation\.alternation is 0"):
        load("median-standard", {"program.language": "push", "variation.alternation_rate": 0.5})
