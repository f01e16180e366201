import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numba import njit

from lexiscope.engine.problems.float_texts import float_text
from lexiscope.engine.problems.numerals import LONGEST_NUMERAL, read_float, read_integer, write_integer
from tests.reference.push_values import float_in, integer_in, rounded_text


@njit
def _read(text):
    """With a digit on each side, which must not be read."""
    return read_integer(text, np.int64(1), len(text) - 1), read_float(text, np.int64(1), len(text) - 1)


@njit
def _write(text, whole):
    return write_integer(text, np.int64(0), whole)


def read(text):
    return [None if it != it else it for it in _read(np.array([ord(it) for it in f"7{text}7"], np.float64))]


def test_floats_are_written_as_java_writes_them():
    numbers = [100, 2 / 3, 0.1 + 0.2, 0.001, 0.000999, 0.0001, -4e-11, 9999999, 12500000, -1e12]
    texts = "100.0 0.6666666667 0.3 0.001 9.99E-4 1.0E-4 0.0 9999999.0 1.25E7 -1.0E12"
    assert [float_text(number) for number in numbers] == texts.split()


edges = st.builds(lambda power, off: 10.0**power * (1 - off), st.integers(-11, 12), st.sampled_from([0, 2e-16, 1e-11]))
scaled = st.builds(lambda digits, power: digits * 10.0**power, st.floats(-1, 1), st.integers(-11, 12))


@settings(max_examples=300)
@given(edges | scaled)
def test_a_float_has_the_text_that_decimal_arithmetic_gives(number):
    assert float_text(number) == rounded_text(number)


@given(
    st.integers(-(10**12), 10**12) | st.builds(lambda power, off: 10**power - off, st.integers(0, 12), st.booleans())
)
def test_an_integer_is_written_in_decimal(whole):
    text = np.empty(LONGEST_NUMERAL)
    assert "".join(chr(int(code)) for code in text[: _write(text, whole)]) == str(whole)


parts = st.sampled_from([*"0179+-..eEfFdDx \n\x01", "00", "25", "0" * 20, "123456789012345678"])


@settings(max_examples=300)
@given(st.lists(parts, max_size=6).map("".join) | st.floats(-1e300, 1e300).map(repr))
@example("9223372036854775807")
@example("9223372036854775808")
@example("-9223372036854775808")
@example("-9223372036854775809")
@example("18446744073709551617")
@example("0e99999999999999999999")
@example("1e-99999999999999999999")
@example("0." + "0" * 400 + "25e400")
@example("25" + "0" * 400 + "e-400")
@example("-0")
def test_text_is_read_as_a_number_only_if_all_of_it_is_one(text):
    whole, number = read(text)
    assert whole == (None if integer_in(text) is None else float(integer_in(text)))
    assert number == (None if float_in(text) is None else pytest.approx(float_in(text), rel=1e-14, abs=1e-280))
    assert "-0.0" not in (str(whole), str(number))
