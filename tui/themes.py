"""The two themes, and the styles that widgets on the Line API draw with."""

from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from rich.style import Style
from textual.app import App
from textual.color import Color
from textual.theme import Theme

from ..scenarios.verdicts import EXACT, GENERALISES, OVERFITS, Verdict

DARK = Theme(
    "lexiscope-dark",
    primary="#6cb6ff",
    secondary="#c3a1ff",
    accent="#ffb86b",
    success="#6fdc9f",
    warning="#f2cc60",
    error="#ff7b86",
    foreground="#dbe2ee",
    background="#11151d",
    surface="#171d28",
    panel="#202838",
)
LIGHT = Theme(
    "lexiscope-light",
    primary="#1560bd",
    secondary="#7440c9",
    accent="#b35400",
    success="#17784a",
    warning="#8a6100",
    error="#c22b40",
    foreground="#1f2733",
    background="#fbfaf7",
    surface="#f2f0ea",
    panel="#e6e4dc",
    dark=False,
)


Ink = Literal["text", "muted", "primary", "secondary", "accent", "good", "bad"]
THEME_COLOURS: dict[Ink, str] = {"text": "foreground", "muted": "text-muted", "good": "success", "bad": "error"}
"""Where an ink's name in a style sheet differs."""


def verdict_ink(verdict: Verdict) -> Ink:
    return "good" if verdict in (GENERALISES, EXACT) else "bad" if verdict is OVERFITS else "accent"


def css(ink: Ink) -> str:
    return f"${THEME_COLOURS.get(ink, ink)}"


@dataclass(frozen=True, eq=False)
class Inks:
    """Each is on the theme's background, except `cursor`, which goes over another."""

    text: Style
    strong: Style
    muted: Style
    faint: Style
    primary: Style
    secondary: Style
    accent: Style
    good: Style
    bad: Style
    cursor: Style


def inks_of(app: App[Any]) -> Inks:
    names = ("background", "foreground", "primary", "secondary", "accent", "success", "error")
    return _inks(*(app.theme_variables[name] for name in names))


@cache
def _inks(*colours: str) -> Inks:
    paper, text, primary, *others = map(Color.parse, colours)

    def ink(colour: Color) -> Style:
        return Style(color=colour.rich_color, bgcolor=paper.rich_color)

    greys = (ink(text if text.ansi is not None else paper.blend(text, share)) for share in (0.64, 0.3))
    cursor = Style(reverse=True) if text.ansi is not None else Style(bgcolor=paper.blend(primary, 0.22).rich_color)
    muted, faint = greys
    secondary, accent, good, bad = map(ink, others)
    strong = ink(text) + Style(bold=True)
    return Inks(ink(text), strong, muted, faint, ink(primary), secondary, accent, good, bad, cursor)
