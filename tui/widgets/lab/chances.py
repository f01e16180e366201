"""Each program's chances under each sampling scheme, side by side."""

from rich.segment import Segment

from ....engine.selection.probabilities.chances import Chances
from ....scenarios.inspection.numbers import chance
from ...drawing.lines import bar
from ...themes import Inks
from ..base.table import Cell, Column, Table

LAB_SCHEMES = ("all", "down-sampled", "cohort", "informed")
_ROOMY, _WITH_BARS = 70, 92


class ChancesTable(Table):
    heading = "Chances"
    heading_rows = 3
    help = (
        "Pick is a program's expected share of all selections. Live is its survival: its chance of being picked at "
        "least once, in a generation with one selection for each program. All uses every case. Down-sampled draws one "
        "sample for the generation, as reduced lexicase does for a run. Cohort splits both programs and cases into "
        "groups (Ferguson et al., 2020). Informed samples cases that differ (Boldi et al., 2024). Figures are exact "
        "where that is quick; ≈ heads an estimate, with the largest standard error of its picks and of its survivals. "
        "A matrix has no ancestors, so estimates and the schemes individual and ancestor-based need a run."
    )

    def __init__(self) -> None:
        super().__init__()
        self.results: dict[str, Chances | str] = {}
        """A scheme's chances or, in a word or two, why it has none."""
        self._earlier: dict[str, Chances | str] = {}
        """These stay, faintly, until new ones arrive, so that typing does not make the table flicker."""

    def show(self, programs: int, results: dict[str, Chances | str]) -> None:
        self._earlier = self._earlier | self.results if programs == self.row_count else {}
        self.results = results
        self.on_resize()
        self.set_rows(programs)

    def on_resize(self) -> None:
        room = self.size.width
        self._decimals = int(room >= _ROOMY)
        width = (room - 2) // len(LAB_SCHEMES) - 2 if self._decimals else 9
        self.columns = [Column(scheme, max(width, len(scheme))) for scheme in LAB_SCHEMES]

    def _pair(self, first: str, second: str) -> str:
        return f"{first:>{4 + 2 * self._decimals}} {second:>{4 + 2 * self._decimals}}"

    def headings(self, y: int, inks: Inks) -> list[Cell]:
        if y == 1:
            return [self._standing(self.results.get(scheme, "…"), inks) for scheme in LAB_SCHEMES]
        return [(self._pair("pick", "live"), inks.muted)] * len(LAB_SCHEMES) if y else super().headings(y, inks)

    def _standing(self, result: Chances | str, inks: Inks) -> Cell:
        if isinstance(result, str):
            return result, inks.muted
        if result.exact:
            return "exact", inks.good
        errors = result.standard_error.max(), result.survival_error.max()
        return (f"≈ ±{errors[0]:.1%} ±{errors[1]:.1%}" if self._decimals else f"≈ ±{max(errors):.1%}"), inks.accent

    def cells(self, row: int, inks: Inks) -> list[Cell]:
        cells: list[Cell] = []
        for column in self.columns:
            result = self.results.get(column.title) or self._earlier.get(column.title, "")
            if isinstance(result, str):
                cells.append(("", inks.text))
                continue
            pick, live = float(result.probability[row]), float(result.survival[row])
            texts = (chance(share, self._decimals) if share or result.exact else "≈0" for share in (pick, live))
            figures = self._pair(*texts) + " "
            room = column.width + 1 - len(figures)
            drawn = bar(live, room) if self.size.width >= _WITH_BARS else " " * room
            styles = (
                (inks.text if pick else inks.muted, inks.primary) if column.title in self.results else [inks.faint] * 2
            )
            cells.append([Segment(figures, styles[0]), Segment(drawn + " ", styles[1])])
        return cells
