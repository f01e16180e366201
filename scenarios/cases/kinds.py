"""Settles the type of each column of cases: by the settings, and else by what its cells show.

Integers, booleans, labels and lists, which both languages hold, are looked for first, however they are spelt: `3.0`,
`05`, or `"7"` in JSON. Once a problem is seen to need more, a value's spelling or stated type counts.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, filterfalse
from typing import NamedTuple

from ...engine.errors import InputError, excerpt, unknown
from ...engine.problems.problem import PLAIN_INPUTS, PLAIN_OUTPUTS
from ...engine.problems.values import TYPES
from ..formats.columns import PLAIN_INTEGER, Column, named
from ..formats.rows import END
from ..formats.tables import looks_numeric
from ..schema.common import ProblemSection
from .labels import is_missing, typing_key
from .numbers import integer_from, is_boolean
from .roles import INPUTS, Roles, is_named_as_remark, names_cases
from .sequences import BETWEEN_ITEMS, PLAIN_LIST, items_of, refuse_leading_zeros, refuse_missing_lists
from .values import TEXTS, array_of

_PLAIN = re.compile(PLAIN_INTEGER)
_SURELY_LIST = re.compile(r"\[|\n|\\n")
_WHOLE = re.compile(r"-?\d+,00?")
_ONE_NUMBER = re.compile(r"[-+−]?(?:[1-9]\d{0,2}(?:[,.\s]\d{3})+|\d+)(?:[.,]\d+(?:e[-+]?\d+)?)?|\(\d+\)", re.IGNORECASE)
_PADDED = re.compile(rf"{END}(-?0\d+){END}")
_FRACTION = re.compile(r"[.,]\d*[1-9]\d*+(?!E\+1[12])|[eE][-−]")
_FIRST_ELEMENT = re.compile(r"[\[(]\s*([^\s\])\0][^\s,\])\0]*)")
_PRINTED = ("list", "printed")
_FEW_LABELS = 10
"""Beside inputs of text, more different words than this are more likely made from the inputs than chosen."""


class Kinds(NamedTuple):
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]

    @property
    def all(self) -> tuple[str, ...]:
        return (*self.inputs, *self.outputs)

    @property
    def has_text(self) -> bool:
        return any(kind in (*TEXTS, "vector_string") for kind in self.all)


def stated_kinds(section: ProblemSection, sheets: Sequence[Roles]) -> list[str]:
    """What `problem.types` says of each input and output, or else an empty string."""
    kinds = [""] * len(sheets[0].used)
    for name, kind in (section.types or {}).items():
        found = [(it, column) for it in sheets for column in named([*it.used, *it.ignored], name, "problem.types")]
        if not found:
            names = (column.name for sheet in sheets for column in sheet.used)
            raise InputError(f"{sheets[0].source}: problem.types: {unknown('column', name, names)}")
        for sheet, column in found:
            if column in sheet.ignored:
                raise column.fault(f"is in problem.types, but is ignored; list it in {INPUTS} to use it")
            if column in sheet.inputs and kind not in TYPES:
                other = "vector_integer" if kind == "list" else "string"
                raise column.fault(f"is an input, and only an output can be of the type {kind}; try {other}")
            if kinds[place := sheet.used.index(column)] not in ("", kind):
                raise column.fault(f"is both {kinds[place]} and {kind} in problem.types")
            kinds[place] = kind
    return kinds


def kinds_in(sheets: Sequence[Roles], known: Sequence[str], has_labels: bool) -> Kinds:
    """`known` has each column's type, or an empty string. `has_labels` says that the settings list some."""
    count = len(sheets[0].inputs)
    pairs = list(zip(zip(*(sheet.used for sheet in sheets), strict=True), known, strict=True))
    inputs = tuple(kind or _input_kind(columns, exact=False) for columns, kind in pairs[:count])
    if set(inputs) <= set(PLAIN_INPUTS) and len(pairs) == count + 1:
        output = pairs[-1][1] or ("label" if has_labels else _plain_output_kind(pairs[-1][0]))
        if output in PLAIN_OUTPUTS:
            return Kinds(inputs, (output,))
    inputs = tuple(kind or _input_kind(columns, exact=True) for columns, kind in pairs[:count])
    for (columns, kind), found in zip(pairs[:count], inputs, strict=True):
        if (kind, found) == ("", "string") and count > 1 and is_named_as_remark(columns[0]):
            raise columns[0].fault(f"is named like a note; leave it out with {INPUTS}, or give it in problem.types")
    is_textual, is_labelled = Kinds(inputs, ()).has_text, has_labels and len(pairs) == count + 1
    outputs = tuple(
        kind or ("label" if is_labelled else _output_kind(columns, is_textual, has_labels))
        for columns, kind in pairs[count:]
    )
    if len(printed := [it for it, kind in zip(sheets[0].outputs, outputs, strict=True) if kind in _PRINTED]) > 1:
        raise printed[1].fault("is a second printed output, but a program prints one text; set problem.types")
    return Kinds(inputs, outputs)


def fault_in(columns: Sequence[Column], cell: str, cause: str) -> InputError:
    return next(column for column in columns if cell in column.cells).fault(cause, cell)


def _are_strings(columns: Sequence[Column]) -> bool:
    """Whether JSON or a DataFrame says so. But pandas makes strings of all of a column's numbers for one stray word."""
    if not all(column.stated == {str} for column in columns):
        return False
    forms = [_form(cell) for column in columns if column.table.is_frame for cell in column.start if cell]
    if not forms or 4 * forms.count("number") < 3 * len(forms) or _padded(columns):
        return True
    return all(looks_numeric(cell) for column in columns for cell in set(column.cells) if cell)


def _padded(columns: Sequence[Column]) -> str | None:
    """A numeral with a leading zero."""
    return next((match[1] for column in columns if (match := _PADDED.search(END + column.text))), None)


def _form(cell: str) -> str:
    if looks_numeric(cell) or cell.removeprefix("-").isdecimal():
        return "number"
    return "boolean" if is_boolean(cell) else "vector" if cell[0] + cell[-1] in ("[]", "()") else "word"


def usual_form(columns: Sequence[Column]) -> str:
    """That of most of the first cells. Words must lead both by rows and by different cells, or they are strays."""
    cells = Counter(cell for column in columns for cell in column.start if cell and not is_missing(cell))
    rows, different = Counter[str](), Counter(map(_form, cells))
    for cell, count in cells.items():
        rows[_form(cell)] += count
    rival = max(("number", "boolean", "vector"), key=rows.__getitem__)
    return "word" if rows["word"] > rows[rival] and different["word"] > different[rival] else rival


def _input_kind(columns: Sequence[Column], exact: bool) -> str:
    if _are_strings(columns) and (exact or not _spell_plain_values(columns)):
        return "string"
    if all(column.plain_integers is not None for column in columns) and not exact:
        return "integer"
    if (form := usual_form(columns)) == "number":
        return _number_kind(columns, exact)
    return _vector_kind(columns) if form == "vector" else "string" if form == "word" else form


def _spell_plain_values(columns: Sequence[Column]) -> bool:
    """Whether strings are only integers or booleans, with no zero or blank that reading them so would lose."""
    if _padded(columns) or any(column.verbatim.text != column.text for column in columns):
        return False
    with suppress(InputError):
        for column in columns:
            array_of(column, "boolean" if is_boolean(columns[0].start[0]) else "integer")
        return True
    return False


def _number_kind(columns: Sequence[Column], exact: bool) -> str:
    """Any cell that is no number is refused as the column is read."""
    if exact and (cell := _padded(columns)):
        raise fault_in(columns, cell, f"{excerpt(cell)} could be a number or a string; say which in problem.types")
    if any(column.table.separator == "," and "," in column.text for column in columns):
        return "integer" if _are_integers(columns) or not any("." in it.text for it in columns) else "float"
    has_points = exact and any("." in column.text for column in columns if column.table.separator in ", ")
    if not has_points and _are_integers(columns):
        return "integer"
    return "float" if has_points or any(_FRACTION.search(column.text) for column in columns) else "integer"


def _are_integers(columns: Sequence[Column]) -> bool:
    for column in columns:
        try:
            # A look at the first cells spares a long column of floats the slow way.
            for cell in filterfalse(_PLAIN.fullmatch, column.start):
                integer_from(column.table, cell)
            array_of(column, "integer")
        except InputError:
            return False
    return True


def _vector_kind(columns: Sequence[Column]) -> str:
    """By the first elements that there are. Those of another type are refused as the column is read."""
    first = next((match[1] for column in columns if (match := _FIRST_ELEMENT.search(column.text))), "0")
    if first[0] in "\"'" or is_boolean(first):
        return "vector_string" if first[0] in "\"'" else "vector_boolean"
    if any(mark in column.text for column in columns for mark in (".", "e-", "E-")):
        return "vector_float"
    for column in columns:
        if "," in column.text:
            refuse_leading_zeros(column, ", or set problem.types")
    return "vector_integer"


def _plain_output_kind(columns: Sequence[Column]) -> str:
    """One of `PLAIN_OUTPUTS`, or an empty string where the column needs more."""
    if _are_strings(columns) and _padded(columns):
        return ""
    if all(column.plain_integers is not None for column in columns):
        return "integer"
    if any(_SURELY_LIST.search("|".join(it.start)) for it in columns) and all(
        it.all_match(PLAIN_LIST.pattern) for it in columns
    ):
        return "list"
    form = usual_form(columns)
    are_lists = form == "vector" and any(column.stated == {list} for column in columns)
    if are_lists and _vector_kind(columns) in ("vector_string", "vector_boolean"):
        return ""
    if form in ("number", "vector") and any(_has_fractions(column) for column in columns):
        return ""
    cells = dict.fromkeys(chain.from_iterable(column.cells for column in columns))
    filled = [cell for cell in cells if cell]
    words = [it for it in filterfalse(PLAIN_LIST.fullmatch, filled) if not all(map(looks_numeric, items_of(it)))]
    if words and len(words) < len(filled):
        is_text = form == "word" and _is_free_text(columns, words)
        if is_text or _are_strings(columns) or (form == "vector" and _vector_kind(columns) != "vector_integer"):
            return ""
        raise _stray(columns, words[0])
    if words and all(is_boolean(word) or is_missing(word) for word in words) and any(map(is_boolean, words)):
        return "boolean"
    if words:
        return "" if _is_free_text(columns, words) else "label"
    lists = [cell for cell in filterfalse(_PLAIN.fullmatch, filled) if cell[0] in "[(" or BETWEEN_ITEMS.search(cell)]
    if all(it.table.separator != "," for it in columns) and all(map(_WHOLE.fullmatch, lists)):
        lists = []
    stray = 3 * len(lists) <= len(filled) and not any(map(_SURELY_LIST.search, lists))
    if lists and (stray or all(map(_ONE_NUMBER.fullmatch, lists))):
        cause = 'could be a number or a list; say which with problem.output = "integer", "float" or "list"'
        raise fault_in(columns, lists[0], f"{excerpt(lists[0])} {cause}")
    if not lists and "" in cells:
        raise fault_in(columns, "", 'the output is missing; if the outputs are lists, set problem.output = "list"')
    if lists:
        return "list"
    return "integer" if _are_integers(columns) else ""


def _has_fractions(column: Column) -> bool:
    """Whether an early cell plainly has one, as 0.25 does and 1.200 does not."""
    items = (item for cell in column.start for item in items_of(cell))
    return any(re.fullmatch(r"-?\d+\.(?!\d{3}$)\d*[1-9]\d*", item) for item in items)


def _is_free_text(columns: Sequence[Column], words: Sequence[str]) -> bool:
    return len({*map(typing_key, words)}) > max(sum(len(column.lines) for column in columns) / 2, 5)


def _stray(columns: Sequence[Column], word: str) -> InputError:
    cause = 'stands among numbers; for labels or strings, set problem.output = "label" or "string", or problem.types'
    return fault_in(columns, word, f"{excerpt(word)} {'is a missing answer' if is_missing(word) else cause}")


def refuse_doubtful_lists(columns: Sequence[Column]) -> None:
    """For where the settings do not say that the outputs are lists."""
    for column in columns:
        refuse_missing_lists(column, remedy := ', or set problem.output = "list"')
        refuse_leading_zeros(column, remedy)


def _output_kind(columns: Sequence[Column], is_textual: bool, has_labels: bool) -> str:
    """Of a problem that is not plain. `is_textual` says that some input is text."""
    has_lines = any(_SURELY_LIST.search(cell) and cell[0] != "[" for column in columns for cell in column.start)
    if has_lines and not _are_strings(columns) and all(column.all_match(PLAIN_LIST.pattern) for column in columns):
        return "list"
    if usual_form(columns) == "word" and (has_labels or are_labels(columns, is_textual)):
        return "label"
    return _input_kind(columns, exact=True)


def are_labels(columns: Sequence[Column], is_textual: bool) -> bool:
    """Whether a few words recur. Beside text, they must also lose nothing by being labels."""
    cells = set(chain.from_iterable(column.verbatim.cells for column in columns))
    rows = sum(len(column.lines) for column in columns)
    if not is_textual:
        return not _is_free_text(columns, list(cells))
    if len(cells) > min(_FEW_LABELS, rows / 2):
        return False
    is_tidy = all(cell and cell == " ".join(cell.split()) and not is_missing(cell) for cell in cells)
    return is_tidy and len({*map(typing_key, cells)}) == len(cells)


def doubts_about(sheets: Sequence[Roles], kinds: Kinds, stated: Sequence[str]) -> Iterator[str]:
    """Notes on what was read in the usual way, though its writer may have meant another."""
    for sheet in sheets:
        names, table = [column.heading for column in sheet.used], sheet.table
        if set(kinds.all) <= {*TEXTS, "label"} and kinds.has_text and not table.stated:
            if all(names) and not (names_cases(names) or any(stated)):
                yield f"Line {table.lines[0]} is taken as the header; if it is a case, put names above it."
            if table.is_verbatim and table.gaps:
                yield f"{len(table.gaps):,} row(s) of blank strings are cases, the first on line {min(table.gaps)}."
        for column, kind, given in zip(sheet.used, kinds.all, stated, strict=True):
            if (
                kind == "integer"
                and not given
                and (column.stated == {str} or _PADDED.search(END + END.join(column.start) + END))
            ):
                yield f"{column.name} is read as integers; to keep its digits as strings, set problem.types."
            if kind in TEXTS and not table.stated and "\\n" in column.text:
                yield f"In {column.name}, \\n is two characters; it is a newline only in a problem of PSB1."
