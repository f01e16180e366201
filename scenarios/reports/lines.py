"""Curves that can be told apart without colour, with intervals that leave them visible."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes

from ...engine.kernels.arrays import Floats
from .drawing import Look

_MARKERS, _MOST_WITH_INTERVALS, _MOST_WITH_BANDS = 5, 6, 3
_MOST_COVERED = 0.25
"""The share of a panel that its bands may add up to."""
INTERVALS = f"With up to {_MOST_WITH_INTERVALS} conditions, pale bands or bars show"


class Curve(NamedTuple):
    x: Floats
    y: Floats
    low: Floats
    high: Floats
    look: Look
    certain: int | None = None
    """After so many points, it is drawn faint."""


def draw_curves(axes: Axes, curves: Sequence[Curve], steps: bool = False) -> None:
    """The axes must have their scales and limits, which stay as they are."""
    axes.set_autoscale_on(False)
    curves = [curve for curve in curves if len(curve.x)]
    banded = len(curves) <= _MOST_WITH_BANDS and sum(_covered(axes, curve) for curve in curves) <= _MOST_COVERED
    for place, (x, y, low, high, look, certain) in enumerate(curves):
        line: dict[str, Any] = look.line | {"marker": "", "drawstyle": "steps-post" if steps else "default"}
        axes.plot(x[:certain], y[:certain], **line)
        if certain is not None and certain < len(x):
            axes.plot(x[certain - 1 :], y[certain - 1 :], **line, alpha=0.4)
        # Each curve has its markers at other places, so that curves which coincide can all be seen.
        scale = axes.xaxis.get_transform()
        first, last = scale.transform(x[[0, -1]])
        shares = (np.arange(_MARKERS) + (place + 1) / (len(curves) + 1)) / _MARKERS
        across = scale.inverted().transform(first + shares * (last - first))
        before = (np.searchsorted(x, across, "right") - 1).clip(0)
        across = across if steps else x[before]
        axes.plot(across, y[before], **look.line, zorder=3)[0].set_linestyle("")
        if banded:
            axes.fill_between(x, low, high, step="post" if steps else None, color=look.ink, alpha=0.16, linewidth=0)
        elif len(curves) <= _MOST_WITH_INTERVALS:
            # Broad and pale, so that none is taken for a step of a curve.
            width = 1.1 * rcParams["lines.markersize"]
            axes.vlines(across, low[before], high[before], color=look.ink, linewidth=width, alpha=0.2, zorder=1)


def _covered(axes: Axes, curve: Curve) -> float:
    """The share of the panel that its band would take."""
    to_panel = axes.transScale + axes.transLimits
    low, high = (to_panel.transform(np.c_[curve.x, bound]).clip(0, 1) for bound in (curve.low, curve.high))
    return float(np.nansum((high - low)[:-1, 1] * np.diff(low[:, 0])))
