"""The list of a generation's programs."""

from ....engine.explanation.listings import preview_of
from ....engine.language import Language
from ....scenarios.inspection.numbers import ERROR_WIDTH, short_error
from ....scenarios.inspection.population import PopulationTable
from ....scenarios.inspection.programs import operator_name
from ...themes import Inks
from ..base.code import one_line
from ..base.table import Cell, Column, Table


class ProgramList(Table):
    heading = "Programs"
    help = (
        "Every program of this generation. Error is its total on all the training cases; under sampling, sample is "
        "its mean error on the cases that it ran, which is all that selection saw. Children counts the times that it "
        "was selected as a parent. A star marks a specialist: worse than the median overall, yet the best on that many "
        "rare cases (Helmuth, Pantridge and Spector, 2020). What a running run has not measured is filled in when you "
        "pause. Click a heading to sort by it."
    )
    empty = "No program matches the filter."

    def __init__(self, language: Language) -> None:
        super().__init__()
        self.table: PopulationTable | None = None
        self._language = language

    def show(self, table: PopulationTable) -> None:
        generation, self.table = table.generation, table
        sampled = "sample" in table.columns
        columns = [
            Column("#", 5, True, "program"),
            Column("error", ERROR_WIDTH, True, "error"),
            *[Column("sample", ERROR_WIDTH, True, "sample")] * sampled,
            Column("size", 5, True, "size"),
            Column("children", 9, True, "children"),
            Column("★", 3, False, "specialist"),
            Column("operator", 14 if self.size.width > 100 else 9, False, "operator"),
            Column("program"),
        ]
        arrow = "▼" if table.descending else "▲"
        self.columns = [c._replace(title=arrow + c.title) if c.key == table.sort else c for c in columns]
        shown, everyone = len(table.order), len(generation.programs)
        count = f"{shown:,}" if shown == everyone else f"{shown:,} of {everyone:,}"
        self.border_title = f"Programs · {count} in generation {generation.number:,}"
        found = table.columns.get("specialist")
        stars = "★ not measured" if found is None else f"★ specialists: {(found > 0).sum():,}"
        self.border_subtitle = f"error: on all cases · {'sample: mean on those run · ' * sampled}{stars}"
        self.set_rows(shown)

    def on_resize(self) -> None:
        if self.table:
            self.show(self.table)

    def cells(self, row: int, inks: Inks) -> list[Cell]:
        assert self.table
        index = int(self.table.order[row])
        facts = {name: column[index].item() for name, column in self.table.columns.items()}
        errors = [facts.get(name, float("nan")) for name in ("error", "sample") if name in facts or name == "error"]
        return [
            (str(index), inks.muted),
            *((short_error(error), inks.text if error else inks.good) for error in errors),
            (str(facts["size"]), inks.text),
            (str(facts["children"]), inks.primary if facts["children"] else inks.muted),
            (f"★{facts['specialist']}" if facts.get("specialist") else "", inks.accent),
            (operator_name(facts["operator"]), inks.muted),
            one_line(preview_of(self._language, self.table.generation.programs[index]), self.rest, inks),
        ]
