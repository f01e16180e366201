"""Numbers as people read them."""

import math

ERROR_WIDTH = 7
"""The room that a table gives to an error."""
_LONGEST_IN_FULL = 1e20


def figure(value: float | None) -> str:
    """A number in full if it is whole, else to about four digits; a dash where there is none."""
    if value is None or math.isnan(value):
        return "–"
    is_whole = abs(value) < _LONGEST_IN_FULL and (value % 1 == 0 or abs(value) >= 1000)
    return f"{round(value):,}" if is_whole else f"{value:.4g}"


def compact(value: float) -> str:
    """A number in a few characters, such as 4.1M."""
    for bound, suffix in ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")):
        if bound * 0.9995 <= abs(value) < 1e15:
            return f"{value / bound:.3g}{suffix}"
    return f"{value:.3g}"


def short_error(error: float) -> str:
    texts = (figure(error), compact(error), f"{error:.1e}")
    return next((text for text in texts if len(text) <= ERROR_WIDTH), f"{error:.0e}")


def percent(share: float) -> str:
    """Whole, unless that would hide a small share or make a large one look certain."""
    return f"{share:.1%}" if 0 < share < 0.0995 or 0.995 <= share < 0.9995 else f"{share:.0%}"


def chance(share: float, decimals: int) -> str:
    """Only a true 0 is a dot, and only a true 1 is 100%."""
    least = 10.0**-decimals
    if share == 0:
        return "·"
    if share * 100 < least / 2:
        return f"<{least:g}%"
    return f">{100 - least:g}%" if 100 - least / 2 <= share * 100 < 100 - 1e-9 else f"{share:.{decimals}%}"


def counted(count: int, noun: str) -> str:
    """The noun may be given in either number."""
    return f"{count:,} {noun.removesuffix('s')}{'s' * (count != 1)}"
