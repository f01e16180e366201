"""What a problem is: cases, a kind of output and a way to score it."""

from collections.abc import Callable, Sequence, Sized
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, reduce
from typing import Any, Literal, NamedTuple

import numpy as np

from ..errors import InputError, excerpt
from ..kernels.arrays import Array, Floats, Ints, Mask
from .values import LARGEST_INTEGER as LARGEST_INTEGER
from .values import NUMERIC, Packer, Value, ValueType, checked, unpack

Output = Value | tuple[Value | None, ...] | None
"""One case's answer, or what a program gave. With several outputs, it is a tuple of them."""
OutputKind = ValueType | Literal["label", "list", "printed"]
"""`list` is the integers that a program prints, and `printed` all that it prints, as one string."""
Task = Literal["exact", "regression", "classification"]
"""A program must give every answer, or else it is fitted to the training rows and comes as near as it can."""
ErrorFunction = Callable[[Output, Output], float]

PLAIN_INPUTS, PLAIN_OUTPUTS = ("integer", "boolean"), ("integer", "boolean", "label", "list")
"""What both languages can hold."""


class Metric(IntEnum):
    DIFFERENCE = 0
    MATCH = 1
    LEVENSHTEIN = 2
    OUTPUT = 3
    """No error, but the output itself (a list's hash), to compare behaviours."""


class Term(NamedTuple):
    """One error column of each case."""

    metric: str
    """A name in `error_functions.METRICS`."""
    output: int = 0
    missing: float = 1e6
    """The error where there is no output."""
    parameter: float = 0
    """Such as the decimals to round to, or the weight of a wrong length."""


@dataclass(frozen=True, eq=False)
class Cases:
    """A row of inputs and a right answer for each case."""

    inputs: Array
    """Of int64 if all are integers or booleans (as 0 and 1), and else of plain Python values."""
    answers: Sequence[Output]

    @classmethod
    def of(
        cls,
        inputs: Sequence[Sequence[Any]],
        answers: Sequence[Output],
        types: int | Sequence[str],
        fitted: bool = False,
    ) -> Cases:
        """`types` are the inputs' types, or the number of inputs if all are integers. See `checked` for `fitted`."""
        types = ["integer"] * types if isinstance(types, int) else types
        rows = np.empty((len(inputs), len(types)), np.int64 if set(types) <= set(PLAIN_INPUTS) else object)
        for case, row in enumerate(inputs):
            if isinstance(row, str) or not isinstance(row, Sized) or len(row) != len(types):
                raise InputError(f"the inputs {excerpt(row)} should be {len(types)} value(s): {', '.join(types)}")
            for place, kind in enumerate(types):
                rows[case, place] = checked(row[place], kind, fitted)
        return cls(rows, list(answers))

    def __len__(self) -> int:
        return len(self.inputs)

    def __add__(self, other: Cases) -> Cases:
        return Cases(np.concatenate([self.inputs, other.inputs]), [*self.answers, *other.answers])

    def take(self, indices: Ints) -> Cases:
        return Cases(self.inputs[indices], [self.answers[index] for index in indices])


@dataclass(frozen=True, eq=False)
class Problem:
    """Case numbers run through the training cases and on into the validation cases."""

    training: Cases
    validation: Cases
    kind: OutputKind
    """Of the first output."""
    error: Metric | ErrorFunction | tuple[Term, ...]
    labels: tuple[str, ...] = ()
    missing_error: float = 1.0
    """The absolute difference given to a run with no output."""
    answer: Callable[..., Output] | None = None
    """The right answer to any inputs, where it is known."""
    stated_types: tuple[ValueType, ...] = ()
    """By default every input is an integer."""
    further_kinds: tuple[OutputKind, ...] = ()
    """Of any outputs after the first."""
    tolerance: float = 0.0
    """The largest error that counts as a pass."""
    task: Task = "exact"

    @property
    def is_fitted(self) -> bool:
        return self.task != "exact"

    @property
    def input_types(self) -> tuple[ValueType, ...]:
        usual: tuple[ValueType, ...] = ("integer",)
        return self.stated_types or usual * self.input_count

    @property
    def kinds(self) -> tuple[OutputKind, ...]:
        return (self.kind, *self.further_kinds)

    @property
    def is_plain(self) -> bool:
        """Whether it is exact, with integer and boolean inputs, one plain output, and one error for each case."""
        plain_values = (
            set(self.input_types) <= set(PLAIN_INPUTS) and self.kinds[1:] == () and self.kind in PLAIN_OUTPUTS
        )
        return plain_values and not isinstance(self.error, tuple) and not self.is_fitted

    @property
    def width(self) -> int:
        """How many error columns a case gives. In an error matrix they stand side by side, case after case."""
        return len(self.error) if isinstance(self.error, tuple) else 1

    def passes(self, errors: Floats) -> Mask:
        """Which cases are passed, from errors whose last axis has their columns."""
        passed: Mask = errors <= self.tolerance
        return reduce(np.logical_and, (passed[..., column :: self.width] for column in range(self.width)))

    def inputs_of(self, case: int) -> list[Any]:
        values = zip(self.cases.inputs[case].tolist(), self.input_types, strict=True)
        return [bool(value) if kind == "boolean" else value for value, kind in values]

    @property
    def input_count(self) -> int:
        return int(self.training.inputs.shape[1])

    @cached_property
    def cases(self) -> Cases:
        return self.training + self.validation

    @cached_property
    def packed_inputs(self) -> tuple[Floats, Floats]:
        """The inputs as kernels read them (a row an input, a column a case), and the items of their handles."""
        packer, columns = Packer(), zip(self.cases.inputs.T, self.input_types, strict=True)
        rows = [column if kind in NUMERIC else [packer.pack(it, kind) for it in column] for column, kind in columns]
        return np.array(rows, np.float64).reshape(len(rows), len(self.cases)), np.array(packer.items, np.float64)

    @property
    def choices(self) -> tuple[bool | str, ...]:
        """The outputs that a classifier chooses among."""
        return (False, True) if self.kind == "boolean" else self.labels

    @property
    def input_rows(self) -> Floats:
        return self.packed_inputs[0]

    @cached_property
    def training_cases(self) -> Ints:
        return np.arange(len(self.training))

    @cached_property
    def validation_cases(self) -> Ints:
        return np.arange(len(self.training), len(self.cases))

    @cached_property
    def all_cases(self) -> Ints:
        return np.arange(len(self.cases))

    @cached_property
    def numeric_answers(self) -> Floats:
        """A fitted problem's answers, with a label or a boolean as its place."""
        places = {label: place for place, label in enumerate(self.labels)}
        return np.array([places.get(it, it) if isinstance(it, str) else it for it in self.cases.answers], np.float64)

    @property
    def largest_number(self) -> int:
        numbers = (abs(number) for answer in self.cases.answers for number in self.encode(answer))
        return max(int(np.abs(self.cases.inputs).max(initial=0)), max(numbers, default=0))

    def encode(self, answer: Any) -> list[int]:
        """A plain problem's answer as the numbers that a program would output."""
        if answer is None:
            return []
        if isinstance(answer, list):
            return list(answer)
        return [self.labels.index(answer) if isinstance(answer, str) else int(answer)]

    def unpacked(self, values: Floats, items: Floats) -> Output:
        """One case's row of `Outcomes` as plain values."""
        outputs = [
            None if value != value else self.labels[int(value)] if kind == "label" else unpack(value, kind, items)
            for value, kind in zip(values.tolist(), self.kinds, strict=True)
        ]
        return tuple(outputs) if self.further_kinds else outputs[0]

    def decode(self, value: float) -> Output:
        """A plain problem's single output as a plain value."""
        if value != value:
            return None
        if self.kind == "label":
            return self.labels[int(value)]
        return bool(value) if self.kind == "boolean" else int(value)
