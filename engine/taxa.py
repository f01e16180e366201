"""What each line of descent remembers of its errors, for estimating the cases that a program did not run.

It follows Lalejini et al. (2023, 2024). A child identical to its first parent joins that parent's taxon, and any other
founds a new one. The measures' family tree cannot serve: it folds ancestors away, and may be turned off.
"""

from typing import NamedTuple

import numpy as np

from .kernels.arrays import Floats, Ints, Mask
from .kernels.bits import unsigned_range
from .kernels.jit import inline, kernel
from .kernels.rng import draw_next, new_stream, start

MAX_DEPTH = 100


class Taxa(NamedTuple):
    """Taxon `t` has run `cases[starts[t]:starts[t + 1]]`, and `errors` has a row of error columns for each of those."""

    living: Ints
    """Each program's taxon."""
    parents: Ints
    """-1 where there is none, or it is forgotten."""
    starts: Ints
    cases: Ints
    errors: Floats

    @staticmethod
    def founded(population: int, width: int = 1) -> Taxa:
        """A taxon for each program, with nothing measured."""
        starts, cases = np.zeros(population + 1, np.int64), np.empty(0, np.int64)
        return Taxa(np.arange(population), np.full(population, -1), starts, cases, np.empty((0, width)))

    def with_founders(self, founders: Mask) -> Taxa:
        """With a new root for each of some programs, which were put in the place of others."""
        living, count = self.living.copy(), int(founders.sum())
        living[founders] = len(self.parents) + np.arange(count)
        parents, starts = np.pad(self.parents, (0, count), constant_values=-1), np.pad(self.starts, (0, count), "edge")
        return self._replace(living=living, parents=parents, starts=starts)

    def remembering(self, ran: Mask, errors: Floats) -> Taxa:
        """With the programs' errors where `ran[program, case]`. The other cells are not read."""
        programs, cases = np.divmod(np.flatnonzero(ran), ran.shape[1])
        measured = errors.reshape(*ran.shape, -1)[programs, cases]
        return _remember(self, self.living[programs], cases, measured, ran.shape[1])

    def estimates(self, cases: int, depth: int) -> Floats:
        """Each program's errors on all the cases: its taxon's, or the nearest ancestor's, or else the worst."""
        # Infinity would make every sum tie, and would rank an unknown below a failure where errors are 0 or 1.
        errors = np.full((len(self.living), cases * self.errors.shape[1]), self.errors.max(initial=1.0))
        _estimate(self, depth, errors)
        return errors

    def stalest(self, cases: int, size: int, depth: int, key: int) -> Mask:
        """[program, case]: the `size` cases that each line has gone longest without, ties at random."""
        chosen = np.zeros((len(self.living), cases), np.bool_)
        _choose_stalest(self, size, depth, key, chosen)
        return chosen

    def inherited(self, parents: Ints, unchanged: Mask, depth: int) -> Taxa:
        """Those of the children of `parents`. An ancestor beyond `depth` from all of them is forgotten."""
        return _inherit(self, self.living[parents], unchanged, depth)


@inline
def _line(taxa: Taxa, program: int, line: Ints) -> int:
    """Write a program's taxon and as many of its ancestors as fit, nearest first, and count them."""
    taxon, count = taxa.living[program], 0
    while taxon >= 0 and count < len(line):
        line[count], taxon, count = taxon, taxa.parents[taxon], count + 1
    return count


@kernel
def _remember(taxa: Taxa, owners: Ints, new_cases: Ints, new_errors: Floats, case_count: int) -> Taxa:
    count, width = len(taxa.parents), new_errors.shape[1]
    heads, links = np.full(count, -1), np.empty(len(owners), np.int64)
    for run in range(len(owners)):
        links[run], heads[owners[run]] = heads[owners[run]], run
    room = len(taxa.cases) + len(owners)
    starts, cases, errors = np.zeros(count + 1, np.int64), np.empty(room, np.int64), np.empty((room, width))
    places, used = np.full(case_count, -1), 0
    for taxon in range(count):
        for entry in range(taxa.starts[taxon], taxa.starts[taxon + 1]):
            cases[used], places[taxa.cases[entry]] = taxa.cases[entry], used
            for column in range(width):
                errors[used, column] = taxa.errors[entry, column]
            used += 1
        run = heads[taxon]
        while run >= 0:
            case = new_cases[run]
            if places[case] < starts[taxon]:
                cases[used], places[case], used = case, used, used + 1
            for column in range(width):
                errors[places[case], column] = new_errors[run, column]
            run = links[run]
        starts[taxon + 1] = used
    return Taxa(taxa.living, taxa.parents, starts, cases[:used], errors[:used])


@kernel
def _estimate(taxa: Taxa, depth: int, errors: Floats) -> None:
    line, width = np.empty(depth + 1, np.int64), taxa.errors.shape[1]
    for program in range(len(errors)):
        for distance in range(_line(taxa, program, line) - 1, -1, -1):
            first, stop = taxa.starts[line[distance]], taxa.starts[line[distance] + 1]
            for column in range(width):
                for entry in unsigned_range(first, stop):
                    errors[program, np.uint64(taxa.cases[entry] * width + column)] = taxa.errors[entry, column]


@kernel
def _choose_stalest(taxa: Taxa, size: int, depth: int, key: int, chosen: Mask) -> None:
    programs, cases = chosen.shape
    stream, line = new_stream(), np.empty(depth + 1, np.int64)
    struck_by, tied = np.full(cases, -1), np.empty(cases, np.int64)
    for program in range(programs):
        # Strike out a taxon's cases at a time. If that leaves too few, some of the last taxon's come back.
        left, ties = cases, 0
        for taxon in line[: _line(taxa, program, line)]:
            ties = 0
            for entry in unsigned_range(taxa.starts[taxon], taxa.starts[taxon + 1]):
                run = np.uint64(taxa.cases[entry])
                tied[np.uint64(min(ties, cases - 1))] = run
                ties, struck_by[run] = ties + (struck_by[run] != program), program
            left -= ties
            if left <= size:
                break
        if left <= size:
            for case in unsigned_range(0, cases):
                chosen[program, case] = struck_by[case] != program
        else:
            left = ties = 0
            for case in unsigned_range(0, cases):
                tied[np.uint64(ties)] = case
                ties += struck_by[case] != program
        start(stream, key, program)
        for position in range(size - left):
            draw_next(stream, tied, position, ties)
            chosen[program, tied[position]] = True


@kernel
def _inherit(taxa: Taxa, sources: Ints, unchanged: Mask, depth: int) -> Taxa:
    # Both have a spare last entry, which stands for the parent of roots.
    old = len(taxa.parents)
    distances, moved = np.full(old + 1, depth + 1), np.full(old + 1, -1)
    for child in range(len(sources)):
        distances[sources[child]] = min(distances[sources[child]], 0 if unchanged[child] else 1)
    for taxon in range(old - 1, -1, -1):
        distances[taxa.parents[taxon]] = min(distances[taxa.parents[taxon]], distances[taxon] + 1)

    parents, starts = np.empty(old + len(sources), np.int64), np.zeros(old + len(sources) + 1, np.int64)
    cases, errors = np.empty(len(taxa.cases), np.int64), np.empty(taxa.errors.shape)
    count = used = 0
    for taxon in range(old):
        if distances[taxon] <= depth:
            for entry in range(taxa.starts[taxon], taxa.starts[taxon + 1]):
                cases[used] = taxa.cases[entry]
                for column in range(errors.shape[1]):
                    errors[used, column] = taxa.errors[entry, column]
                used += 1
            parents[count], starts[count + 1], moved[taxon] = moved[taxa.parents[taxon]], used, count
            count += 1
    living = np.empty(len(sources), np.int64)
    for child in range(len(sources)):
        living[child] = moved[sources[child]]
        if not unchanged[child]:
            parents[count], starts[count + 1], living[child] = living[child], used, count
            count += 1
    return Taxa(living, parents[:count], starts[: count + 1], cases[:used], errors[:used])
