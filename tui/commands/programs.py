"""`eval` and `simplify`: commands on a file of programs."""

from pathlib import Path
from typing import Annotated

import typer

from ...scenarios.inspection.numbers import figure
from ..text import case_answer, case_inputs, shown_output
from .options import Assignments, Json, Plugins, ScenarioOption, Seed, scenario_from
from .output import compile_progress, note, say, say_json

ProgramFile = Annotated[Path, typer.Argument(metavar="FILE", help="Programs, with a blank line between them.")]
_FAILURES_SHOWN = 5
_WIDEST = 100


def evaluate(
    file: ProgramFile,
    source: ScenarioOption,
    seed: Seed = None,
    assignments: Assignments = None,
    plugins: Plugins = None,
    json: Json = False,
) -> None:
    """Run the programs in FILE on a scenario's training cases."""
    import numpy as np

    from ...scenarios.formats.program_files import read_programs
    from ...scenarios.runs.summary import finite

    scenario = scenario_from(source, seed, assignments)
    programs = read_programs(file, scenario.language)
    with compile_progress():
        results = scenario.evaluate(programs)
    rows = list(zip(results.sizes, results.outputs, results.errors, results.total_errors, strict=True))
    if json:
        say_json(
            [
                {"size": size, "outputs": outputs, "errors": [*map(finite, errors)], "total_error": finite(total)}
                for size, outputs, errors, total in rows
            ]
        )
        return
    problem = scenario.problem
    for number, (size, outputs, errors, total) in enumerate(rows, 1):
        failed = np.flatnonzero(~problem.passes(np.array(errors, float))).tolist()
        passes = f"passes {len(outputs) - len(failed)} of {len(outputs)} cases"
        say(f"Program {number}: size {size}, total error {figure(total)}, {passes}")
        for case in failed[:_FAILURES_SHOWN]:
            inputs, expected = case_inputs(problem, case, _WIDEST, ", "), case_answer(problem, case, _WIDEST)
            got = shown_output(problem, outputs[case], _WIDEST)
            if problem.further_kinds:
                expected, got = f"({expected})", f"({got})"
            say(f"  case {case}: inputs [{inputs}], expected {expected}, got {got}")
        if len(failed) > _FAILURES_SHOWN:
            say(f"  and {len(failed) - _FAILURES_SHOWN} more; --json lists every case")


def simplify(
    file: ProgramFile,
    source: ScenarioOption,
    steps: Annotated[
        int | None,
        typer.Option(min=0, max=1_000_000, metavar="N", help="Random steps. By default, until nothing more can go."),
    ] = None,
    seed: Seed = None,
    assignments: Assignments = None,
    plugins: Plugins = None,
    json: Json = False,
) -> None:
    """Simplify the programs in FILE, keeping their errors on the training cases. The output is a program file."""
    from ...scenarios.formats.program_files import read_programs
    from ...scenarios.runs.summary import describe, finite

    scenario = scenario_from(source, seed, assignments)
    programs = read_programs(file, scenario.language)
    with compile_progress():
        results = [scenario.simplify(program, steps) for program in programs]
    if json:
        say_json(
            [
                describe(result.simplified, scenario.problem.task)
                | {
                    "original_size": result.original.size,
                    "original_validation_error": finite(result.original.validation_error),
                }
                for result in results
            ]
        )
        return
    for number, result in enumerate(results, 1):
        before, after = result.original, result.simplified
        line = f"Program {number}: size {before.size} → {after.size}, total error {figure(after.total_error)}"
        if before.validation_error is not None:
            line += f", validation error {figure(before.validation_error)} → {figure(after.validation_error)}"
        note(line)
        say(after.text + "\n" * (number < len(results)))
