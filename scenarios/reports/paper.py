"""A table of problems by conditions for a paper, as LaTeX and as Markdown."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from .groups import ConditionRuns, Panel, labels_of

_COLUMN_LETTERS, _PAGE_LETTERS = 52, 105
"""About what fits across one column of a paper, and across both."""
_ABSENT = "–"
_LATEX = (
    {letter: f"\\{letter}" for letter in "&%$#_{}"}
    | {letter: f"{{{letter}}}" for letter in "[]*"}  # at the start of a row, they would belong to the `\\` before it
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "`": r"\textasciigrave{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}"}
    | {"–": "--", "²": "$^2$", "≤": r"$\leq$", "≥": r"$\geq$", "−": "$-$"}
)
_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
"""pdfLaTeX has these only as mathematics."""


class Cell(NamedTuple):
    text: str
    is_best: bool = False
    marks: str = ""


@dataclass(frozen=True)
class PaperTable:
    name: str
    caption: str
    rows: list[list[Cell]]
    """The first is the header, and each starts with its name."""

    @classmethod
    def of(
        cls,
        name: str,
        what: str,
        method: str,
        panels: Sequence[Panel],
        values: Mapping[ConditionRuns, tuple[float, str]],
        marks: Mapping[ConditionRuns, str],
    ) -> Self:
        """`values` has each known figure, as a merit (higher is better) and as text. `method` names the tests."""
        labels, controls = labels_of(panels), {panel[0].label for panel in panels}
        rows = [[Cell("Problem"), *map(Cell, labels)]]
        for panel in panels:
            merits = {values[group][0] for group in panel if group in values}
            cells = {
                group.label: Cell(
                    values[group][1],
                    len(merits) > 1 and values[group][0] == max(merits),
                    marks.get(group, "") + "†" * (len(controls) > 1 and group is panel[0]),
                )
                for group in panel
                if group in values
            }
            rows.append([Cell(panel[0].problem), *(cells.get(label, Cell(_ABSENT)) for label in labels)])
        sentences = [what]
        if len(labels) > 1:
            control = "its problem's control (†)" if len(controls) > 1 else f"the control, {panels[0][0].label}"
            sentences += [
                "The best for each problem is in bold, unless all are equal.",
                f"An asterisk marks a significant difference from {control} ({method}).",
            ]
        if any(cell.text == _ABSENT for row in rows for cell in row):
            untested = any(panel[0] not in values for panel in panels)
            sentences += ["A dash means no result."]
            sentences += ["Where the control has no result, no test was made for that problem."] * untested
        turned = [list(column) for column in zip(*rows, strict=True)]
        turned[0][0] = Cell("Condition")
        is_too_wide = _letters(rows) > max(_PAGE_LETTERS, _letters(turned))
        return cls(name, " ".join(sentences), turned if is_too_wide else rows)

    def latex(self) -> str:
        """A float that needs the package booktabs. A wide one spans both columns."""

        def written(cell: Cell) -> str:
            text = re.sub(r"^-(?=\d)", "$-$", _latex(cell.text))
            marks = cell.marks.replace("†", r"\dagger")
            return (rf"\textbf{{{text}}}" if cell.is_best else text) + rf"\rlap{{$^{{{marks}}}$}}" * bool(marks)

        header, *body = (f"    {' & '.join(row)} \\\\" for row in self._aligned(written))
        kind = "table*" if _letters(self.rows) > _COLUMN_LETTERS else "table"
        lines = [
            r"% Needs \usepackage{booktabs}.",
            rf"\begin{{{kind}}}",
            r"  \centering",
            rf"  \caption{{{_latex(self.caption)}}}",
            rf"  \label{{tab:{self.name}}}",
            rf"  \begin{{tabular}}{{l{'r' * (len(self.rows[0]) - 1)}}}",
            *(r"    \toprule", header, r"    \midrule", *body, r"    \bottomrule"),
            r"  \end{tabular}",
            rf"\end{{{kind}}}",
        ]
        return "\n".join(lines) + "\n"

    def markdown(self) -> str:
        def written(cell: Cell) -> str:
            text = _markdown(cell.text)
            return (f"**{text}**" if cell.is_best else text) + _markdown(cell.marks)

        header, *body = self._aligned(written)
        first, *others = ("-" * max(len(name) - 1, 2) for name in header)
        rule = [f":{first}", *(f"{dashes}:" for dashes in others)]
        lines = (f"| {' | '.join(row)} |\n" for row in (header, rule, *body))
        return f"{''.join(lines)}\n{_markdown(self.caption)}\n"

    _repr_markdown_ = markdown

    def _aligned(self, written: Callable[[Cell], str]) -> list[list[str]]:
        texts = [list(map(written, row)) for row in self.rows]
        first, *widths = (max(map(len, column)) for column in zip(*texts, strict=True))
        return [[name.ljust(first), *map(str.rjust, cells, widths, strict=True)] for name, *cells in texts]


def _letters(rows: list[list[Cell]]) -> int:
    return sum(max(len(cell.text) for cell in column) + 2 for column in zip(*rows, strict=True))


def _latex(text: str) -> str:
    def letter(it: str) -> str:
        if it in _GREEK:
            name = unicodedata.name(it).split()[-1].replace("LAMDA", "LAMBDA").lower()
            return f"$\\{name.title() if it.isupper() else name}$"
        return _LATEX.get(it, it) if it.isprintable() else "?"

    return "-{}".join("".join(map(letter, part)) for part in re.split("-(?=-)", text))  # two hyphens would make a dash


def _markdown(text: str) -> str:
    return "".join(it if it.isprintable() else "?" for it in re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", text))
