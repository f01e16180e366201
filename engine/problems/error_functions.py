"""The error functions of typed problems: what each `Term` names, and the scoring of outcomes by them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError, excerpt
from ..kernels.arrays import Floats, Ints
from .comparisons import DECIMALS, Comparison, compare
from .digests import hash_outcomes as hash_outcomes
from .digests import strings_as_numbers
from .float_texts import float_text as float_text
from .float_texts import floats_as_texts
from .problem import OutputKind, Problem, Term
from .readings import Reading, read
from .values import ELEMENTS, NUMERIC, Outcomes, Packer, checked

_TEXTS = ("string", "printed")
_NUMBERS = (*NUMERIC, "char")


class ErrorMetric(NamedTuple):
    comparisons: dict[str, Comparison]
    """For each kind of output that it can score."""
    reading: Reading | None = None
    """What it first reads from a text."""


def _of_text(reading: Reading, comparison: Comparison = Comparison.DIFFERENCE) -> ErrorMetric:
    return ErrorMetric(dict.fromkeys(_TEXTS, comparison), reading)


METRICS = {
    "abs": ErrorMetric(dict.fromkeys(_NUMBERS, Comparison.DIFFERENCE)),
    "float": ErrorMetric(dict.fromkeys(_NUMBERS, Comparison.ROUNDED)),
    "match": ErrorMetric(
        dict.fromkeys((*_NUMBERS, "label"), Comparison.SAME_NUMBER) | dict.fromkeys(ELEMENTS, Comparison.SAME_SEQUENCE)
    ),
    "lev": ErrorMetric(dict.fromkeys(ELEMENTS, Comparison.VECTOR_EDITS) | dict.fromkeys(_TEXTS, Comparison.TEXT_EDITS)),
    "vec": ErrorMetric(
        dict.fromkeys(("vector_integer", "vector_boolean", "list"), Comparison.INTEGER_VECTOR)
        | {"vector_float": Comparison.FLOAT_VECTOR}
    ),
    "single": ErrorMetric({"float": Comparison.SINGLE}),
    "float-lev": ErrorMetric({"float": Comparison.TEXT_EDITS}),
    "number": _of_text(Reading.NUMBER, Comparison.CAPPED),
    "last-character": _of_text(Reading.LAST_CHARACTER),
    "last-word": _of_text(Reading.LAST_WORD),
    "grade": _of_text(Reading.GRADE),
    "newlines": _of_text(Reading.NEWLINES),
    "difference-lines": _of_text(Reading.DIFFERENCE_LINES),
    "sentences": _of_text(Reading.SENTENCES),
    "sentence-length": _of_text(Reading.SENTENCE_LENGTH, Comparison.ROUNDED),
    "numeral-lines": _of_text(Reading.NUMERAL_LINES),
    "numerals": _of_text(Reading.NUMERALS),
    "words-per-line": _of_text(Reading.WORDS_PER_LINE),
}
"""A term's `parameter` is the weight of a wrong length for `vec`, the input that gives the number of words for
`words-per-line`, and the decimals for those that round. `match` gives 1 for a missing output."""

OWN_TERMS: dict[str, tuple[Term, ...]] = {
    "checksum": (Term("lev"), Term("last-character", 0, 1000)),
    "even-squares": (Term("lev"), Term("numeral-lines"), Term("numerals")),
    "grade": (Term("lev"), Term("grade", 0, 1000)),
    "number-io": (Term("number", 0, 1000, 4), Term("lev")),
    "string-differences": (Term("lev"), Term("difference-lines")),
    "syllables": (Term("lev"), Term("last-word", 0, 1000)),
    "wallis-pi": (Term("single", 0, 1e6, 5), Term("float-lev", 0, 14, 5)),
    "word-stats": (Term("lev"), Term("sentences", 0, 1e4), Term("sentence-length", 0, 1e4, 4)),
    "x-word-lines": (Term("lev"), Term("newlines"), Term("words-per-line", parameter=1)),
}
"""The problems of PSB1 that have error functions of their own, as Clojush sets them."""


def default_terms(kinds: Sequence[OutputKind], missing: float) -> tuple[Term, ...]:
    """The usual error for each output."""
    # As in PSB2, where an element too many or too few costs a thousandth of a missing vector.
    by_element = "vec", max(missing / 1000, 1)
    usual = {
        **dict.fromkeys(ELEMENTS, ("lev", 0.0)),
        **dict.fromkeys(("boolean", "label", "char"), ("match", 0.0)),
        **{"integer": ("abs", 0.0), "float": ("float", DECIMALS)},
        **{"vector_integer": by_element, "vector_float": by_element},
    }
    return tuple(Term(usual[kind][0], output, missing, usual[kind][1]) for output, kind in enumerate(kinds))


class _Column:
    """One term, with the right answers in the form in which it compares them."""

    def __init__(self, term: Term, problem: Problem, answers: Outcomes) -> None:
        if term.metric not in METRICS:
            raise InputError(f"there is no error metric {excerpt(term.metric)}; there are {', '.join(METRICS)}")
        if not 0 <= term.output < len(problem.kinds):
            raise InputError(f"the error metric {term.metric} is for output {term.output + 1}, which the problem lacks")
        metric, self._kind = METRICS[term.metric], problem.kinds[term.output]
        if self._kind not in metric.comparisons:
            raise InputError(f"the error metric {term.metric} cannot score an output of the type {self._kind}")
        self._term, self._reading, self._comparison = term, metric.reading, metric.comparisons[self._kind]
        missing = 1.0 if term.metric == "match" else term.missing + 0.0
        self._settings = int(self._comparison), missing, term.parameter + 0.0
        self._texts = answers.values[0, :, term.output].copy(), answers.items
        takes_input = metric.reading == Reading.WORDS_PER_LINE
        self._inputs = problem.input_rows[int(term.parameter)] if takes_input else np.zeros(len(problem.cases))
        values, items, output = self._compared(answers, problem.all_cases)
        self._answers = values[0, :, output].copy(), items
        for case in np.flatnonzero(np.isnan(self._answers[0])).tolist():
            answer = excerpt(problem.cases.answers[case])
            raise InputError(f"the error metric {term.metric} finds nothing to compare in the answer {answer}")

    def _compared(self, outcomes: Outcomes, cases: Ints) -> tuple[Floats, Floats, int]:
        """Values, their items, and which output of theirs is to be compared."""
        (values, items), output = outcomes, self._term.output
        if self._reading is not None:
            numbers = np.empty((len(values), len(cases), 1))
            read(values, items, output, *self._texts, self._inputs, cases, int(self._reading), numbers)
            return numbers, items, 0
        if self._kind == "vector_string":
            return *strings_as_numbers(outcomes, output), 0
        if self._kind == "float" and self._comparison == Comparison.TEXT_EDITS:
            scale = 10.0**self._term.parameter
            return *floats_as_texts(np.floor(values[:, :, output : output + 1] * scale + 0.5) / scale), 0
        return values, items, output

    def score(self, outcomes: Outcomes, cases: Ints, errors: Floats, column: int) -> None:
        (values, items, output), (answers, answer_items) = self._compared(outcomes, cases), self._answers
        compare(values, items, output, answers, answer_items, cases, *self._settings, errors, column)


@dataclass(frozen=True)
class Expected:
    """A problem's right answers and terms, as the kernels read them."""

    columns: tuple[_Column, ...]

    @staticmethod
    def of(problem: Problem) -> Expected:
        assert isinstance(problem.error, tuple)
        answers = _packed_answers(problem)
        return Expected(tuple(_Column(term, problem, answers) for term in problem.error))


def _packed_answers(problem: Problem) -> Outcomes:
    """The outcomes of a program that is always right."""
    packer = Packer()

    def pack(answer: Any, kind: OutputKind) -> float:
        if answer is None:
            return np.nan
        if kind == "label":
            return problem.labels.index(answer)
        return packer.pack(checked(answer, kind) if kind in _TEXTS else answer, kind)

    rows: Sequence[Any] = problem.cases.answers if problem.further_kinds else [(it,) for it in problem.cases.answers]
    values = [[pack(*pair) for pair in zip(row, problem.kinds, strict=True)] for row in rows]
    shape = 1, len(rows), len(problem.kinds)
    return Outcomes(np.array(values, np.float64).reshape(shape), np.array(packer.items, np.float64))


def score_outcomes(outcomes: Outcomes, expected: Expected, cases: Ints) -> Floats:
    """A row for each program, with every error column of `cases`, case after case."""
    # Arrays of another layout would have the kernels compiled again.
    outcomes, cases = Outcomes(np.ascontiguousarray(outcomes.values), outcomes.items), np.ascontiguousarray(cases)
    programs, width = len(outcomes.values), len(expected.columns)
    errors = np.empty((programs, len(cases), width))
    for place, column in enumerate(expected.columns):
        column.score(outcomes, cases, errors, place)
    return errors.reshape(programs, len(cases) * width)
