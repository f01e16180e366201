"""Estimates from ancestors, with an object for each taxon and nothing ever forgotten."""

from dataclasses import dataclass, field


@dataclass(eq=False)
class Taxon:
    parent: Taxon | None = None
    errors: dict = field(default_factory=dict)

    def line(self, depth):
        return [self, *(self.parent.line(depth - 1) if self.parent and depth else [])]

    def estimate(self, case, depth, worst):
        return next((taxon.errors[case] for taxon in self.line(depth) if case in taxon.errors), worst)

    def staleness(self, case, depth):
        return next((steps for steps, taxon in enumerate(self.line(depth)) if case in taxon.errors), depth + 1)


def children(living, parents, unchanged):
    return [living[parent] if same else Taxon(living[parent]) for parent, same in zip(parents, unchanged, strict=True)]


def within_reach(living, depth):
    return {ancestor for taxon in living for ancestor in taxon.line(depth)}


def estimates(living, cases, width, depth):
    known = [error for taxon in within_reach(living, depth) for errors in taxon.errors.values() for error in errors]
    worst = [max([1, *known])] * width
    return [[error for case in range(cases) for error in taxon.estimate(case, depth, worst)] for taxon in living]
