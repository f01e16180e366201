"""Axes: where a value falls, and which values get a label."""

import math
from dataclasses import dataclass

import numpy as np

from ...engine.kernels.arrays import Floats


def round_step(span: float, most: int, smallest: float = 0) -> float:
    """The least of 1, 2, 5, 10, 20… that covers `span` in at most `most` steps."""
    rough = max(span / max(most, 1), smallest)
    power = 10.0 ** math.floor(math.log10(rough))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * (1 - 1e-9))


@dataclass(frozen=True)
class Scale:
    ticks: list[float]
    """The first and the last are the ends of the axis."""
    unit: float | None = None
    """On a logarithmic scale, the value below which it turns linear, so that 0 has a place."""

    @classmethod
    def linear(cls, top: float, most: int, smallest_step: float = 0) -> "Scale":
        top = top or 1
        step = round_step(top, most, smallest_step)
        return cls([step * count for count in range(math.ceil(top / step - 1e-9) + 1)])

    @classmethod
    def logarithmic(cls, least: float, top: float, with_zero: bool) -> "Scale":
        """For positive values from `least` to `top`."""
        first, last = math.floor(math.log10(least)), math.ceil(math.log10(top))
        ticks = [10.0**power for power in range(first, last + 1)]
        ticks[-1] = round_step(top, 1)
        return cls([0, *ticks] if with_zero else ticks, ticks[0])

    @classmethod
    def fitting(cls, values: Floats, height: int, smallest_step: float = 0) -> "Scale":
        """Linear from 0, with as many ticks as a chart of that height can label."""
        return cls.linear(values[np.isfinite(values)].max(initial=0), max(2, min(height // 2, 8)), smallest_step)

    @classmethod
    def for_errors(cls, values: Floats, height: int) -> "Scale":
        """Logarithmic where the errors differ widely."""
        values = values[np.isfinite(values)]
        top, least = values.max(initial=0), values[values > 0].min(initial=np.inf)
        if top > 200 * least:
            return cls.logarithmic(least, top, with_zero=not values.all())
        return cls.fitting(values, height, 1 if top > 5 else 0)

    def place(self, values: Floats) -> Floats:
        """From 0 at the first tick to 1 at the last."""
        low, high = self._stretch(np.array([self.ticks[0], self.ticks[-1]]))
        placed: Floats = (self._stretch(values) - low) / (high - low)
        return placed

    def _stretch(self, values: Floats) -> Floats:
        if self.unit is None:
            return values
        units = values / self.unit
        return np.where(units < 1, (units - 1) / 2, np.log10(np.maximum(units, 1)))
