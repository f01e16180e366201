"""Matplotlib, set up so that users' names stay text and the same data gives the same file."""

import io
import math
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

Colour = tuple[float, float, float]

WIDTH = 11
"""Inches."""
_PALETTE = ("#0072b2", "#cc79a7", "#009e73", "#56b4e9", "#d55e00", "#e6ab02", "#666666", "#8c6d31")
_SCHEME_COLOURS = {"standard": "#8073ac", "all": "#8073ac", "down-sampled": "#e6ab02", "cohort": "#d55e00"}
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "lexiscope",
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Helvetica", "Arial"],
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
}


@contextmanager
def styled() -> Iterator[None]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # The browser draws the text, with its own fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def grid(panels: int, height: float, across: int = 4, **sharing: Any) -> tuple[Figure, list[Axes]]:
    """So many panels, each `height` inches high, in rows."""
    columns = min(panels, across)
    rows = math.ceil(panels / columns)
    figure = Figure((WIDTH if columns > 1 else WIDTH * 0.7, rows * height + 0.3), layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, **sharing).flat)
    for spare in axes[panels:]:
        spare.remove()
    return figure, axes[:panels]


def svg(figure: Figure) -> str:
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None, "Format": None, "Type": None})
    return text.getvalue()


def short(name: str, width: int = 48) -> str:
    """A name that fits beside an axis, and that XML can hold."""
    name = "".join(letter if letter.isprintable() else "\N{REPLACEMENT CHARACTER}" for letter in name)
    return name if len(name) <= width else f"{name[: width // 2 - 1]}…{name[-width // 2 :]}"


def title(axes: Axes, text: str) -> None:
    axes.set_title(textwrap.fill(short(text), 26))


def colours(labels: Sequence[str]) -> dict[str, Colour]:
    """Conditions whose names start with the same word share a hue, and grow darker down the list."""
    families: dict[str, list[str]] = {}
    for label in dict.fromkeys(labels):
        families.setdefault(label.partition(" ")[0], []).append(label)
    others = [family for family in families if family not in _SCHEME_COLOURS]
    result = {}
    for family, members in families.items():
        red, green, blue = to_rgb(_SCHEME_COLOURS.get(family) or _PALETTE[others.index(family) % len(_PALETTE)])
        for place, label in enumerate(members, 1):
            white = 0.7 * (1 - place / len(members))
            result[label] = red + (1 - red) * white, green + (1 - green) * white, blue + (1 - blue) * white
    return result


def legend(figure: Figure, colours: dict[str, Colour]) -> None:
    patches = [Patch(color=colour) for colour in colours.values()]
    labels = [short(label) for label in colours]
    columns = max(1, min(len(labels), int(figure.get_figwidth() / (0.8 + 0.08 * max(map(len, labels))))))
    figure.set_figheight(figure.get_figheight() + 0.22 * math.ceil(len(labels) / columns))
    figure.legend(patches, labels, loc="outside upper center", ncols=columns)


def plain_ticks(axis: Axis, logarithmic: bool = False) -> None:
    if logarithmic:
        low, high = axis.get_view_interval()
        axis.set_major_locator(LogLocator(subs=(1,) if high > 60 * low else (1, 2, 5), numticks=6))
        axis.set_minor_formatter(NullFormatter())
    axis.set_major_formatter(FuncFormatter(lambda value, _: _tick(value)))


def _tick(value: float) -> str:
    for bound, suffix in ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e4, "k")):
        if bound <= abs(value) < 1e15:
            return f"{value / (1e3 if suffix == 'k' else bound):g}{suffix}"
    return f"{value:g}"
