"""Floats as the text that Push prints for them."""

import numpy as np

from ..kernels.arrays import Floats
from ..kernels.jit import bare_kernel
from .handles import handle_of
from .numerals import LONGEST_NUMERAL, write_float
from .values import Outcomes, checked, unpack


def float_text(number: float) -> str:
    handles, items = floats_as_texts(np.array([checked(number, "float")]))
    return str(unpack(handles[0], "string", items))


def floats_as_texts(numbers: Floats) -> Outcomes:
    """A handle for each number, and NaN for NaN."""
    texts = Outcomes(numbers.copy(), np.empty(numbers.size * LONGEST_NUMERAL))
    _write_floats(texts.values.ravel(), texts.items)
    return texts


@bare_kernel
def _write_floats(numbers: Floats, text: Floats) -> None:
    end = np.int64(0)
    for index in range(len(numbers)):
        if numbers[index] == numbers[index]:
            start, end = end, write_float(text, end, numbers[index])
            numbers[index] = handle_of(start, end)
