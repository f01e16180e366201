"""A program's line of ancestors, and each of them against its parent."""

from collections import Counter

import numpy as np
from textual.content import Content

from ...engine.explanation.diff import diff
from ...engine.explanation.listings import words_of
from ...engine.generation import Origin
from ...engine.language import Language
from ...scenarios.inspection.numbers import ERROR_WIDTH, short_error
from ...scenarios.inspection.programs import Member
from ..sessions.follower import LineageSearch
from ..text import printable
from ..themes import Inks
from .base.code import Code
from .base.table import Cell, Column, Table

_LOOK_AHEAD = 20
_WITHOUT_PARENT: dict[int, str] = {
    Origin.RANDOM: "made at random, so it has no parent",
    Origin.WRITTEN: "written, so it has no parent",
}


class AncestorTable(Table):
    heading = "Ancestors"
    help = (
        "The program and its ancestors, newest first, each with its total error on the training cases. Where a child "
        "has two parents, the line follows the first. The one under the cursor is shown above, against its parent. "
        "Older ones are rebuilt from the run's record as you scroll; escape cancels that."
    )
    empty = "Press a to find this program's ancestors."

    def __init__(self) -> None:
        super().__init__()
        self.lineage: LineageSearch | None = None
        self.columns = [
            Column("gen", 6, True),
            Column("#", 5, True),
            Column("operator", 14),
            Column("size", 5, True),
            Column("error", ERROR_WIDTH, True),
            Column("against its parent"),
        ]

    def show(self, lineage: LineageSearch | None) -> None:
        self.lineage, note = lineage, ""
        self.empty = "" if lineage else type(self).empty
        self.set_rows(len(lineage.members) if lineage else 0)
        if lineage and lineage.interruption:
            note = f"a tries again: {lineage.interruption}"
        elif lineage and not lineage.complete:
            if self.cursor + _LOOK_AHEAD >= self.row_count:
                lineage.extend()
            note = "finding more…" if lineage.searching else "more are found as you scroll"
        self.border_title = f"Ancestors · {self.row_count - 1:,}" if self.row_count else self.heading
        self.border_subtitle = Content(printable(note))

    def pair(self, row: int) -> tuple[Member, Member | None]:
        """A member, and its parent if that is known."""
        assert self.lineage
        members = self.lineage.members
        return members[row], members[row + 1] if row + 1 < self.row_count else None

    def cells(self, row: int, inks: Inks) -> list[Cell]:
        member, parent = self.pair(row)
        change: Cell = "", inks.text
        if parent and np.array_equal(member.ancestor.program, parent.ancestor.program):
            change = "a copy", inks.muted
        elif parent:
            size = f"size {member.size - parent.size:+}" if member.size != parent.size else "edited"
            better = member.error < parent.error
            error = f", {'▼ better' if better else '▲ worse'}" * (member.error != parent.error)
            change = size + error, inks.good if better else inks.bad if error else inks.text
        return [
            (f"{member.ancestor.generation:,}", inks.text),
            (str(member.ancestor.index), inks.muted),
            (member.ancestor.operator, inks.muted),
            (str(member.size), inks.text),
            (short_error(member.error), inks.text if member.error else inks.good),
            change,
        ]


class Changes(Code):
    def __init__(self, language: Language) -> None:
        super().__init__(
            "Changes",
            "An ancestor against its parent: new code is underlined, and code that was lost is struck out. A linear "
            "program's line is marked ≈ where only tag bits changed, and it still selects the same registers.",
        )
        self._language = language
        self._shown: object = None

    def show_pair(self, member: Member, parent: Member | None, exact: bool) -> None:
        if self._shown == (member.ancestor, parent and parent.ancestor, exact):
            return
        self._shown, child = (member.ancestor, parent and parent.ancestor, exact), member.ancestor
        self.border_title = title = f"Program {child.index} of generation {child.generation:,}"
        self.scroll_home(animate=False)
        if parent is None:
            self.border_subtitle = _WITHOUT_PARENT.get(child.origin, "")
            self.show(list(words_of(self._language, child.program, exact)), {})
            return
        changes = diff(self._language, parent.ancestor.program, child.program, exact)
        counts = Counter(changes.marks.values())
        self.border_title = f"{title}, against its parent {parent.ancestor.index}"
        parts = [f"[underline]{counts['added']:,} added[/]", f"[strike]{counts['lost']:,} lost[/]"]
        parts += [f"≈ {counts['silent']:,} with other tag bits"] * bool(counts["silent"])
        self.border_subtitle = " · ".join(parts) if counts else "the same as its parent"
        self.show(changes.words, changes.marks, changes.marks)
