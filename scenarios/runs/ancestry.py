"""A program's line of first parents, rebuilt backwards one stretch between checkpoints at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from ...engine.generation import Generation
from ...engine.kernels.arrays import Ints
from ...engine.measures.monitor import Frame
from .timeline import Progress, Timeline


@dataclass(frozen=True, eq=False)
class Ancestor:
    generation: int
    index: int
    program: Ints
    origin: int
    operator: str

    @classmethod
    def of(cls, generation: Generation, index: int) -> Ancestor:
        brood = generation.brood
        return cls(
            generation.number,
            index,
            generation.programs[index].copy(),
            int(brood.origins[index]),
            brood.operator_of(index),
        )


def ancestors(timeline: Timeline, frame: Frame, index: int, progress: Progress | None = None) -> Iterator[Ancestor]:
    """From the parent of program `index` back to generation 0, a written program, or the start of a fork."""
    last, index = frame.generation.number - 1, int(frame.generation.brood.parents[index, 0])
    while last >= timeline.first and index >= 0:
        start = timeline.nearest(last)

        def stretch(start: Frame | None = start, last: int = last) -> Iterator[Generation]:
            frames = chain([start] if start else [], timeline.rebuilt(start, last, progress))
            return (each.generation for each in frames)

        # Going through twice costs less than holding every population in between.
        line = [index]
        for parents in reversed([generation.brood.parents[:, 0].astype(np.int32) for generation in stretch()]):
            line.append(int(parents[line[-1]]) if line[-1] >= 0 else -1)
        index = line.pop()
        found = [
            Ancestor.of(generation, own) for generation, own in zip(stretch(), reversed(line), strict=True) if own >= 0
        ]
        yield from reversed(found)
        last -= len(found)
