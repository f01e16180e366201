"""Plushy genomes (Pantridge, Helmuth and Spector, 2020) and size-neutral UMAD (Helmuth, McPhee and Spector, 2018).

A genome is a flat sequence of atoms and `close` genes, for which the closing bracket's token stands.
"""

from typing import Any, NamedTuple

import numpy as np

from ..generation import Origin
from ..kernels.arrays import Array, Ints, Mask
from ..kernels.jit import inline, kernel
from ..kernels.rng import below, coin, gap, gap_scale, new_stream, start, uniform
from ..population import Population, copy_span, with_room
from ..variation.operators import OPERATORS, Operator
from ..variation.simplification import random_flat_cuts
from .alternation import Alternation, alternation
from .genomes import plushy_genes, plushy_points
from .instructions import BLOCKS, CLOSE, NUMBERS, OPEN, row_of
from .language import Push
from .random_code import Atoms, random_atom

_row_of = inline(row_of)


class Umad(NamedTuple):
    rate: float
    close_share: float
    most_genes: int


class Plushy(Push):
    """Push whose programs are translated from genomes."""

    def __init__(self, *arguments: Any, initial_genes: int, max_genes: int | None = None) -> None:
        super().__init__(*arguments)
        self.max_genes = max_genes or self.max_size
        self.initial_genes = min(initial_genes, self.max_genes)
        self.close_share = float(NUMBERS[list(map(row_of, self.atoms.tokens[self.atoms.starts])), BLOCKS].mean())

    def random(self, count: int, key: int) -> Population:
        return Population(*_random_genomes(self.atoms, self.close_share, count, self.initial_genes, key))

    def express(self, genomes: Population) -> Population:
        return Population(*_translate(genomes.codes, genomes.offsets, genomes.longest, self.max_size))

    def genome_of(self, program: Ints) -> Ints:
        genes = plushy_genes(self._without_fit(program))
        self.require_size(plushy_points(genes), self.max_size)
        self.require_size(len(genes), self.max_genes, "max_genes", "genes")
        return genes

    def random_genome_cuts(self, genomes: Population, key: int) -> Mask:
        return random_flat_cuts(genomes.offsets, key)

    def are_genomes(self, genomes: Population) -> bool:
        return self.are_atoms(genomes.codes[genomes.codes != CLOSE])


@OPERATORS["plushy"].register("umad")
def _umad_operator(plushy: Plushy, *, umad_rate: float) -> Operator:
    return plushy.operator(Origin.UMAD, 1, _umad, Umad(umad_rate, plushy.close_share, plushy.max_genes))


@OPERATORS["plushy"].register("alternation")
def _alternation_operator(plushy: Plushy, *, alternation_rate: float, alignment_deviation: float) -> Operator:
    settings = Alternation(alternation_rate, alignment_deviation, plushy.max_genes)
    return plushy.operator(Origin.ALTERNATION, 2, alternation, settings)


@inline
def _random_gene(atoms: Atoms, close_share: float, stream: Array) -> Any:
    return CLOSE if uniform(stream) < close_share else random_atom(atoms, stream)


@kernel
def _random_genomes(atoms: Atoms, close_share: float, count: int, longest: int, key: int) -> tuple[Ints, Ints]:
    stream, genes, offsets = new_stream(), np.empty(count * longest, np.int64), np.zeros(count + 1, np.int64)
    for genome in range(count):
        start(stream, key, genome)
        offsets[genome + 1] = offsets[genome] + 1 + below(stream, longest)
        for index in range(offsets[genome], offsets[genome + 1]):
            genes[index] = _random_gene(atoms, close_share, stream)
    return genes[: offsets[count]], offsets


@kernel
def _translate(genes: Ints, offsets: Ints, longest: int, max_size: int) -> tuple[Ints, Ints]:
    codes, ends = np.empty(2 * len(genes) + 2 * len(offsets), np.int64), np.zeros(len(offsets), np.int64)
    owed = np.empty(longest + 1, np.int64)
    for genome in range(len(offsets) - 1):
        codes = with_room(codes, ends[genome], 2 + 7 * longest)
        ends[genome + 1] = _write_program(
            genes[offsets[genome] : offsets[genome + 1]], owed, max_size, codes, ends[genome]
        )
    return codes[: ends[-1]], ends


@inline
def _write_program(genes: Ints, owed: Ints, max_size: int, codes: Ints, first: int) -> int:
    """`owed` holds, for each open block, how many more its instruction is to get."""
    codes[first] = OPEN
    end, points, depth, index = first + 1, 1, 0, 0
    while index < len(genes) or depth:
        gene = genes[index] if index < len(genes) else CLOSE
        index += 1
        if gene != CLOSE:
            blocks = int(NUMBERS[_row_of(gene), BLOCKS])
            codes[end], codes[end + 1], owed[depth] = gene, OPEN, blocks - 1
            end, points, depth = end + 1 + (blocks > 0), points + 1 + blocks, depth + (blocks > 0)
        elif depth:
            more = owed[depth - 1] > 0
            owed[depth - 1] -= 1
            codes[end], codes[end + 1] = CLOSE, OPEN
            end, depth = end + 1 + more, depth - 1 + more
    end = end if points <= max_size else first + 1
    codes[end] = CLOSE
    return end + 1


@kernel
def _umad(
    umad: Umad, atoms: Atoms, genes: Ints, offsets: Ints, parents: Ints, key: int, first_child: int
) -> tuple[Ints, Ints, Mask]:
    stream, children = new_stream(), np.empty(len(genes) + 64, np.int64)
    ends, oversize = np.zeros(len(parents) + 1, np.int64), np.zeros(len(parents), np.bool_)
    adding, deleting = gap_scale(umad.rate), gap_scale(umad.rate / (1 + umad.rate))
    for child in range(len(parents)):
        start(stream, key, first_child + child)
        first, last = offsets[parents[child, 0]], offsets[parents[child, 0] + 1]
        children = with_room(children, ends[child], 2 * (last - first))
        end, copied, index = ends[child], first, first + gap(stream, adding)
        while index < last:
            split = index + coin(stream)
            end = copy_span(genes, copied, split, children, end)
            children[end] = _random_gene(atoms, umad.close_share, stream)
            end, copied, index = end + 1, split, index + 1 + gap(stream, adding)
        grown, end = copy_span(genes, copied, last, children, end), ends[child]
        doomed = end + gap(stream, deleting)
        for index in range(ends[child], grown):
            if index == doomed:
                doomed += 1 + gap(stream, deleting)
            else:
                children[end] = children[index]
                end += 1
        oversize[child] = end - ends[child] > umad.most_genes
        ends[child + 1] = copy_span(genes, first, last, children, ends[child]) if oversize[child] else end
    return children[: ends[-1]], ends, oversize
