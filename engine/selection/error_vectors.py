"""A group's distinct error vectors, and pools of them as bit sets."""

from typing import NamedTuple

import numpy as np

from ..kernels.arrays import Array, Ints
from ..kernels.bits import ONE, bit, classes, count_bits, lowest_bit
from ..kernels.jit import inline, kernel
from ..kernels.rng import below

WORST = np.iinfo(np.int64).max


class ErrorVectors(NamedTuple):
    """Vector `v` stands for the programs `members[starts[v]:starts[v + 1]]`."""

    members: Ints
    starts: Ints
    firsts: Ints
    elite: Array
    """[case, word]: the vectors with the lowest error on the case."""
    graded: Array
    """Whether a case has more than two distinct errors, so that it can part vectors that are not elite."""


class Pool(NamedTuple):
    """A sparse bit set: the words that are not zero, and where they stand. Its user keeps the count of words."""

    bits: Array
    places: Array


@kernel
def distinct_vectors(ranks: Ints, hashes: Ints) -> ErrorVectors:
    """Prepare a matrix whose integers are ordered as the errors are."""
    labels, firsts = classes(hashes)
    vectors, cases = len(firsts), ranks.shape[1]
    starts = np.zeros(vectors + 2, np.int64)
    for label in labels:
        starts[label + 2] += 1
    for vector in range(vectors):
        starts[vector + 2] += starts[vector + 1]
    members = np.empty(len(labels), np.int64)
    for program in range(len(labels)):
        members[starts[labels[program] + 1]] = program
        starts[labels[program] + 1] += 1

    least, most = np.full(cases, WORST), np.full(cases, -WORST)
    for program in firsts:
        for case in range(cases):
            least[case] = min(least[case], ranks[program, case])
            most[case] = max(most[case], ranks[program, case])
    elite, words = np.empty((cases, (vectors + 63) // 64), np.uint64), np.zeros(cases, np.uint64)
    graded = np.zeros(cases, np.int64)
    for vector in range(vectors):
        row = ranks[firsts[vector]]
        for case in range(cases):
            words[case] |= bit(vector) if row[case] == least[case] else np.uint64(0)
            graded[case] |= (row[case] != least[case]) & (row[case] != most[case])
        if vector & 63 == 63 or vector == vectors - 1:
            for case in range(cases):
                elite[case, vector >> 6], words[case] = words[case], 0
    return ErrorVectors(members, starts[:-1], firsts, elite, graded)


@kernel
def new_pool(words: int) -> Pool:
    """The spare last word takes the writes that `intersect` discards."""
    return Pool(np.empty(words + 1, np.uint64), np.empty(words + 1, np.uint32))


@inline
def fill(pool: Pool, vectors: Array) -> tuple[int, int]:
    """Make the pool equal to a bit set. Returns its counts of words and of vectors."""
    size = count = 0
    for place in range(len(vectors)):
        pool.bits[np.uint64(size)], pool.places[np.uint64(size)] = vectors[place], place
        size, count = size + (vectors[place] != 0), count + count_bits(vectors[place])
    return size, count


@inline
def intersect(pool: Pool, size: int, vectors: Array) -> tuple[int, int]:
    """Keep those in a bit set, and return the new counts. If that is none, the pool's words stay as they were."""
    kept = count = 0
    for entry in range(size):
        place = pool.places[entry]
        word = pool.bits[entry] & vectors[place]
        target = np.uint64(kept if word else len(pool.bits) - 1)
        pool.bits[target], pool.places[target] = word, place
        kept, count = kept + (word != 0), count + count_bits(word)
    return kept, count


@inline
def list_pool(pool: Pool, size: int, vectors: Ints) -> int:
    """Write the pool's vectors in ascending order, and count them."""
    count = 0
    for entry in range(size):
        remaining = pool.bits[entry]
        while remaining:
            vectors[np.uint64(count)] = 64 * pool.places[entry] + lowest_bit(remaining)
            count, remaining = count + 1, remaining & (remaining - ONE)
    return count


@inline
def pack_pool(pool: Pool, vectors: Ints) -> int:
    """The reverse of `list_pool`. Returns the count of words."""
    size, word, place = 0, np.uint64(0), -1
    for vector in vectors:
        fresh = vector >> 6 != place
        size, place, word = size + fresh, vector >> 6, bit(vector) | (np.uint64(0) if fresh else word)
        pool.bits[np.uint64(size - 1)], pool.places[np.uint64(size - 1)] = word, place
    return size


@inline
def draw_member(distinct: ErrorVectors, vectors: Ints, stream: Array) -> int:
    """Choose evenly among all the programs that the vectors stand for."""
    seen = winner = 0
    for vector in vectors:
        count = distinct.starts[vector + 1] - distinct.starts[vector]
        seen += count
        draw = below(stream, seen)
        winner = distinct.starts[vector] + draw if draw < count else winner
    return int(distinct.members[winner])
