"""The tree measures by their definitions, on a history in which nothing is ever pruned."""

import math
from collections import Counter
from itertools import combinations, pairwise


class History:
    def __init__(self, population):
        self.parent, self.origin = [None] * population, [0] * population
        self.offspring, self.changes, self.mrca = list(range(population)), 0, None

    def grow(self, generation, parents, unchanged):
        self.programs, self.offspring = self.offspring, []
        for parent, same in zip(parents, unchanged, strict=True):
            if not same:
                self.parent.append(self.programs[parent])
                self.origin.append(generation)
            self.offspring.append(self.programs[parent] if same else len(self.parent) - 1)
        self.living = Counter(self.programs + self.offspring)
        self.lines = {taxon: self.line(taxon) for taxon in self.living}
        common = set.intersection(*map(set, self.lines.values()))
        mrca = max(common, default=None)
        self.changes, self.mrca = self.changes + (mrca != self.mrca), mrca

    def line(self, taxon):
        return [] if taxon is None else [taxon, *self.line(self.parent[taxon])]

    def taxa(self):
        return set().union(*self.lines.values())

    def distinctiveness(self, taxon, generation):
        def living_under(ancestor):
            return sum(ancestor in line for line in self.lines.values())

        line = self.lines[taxon][: self.lines[taxon].index(self.mrca) + 1]
        if taxon == self.mrca:
            return 0
        inherited = sum((self.origin[low] - self.origin[high]) / living_under(low) for low, high in pairwise(line[1:]))
        return (generation - self.origin[line[1]]) / living_under(taxon) + inherited

    def figures(self, generation):
        total = sum(self.living.values())
        distances = [len(set(a) ^ set(b)) for a, b in combinations(self.lines.values(), 2) if a[-1] == b[-1]]
        rooted = self.mrca is not None
        distinct = [self.distinctiveness(taxon, generation) if rooted else -1 for taxon in self.living]
        return {
            "taxa": len(self.living),
            "genotypic_diversity": -sum(count / total * math.log2(count / total) for count in self.living.values()),
            "mrca_depth": len(self.line(self.mrca)) - 1,
            "phylogenetic_diversity": len(self.taxa()) - 1,
            "mean_pairwise_distance": sum(distances) / max(len(distances), 1),
            "evolutionary_distinctiveness": sum(distinct) / len(distinct),
        }
