"""Subtree mutation and crossover (Koza, 1992), with every point equally likely."""

import numpy as np

from ..kernels.arrays import Ints, Mask
from ..kernels.jit import kernel
from ..kernels.rng import below, new_stream, start
from ..population import copy_span, with_room
from .points import count_points, end_of_point, random_point
from .random_code import Atoms, write_code

MUTATION_POINTS = 20


@kernel
def replace_subtrees(
    max_points: int, atoms: Atoms, codes: Ints, offsets: Ints, parents: Ints, key: int, first_child: int
) -> tuple[Ints, Ints, Mask]:
    """Replace a point of the first parent by one of the second's, or by random code where there is no second."""
    stream = new_stream()
    pending, fresh = np.empty(2 * MUTATION_POINTS, np.int64), np.empty(2 * MUTATION_POINTS, np.int64)
    children = np.empty(len(codes) * len(parents) // (len(offsets) - 1), np.int64)
    ends, oversize = np.zeros(len(parents) + 1, np.int64), np.zeros(len(parents), np.bool_)
    for child in range(len(parents)):
        start(stream, key, first_child + child)
        first, second = parents[child, 0], parents[child, 1]
        host = codes[offsets[first] : offsets[first + 1]]
        cut = random_point(host, stream)
        if second < 0:
            graft = fresh[: write_code(atoms, 1 + below(stream, MUTATION_POINTS), stream, pending, fresh, 0)]
        else:
            donor = codes[offsets[second] : offsets[second + 1]]
            point = random_point(donor, stream)
            graft = donor[point : end_of_point(donor, point)]
        children = with_room(children, ends[child], len(host) + len(graft))
        end = copy_span(graft, 0, len(graft), children, copy_span(host, 0, cut, children, ends[child]))
        end = copy_span(host, end_of_point(host, cut), len(host), children, end)
        oversize[child] = count_points(children[ends[child] : end]) > max_points
        ends[child + 1] = copy_span(host, 0, len(host), children, ends[child]) if oversize[child] else end
    return children[: ends[-1]], ends, oversize
