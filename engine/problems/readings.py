"""The numbers that some problems of PSB1 read from printed text. An error compares such a *reading* with the answer's.

A text's *lines* leave out the empty ones at its end. A *numeral* is digits, perhaps after a minus sign.
"""

from enum import IntEnum
from typing import Any

import numpy as np

from ..kernels.arrays import Floats, Ints
from ..kernels.jit import bare_kernel, called, inline
from .comparisons import slice_of
from .numerals import is_digit, read_float, read_integer


class Reading(IntEnum):
    NUMBER = 0
    LAST_CHARACTER = 1
    LAST_WORD = 2
    GRADE = 3
    NEWLINES = 4
    DIFFERENCE_LINES = 5
    SENTENCES = 6
    SENTENCE_LENGTH = 7
    # The rest say how far a text is from the answer.
    NUMERAL_LINES = 8
    NUMERALS = 9
    WORDS_PER_LINE = 10


def _codes(text: str) -> Floats:
    return np.array([ord(character) for character in text], np.float64)


_TAB, _NEWLINE, _RETURN, _SPACE, _MINUS, _POINT = map(ord, "\t\n\r -.")
_BEFORE_GRADE, _AFTER_GRADE = _codes("Student has a "), _codes(" grade")
_SENTENCES, _SENTENCE_LENGTH = _codes("number of sentences: "), _codes("average sentence length: ")
_ABSENT_NUMERAL = 100


@bare_kernel
def read(
    values: Floats,
    items: Floats,
    output: int,
    answers: Floats,
    answer_items: Floats,
    inputs: Floats,
    cases: Ints,
    reading: int,
    numbers: Floats,
) -> None:
    """Fill `numbers[:, :, 0]` from `values[:, :, output]`, with NaN where a text has no such number."""
    for program in range(len(values)):
        for lane in range(len(cases)):
            number, case = values[program, lane, output], cases[lane]
            if number == number:
                number = _reading(items[slice_of(number)], reading, answer_items[slice_of(answers[case])], inputs[case])
            numbers[program, lane, 0] = number if abs(number) < np.inf else np.nan


@inline
def _reading(text: Floats, reading: int, answer: Floats, given: float) -> Any:
    if reading == Reading.NUMBER:
        return read_float(text, np.int64(0), len(text))
    if reading == Reading.LAST_CHARACTER:
        return text[-1] if len(text) else np.nan
    if reading == Reading.LAST_WORD:
        return _last_word(text)
    if reading == Reading.GRADE:
        return _grade(text)
    if reading == Reading.NEWLINES:
        newlines = 0
        for index in range(len(text)):
            newlines += text[index] == _NEWLINE
        return newlines
    if reading == Reading.DIFFERENCE_LINES:
        return _difference_lines(text)
    if reading == Reading.SENTENCES or reading == Reading.SENTENCE_LENGTH:
        return _labelled_number(text, reading == Reading.SENTENCE_LENGTH)
    if reading == Reading.WORDS_PER_LINE:
        misfit, last = _line_lengths(text, given)
        return misfit + abs(last - _line_lengths(answer, given)[1])
    lines, numerals = _numeral_lines(text, answer)
    return lines if reading == Reading.NUMERAL_LINES else numerals


@inline
def _is_space(code: float) -> bool:
    return code == _SPACE or _TAB <= code <= _RETURN


@inline
def _is_break(code: float) -> bool:
    return code == _NEWLINE or code == _RETURN


@inline
def _has(text: Floats, start: Any, part: Floats) -> bool:
    matched = 0
    while matched < len(part) and start + matched < len(text) and text[start + matched] == part[matched]:
        matched += 1
    return matched == len(part)


@inline
def _lines_end(text: Floats) -> int:
    stop = len(text)
    while stop and text[stop - 1] == _NEWLINE:
        stop -= 1
    return stop


@inline
def _line_end(text: Floats, index: Any) -> Any:
    while index < len(text) and text[np.uint64(index)] != _NEWLINE:
        index += 1
    return index


@inline
def _digits_end(text: Floats, index: Any) -> Any:
    while index < len(text) and is_digit(text[np.uint64(index)]):
        index += 1
    return index


@inline
def _numeral_end(text: Floats, start: Any) -> Any:
    """`start`, if no numeral starts there."""
    first = start + (start < len(text) and text[start] == _MINUS)
    stop = _digits_end(text, first)
    return stop if stop > first else start


@inline
def _small_integer(text: Floats, start: Any, stop: Any) -> float:
    """NaN beyond 32 bits, where Clojush cannot parse it."""
    number = read_integer(text, start, stop)
    return number if -(2**31) <= number < 2**31 else np.nan


@called
def _last_word(text: Floats) -> float:
    stop = len(text)
    while stop and _is_space(text[stop - 1]):
        stop -= 1
    start = stop
    while start and is_digit(text[start - 1]):
        start -= 1
    start -= start > 0 and not _is_space(text[start - 1])  # perhaps a sign
    return _small_integer(text, start, stop) if start == 0 or _is_space(text[start - 1]) else np.nan


@called
def _grade(text: Floats) -> Any:
    letter = len(_BEFORE_GRADE)
    full_stop = letter + 1 + len(_AFTER_GRADE)
    if len(text) != full_stop + 1 and (len(text) != full_stop + 2 or text[-1] != _NEWLINE):
        return np.nan
    is_sentence = _has(text, np.int64(0), _BEFORE_GRADE) and _has(text, letter + 1, _AFTER_GRADE)
    return text[letter] if is_sentence and not (_is_break(text[letter]) or _is_break(text[full_stop])) else np.nan


@called
def _difference_lines(text: Floats) -> int:
    """How many lines are like `12 a b`."""
    count, start = 0, np.int64(0)
    while start < len(text):
        gap = _digits_end(text, start)
        stop = _line_end(text, gap)
        if gap > start and stop == gap + 4 and text[gap] == _SPACE and text[gap + 2] == _SPACE:
            count += not (_is_space(text[gap + 1]) or _is_space(text[gap + 3]))
        start = stop + 1
    return count


@called
def _labelled_number(text: Floats, is_float: bool) -> Any:
    label = _SENTENCE_LENGTH if is_float else _SENTENCES
    for start in range(len(label), len(text)):
        if _has(text, start - len(label), label):
            stop = _numeral_end(text, start)
            if stop > start and not is_float:
                return _small_integer(text, start, stop)
            if start < stop < len(text) - 1 and text[stop] == _POINT and is_digit(text[stop + 1]):
                return np.float64(np.float32(read_float(text, start, _digits_end(text, stop + 1))))
    return np.nan


@called
def _line_lengths(text: Floats, wanted: float) -> tuple[float, int]:
    """How far the lines before the last are from `wanted` words, and the last one's words. A line has at least one."""
    misfit, words, after_space = 0.0, 0, True
    for index in range(_lines_end(text)):
        is_space = _is_space(text[index])
        words += after_space and not is_space
        after_space = is_space
        if text[index] == _NEWLINE:
            misfit, words = misfit + abs(wanted - max(words, 1)), 0
    return misfit, max(words, 1)


@called
def _numeral_lines(text: Floats, answer: Floats) -> tuple[float, float]:
    """The answer has a numeral on each line. How far off the text's count of such lines is, and their values."""
    surplus, others, difference = 0, 0, 0.0
    start, end, wanted = np.int64(0), _lines_end(text), np.int64(0)
    while start < end:
        numeral_end = _numeral_end(text, start)
        stop = _line_end(text, numeral_end)
        if stop == start or stop != numeral_end:
            others += 1
        elif wanted >= len(answer):
            surplus += 1
        else:
            wanted_end = _line_end(answer, wanted)
            gap = abs(_small_integer(text, start, stop) - read_integer(answer, wanted, wanted_end))
            difference, wanted = difference + (gap if gap == gap else _ABSENT_NUMERAL), wanted_end + 1
        start = stop + 1
    lacking = 0
    while wanted < len(answer):
        lacking, wanted = lacking + 1, _line_end(answer, wanted) + 1
    return float(surplus + lacking + others), difference + _ABSENT_NUMERAL * lacking
