"""Programs that people wrote, as members of a population."""

from dataclasses import replace

import numpy as np

from .errors import InputError
from .evaluation import Evaluator, behaviours_differ
from .kernels.arrays import Ints
from .measures.monitor import Frame
from .population import Population


def checked_genome(evaluator: Evaluator, program: Ints) -> Ints:
    """The program's genome, once it is known to give the same outputs on every case. A fit is made anew instead."""
    language, cases = evaluator.language, evaluator.problem.all_cases
    genome = language.genome_of(program)
    if evaluator.problem.is_fitted:
        return genome
    expressed = language.express(Population.of([genome])).codes
    if not np.array_equal(expressed, program):
        own, its = evaluator.behaviours(Population.of([program, expressed]), cases, np.arange(2))
        if differing := int(behaviours_differ(own, its).sum()):
            raise InputError(
                f"as a genome it would give other outputs on {differing:,} of {len(cases):,} cases: a genome has a "
                "list after an exec instruction for each item that it takes, and no other list, and each list takes a "
                'step. Write it so, or use program.genome = "tree"'
            )
    return genome


def with_written(frame: Frame, genomes: Population) -> Frame:
    """The frame with these among its offspring, each as the root of a new family."""
    generation, tree = frame.generation, frame.tree
    offspring = generation.offspring.with_written(genomes)
    taxa = generation.next.taxa and generation.next.taxa.with_founders(offspring.parents[:, 0] < 0)
    generation = replace(generation, next=replace(generation.next, offspring=offspring, taxa=taxa))
    if generation.history and generation.next.history:
        generation = generation.with_history(generation.history, generation.next.history.state)
    return replace(frame, generation=generation, tree=tree and replace(tree, offspring=tree.programs).after(generation))
