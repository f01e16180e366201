"""What a problem is: cases, a kind of output and a way to score it."""

from collections.abc import Callable, Sequence, Sized
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Literal

import numpy as np

from ..errors import InputError, excerpt
from ..kernels.arrays import Floats, Ints

LARGEST_INTEGER = 10**12

Output = int | bool | str | list[int] | None
InputType = Literal["integer", "boolean"]
OutputKind = Literal["integer", "boolean", "label", "list"]
ErrorFunction = Callable[[Output, Output], float]


class Metric(IntEnum):
    DIFFERENCE = 0
    MATCH = 1
    LEVENSHTEIN = 2
    OUTPUT = 3
    """No error, but the output itself (a list's hash), to compare behaviours."""


@dataclass(frozen=True, eq=False)
class Cases:
    """A row of inputs, with booleans as 0 and 1, and a right answer for each case."""

    inputs: Ints
    answers: Sequence[Output]

    @classmethod
    def of(cls, inputs: Sequence[Sequence[int]], answers: Sequence[Output], width: int) -> "Cases":
        for row in inputs:
            if not isinstance(row, Sized) or len(row) != width:
                raise InputError(f"the inputs {excerpt(row)} should be {width} integer(s)")
            if not all(
                isinstance(value, int | np.integer | np.bool_) and abs(int(value)) <= LARGEST_INTEGER for value in row
            ):
                raise InputError(f"the inputs {excerpt(row)} should be integers within ±10^12")
        return cls(np.array(inputs, np.int64).reshape(len(inputs), width), list(answers))

    def __len__(self) -> int:
        return len(self.inputs)

    def __add__(self, other: "Cases") -> "Cases":
        return Cases(np.concatenate([self.inputs, other.inputs]), [*self.answers, *other.answers])

    def take(self, indices: Ints) -> "Cases":
        return Cases(self.inputs[indices], [self.answers[index] for index in indices])


@dataclass(frozen=True, eq=False)
class Problem:
    """Case numbers run through the training cases and on into the validation cases."""

    training: Cases
    validation: Cases
    kind: OutputKind
    error: Metric | ErrorFunction
    labels: tuple[str, ...] = ()
    missing_error: float = 1.0
    """The absolute difference given to a run with no output."""
    answer: Callable[..., Output] | None = None
    """The right answer to any inputs, where it is known."""
    stated_types: tuple[InputType, ...] = ()
    """By default every input is an integer."""

    @property
    def input_types(self) -> tuple[InputType, ...]:
        usual: tuple[InputType, ...] = ("integer",)
        return self.stated_types or usual * self.input_count

    def inputs_of(self, case: int) -> list[int | bool]:
        values = zip(self.cases.inputs[case].tolist(), self.input_types, strict=True)
        return [bool(value) if kind == "boolean" else value for value, kind in values]

    @property
    def input_count(self) -> int:
        return int(self.training.inputs.shape[1])

    @cached_property
    def cases(self) -> Cases:
        return self.training + self.validation

    @cached_property
    def input_rows(self) -> Floats:
        """The inputs as kernels read them: a row an input, a column a case."""
        return np.ascontiguousarray(self.cases.inputs.T, np.float64)

    @cached_property
    def training_cases(self) -> Ints:
        return np.arange(len(self.training))

    @cached_property
    def validation_cases(self) -> Ints:
        return np.arange(len(self.training), len(self.cases))

    @cached_property
    def all_cases(self) -> Ints:
        return np.arange(len(self.cases))

    @property
    def largest_number(self) -> int:
        numbers = (abs(number) for answer in self.cases.answers for number in self.encode(answer))
        return max(int(np.abs(self.cases.inputs).max(initial=0)), max(numbers, default=0))

    def encode(self, answer: Output) -> list[int]:
        """An answer as the numbers that a program would output."""
        if answer is None:
            return []
        if isinstance(answer, list):
            return answer
        return [self.labels.index(answer) if isinstance(answer, str) else int(answer)]

    def decode(self, value: float) -> Output:
        """A program's single output as a plain value."""
        if value != value:
            return None
        if self.kind == "label":
            return self.labels[int(value)]
        return bool(value) if self.kind == "boolean" else int(value)
