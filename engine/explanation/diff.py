"""A child against its parent, as one listing."""

from difflib import SequenceMatcher
from itertools import groupby, takewhile
from typing import NamedTuple

from ..kernels.arrays import Ints
from ..language import Language
from .listings import Mark, Word, words_of

_LONGEST_CLOSELY_MATCHED = 1000


class Diff(NamedTuple):
    words: list[Word]
    """Their positions count through the codes of both programs."""
    marks: dict[int, Mark]


def diff(language: Language, parent: Ints, child: Ints, exact: bool = False) -> Diff:
    old, new = (
        [list(own) for _, own in groupby(words_of(language, program, exact), lambda word: word.position)]
        for program in (parent, child)
    )
    pieces: list[tuple[list[Word], Mark | None]] = []
    for same, before, after in _blocks(
        *(p[[own[0].position for own in o]].tolist() for p, o in ((parent, old), (child, new)))
    ):
        if same:
            pieces += [(own, None) for own in new[after]]
        elif len(old[before]) == len(new[after]) and new[after][0][0].number:
            for was, now in zip(old[before], new[after], strict=True):
                silent = [word.text for word in was] == [word.text for word in now]
                pieces += [(now, "silent")] if silent else [(was, "lost"), (now, "added")]
        else:
            pieces += [(own, "lost") for own in old[before]]
            pieces += [(own, "added") for own in new[after]]
    words: list[Word] = []
    for position, ((first, *others), _) in enumerate(pieces):
        # A code that followed a bracket in its own program may follow something else here.
        spaced = first.spaced or (bool(words) and words[-1].text != "(" and first.text != ")")
        words += [word._replace(position=position) for word in (first._replace(spaced=spaced), *others)]
    return Diff(words, {position: mark for position, (_, mark) in enumerate(pieces) if mark})


def _blocks(old: list[int], new: list[int]) -> list[tuple[bool, slice, slice]]:
    """Matching takes quadratic time, so the common ends are set aside first."""
    head = _common(old, new)
    tail = _common(old[head:][::-1], new[head:][::-1])
    middles = old[head : len(old) - tail], new[head : len(new) - tail]
    matcher = SequenceMatcher(None, *middles, autojunk=max(map(len, middles)) > _LONGEST_CLOSELY_MATCHED)
    return [
        (True, slice(head), slice(head)),
        *(
            (kind == "equal", slice(head + i, head + j), slice(head + k, head + m))
            for kind, i, j, k, m in matcher.get_opcodes()
        ),
        (True, slice(len(old) - tail, None), slice(len(new) - tail, None)),
    ]


def _common(first: list[int], second: list[int]) -> int:
    return sum(takewhile(bool, map(int.__eq__, first, second, strict=False)))
