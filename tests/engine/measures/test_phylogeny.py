import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiscope.engine.measures.phylogeny import Tree
from tests.engine.helpers import short_run, texts_of
from tests.reference.phylogeny import History


@given(st.integers(1, 7), st.integers(1, 25), st.sampled_from([0, 0.3, 0.9]), st.integers(0, 2**32))
def test_measures_equal_their_definitions_on_random_histories(population, generations, copies, seed):
    rng = np.random.default_rng(seed)
    history, folded, whole = History(population), Tree.founded(population), Tree.founded(population)
    for number in range(generations):
        parents, unchanged = rng.integers(population, size=population), rng.random(population) < copies
        history.grow(number, parents, unchanged)
        folded, whole = folded.grown(number, parents, unchanged), whole.grown(number, parents, unchanged, fold=False)
        assert folded.figures(number) == pytest.approx(history.figures(number))
        assert (folded.changes, folded.mrca_id) == (history.changes, -1 if history.mrca is None else history.mrca)
        assert folded.ids[folded.programs].tolist() == history.programs
        links = {(taxon, history.parent[taxon]) for taxon in history.taxa()}
        assert {
            (it, whole.ids[up] if up >= 0 else None) for it, up in zip(whole.ids, whole.parents, strict=True)
        } == links


def test_memory_follows_the_living_tree_even_where_two_families_never_merge():
    rng, tree = np.random.default_rng(0), Tree.founded(20)
    for number in range(30_000):
        tree = tree.grown(number, rng.integers(10, size=20) + np.repeat([0, 10], 10), np.zeros(20, np.bool_))
    assert tree.mrca is None
    assert len(tree.nodes) < 2 * 40
    assert tree.figures(29_999)["phylogenetic_diversity"] > 60_000


def test_a_child_joins_its_first_parent_s_taxon_only_if_it_is_identical():
    scenario, generations = short_run("change-simp-1", {"program.max_size": 8})
    tree, joined = Tree.founded(40), 0
    for generation in generations:
        tree, parents = tree.after(generation), generation.offspring.parents[:, 0]
        before = np.array(texts_of(scenario, generation.programs))[parents]
        identical = before == texts_of(scenario, generation.offspring.genomes)
        assert (tree.offspring == tree.programs[parents]).tolist() == identical.tolist()
        joined += identical.sum()
    assert 0 < joined < 200
