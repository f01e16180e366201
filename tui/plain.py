"""Figures and users' text, made fit for a terminal."""

import math
import re

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """Text in which no escape sequence can act on the terminal."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def figure(value: float | None) -> str:
    """A number in full if it is whole, else to about four digits; a dash where there is none."""
    if value is None or math.isnan(value):
        return "–"
    return f"{round(value):,}" if value % 1 == 0 or 1000 <= abs(value) < math.inf else f"{value:.4g}"


def compact(value: float) -> str:
    """A number in a few characters, such as 4.1M."""
    for bound, suffix in ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")):
        if bound * 0.9995 <= abs(value) < 1e15:
            return f"{value / bound:.3g}{suffix}"
    return f"{value:.3g}"
