import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from lexiscope.engine.measures.phylogeny import Tree
from lexiscope.scenarios.inspection.family_tree import branches
from lexiscope.tui.widgets.family_tree import TreeView
from tests.tui.conftest import LINEAR, drive

from .helpers import after

SIZE = 8
children = st.lists(st.tuples(st.integers(0, SIZE - 1), st.booleans()), min_size=SIZE, max_size=SIZE)


def above(tree, node):
    while (node := tree.parents[node]) >= 0:
        yield node


@settings(max_examples=settings().max_examples // 2)
@given(st.lists(children, min_size=1, max_size=8), st.integers(0, 9))
def test_branches_share_out_the_living_and_never_cross(history, most):
    tree, founders = Tree.founded(SIZE), np.arange(SIZE)
    for number, brood in enumerate(history):
        parents, unchanged = map(np.array, zip(*brood, strict=True))
        tree, living, founders = tree.grown(number, parents, unchanged), founders, founders[parents]
    rows = branches(tree, len(history) - 1, -np.arange(SIZE), most)
    assert sorted(np.concatenate([row.programs for row in rows])) == list(range(SIZE))
    tips = set(tree.programs) - {node for program in tree.programs for node in above(tree, program)}
    assert len(rows) == max(min(most, len(tips)), len(set(living)))
    for at, row in enumerate(rows):
        assert row.programs[0] == row.programs.max() and len(set(living[row.programs])) == 1
        if row.parent is not None:
            assert living[row.programs[0]] == living[rows[row.parent].programs[0]]
            assert rows[row.parent].start <= row.start
            assert all(between.start >= row.start for between in rows[row.parent + 1 : at])


def test_founders_give_way_to_a_common_ancestor():
    async def script(pilot):
        assert "20 founding families" in await after(pilot, "t")
        text = await after(pilot, "space")
        tree = pilot.app.screen.session.frame.tree
        assert "● common ancestor: born in generation" in text and f"so far {tree.changes}" in text
        assert "alive in generation 59" in await after(pilot, "b")
        best = pilot.app.screen.query_one(TreeView).family.branches[1].programs[0]
        assert f"Program {best} of generation 59" in await after(pilot, "down", "enter")

    drive(script, LINEAR[0], {"population": 20, "stop.generations": 60})


def test_a_run_without_a_tree_says_so():
    async def script(pilot):
        assert "measures.phylogeny is off" in await after(pilot, "t")

    drive(script, LINEAR[0], {"population": 5, "measures.phylogeny": False})
