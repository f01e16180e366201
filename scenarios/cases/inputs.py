"""The cases that a script gives to `scenario.evaluate`: rows, an array or a DataFrame."""

from collections.abc import Callable, Sequence
from typing import Any

from ...engine.errors import InputError, excerpt
from ...engine.problems.problem import Cases, Output, Problem
from ..formats.columns import columns_of
from ..formats.headings import comparable
from ..formats.objects import frame_table
from .new_inputs import cases_in
from .roles import Roles, numbered_names, roles_of
from .sequences import refuse_missing_lists
from .values import array_of, cases_of, kind_to_read


def cases_for(problem: Problem, column_names: Sequence[str], given: Any) -> Cases:
    """The answers are a DataFrame's own if it has the outputs' columns, and else the problem's."""
    if not hasattr(given, "columns"):
        return _answered(problem, cases_in(problem, given))
    count, columns = problem.input_count, columns_of("inputs", frame_table(given), headed=True)
    numbered = numbered_names(count, len(problem.kinds))
    headings = column_names[:count]
    form = comparable(headings, [column.name for column in columns])
    names, by_key = list(map(form, headings)), {form(column.name): column for column in columns}
    if by_key.keys() >= set(names):
        pairs = zip(column_names[count:], numbered[count:], strict=True)
        outputs = list(filter(None, (by_key.get(form(own)) or by_key.get(form(usual)) for own, usual in pairs)))
        inputs = [by_key[name] for name in names]
    elif moved := next(
        (it for place, it in enumerate(columns) if form(it.name) in names[:place] + names[place + 1 :]), None
    ):
        raise moved.fault(f"is in another place than in the cases; give the columns {', '.join(names)}")
    elif len(columns) <= count:
        inputs, outputs = columns, []
    else:
        inputs, outputs, _ = roles_of(columns, None, None)
    if not inputs:
        raise InputError("inputs: the DataFrame has no columns")
    Roles(inputs, outputs, []).check_counts(count, len(problem.kinds) if outputs else 0)
    answers = []
    for column, kind in zip(outputs, problem.kinds, strict=False):
        if kind == "list":
            refuse_missing_lists(column)
        answers.append(array_of(column, kind_to_read(problem, kind, [column]), problem.labels, stated=True))
    kinds = (kind_to_read(problem, kind, []) if problem.is_fitted else kind for kind in problem.input_types)
    cases = cases_of(problem, list(map(array_of, inputs, kinds, strict=False)), answers)
    return cases if outputs else _answered(problem, cases)


def _answered(problem: Problem, cases: Cases) -> Cases:
    rows = cases.inputs.tolist()
    if problem.answer is not None:
        return Cases(cases.inputs, [_answer(problem.answer, row) for row in rows])
    known = dict(zip(map(repr, problem.cases.inputs.tolist()), problem.cases.answers, strict=True))
    if (missing := next((row for row in rows if repr(row) not in known), None)) is not None:
        raise InputError(
            f"no case has the inputs {excerpt(missing)}, so their right answer is unknown; "
            "give a DataFrame that has the output's column too"
        )
    return Cases(cases.inputs, [known[repr(row)] for row in rows])


def _answer(rule: Callable[..., Output], row: list[Any]) -> Output:
    try:
        return rule(*row)
    except InputError:
        raise
    except ArithmeticError, LookupError, ValueError, StopIteration:
        raise InputError(f"the problem has no right answer for the inputs {excerpt(row)}") from None
