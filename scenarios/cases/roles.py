"""Which columns of a table of cases are the inputs, which are the outputs, and which are left out."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...engine.errors import InputError
from ..formats.columns import Column, numbered_families, picked
from ..formats.headings import counts_from, heads_counter, tidy_heading
from ..formats.tables import Table, looks_numeric
from .numbers import is_boolean

MAX_COLUMNS = 100
INPUTS, OUTPUTS = "problem.input_columns", "problem.output_columns"

_SET = r"(?:(?:train|test)\w* )?"
_INPUT = re.compile(rf"{_SET}in(?:put|(?= ?\d)) ?(\d{{0,9}})")
_OUTPUT = re.compile(rf"{_SET}(?:expected )?out(?:put)? ?(\d*)")
_TARGET = re.compile(rf"{_SET}(?:expected|target) ?\d*")
_PERHAPS_OUTPUT = re.compile(
    r"(?:.* )?(?:(?:class|label|target|expected|outcome|answer|result|response|category)(?:e?s)?|y ?true|true y|truth)"
    r"(?: (?:value|name|variable)s?)?"
)
_REMARK = re.compile(r"notes?|comments?|remarks?|description|source|split|fold|set")


class Roles(NamedTuple):
    inputs: list[Column]
    outputs: list[Column]
    ignored: list[Column]

    @property
    def used(self) -> list[Column]:
        return [*self.inputs, *self.outputs]

    @property
    def source(self) -> str:
        return self.inputs[0].source

    @property
    def lines(self) -> Sequence[int]:
        return self.inputs[0].lines

    @property
    def table(self) -> Table:
        return self.inputs[0].table

    def check_counts(self, inputs: int, outputs: int) -> None:
        for role, own, wanted in (("input", self.inputs, inputs), ("output", self.outputs, outputs)):
            if len(own) != wanted:
                raise InputError(f"{self.source}: its cases have {len(own)} {role}(s), but the problem has {wanted}")


def numbered_names(inputs: int, outputs: int) -> list[str]:
    """The names of a built-in problem's columns, and of a stored copy's."""
    return [f"{role}{place + 1}" for role, count in (("input", inputs), ("output", outputs)) for place in range(count)]


def names_cases(header: Sequence[str]) -> bool:
    patterns = _INPUT, _OUTPUT, _TARGET, _PERHAPS_OUTPUT
    return any(pattern.fullmatch(tidy_heading(name)) for name in header for pattern in patterns)


def has_header(table: Table, named: Sequence[str] = ()) -> bool:
    """Whether the first row holds names. `named` are those that the settings give."""
    first, *others = table.start[:200]
    numbers = [cell for cell in first if looks_numeric(cell)]
    counts = bool(numbers) and (counts_from(0, numbers) or counts_from(1, numbers))
    if len(numbers) == len(first):
        if len(first) > 1 and counts_from(0, first) and "0" not in named:
            raise InputError(f"line {table.lines[0]} could be a case or column numbers; put names such as input1 above")
        return "0" in named
    words = [place for place, cell in enumerate(first) if cell and not looks_numeric(cell) and not is_boolean(cell)]
    if not (words and (numbers or any(map(is_boolean, first)))):
        return bool(words) or (not first[0] and counts)
    # Words and values side by side: a case with a label, or names of which some are numbers.
    under = [row[place] for row in others for place in words if place < len(row)]
    if any(first[place] in under for place in words):
        return False
    if names_cases(first) or not set(named).isdisjoint(first[place] for place in words):
        return True
    return counts and len(numbers) > 1 and all(map(looks_numeric, under))


def roles_of(columns: list[Column], inputs_named: Sequence[str] | None, outputs_named: Sequence[str] | None) -> Roles:
    """What the settings leave open is settled by the file, or refused."""
    inputs = picked(columns, inputs_named or (), INPUTS)
    outputs = picked(columns, outputs_named or (), OUTPUTS)
    if both := next((column for column in outputs if column in inputs), None):
        raise both.fault(f"is in both {INPUTS} and {OUTPUTS}")
    free = [column for column in columns if column not in (*inputs, *outputs)]
    spare = len(free) - (not inputs) - (not outputs)
    if spare < 0:
        source = columns[0].source
        raise InputError(f"{source}: a case needs a column for each input and one for the output, as in input1,output1")
    indices = [column for column in free if column.is_index][:spare]
    free = [column for column in free if column not in indices]
    outputs = outputs or _outputs(free, bool(inputs))
    if not inputs:
        inputs = _inputs([column for column in free if column not in outputs])
        _refuse_telling_counters(indices, inputs, outputs)
    for role, own in (("inputs", inputs), ("outputs", outputs)):
        if len(own) > MAX_COLUMNS:
            raise InputError(f"{own[0].source}: {len(own):,} {role} are over the limit of {MAX_COLUMNS}")
    return Roles(inputs, outputs, [column for column in columns if column not in (*inputs, *outputs)])


def is_named_as_input(column: Column) -> bool:
    return _INPUT.fullmatch(column.key) is not None


def is_named_as_remark(column: Column) -> bool:
    return _REMARK.fullmatch(column.key) is not None


def _matching(pattern: re.Pattern[str], columns: Sequence[Column]) -> list[Column]:
    return [column for column in columns if pattern.fullmatch(column.key)]


def _outputs(columns: list[Column], inputs_are_named: bool) -> list[Column]:
    """Those named so, or else the last, unless another could as well be it."""
    if outputs := _matching(_OUTPUT, columns):
        if rivals := _matching(_TARGET, columns):
            raise _either(rivals[0], outputs[0])
        numbered = {int(match[1][:9]): it for it in outputs if (match := _OUTPUT.fullmatch(it.key)) and match[1]}
        if len(outputs) > max(len(numbered), 1):
            raise outputs[1].fault(f"could be a second output, or another form of the first; list them in {OUTPUTS}")
        return [numbered[number] for number in sorted(numbered)] or outputs
    others = [column for column in columns if not is_named_as_input(column)]
    if not others:
        raise columns[-1].fault(f"is named as an input, so there is no output; name that in {OUTPUTS}")
    targets, hinted, last = _matching(_TARGET, others), _matching(_PERHAPS_OUTPUT, others), others[-1]
    if len(others) == 1 or targets == [last]:
        return [last]
    if inputs_are_named or len(others) < len(columns):
        if len(targets) == 1:
            return targets
        candidates = others[:-1]
    elif others[0].key == "target" and hinted == targets == others[:1]:
        return targets
    else:
        candidates = targets or ([] if last in hinted else hinted or [it for it in others[:1] if it.key == "y"])
        # In `price,x1,x2,x3` the last column belongs with its neighbours, and the odd one out may be the output.
        family = next((each for each in numbered_families(others).values() if last in each and len(each) > 1), others)
        candidates = candidates or [column for column in others if column not in family]
        is_constant = len(last.lines) > 2 and len(set(last.start)) == 1 and len(set(last.cells)) == 1
        if last not in hinted and len(others) > 2 and (is_constant or is_named_as_remark(last) or _may_be_index(last)):
            raise last.fault(f"is last, but does not look like an output; name the output in {OUTPUTS}")
    if candidates and candidates != [last]:
        raise _either(candidates[0], last)
    return [last]


def _either(one: Column, other: Column) -> InputError:
    return one.fault(f"could be the output, and so could {other}; say which with {OUTPUTS}")


def _inputs(columns: list[Column]) -> list[Column]:
    numbered = {column: int(match[1] or 0) for column in columns if (match := _INPUT.fullmatch(column.key))}
    for column in columns:
        if numbered and column not in numbered:
            raise column.fault(
                f"is not named like {next(iter(numbered))}, but may be an input too; list them in {INPUTS}"
            )
        if len(columns) > 1 and _may_be_index(column) and not _has_stray(column):
            sign = "is named like an index" if column.heading else "has no name and may be an index"
            raise column.fault(f"{sign}, but does not count up; list the inputs in {INPUTS}")
    return sorted(numbered, key=numbered.__getitem__) or columns


def _may_be_index(column: Column) -> bool:
    return column.is_named_as_index and column.is_distinct


def _has_stray(column: Column) -> bool:
    """Whether it mixes numbers and words, as with a row of totals, which is better refused by its line."""
    return column.plain_integers is None and any(map(looks_numeric, column.cells))


def _refuse_telling_counters(indices: list[Column], inputs: list[Column], outputs: list[Column]) -> None:
    """A column such as `row` may count up and yet matter, if the answers contradict each other without it."""
    for index in (index for index in indices if heads_counter(index.heading)):
        cases = set(zip(*(column.cells for column in (*inputs, *outputs)), strict=True))
        if len({case[: len(inputs)] for case in cases}) < len(cases):
            raise index.fault(f"counts the rows, but without it equal inputs have different answers; set {INPUTS}")
