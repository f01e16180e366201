"""Functions of strings and vectors, on one case. A result of NaN means that the instruction does nothing.

Sequences never change, so a part of one is only another handle. `nested` says that the elements are strings.
"""

from typing import Any

import numpy as np

from ..kernels.arrays import Floats
from ..kernels.bits import unsigned_range
from ..kernels.jit import called, inline
from ..problems.handles import handle_of, length_of, span_of
from ..problems.numerals import read_float, read_integer
from ..problems.values import LONGEST
from .data_stacks import clamp
from .heap import copy_items
from .operations import Op
from .scalars import in_case, single, tame


@inline
def _limited(number: Any, most: Any) -> Any:
    return min(max(np.int64(number), 0), most)


@called
def _order(items: Floats, a: Any, b: Any) -> Any:
    """Negative, 0 or positive, as one string comes before, with or after another."""
    (first, stop), (other, other_stop) = span_of(a), span_of(b)
    for place in unsigned_range(0, min(stop - first, other_stop - other)):
        difference = items[np.uint64(first) + place] - items[np.uint64(other) + place]
        if difference != 0:
            return difference
    return float(length_of(a) - length_of(b))


@inline
def _equal(items: Floats, a: Any, b: Any, nested: Any) -> Any:
    return a == b or (nested and length_of(a) == length_of(b) and _order(items, a, b) == 0)


@called
def same(items: Floats, a: Any, b: Any, nested: Any) -> Any:
    (first, stop), other = span_of(a), span_of(b)[0]
    if a == b or length_of(a) != length_of(b):
        return a == b
    for place in unsigned_range(0, stop - first):
        if not _equal(items, items[np.uint64(first) + place], items[np.uint64(other) + place], nested):
            return False
    return True


@called
def _find(items: Floats, start: Any, stop: Any, part: Any) -> Any:
    """Where a string first occurs in `items[start:stop]`, or -1."""
    first, length = span_of(part)[0], length_of(part)
    for place in range(start, stop - length + 1):
        agreed = 0
        while agreed < length and items[np.uint64(place + agreed)] == items[np.uint64(first + agreed)]:
            agreed += 1
        if agreed == length:
            return place
    return -1


@inline
def look(op: Any, items: Floats, a: Any, b: Any, c: Any, nested: Any) -> Any:
    """The result of an instruction that needs no new items."""
    start, stop = span_of(a)
    length = stop - start
    if op == Op.PUSH_ALL:
        return a
    if op == Op.LENGTH or op == Op.IS_EMPTY:
        return np.float64(length if op == Op.LENGTH else length == 0)
    if Op.FIRST <= op <= Op.NTH:
        if not length:
            return np.nan
        return items[start + (0 if op == Op.FIRST else length - 1 if op == Op.LAST else np.int64(b) % length)]
    if op == Op.TAKE or op == Op.BUTLAST:
        return handle_of(start, start + _limited(b if op == Op.TAKE else length - 1, length))
    if op == Op.SUBVEC or op == Op.REST:
        first = _limited(b if op == Op.SUBVEC else 1, length)
        return handle_of(start + first, start + max(first, _limited(c if op == Op.SUBVEC else length, length)))
    if op == Op.SAME:
        return np.float64(same(items, a, b, nested))
    if Op.CONTAINS <= op <= Op.OCCURRENCES:
        count = 0.0
        for index in unsigned_range(start, stop):
            if _equal(items, items[index], b, nested):
                if op != Op.OCCURRENCES:
                    return 1.0 if op == Op.CONTAINS else float(np.int64(index) - start)
                count += 1
        return -1.0 if op == Op.INDEXOF else count
    if op == Op.INCLUDES or op == Op.FIND:
        place = _find(items, start, stop, b)
        return np.float64(place >= 0) if op == Op.INCLUDES else float(place - start) if place >= 0 else np.nan
    if op == Op.READ_INTEGER or op == Op.READ_FLOAT:
        number = read_integer(items, start, stop) if op == Op.READ_INTEGER else read_float(items, start, stop)
        return np.nan if number != number else clamp(number) if op == Op.READ_INTEGER else tame(single(number))
    raise NotImplementedError("a Push instruction has no effect in look")


@inline
def make(op: Any, items: Floats, a: Any, b: Any, c: Any, nested: Any, free: Any) -> tuple[Any, Any]:
    """A new sequence, written from `items[free]` on. Returns its handle, and the first item that is still free."""
    start, stop = span_of(a)
    first, end = free, free + stop - start
    if op == Op.CONCAT or op == Op.CONJ:
        if stop - start + (length_of(b) if op == Op.CONCAT else 1) > LONGEST:
            return np.nan, free
        # The latest sequence can grow where it lies.
        first, end = (start, stop) if stop == free else (free, copy_items(items, start, stop, items, free))
        items[end] = b
        end = copy_items(items, span_of(b)[0], span_of(b)[1], items, end) if op == Op.CONCAT else end + 1
    elif op == Op.SET or op == Op.SORT:
        copy_items(items, start, stop, items, free)
        if op == Op.SORT:
            _sort(items, first, end, nested)
        elif stop > start:
            items[first + np.int64(c) % (stop - start)] = b
    elif op == Op.REVERSE:
        for place in unsigned_range(0, stop - start):
            items[np.uint64(first) + place] = items[np.uint64(stop - 1) - place]
    elif Op.REPLACE <= op <= Op.REMOVE:
        end, looking = free, True
        for index in unsigned_range(start, stop):
            found = looking and _equal(items, items[index], b, nested)
            items[np.uint64(end)] = c if found else items[index]
            end, looking = end + (not found or op != Op.REMOVE), looking and not (found and op == Op.REPLACE_FIRST)
    elif Op.UPPERCASE <= op <= Op.CHARS:
        for place in range(stop - start):
            code = in_case(items[np.uint64(start + place)], op == Op.UPPERCASE or (op == Op.CAPITALIZE and not place))
            items[np.uint64(first + place)] = handle_of(start + place, start + place + 1) if op == Op.CHARS else code
    elif op == Op.SPLIT:
        end = _split(items, start, stop, free)
    elif op == Op.SUBSTITUTE or op == Op.SUBSTITUTE_FIRST:
        end = _substitute(items, a, b, c, op == Op.SUBSTITUTE_FIRST, free)
    else:
        raise NotImplementedError("a Push instruction has no effect in make")
    return (handle_of(first, end), end) if end - first <= LONGEST else (np.nan, free)


@inline
def _sort(items: Floats, start: Any, stop: Any, nested: Any) -> None:
    """Shell's method, which needs no memory and is quick on what is nearly sorted."""
    gap = stop - start
    while gap > 1:
        gap = gap // 3 + 1 if gap > 8 else 1
        for index in range(start + gap, stop):
            value, place = items[np.uint64(index)], index
            while place >= start + gap:
                other = items[np.uint64(place - gap)]
                if _order(items, other, value) <= 0 if nested else other <= value:
                    break
                items[np.uint64(place)], place = other, place - gap
            items[np.uint64(place)] = value


@inline
def _parts_words(code: Any) -> Any:
    return 9 <= code <= 13 or code == 32


@inline
def _split(items: Floats, start: Any, stop: Any, end: Any) -> Any:
    """Java trims a few more codes than it splits at."""
    while start < stop and (_parts_words(items[stop - 1]) or 28 <= items[stop - 1] < 32):
        stop -= 1
    while start < stop and (_parts_words(items[start]) or 28 <= items[start] < 32):
        start += 1
    for index in range(start, stop + 1):
        if index == stop or _parts_words(items[np.uint64(index)]):
            items[np.uint64(end)] = handle_of(start, index)
            end, start = end + (index > start), index + 1
    return end


@inline
def _substitute(items: Floats, whole: Any, old: Any, new: Any, once: Any, free: Any) -> Any:
    (start, stop), (first, last) = span_of(whole), span_of(new)
    end, sought = free, start
    while end - free <= LONGEST:
        place = _find(items, sought, stop, old)
        if place < 0:
            break
        end = copy_items(items, first, last, items, copy_items(items, start, place, items, end))
        start = place + length_of(old)
        sought = stop + 1 if once else max(start, place + 1)
    return copy_items(items, start, stop, items, end)
