"""The cases that a script gives to `scenario.evaluate`: rows, an array or a DataFrame."""

from typing import Any

from ...engine.errors import InputError, excerpt
from ...engine.problems.problem import Cases, Problem
from ..formats.columns import columns_of
from ..formats.headings import comparable
from ..formats.objects import frame_table
from .building import answers_of, cases_of, inputs_of
from .reading import Reading
from .roles import Roles, roles_of
from .values import refuse_missing_lists


def cases_for(problem: Problem, reading: Reading | None, given: Any) -> Cases:
    """The answers are a DataFrame's own if it has the output's column, and else the problem's."""
    if not hasattr(given, "columns"):
        return _answered(
            problem, Cases.of(given.tolist() if hasattr(given, "tolist") else given, [], problem.input_count)
        )
    columns = columns_of("inputs", frame_table(given), headed=True)
    numbered = [f"input{number + 1}" for number in range(problem.input_count)]
    headings = reading.sources[0].inputs if reading else numbered
    form = comparable(headings, [column.name for column in columns])
    names, by_key = list(map(form, headings)), {form(column.name): column for column in columns}
    if by_key.keys() >= set(names):
        outputs = [*(reading.sources[0].outputs if reading else ()), "output1"]
        output = next(filter(None, (by_key.get(form(name)) for name in outputs)), None)
        inputs = [by_key[name] for name in names]
    elif moved := next(
        (it for place, it in enumerate(columns) if form(it.name) in names[:place] + names[place + 1 :]), None
    ):
        raise moved.fault(f"is in another place than in the cases; give the columns {', '.join(names)}")
    elif len(columns) <= problem.input_count:
        inputs, output = columns, None
    else:
        inputs, output, _ = roles_of(columns, None, None)
    sheet = Roles(inputs, output or inputs[0], [])
    if output is None:
        return _answered(problem, Cases(inputs_of(problem, sheet), []))
    if problem.kind == "list":
        refuse_missing_lists(output)
    return cases_of(problem, inputs_of(problem, sheet), answers_of(problem, sheet, stated=True))


def _answered(problem: Problem, cases: Cases) -> Cases:
    rows = cases.inputs.tolist()
    if problem.answer is not None:
        return Cases(cases.inputs, [problem.answer(*row) for row in rows])
    known = dict(zip(map(tuple, problem.cases.inputs.tolist()), problem.cases.answers, strict=True))
    if (missing := next((row for row in rows if tuple(row) not in known), None)) is not None:
        raise InputError(
            f"no case has the inputs {excerpt(missing)}, so their right answer is unknown; "
            "give a DataFrame that has the output's column too"
        )
    return Cases(cases.inputs, [known[tuple(row)] for row in rows])
