"""Matplotlib, set up so that users' names stay text and the same data gives the same file."""

import io
import math
import textwrap
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

Colour = tuple[float, float, float]

_DASHES = ("-", (0, (4, 1.5)), (0, (1, 1.2)), (0, (5, 1.2, 1, 1.2)), (0, (3, 1, 1, 1, 1, 1)))
_MARKERS = "os^Dv<>PXph*"
"""With the dashes, they make 60 different pairs."""
_HATCHES = (
    "",
    "////",
    "....",
    "xxxx",
    "\\" * 4,
    "----",
    "ooo",
    "++++",
    "||||",
    "//",
    "..",
    "xx",
    "\\" * 2,
    "--",
    "**",
    "++",
)
_BOTH_COLUMNS = 7
_METADATA = {"svg": ("Date", "Creator", "Format", "Type"), "pdf": ("CreationDate", "Creator", "Producer"), "png": ()}
_PALETTE = ("#0072b2", "#cc79a7", "#009e73", "#56b4e9", "#d55e00", "#e6ab02", "#666666", "#8c6d31")
_DISTINCT = ("#707070", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e6ab02", "#6a3d9a", "#56b4e9")
_SCHEME_COLOURS = {"standard": "#8073ac", "all": "#8073ac", "down-sampled": "#e6ab02", "cohort": "#d55e00"}
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "lexiscope",
    "pdf.fonttype": 42,  # embedded TrueType, as publishers refuse Type 3
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "text.hinting": "no_hinting",  # so that `lay_out` measures text as SVG and PDF set it
    "hatch.linewidth": 0.5,
    "figure.labelsize": "medium",
    "lines.markeredgewidth": 0.8,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Helvetica", "Arial"],
    "axes.titley": 1.0,  # or Matplotlib measures every tick again to place each title
    "axes.titlesize": "medium",
    "axes.titleweight": "bold",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
}


@dataclass(frozen=True)
class Sheet:
    """Where a figure is to stand. It is laid out afresh for each, so that its text keeps a readable size."""

    width: float
    """Inches."""
    points: float
    """The size of its text."""
    most_across: int
    stretch: float
    """What heights are multiplied by."""
    tallest: float = math.inf
    """A figure that would be taller spreads over both of a paper's columns."""

    def grid(self, panels: int, height: float, across: int = 4, **sharing: Any) -> tuple[Figure, list[Axes]]:
        """So many panels in rows, each `height` inches high on the page."""
        spans = panels > 1 and panels * height * self.stretch > self.tallest
        columns = min(panels, across, across if spans else self.most_across)
        width = _BOTH_COLUMNS if spans else self.width * (0.7 if columns == 1 < self.most_across else 1)
        rows = math.ceil(panels / columns)
        figure = Figure((width, rows * height * self.stretch + 0.3), layout="constrained")
        axes = list(figure.subplots(rows, columns, squeeze=False, **sharing).flat)
        for spare in axes[panels:]:
            spare.remove()
        return figure, axes[:panels]

    def label(self, figure: Figure, across: str, upward: str = "") -> None:
        """Name the axes of all the panels."""
        figure.supxlabel(textwrap.fill(across, self.letters(figure.get_figwidth())))
        if upward:
            figure.supylabel(textwrap.fill(upward, self.letters(figure.get_figheight())))

    def letters(self, inches: float) -> int:
        """About how many fit."""
        return int(inches * 72 / (0.6 * self.points))

    def rendered(self, draw: Callable[[Sheet], Figure], kind: Literal["svg", "pdf", "png"]) -> bytes:
        sizes: dict[Any, Any] = {"font.size": self.points, "lines.markersize": self.points / 2}
        with matplotlib.rc_context(_STYLE | sizes), warnings.catch_warnings():
            # A browser draws the text with its own fonts, and a PDF has a box for a letter that DejaVu lacks.
            warnings.filterwarnings("ignore", "Glyph .* missing")
            file = io.BytesIO()
            lay_out(figure := draw(self))
            figure.savefig(file, format=kind, metadata=dict.fromkeys(_METADATA[kind]), dpi=200)
        return file.getvalue()


PAGE = Sheet(width=11, points=9, most_across=4, stretch=1)
COLUMN = Sheet(width=3.33, points=7, most_across=1, stretch=0.6, tallest=8)
"""One of the two columns of an ACM or IEEE paper."""


class Look(NamedTuple):
    """A condition's colour, and what tells it apart without colour."""

    colour: Colour
    place: int = 0

    @property
    def ink(self) -> Colour:
        """Darker, as a thin line in a pale colour is lost in print."""
        red, green, blue = self.colour
        shade = min(1, 0.5 / (0.3 * red + 0.59 * green + 0.11 * blue))
        return red * shade, green * shade, blue * shade

    @property
    def line(self) -> dict[str, Any]:
        dashes, marker = _DASHES[self.place % len(_DASHES)], _MARKERS[self.place % len(_MARKERS)]
        face = "white" if self.place % 2 else self.ink
        return {"color": self.ink, "linestyle": dashes, "marker": marker, "markerfacecolor": face, "linewidth": 1.1}

    @property
    def bar(self) -> dict[str, Any]:
        pale = tuple((1 + part) / 2 for part in self.colour)
        hatch = _HATCHES[self.place % len(_HATCHES)]
        return {"facecolor": pale if hatch else self.colour, "hatch": hatch, "edgecolor": "#333333", "linewidth": 0.4}


def lay_out(figure: Figure) -> None:
    """Once and for all. It is slow, and Matplotlib would do it again, with a trial drawing, to save."""
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        figure.set_layout_engine(None)


def short(name: str, width: int = 48) -> str:
    """A name that fits beside an axis, and that XML can hold."""
    name = "".join(letter if letter.isprintable() else "\N{REPLACEMENT CHARACTER}" for letter in name)
    return name if len(name) <= width else f"{name[: width // 2 - 1]}…{name[-width // 2 :]}"


def title(axes: Axes, text: str) -> None:
    axes.set_title(textwrap.fill(short(text), 26))


def looks(labels: Sequence[str]) -> dict[str, Look]:
    """Where there are too few colours to go round, names with one first word share a hue, and grow darker."""
    families: dict[str, list[str]] = {}
    for label in dict.fromkeys(labels):
        families.setdefault(label.partition(" ")[0], []).append(label)
    if len(families) < len(names := dict.fromkeys(labels)) <= len(_DISTINCT):
        return {label: Look(to_rgb(_DISTINCT[place]), place) for place, label in enumerate(names)}
    others = [family for family in families if family not in _SCHEME_COLOURS]
    result = {}
    for family, members in families.items():
        red, green, blue = to_rgb(_SCHEME_COLOURS.get(family) or _PALETTE[others.index(family) % len(_PALETTE)])
        for place, label in enumerate(members, 1):
            white = 0.7 * (1 - place / len(members))
            result[label] = red + (1 - red) * white, green + (1 - green) * white, blue + (1 - blue) * white
    return {label: Look(result[label], place) for place, label in enumerate(dict.fromkeys(labels))}


def legend(figure: Figure, looks: dict[str, Look], bars: bool = False) -> None:
    samples = [Patch(**look.bar) if bars else Line2D([], [], **look.line) for look in looks.values()]
    labels, em = [short(label) for label in looks], matplotlib.rcParams["font.size"] / 72
    columns = max(1, min(len(labels), int(figure.get_figwidth() / em / (5 + 0.58 * max(map(len, labels))))))
    figure.set_figheight(figure.get_figheight() + 1.7 * em * math.ceil(len(labels) / columns))
    figure.legend(samples, labels, loc="outside upper center", ncols=columns, handlelength=3.2, columnspacing=1)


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
