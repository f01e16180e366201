"""A run's phylogeny in the ALife data standard, with the size and the error of each taxon's program."""

from contextlib import suppress
from itertools import chain
from typing import NamedTuple

import numpy as np

from ...engine.errors import InputError
from ...engine.evaluation import as_number, totals
from ...engine.generation import Generation
from ...engine.kernels.arrays import Ints
from ...engine.measures.phylogeny import Tree
from ...engine.population import Population
from .run import Frame, Run
from .timeline import Progress

_HEADER = "id,ancestor_list,origin_time,destruction_time,size,total_error,depth,num_orgs"
_CELLS_AT_ONCE = 5_000_000


class _Taxa(NamedTuple):
    """A tree, with the genomes of those of its taxa that were seen alive."""

    tree: Tree
    ids: Ints
    genomes: Population

    @classmethod
    def of(cls, tree: Tree, generation: Generation, before: _Taxa | None = None) -> _Taxa:
        seen = [
            (tree.ids[tree.programs], generation.brood.genomes),
            (tree.ids[tree.offspring], generation.offspring.genomes),
        ]
        seen += [(before.ids, before.genomes)] if before else []
        ids, places, _ = np.intersect1d(np.concatenate([ids for ids, _ in seen]), tree.ids, return_indices=True)
        return cls(tree, ids, Population.join([genomes for _, genomes in seen]).take(places))


def exported_phylogeny(run: Run, frame: Frame, progress: Progress | None = None) -> str:
    """The living taxa and their ancestors."""
    if not run.cannot_recompute:
        taxa = _unfolded(run, frame.generation.number, progress)
    elif frame.tree:
        taxa = _Taxa.of(frame.tree, frame.generation)
    else:
        raise InputError(f"{run.cannot_recompute}; and it was recorded without a phylogeny")
    tree, cells = taxa.tree, _sizes_and_errors(run, taxa)
    ids, lines = tree.ids.tolist(), [_HEADER]
    columns = (column.tolist() for column in (tree.parents, tree.origins, tree.deaths, tree.depths, tree.members))
    for taxon, parent, origin, death, depth, members in zip(ids, *columns, strict=True):
        ancestor, end = ids[parent] if parent >= 0 else "NONE", death if death >= 0 else "inf"
        lines.append(f"{taxon},[{ancestor}],{origin},{end},{cells.get(taxon, ',')},{depth},{members}")
    return "\n".join(lines) + "\n"


def _unfolded(run: Run, last: int, progress: Progress | None) -> _Taxa:
    """A record holds no unbranched chains of dead taxa, so the run is made again to get them."""
    start = run.timeline.start
    taxa = _Taxa.of(start.tree, start.generation) if start and start.tree else None
    for frame in chain([start] if start and not taxa else [], run.timeline.rebuilt(start, last, progress)):
        generation = frame.generation
        tree = taxa.tree if taxa else Tree.founded(len(generation.programs), generation.number)
        taxa = _Taxa.of(tree.after(generation, fold=False), generation, taxa)
    assert taxa is not None
    return taxa


def _sizes_and_errors(run: Run, taxa: _Taxa) -> dict[int, str]:
    """The two cells of each taxon, by its id."""
    evaluator, cases = run.evolution.evaluator, run.scenario.problem.training_cases
    programs = evaluator.express(taxa.genomes)
    errors: list[object] = [""] * len(programs)
    pieces = np.array_split(np.arange(len(programs)), 1 + len(programs) * len(cases) // _CELLS_AT_ONCE)
    # A record may be exported without the plugin that scored it.
    with suppress(*[InputError] if run.cannot_recompute else []):
        errors = [as_number(it) for rows in pieces for it in totals(evaluator.errors(programs, cases, rows)).tolist()]
    sizes = run.scenario.language.sizes(programs).tolist()
    return {taxon: f"{size},{error}" for taxon, size, error in zip(taxa.ids.tolist(), sizes, errors, strict=True)}
