"""Labels, and the ways in which one is typed: in another letter case, or with a closing full stop."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import partial
from itertools import chain
from unicodedata import normalize

from ...engine.errors import InputError, excerpt, unknown
from ..formats.columns import Column
from ..formats.tables import Table
from ..schema.common import MAX_LABELS

_GRADE_SENTENCE = re.compile(r"student has an? (\w) grade\.?", re.IGNORECASE)
_UNTELLING = re.compile(r"(?<=\w)\.$|\x1b\[[\d;]*m|[\0\u200b\ufeff]")
"""A closing full stop, and what cannot be seen."""
_MISSING = re.compile(
    r"(?i:n/a|#n/?[adv]|n\.a\.|<na>|-?nan|null|missing|#[a-z/0]+[!?]|err:\d+)|NA|na|NaT|None|\\N|[?.]|[-–—]+"
)
_NUMERAL = re.compile(r"[-+]?[0-9]+(?:[.,][0-9]+)?(?:[eE][-+]?[0-9]{1,3})?")
_LIST_THEM = "list the labels in problem.labels"


def typing_key(label: str) -> str:
    """What the ways of typing one label share."""
    return _UNTELLING.sub("", normalize("NFKC", label)).casefold()


def is_missing(cell: str) -> bool:
    """Whether it is what people, R, pandas or a spreadsheet write in place of a value."""
    return _MISSING.fullmatch(cell) is not None


def _spelling(cell: str) -> str:
    """The benchmark suite writes a grade as a sentence round its letter."""
    return match[1].upper() if (match := _GRADE_SENTENCE.fullmatch(cell)) else " ".join(normalize("NFC", cell).split())


def labels_in(columns: Sequence[Column]) -> tuple[str, ...]:
    """The labels, sorted. Two spellings are one label only where the file shows that one is a slip."""
    cells = Counter(chain.from_iterable(column.cells for column in columns))
    spellings: dict[str, Counter[str]] = {}

    def fault(spelling: str, cause: str) -> InputError:
        cell = next(cell for cell in cells if _spelling(cell) == spelling)
        return next(column for column in columns if cell in column.cells).fault(cause, cell)

    for cell, count in cells.items():
        spelling = _spelling(cell)
        if not cell:
            raise fault("", f'the output is missing; if an empty cell is a label, {_LIST_THEM}, with "" among them')
        if is_missing(cell) and not (cell == "-" and "+" in cells):
            raise fault(spelling, f"{excerpt(cell)} looks like a missing answer; take the row out, or {_LIST_THEM}")
        spellings.setdefault(typing_key(spelling), Counter())[spelling] += count
        if len(spellings) > MAX_LABELS:
            raise fault(spelling, f"{excerpt(cell)} is over the limit of {MAX_LABELS} labels")
    for (usual, many), *others in (counts.most_common() for counts in spellings.values()):
        for other, few in others:
            is_slip = len(spellings) > 1 and many >= (4 if few == 1 else 20 * few)
            if not (is_slip or spellings.keys() == {"yes", "no"}):
                pair = f"{excerpt(other)} ({few:,} rows) and {excerpt(usual)} ({many:,})"
                raise fault(other, f"{pair} could be one label or two; {_LIST_THEM}, with one spelling or both")
    return tuple(sorted((counts.most_common(1)[0][0] for counts in spellings.values()), key=str.casefold))


def number_labels(columns: Sequence[Column], parse: Callable[[Table, str], float]) -> tuple[str, ...]:
    """For classes that are numbers: each as it is first written, in numeric order."""
    labels: dict[float, str] = {}
    for column in columns:
        cells = list(dict.fromkeys(column.cells))
        for cell, value in zip(cells, column.parsed(cells, partial(parse, column.table)), strict=True):
            labels.setdefault(value, cell)
            if len(labels) > MAX_LABELS:
                cause = f'is over the limit of {MAX_LABELS} labels; for a quantity, set problem.task = "regression"'
                raise column.fault(f"{excerpt(cell)} {cause}", cell)
    return tuple(labels[value] for value in sorted(labels))


def _as_number(text: str) -> Decimal | str:
    return Decimal(text.replace(",", ".")) if _NUMERAL.fullmatch(text) else text


def label_of(labels: Sequence[str], cell: str) -> int:
    """The place of the label that a cell spells. Labels may differ only as typing does, so the closest one wins."""
    typed = _spelling(cell)
    for form in (str, str.casefold, typing_key, _as_number):
        places = [place for place, label in enumerate(labels) if form(label) == form(typed)]
        if len(places) == 1 or (places and form is str):
            return places[0]
        if places:
            raise InputError(f"{excerpt(cell)} could be {' or '.join(excerpt(labels[place]) for place in places)}")
    if not cell:
        raise InputError('the output is missing; if an empty cell is a label, add "" to problem.labels')
    raise InputError(unknown("label", cell, labels))
