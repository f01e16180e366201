"""Numbers to and from text inside kernels, as Push prints and reads them. Text is character codes held as doubles."""

import math
from typing import Any

import numpy as np

from ..kernels.arrays import Floats
from ..kernels.jit import called, inline

LONGEST_NUMERAL = 32
_ZERO, _MINUS, _PLUS, _POINT, _EXPONENT = map(ord, "0-+.E")
_LOWER_CASE, _SMALL_E, _SMALL_F, _SMALL_D = 32, *map(ord, "efd")
_POWERS = 10 ** np.arange(19)


@inline
def _digit_count(whole: Any) -> Any:
    count = 1
    while count < len(_POWERS) and whole >= _POWERS[count]:
        count += 1
    return count


@inline
def _write_digits(text: Floats, end: Any, whole: Any, count: Any) -> Any:
    rest = np.uint64(whole)
    for place in range(count):
        text[np.uint64(end + count - 1 - place)] = _ZERO + np.int64(rest % np.uint64(10))
        rest //= np.uint64(10)
    return end + count


@inline
def write_integer(text: Floats, end: Any, whole: Any) -> Any:
    """Write at `text[end:]`, and return the new end."""
    text[end] = _MINUS
    return _write_digits(text, end + (whole < 0), abs(whole), _digit_count(abs(whole)))


@called
def write_float(text: Floats, end: Any, number: float) -> Any:
    """Rounded to ten decimals or fifteen digits, with an exponent below 0.001 and from 10^7 on, as Java writes it."""
    decimals = 10 if abs(number) < 1e5 else 15 - _digit_count(np.int64(abs(number)))
    scaled = np.int64(np.floor(number * _POWERS[decimals] + 0.5))
    text[end] = _MINUS
    end, digits = end + (scaled < 0), abs(scaled)
    exponent = _digit_count(digits) - 1 - decimals
    exponent = exponent if digits and not -3 <= exponent < 7 else 0
    places = decimals + exponent
    whole, fraction = digits // _POWERS[places], digits % _POWERS[places]
    end = write_integer(text, end, whole)
    text[end] = _POINT
    end = _write_digits(text, end + 1, fraction, max(places, 1))
    while text[end - 1] == _ZERO and text[end - 2] != _POINT:
        end -= 1
    if exponent:
        text[end] = _EXPONENT
        end = write_integer(text, end + 1, exponent)
    return end


@inline
def is_digit(code: Any) -> Any:
    return _ZERO <= code <= _ZERO + 9


@inline
def _sign(text: Floats, start: Any, stop: Any) -> tuple[int, Any]:
    signed = start < stop and (text[start] == _MINUS or text[start] == _PLUS)
    return -1 if signed and text[start] == _MINUS else 1, start + signed


@called
def read_integer(text: Floats, start: Any, stop: Any) -> float:
    """The 64-bit integer that all of `text[start:stop]` spells, or NaN."""
    sign, first = _sign(text, start, stop)
    whole, most = np.uint64(0), np.uint64(2**63 - 1) + np.uint64(sign < 0)
    for index in range(first, stop):
        if not is_digit(text[index]) or whole > most // np.uint64(10):
            return np.nan
        whole = whole * np.uint64(10) + np.uint64(text[index] - _ZERO)
    return sign * float(whole) + 0.0 if first < stop and whole <= most else np.nan


@called
def read_float(text: Floats, start: Any, stop: Any) -> float:
    """The decimal that all of `text[start:stop]` spells in Java's syntax, with any space around it, or NaN."""
    while start < stop and text[stop - 1] <= 32:
        stop -= 1
    while start < stop and text[start] <= 32:
        start += 1
    last = np.int64(text[stop - 1]) | _LOWER_CASE if start < stop else 0
    stop -= last == _SMALL_F or last == _SMALL_D
    sign, index = _sign(text, start, stop)
    digits: Any = 0
    power = seen = points = 0
    while index < stop and (is_digit(text[index]) or text[index] == _POINT):
        if text[index] == _POINT:
            points += 1
        elif digits < 10**17:
            digits, power, seen = 10 * digits + np.int64(text[index]) - _ZERO, power - points, 1
        else:
            power += 1 - points
        index += 1
        if points > 1:
            return np.nan
    if seen and index < stop and np.int64(text[index]) | _LOWER_CASE == _SMALL_E:
        direction, first = _sign(text, index + 1, stop)
        exponent: Any = 0
        index = first
        while index < stop and is_digit(text[index]):
            exponent, index = min(10 * exponent + np.int64(text[index]) - _ZERO, 10**6), index + 1
        power, seen = power + direction * exponent, index > first
    if not seen or index < stop:
        return np.nan
    scale = math.pow(10.0, abs(power))
    return sign * (digits / scale if power < 0 else digits * scale) + 0.0 if digits else 0.0
