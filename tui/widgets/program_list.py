"""The list of a generation's programs."""

from ...engine.language import Language
from ..census import Census
from ..inspection import operator_name
from ..plain import compact, figure
from ..themes import Inks
from .code import one_line
from .table import Cell, Column, Table

ERROR_WIDTH = 9


def short_error(error: float) -> str:
    text = figure(error)
    return text if len(text) <= ERROR_WIDTH else compact(error)


class ProgramList(Table):
    help = (
        "Every program of this generation: its error, its size, how many times it was selected as a parent, and the "
        "operator that made it. Click a heading to sort by it, and a program to open it."
    )
    empty = "No program matches the filter."

    def __init__(self, language: Language) -> None:
        super().__init__()
        self.census: Census | None = None
        self.border_title = "Programs"
        self._language = language

    def show(self, census: Census, sort: str, descending: bool) -> None:
        generation, self.census = census.generation, census
        columns = [
            Column("#", 6, True, "program"),
            Column("error", ERROR_WIDTH, True, "error"),
            Column("size", 5, True, "size"),
            Column("children", 9, True, "children"),
            Column("operator", 14, False, "operator"),
            Column("program"),
        ]
        arrow = "▼" if descending else "▲"
        self.columns = [c._replace(title=arrow + c.title) if c.key == sort else c for c in columns]
        shown, everyone = len(census.order), len(generation.programs)
        count = f"{shown:,}" if shown == everyone else f"{shown:,} of {everyone:,}"
        self.border_title = f"Programs · {count} in generation {generation.number:,}"
        basis = "mean a case, on its sample only" if generation.errors is None else "total on all training cases"
        self.border_subtitle = f"error: {basis} · r reverses · enter opens"
        self.set_rows(shown)

    def cells(self, row: int, inks: Inks) -> list[Cell]:
        assert self.census
        index = int(self.census.order[row])
        facts = {name: column[index].item() for name, column in self.census.columns.items()}
        return [
            (str(index), inks.muted),
            (short_error(facts["error"]), inks.text if facts["error"] else inks.good),
            (str(facts["size"]), inks.text),
            (str(facts["children"]), inks.primary if facts["children"] else inks.muted),
            (operator_name(facts["operator"]), inks.muted),
            one_line(self._language, self.census.generation.programs[index], self.rest, inks),
        ]
