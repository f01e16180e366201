"""Lines up the columns of several sources of cases, by name where they share names."""

from collections.abc import Sequence
from dataclasses import replace

from ...engine.errors import InputError, excerpt
from .sheets import Sheet


def matched(sheets: Sequence[Sheet]) -> list[Sheet]:
    """Each sheet with its inputs in the order of the first that has the same names. Others stay as they are."""
    done: list[Sheet] = []
    for sheet in sheets:
        if sheet.outputs:
            earlier = [other for other in done if other.outputs and other.width == sheet.width]
            sheet = next((_in_order_of(other, sheet) for other in earlier if _same_inputs(other, sheet)), sheet)
            for other in earlier:
                _refuse_moved_names(other, sheet)
        done.append(sheet)
    return done


def _keys(sheet: Sheet) -> list[str]:
    return ["".join(name.casefold().replace("_", " ").split()) for name in sheet.columns]


def _same_inputs(first: Sheet, second: Sheet) -> bool:
    names = set(_keys(first)[:-1])
    return len(names) == first.width and names == set(_keys(second)[:-1])


def _in_order_of(model: Sheet, sheet: Sheet) -> Sheet:
    order = [_keys(sheet).index(key) for key in _keys(model)[:-1]]
    return replace(sheet, inputs=sheet.inputs[:, order], columns=[sheet.columns[column] for column in (*order, -1)])


def _refuse_moved_names(model: Sheet, sheet: Sheet) -> None:
    theirs = _keys(model)

    def role(column: int) -> str:
        return "the output" if column == sheet.width else f"input {column + 1}"

    for column, key in enumerate(_keys(sheet)):
        if key in theirs and theirs[column] != key:
            raise InputError(
                f"{sheet.name}: column {excerpt(sheet.columns[column])} is {role(column)} here, but "
                f"{role(theirs.index(key))} in {model.name}; give both the same columns in the same order"
            )
