"""The three equations for a lone specialist's survival, as curves."""

from typing import ClassVar

import numpy as np
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content

from ....engine.selection.probabilities.specialist import specialist_survival
from ....scenarios.inspection.numbers import chance
from ...drawing.lines import Line, bar
from ...drawing.plot import Curve, Stroke, plot
from ...drawing.scales import Scale, axis_end
from ...themes import Ink, Inks
from ..base.drawing import Drawing

_NAMES = ("N programs", "T cases", "D divisor")
_LADDER = (1, 2, 3, 4, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000)
_SCHEMES: dict[str, tuple[str, Ink, Stroke]] = {
    "all": ("1 − (1 − 1/T)^N", "primary", "━"),
    "down-sampled": ("(1 − (1 − D/T)^N) ÷ D", "accent", "╍"),
    "cohort": ("(1 − (1 − D/T)^(N/D)) ÷ D", "secondary", "┄"),
}
_DIAL = 22


def _survival(population: int, cases: int, divisor: int) -> dict[str, float]:
    """NaN where a sample would have no case, or a cohort no program."""
    possible = {"all": True, "down-sampled": divisor <= cases, "cohort": divisor <= min(population, cases)}
    values = specialist_survival(population, cases, divisor)
    return {scheme: value if possible[scheme] else np.nan for scheme, value in values.items()}


class SurvivalCurves(Drawing):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "choose(1)", "N, T or D", key_display="←→", tooltip="Choose a number, as the chart's x-axis"),
        Binding("up", "turn(1)", "change", key_display="↑↓", tooltip="Change the chosen number; or type one"),
        Binding("down", "turn(-1)", "less", show=False),
        Binding("left", "choose(-1)", "previous", show=False),
    ]
    heading = "Survival of a lone specialist"
    help = (
        "One program passes only one case, and the other N − 1 pass all the rest of the T cases. The curves give its "
        "chance of being selected at least once, when each program runs on 1/D of the cases. With all the cases it is "
        "selected whenever its case comes first. Under down-sampling its case must be in the sample, so it can never "
        "do better than 1/D; in a cohort it also has only N/D selections to win (Ferguson et al., 2020, Eqs. 1.1 to "
        "1.3). Alone in a cohort, at N = D, it always survives; the curve leaves that point out. "
        "▾ marks the present value of the chosen number."
    )

    def __init__(self) -> None:
        super().__init__()
        self.numbers = [20, 20, 10]
        self._chosen, self._typed = 1, ""

    def on_mount(self) -> None:
        self._changed()

    def set_dials(self, numbers: list[int], chosen: str) -> None:
        """Before it is mounted. `chosen` is N, T or D."""
        self.numbers, self._chosen = numbers, "NTD".index(chosen)

    def _changed(self) -> None:
        rate = f"each runs on {1 / self.numbers[2] * 100:.3g}% of the cases"
        self.present((*self.numbers, self._chosen), Content(" · logarithmic scale"), Content(rate))

    def lines(self, width: int, height: int, inks: Inks) -> list[Line]:
        dials: Line = []
        for at, (name, number) in enumerate(zip(_NAMES, self.numbers, strict=True)):
            chosen, text = at == self._chosen, f" {number:,} "
            dials += [Segment(f" {'▸' if chosen else ' '}{name} ", inks.strong if chosen else inks.muted)]
            dials += [Segment(text, inks.accent + Style(reverse=chosen, bold=True))]
            dials += [Segment(" " * (_DIAL - len(name) - len(text) - 3), inks.text)]
        legend = []
        for scheme, value in _survival(*self.numbers).items():
            equation, ink, stroke = _SCHEMES[scheme]
            if scheme == "cohort" and self.numbers[0] == self.numbers[2]:
                equation = "alone in its cohort"
            figure, share = ("–", 0.0) if np.isnan(value) else (chance(value, 1), value)
            equation = (
                f"D may not exceed {'T' if self.numbers[2] > self.numbers[1] else 'N'}" if np.isnan(value) else equation
            )
            legend.append(
                [
                    Segment(f"  {stroke} {scheme:<13}", getattr(inks, ink)),
                    Segment(f"{figure:>6}  ", inks.strong),
                    Segment(f"{equation:<27}", inks.muted),
                    Segment(bar(share, min(width - 54, 60)), getattr(inks, ink)),
                ]
            )
        return [dials, *self._chart(width - 1, height - 1 - len(legend), inks), *legend]

    def _chart(self, width: int, height: int, inks: Inks) -> list[Line]:
        at, numbers = self._chosen, self.numbers
        end = axis_end(max(numbers[2], min(numbers[:2])) if at == 2 else max(100, 2 * numbers[at]))
        x = np.unique(np.linspace(1, end, 400).round())
        settings = [[*numbers[:at], int(value), *numbers[at + 1 :]] for value in x]
        points = [_survival(*each) | ({"cohort": np.nan} if each[0] == each[2] else {}) for each in settings]
        curves = [
            Curve(x, np.array([point[scheme] for point in points]), getattr(inks, ink), stroke)
            for scheme, (_, ink, stroke) in _SCHEMES.items()
        ]
        least = min(np.nanmin([curve.y for curve in curves]), 0.1)
        scale = Scale(least, 1, least=least)
        return plot(curves, scale, _NAMES[at][0], width, height, inks, np.array([float(numbers[at])]))

    def on_key(self, key: events.Key) -> None:
        if key.character and key.character in "0123456789":
            key.stop()
            self._typed = (self._typed if len(self._typed) < 5 else "") + key.character
            self.numbers[self._chosen] = max(int(self._typed), 1)
            self._changed()

    def on_click(self, click: events.Click) -> None:
        if (at := click.get_content_offset(self)) is not None and at.y == 0 and at.x // _DIAL < len(_NAMES):
            self.action_choose(at.x // _DIAL - self._chosen)

    def on_mouse_scroll_up(self) -> None:
        self.action_turn(1)

    def on_mouse_scroll_down(self) -> None:
        self.action_turn(-1)

    def action_choose(self, direction: int) -> None:
        self._chosen, self._typed = (self._chosen + direction) % len(_NAMES), ""
        self._changed()

    def action_turn(self, direction: int) -> None:
        now = self.numbers[self._chosen]
        rungs = (rung for rung in _LADDER[::direction] if (rung - now) * direction > 0)
        self.numbers[self._chosen], self._typed = next(rungs, now), ""
        self._changed()
