"""Where a chart's values and ticks go. Ticks are round numbers, the same number of rows or columns apart."""

import math
from dataclasses import dataclass

import numpy as np

from ...engine.kernels.arrays import Floats

_HEADROOM = 0.5
"""The rows of dots above the middle of the top row of cells, as a share of a cell."""


def round_step(span: float, most: int, smallest: float = 0) -> float:
    """The least of 1, 2, 5, 10, 20… that covers `span` in at most `most` steps."""
    rough = max(span / max(most, 1), smallest)
    power = 10.0 ** math.floor(math.log10(rough))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * (1 - 1e-9))


def axis_end(last: float) -> float:
    """A round end for a horizontal axis from 0, which `axis_ticks` can divide evenly."""
    power = 10.0 ** math.floor(math.log10(max(last, 10)))
    return next(power * factor for factor in (1, 1.5, 2, 3, 4, 5, 6, 8, 10) if power * factor >= last)


def axis_ticks(end: float, most: int) -> list[float]:
    """At most so many whole ticks from 0, which cut the axis into equal parts. The end is not among them."""
    for parts in range(min(most, 10), 1, -1):
        step = end / parts
        if step % 1 == 0 and f"{step:.0f}".rstrip("0") in ("1", "15", "2", "25", "3", "4", "5"):
            return [step * count for count in range(parts)]
    return [0]


@dataclass(frozen=True)
class Axis:
    """A vertical scale, laid out on a number of rows."""

    ticks: list[float]
    """From the bottom row up."""
    pitch: int
    """The rows from one tick to the next."""
    is_logarithmic: bool = False
    """If its first tick is 0, it is linear up to the second."""

    def rows(self, values: Floats) -> Floats:
        """How far above the first tick each value lies."""
        first, second = self.ticks[:2]
        if not self.is_logarithmic:
            return (values / 2 - first / 2) / (second / 2 - first / 2) * self.pitch
        unit, above = (first, second) if first else self.ticks[1:3]
        steps = (np.log10(np.maximum(values, unit)) - math.log10(unit)) / (math.log10(above) - math.log10(unit))
        placed: Floats = (steps if first else steps + np.minimum(values, unit) / unit) * self.pitch
        return placed


@dataclass(frozen=True)
class Scale:
    """The values that a chart must have room for."""

    low: float
    high: float
    smallest_step: float = 0
    least: float | None = None
    """On a logarithmic scale, the least value above 0."""
    suffix: str = ""
    """Follows each tick."""

    @classmethod
    def fitting(cls, values: Floats, smallest_step: float = 0) -> Scale:
        """Linear from 0."""
        return cls(0, float(values[np.isfinite(values)].max(initial=0)), smallest_step)

    @classmethod
    def for_errors(cls, values: Floats) -> Scale:
        """Logarithmic where the errors differ widely."""
        values = values[np.isfinite(values)]
        top, least = float(values.max(initial=0)), float(values[values > 0].min(initial=np.inf))
        return cls(float(values.min()), top, least=least) if top > 200 * least else cls(0, top, 1 if top > 5 else 0)

    @classmethod
    def for_scores(cls, values: Floats) -> Scale:
        """Round the values from 0 to 1. An R² below 0 is off the scale."""
        values = values[np.isfinite(values)].clip(0, 1)
        return cls(min(values.min(), 0.99), max(values.max(), 0.01), 0.01) if len(values) else cls(0, 1)

    def on(self, rows: int) -> Axis:
        """Of the even layouts on two rows or more, the one that draws the values largest."""
        room, closest = rows - 1, 1 if rows < 6 else 2 if rows < 16 else 3
        pitches = range(closest, min(room, closest + 3) + 1)
        if self.least is not None and room >= 1 + (not self.low):
            return max(filter(None, (self._logarithmic(self.least, room, it) for it in pitches)), key=lambda it: it[0])[
                1
            ]
        return max((self._linear(room, pitch) for pitch in pitches), key=lambda it: it[0])[1]

    def _linear(self, room: int, pitch: int) -> tuple[float, Axis]:
        low, high = self.low, self.high if self.high > self.low else self.low + max(abs(self.low), 1)
        steps = (room + _HEADROOM) / pitch
        step = round_step(min((high / 2 - low / 2) / steps, 5e307) * 2, 1, max(self.smallest_step, 1e-300))
        while high / step - (first := math.floor(low / step + 1e-9)) > steps + 1e-9 and step < 1e307:
            step = round_step(step * 1.5, 1)
        return pitch / step, Axis([step * (first + count) for count in range(room // pitch + 1)], pitch)

    def _logarithmic(self, least: float, room: int, pitch: int) -> tuple[float, Axis] | None:
        zero = [0.0] * (not self.low)
        if (count := room // pitch - len(zero)) < 1:
            return None
        first, steps = max(math.floor(math.log10(least)), -300), (room + _HEADROOM) / pitch - len(zero)
        decades = max(math.ceil((math.log10(self.high) - first) / steps - 1e-9), 1)
        powers = [min(first + decades * step, 308) for step in range(count + 1)]
        return pitch / decades, Axis([*zero, *(10.0**power for power in powers)], pitch, True)
