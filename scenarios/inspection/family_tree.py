"""A family tree thinned to a given number of branches."""

from dataclasses import dataclass

import numpy as np

from ...engine.evaluation import totals
from ...engine.kernels.arrays import Array, Ints
from ...engine.measures.phylogeny import Tree
from ..runs.run import Frame


@dataclass(frozen=True, eq=False)
class Branch:
    parent: int | None
    """The row that it parts from, which is always above it."""
    start: int
    """The generation in which the last ancestor that it shares with that row was born."""
    programs: Ints
    """The living programs on it and on its twigs, best first."""


def born(tree: Tree) -> Ints:
    """The first generation that each taxon lived in."""
    return tree.origins + (tree.depths > 0)


def branches(tree: Tree, now: int, errors: Array, most: int) -> list[Branch]:
    """At each fork the largest family carries the branch on. Of the others, the largest and oldest get a row.

    Every root gets one, however many there are.
    """
    parents, births = tree.parents.tolist(), born(tree).tolist()
    living = np.bincount(tree.programs, minlength=len(parents)).tolist()
    heirs, heir_sizes = [-1] * len(parents), list(living)
    for node in reversed(range(len(parents))):
        if (parent := parents[node]) >= 0:
            living[parent] += living[node]
            if living[node] > heir_sizes[parent] or (living[node] and heirs[parent] < 0):
                heirs[parent], heir_sizes[parent] = node, living[node]
    starts = [births[node if parent < 0 else parent] for node, parent in enumerate(parents)]
    roots = [node for node, parent in enumerate(parents) if parent < 0]
    # Founding families go back to the start. A root that came later is a written program's.
    for root in roots if len(roots) > 1 and not tree.changes else ():
        starts[root] = 0 if tree.depths[root] else starts[root]
    forks = [node for node, parent in enumerate(parents) if parent >= 0 and living[node] and heirs[parent] != node]
    # A twig never outranks the branch that it grows from, so what is drawn hangs together.
    forks.sort(key=lambda node: -living[node] * (now + 1 - starts[node]))
    drawn = {*roots, *forks[: max(most - len(roots), 0)]}

    owners: list[int] = []
    twigs: dict[int, list[int]] = {node: [] for node in drawn}
    for node, parent in enumerate(parents):
        owners.append(node if node in drawn else owners[parent])
        if node in drawn and parent >= 0:
            twigs[owners[parent]].append(node)
    ranked = np.argsort(errors, kind="stable")
    homes = np.array(owners)[tree.programs[ranked]]

    rows: list[Branch] = []
    pending: list[tuple[int, int | None]] = [(root, None) for root in sorted(roots, key=living.__getitem__)]
    while pending:
        node, above = pending.pop()
        # The latest fork comes out first, so that no lines cross.
        pending += [(twig, len(rows)) for twig in sorted(twigs[node], key=lambda twig: (starts[twig], living[twig]))]
        rows.append(Branch(above, starts[node], ranked[homes == node]))
    return rows


@dataclass(frozen=True, eq=False)
class Family:
    frame: Frame
    tree: Tree
    errors: Array
    branches: list[Branch]

    @classmethod
    def of(cls, frame: Frame, most: int) -> Family | None:
        """None if the run keeps no tree."""
        if frame.tree is None:
            return None
        errors = frame.generation.sample_errors if frame.errors is None else totals(frame.errors)
        return cls(frame, frame.tree, errors, branches(frame.tree, frame.generation.number, errors, most))
