"""Settles what kind of output a column holds, and reads it."""

import re
from collections.abc import Sequence
from unicodedata import normalize

from ...engine.errors import InputError, excerpt, unknown
from ...engine.problems.problem import Output, OutputKind
from ..formats.tables import looks_numeric
from ..schema.common import MAX_LABELS
from .sheets import Sheet, whole_number

_BOOLEANS = {"true": True, "false": False}
_GRADE_SENTENCE = re.compile(r"student has an? (\w) grade\.?", re.IGNORECASE)
_FULL_STOP = re.compile(r"(?<=\w)\.$")
_BETWEEN_ITEMS = re.compile(r"(?:\\n|\\r|[\s,;|])+")
_ONE_NUMBER = re.compile(r"-?(?:[1-9]\d{0,2}(?:[,\s]\d{3})+|\d+)(?:[.,]0+)?|\(\d+\)")
_SAY_WHICH = 'say which with problem.output = "{}" or "{}"'


def _items(cell: str) -> list[str]:
    return [item for item in _BETWEEN_ITEMS.split(cell.strip("[]()")) if item]


def _label(cell: str) -> str:
    """The benchmark suite writes a grade as a sentence round its letter."""
    return match[1].upper() if (match := _GRADE_SENTENCE.fullmatch(cell)) else " ".join(normalize("NFKC", cell).split())


def _key(label: str) -> str:
    """What the ways of typing one label share: letter case and a closing full stop make no other."""
    return _FULL_STOP.sub("", label).casefold()


def output_kind(sheets: Sequence[Sheet]) -> OutputKind:
    homes: dict[str, Sheet] = {}
    for sheet in sheets:
        homes |= {cell: sheet for cell in sheet.outputs if cell not in homes}

    def fault(cell: str, cause: str) -> InputError:
        return homes[cell].fault(homes[cell].outputs.index(cell), cause)

    if all(cell.isascii() and cell.removeprefix("-").isdecimal() and len(cell) < 20 for cell in homes):
        return "integer"  # the usual case, which needs none of the slow tests below
    filled = [cell for cell in homes if cell]
    if filled and all(_key(cell) in _BOOLEANS for cell in filled):
        return "boolean"
    if words := [cell for cell in filled if not all(map(looks_numeric, _items(cell)))]:
        if len(words) < len(filled):
            raise fault(words[0], f'{excerpt(words[0])} stands among numbers; for labels, set problem.output = "label"')
        count = sum(len(sheet.outputs) for sheet in sheets)
        if len({*map(_label, words)}) > max(count / 2, 5):
            raise fault(words[0], "this is free text, not a few labels, and strings are not supported")
        return "label"
    lists = [cell for cell in filled if len(_items(cell)) != 1 or cell[0] in "[("]
    stray = 3 * len(lists) <= len(filled) and not any(re.search(r"\[|\n|\\n", cell) for cell in lists)
    if lists and (stray or all(map(_ONE_NUMBER.fullmatch, lists))):
        raise fault(
            lists[0], f"{excerpt(lists[0])} could be a number or a list; {_SAY_WHICH.format('integer', 'list')}"
        )
    if lists and all(re.fullmatch(r"-?\d+,\d+", cell) and homes[cell].table.separator != "," for cell in lists):
        cause = 'is a real number, which is not supported, or else a list: then set problem.output = "list"'
        raise fault(lists[0], f"{excerpt(lists[0])} {cause}")
    if not lists and "" in homes:
        raise fault("", 'the output is missing; if the outputs are lists, set problem.output = "list"')
    return "list" if lists else "integer"


def labels_of(sheets: Sequence[Sheet]) -> tuple[str, ...]:
    spellings: dict[str, str] = {}
    for sheet in sheets:
        for cell in dict.fromkeys(filter(None, sheet.outputs)):
            label = _label(cell)
            spellings[_key(label)] = min(spellings.get(_key(label), label), label, key=lambda it: it.endswith("."))
            if len(spellings) > MAX_LABELS:
                raise sheet.fault(
                    sheet.outputs.index(cell), f"{excerpt(cell)} is over the limit of {MAX_LABELS} labels"
                )
    return tuple(sorted(spellings.values(), key=str.casefold))


def answers_of(sheet: Sheet, kind: OutputKind, labels: Sequence[str]) -> list[Output]:
    # Labels that are given may differ only as typing does, so the closest spelling wins.
    spellings = {form(label): label for form in (_key, str.casefold, str) for label in labels}

    def answer(cell: str) -> Output:
        if kind == "list":
            return [whole_number(sheet.table, item) for item in _items(cell)]
        if not cell:
            raise InputError("the output is missing")
        if kind == "integer":
            return whole_number(sheet.table, cell)
        if kind == "boolean":
            if (value := (_BOOLEANS | {"1": True, "0": False}).get(_key(cell))) is None:
                raise InputError(f"{excerpt(cell)} is neither true nor false")
            return value
        typed = _label(cell)
        if (label := spellings.get(typed) or spellings.get(typed.casefold()) or spellings.get(_key(typed))) is None:
            raise InputError(unknown("label", cell, labels))
        return label

    answers: list[Output] = []
    try:
        for cell in sheet.outputs:
            answers.append(answer(cell))
    except InputError as error:
        raise sheet.fault(len(answers), str(error)) from None
    return answers
