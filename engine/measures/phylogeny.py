"""The family tree of taxa, and its measures, as Ferguson et al. (2020) took them.

A child identical to its first parent joins that parent's taxon; any other founds a new one. Dead ends are pruned, and
unbranched chains of dead taxa are folded into one link, so a tree has fewer than twice as many nodes as living taxa.
"""

from dataclasses import dataclass

import numpy as np

from ..generation import Generation
from ..kernels.arrays import Ints, Mask
from ..kernels.jit import kernel
from .figures import Figures, shannon

PARENT, ID, ORIGIN, DEPTH, DEATH, MEMBERS = range(6)
TREE_COLUMNS = (
    *("taxa", "genotypic_diversity", "mrca_changes", "mrca_depth", "phylogenetic_diversity"),
    *("mean_pairwise_distance", "evolutionary_distinctiveness"),
)


@dataclass(frozen=True, eq=False)
class Tree:
    """The taxa of one generation and its offspring, which are alive together, and their ancestors."""

    nodes: Ints
    """A row a node, parents before children, with the columns named above."""
    programs: Ints
    """Each program's node."""
    offspring: Ints
    taxa_founded: int
    changes: int = 0
    """How often the most recent common ancestor has changed."""
    mrca_id: int = -1

    @classmethod
    def founded(cls, population: int, generation: int = 0) -> Tree:
        """What a first generation grows from: a root for each of its programs."""
        nodes, everybody = np.tile(np.array([-1, 0, generation, 0, -1, 1]), (population, 1)), np.arange(population)
        nodes[:, ID] = everybody
        return cls(nodes, everybody[:0], everybody, population)

    def after(self, generation: Generation, fold: bool = True) -> Tree:
        """The tree of the next generation. Without `fold`, every ancestor stays, and measures are not defined."""
        parents = generation.offspring.parents[:, 0].copy()
        unchanged = generation.offspring.unchanged_from(generation.brood.genomes)
        return self.grown(generation.number, parents, unchanged, fold)

    def grown(self, number: int, parents: Ints, unchanged: Mask, fold: bool = True) -> Tree:
        nodes, programs, offspring, founded, roots = _grow(
            self.nodes, self.offspring, parents, unchanged, self.taxa_founded, number, fold
        )
        mrca_id = int(nodes[0, ID]) if roots == 1 else -1
        return Tree(nodes, programs, offspring, founded, self.changes + (mrca_id != self.mrca_id), mrca_id)

    @property
    def parents(self) -> Ints:
        """-1 for a root."""
        return self.nodes[:, PARENT]

    @property
    def ids(self) -> Ints:
        return self.nodes[:, ID]

    @property
    def origins(self) -> Ints:
        """The generation whose selections founded the taxon; for one without a parent, its first."""
        return self.nodes[:, ORIGIN]

    @property
    def depths(self) -> Ints:
        """The number of ancestors, folded ones included."""
        return self.nodes[:, DEPTH]

    @property
    def deaths(self) -> Ints:
        """The first generation without a member, or -1."""
        return self.nodes[:, DEATH]

    @property
    def members(self) -> Ints:
        return self.nodes[:, MEMBERS]

    @property
    def mrca(self) -> int | None:
        """The node of the most recent common ancestor; None while there are several roots."""
        return None if self.mrca_id < 0 else 0

    def figures(self, generation: int) -> Figures:
        living = self.members[self.members > 0]
        taxa, distance, distinctiveness = _measure(self.nodes, generation)
        return {
            "taxa": len(living),
            "genotypic_diversity": shannon(living),
            "mrca_depth": -1 if self.mrca is None else int(self.depths[0]),
            "phylogenetic_diversity": taxa - 1,
            "mean_pairwise_distance": distance,
            "evolutionary_distinctiveness": -1 if self.mrca is None else distinctiveness / len(living),
        }


@kernel
def _grow(
    old: Ints, programs: Ints, parents: Ints, unchanged: Mask, founded: int, number: int, fold: bool
) -> tuple[Ints, Ints, Ints, int, int]:
    nodes = np.empty((len(old) + len(parents), 6), np.int64)
    count = len(old)
    for node in range(count):
        for column in range(MEMBERS):
            nodes[node, column] = old[node, column]
        nodes[node, MEMBERS] = 0
    for node in programs:
        nodes[node, MEMBERS] += 1
    offspring = np.empty(len(parents), np.int64)
    for child in range(len(parents)):
        node = programs[parents[child]]
        if parents[child] < 0:
            nodes[count, PARENT], nodes[count, ID], nodes[count, ORIGIN] = -1, founded, number + 1
            nodes[count, DEPTH], nodes[count, DEATH], nodes[count, MEMBERS] = 0, -1, 0
            node, count, founded = count, count + 1, founded + 1
        elif not unchanged[child]:
            nodes[count, PARENT], nodes[count, ID], nodes[count, ORIGIN] = node, founded, number
            nodes[count, DEPTH], nodes[count, DEATH], nodes[count, MEMBERS] = nodes[node, DEPTH] + 1, -1, 0
            node, count, founded = count, count + 1, founded + 1
        nodes[node, MEMBERS] += 1
        offspring[child] = node

    # Both have a spare last entry, which stands for the parent of roots.
    branches, moved = np.zeros(count + 1, np.int64), np.full(count + 1, -1)
    for node in range(count - 1, -1, -1):
        branches[nodes[node, PARENT]] += nodes[node, MEMBERS] + branches[node] > 0
    kept = 0
    for node in range(count):
        moved[node] = parent = moved[nodes[node, PARENT]]
        if nodes[node, MEMBERS] or branches[node] > fold:
            for column in range(6):
                nodes[kept, column] = nodes[node, column]
            nodes[kept, PARENT] = parent
            if not nodes[kept, MEMBERS] and nodes[kept, DEATH] < 0:
                nodes[kept, DEATH] = number
            moved[node], kept = kept, kept + 1
    now = np.empty(len(programs), np.int64)
    for program in range(len(programs)):
        now[program] = moved[programs[program]]
    for child in range(len(offspring)):
        offspring[child] = moved[offspring[child]]
    return nodes[:kept], now, offspring, founded, branches[count]


@kernel
def _measure(nodes: Ints, generation: int) -> tuple[int, float, float]:
    """The taxa in the unfolded tree, the mean distance between living ones, and the sum of their distinctiveness."""
    living = np.zeros(len(nodes) + 1, np.int64)
    for node in range(len(nodes) - 1, -1, -1):
        living[node] += nodes[node, MEMBERS] > 0
        living[nodes[node, PARENT]] += living[node]
    under_root, inherited = np.zeros(len(nodes), np.int64), np.zeros(len(nodes))
    taxa = pairs = 0
    links = distinctiveness = 0.0
    for node in range(len(nodes)):
        parent = nodes[node, PARENT]
        if parent < 0:
            under_root[node] = living[node]
            taxa += nodes[node, DEPTH] + 1
            pairs += living[node] * (living[node] - 1) // 2
            continue
        under_root[node] = under_root[parent]
        length = nodes[node, DEPTH] - nodes[parent, DEPTH]
        taxa += length
        links += length * living[node] * (under_root[node] - living[node])
        # Along a folded chain the count of living taxa stays the same, so the sum's terms telescope.
        inherited[node] = inherited[parent] + (nodes[node, ORIGIN] - nodes[parent, ORIGIN]) / living[node]
        if nodes[node, MEMBERS]:
            distinctiveness += inherited[parent] + (generation - nodes[parent, ORIGIN]) / living[node]
    return taxa, links / max(pairs, 1), distinctiveness
