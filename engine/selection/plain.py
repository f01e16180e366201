"""Plain and truncated lexicase (Spector, 2012), on bit sets of the distinct error vectors."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array, Ints
from ..bits import ONE, bit, lowest_bit
from ..distinct import classes
from ..jit import inline, kernel
from ..randomness import below, draw_next, new_stream, start

_WORST = np.iinfo(np.int64).max


class Field(NamedTuple):
    """A group's distinct error vectors. Vector `v` stands for the programs `members[starts[v]:starts[v + 1]]`."""

    members: Ints
    starts: Ints
    firsts: Ints
    elite: Array
    """[word, case]: the vectors with the lowest error on the case."""
    graded: Array
    """Whether a case has more than two distinct errors, so that it can part vectors that are not elite."""


@kernel
def survey(ranks: Ints, hashes: Ints) -> Field:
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

    least, most = np.full(cases, _WORST), np.full(cases, -_WORST)
    for program in firsts:
        for case in range(cases):
            least[case] = min(least[case], ranks[program, case])
            most[case] = max(most[case], ranks[program, case])
    elite = np.zeros(((vectors + 63) // 64, cases), np.uint64)
    graded = np.zeros(cases, np.int64)
    for vector in range(vectors):
        row, words = ranks[firsts[vector]], elite[vector >> 6]
        for case in range(cases):
            words[case] |= bit(vector) if row[case] == least[case] else np.uint64(0)
            graded[case] |= (row[case] != least[case]) & (row[case] != most[case])
    return Field(members, starts, firsts, elite, graded)


@kernel
def select_plain(ranks: Ints, field: Field, depth: int, key: int, first_event: int, stop_event: int) -> Ints:
    """The winners of some events, each of which goes through at most `depth` cases."""
    cases, words = ranks.shape[1], len(field.elite)
    stream = new_stream()
    order, sources = np.empty(cases, np.int64), np.empty(cases, np.int64)
    for case in range(cases):
        order[case] = case
    # The pool is a sparse bit set: the words that are not zero, and where they stand.
    bits, places = np.empty(words + 1, np.uint64), np.empty(words + 1, np.uint32)
    winners = np.empty(stop_event - first_event, np.int64)
    for event in range(first_event, stop_event):
        start(stream, key, event)
        sources[0] = draw_next(stream, order, 0, cases)
        size, used = 0, 1
        for place in range(words):
            bits[size], places[size] = field.elite[place, order[0]], place
            size += bits[size] != 0
        while used < depth and (size > 1 or bits[0] & (bits[0] - ONE)):
            sources[used] = draw_next(stream, order, used, cases)
            size = _narrow(ranks, field, np.uint64(order[used]), bits, places, size)
            used += 1
        winners[event - first_event] = _draw_member(field, bits, places, size, stream)
        for position in range(used):
            order[position], order[sources[position]] = position, sources[position]
    return winners


@inline
def _narrow(ranks: Ints, field: Field, case: np.uint64, bits: Array, places: Array, size: int) -> int:
    """Keep the pool's best on one case, and return the pool's new number of words."""
    kept = 0
    any_elite = np.uint64(0)
    for entry in range(size):
        any_elite |= bits[entry] & field.elite[places[entry], case]
    if any_elite or not field.graded[case]:
        everyone = np.uint64(0) if any_elite else ~np.uint64(0)
        for entry in range(size):
            bits[kept], places[kept] = bits[entry] & (field.elite[places[entry], case] | everyone), places[entry]
            kept += bits[kept] != 0
        return kept
    best = _WORST
    for entry in range(size):
        remaining, survivors, place = bits[entry], np.uint64(0), places[entry]
        while remaining:
            rank = ranks[field.firsts[64 * place + lowest_bit(remaining)], case]
            rest = remaining & (remaining - ONE)
            kept, survivors = (0, np.uint64(0)) if rank < best else (kept, survivors)
            best = min(best, rank)
            survivors |= remaining ^ rest if rank == best else np.uint64(0)
            remaining = rest
        bits[kept], places[kept] = survivors, place
        kept += survivors != 0
    return kept


@inline
def _draw_member(field: Field, bits: Array, places: Array, size: int, stream: Array) -> int:
    """Choose evenly among all the programs that the pool's vectors stand for."""
    seen = winner = 0
    for entry in range(size):
        remaining = bits[entry]
        while remaining:
            vector = 64 * places[entry] + lowest_bit(remaining)
            count = field.starts[vector + 1] - field.starts[vector]
            seen += count
            draw = below(stream, seen)
            winner = field.starts[vector] + draw if draw < count else winner
            remaining &= remaining - ONE
    return int(field.members[winner])
