"""A case gives `width` error columns, which stand side by side. Sampling draws cases, and selection sees columns."""

from string import ascii_letters

import numpy as np

from .kernels.arrays import Ints


def columns_of_cases(cases: Ints, width: int) -> Ints:
    return cases if width == 1 else (width * cases[:, None] + np.arange(width)).ravel()


def column_name(column: int, width: int) -> str:
    """Its case's number, and a letter if a case has several columns: 12a, 12b."""
    case, term = divmod(int(column), width)
    return f"{case}{ascii_letters[term] * (width > 1)}"
