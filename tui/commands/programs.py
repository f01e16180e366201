"""`eval`, `simplify` and `explain`: commands on a file of programs."""

from pathlib import Path
from typing import Annotated

import typer

from ...scenarios.inspection.numbers import figure
from ...scenarios.scores import recorded_scores, scores_text
from ..text import case_answer, case_inputs, shown_output, single_line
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

    from ...engine.variation.simplification import assess
    from ...scenarios.formats.program_files import read_programs
    from ...scenarios.runs.summary import finite, scores

    scenario = scenario_from(source, seed, assignments)
    programs = read_programs(file, scenario.language)
    with compile_progress():
        results, problem = scenario.evaluate(programs), scenario.problem
        fits = [scores(assess(scenario.evaluator, it), problem.task) if problem.is_fitted else {} for it in programs]
    rows = list(zip(results.sizes, results.outputs, results.errors, results.total_errors, fits, strict=True))
    if json:
        say_json(
            [
                {"size": size, "outputs": outputs, "errors": [*map(finite, errors)], "total_error": finite(total)} | fit
                for size, outputs, errors, total, fit in rows
            ]
        )
        return
    for number, (size, outputs, errors, total, fit) in enumerate(rows, 1):
        failed = np.flatnonzero(~problem.passes(np.array(errors, float))).tolist()
        passes = f"passes {len(outputs) - len(failed)} of {len(outputs)} cases"
        standing = scores_text(problem.task, *recorded_scores(problem.task, fit)) if fit else passes
        say(f"Program {number}: size {size}, total error {figure(total)}, {standing}")
        if problem.task == "regression":  # nearly every case is a little off, so the worst say most
            failed.sort(key=errors.__getitem__, reverse=True)
        for case in failed[:_FAILURES_SHOWN]:
            inputs, expected = case_inputs(problem, case, _WIDEST, ", "), case_answer(problem, case, _WIDEST)
            got = shown_output(problem, outputs[case], _WIDEST)
            if problem.further_kinds:
                expected, got = f"({expected})", f"({got})"
            say(f"  case {case}: inputs [{inputs}], expected {expected}, got {got}")
        if len(failed) > _FAILURES_SHOWN:
            rest = " with errors no larger" * (problem.task == "regression") + "; "
            say(f"  and {len(failed) - _FAILURES_SHOWN} more{rest}--json lists every case")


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
    """Simplify the programs in FILE, as judged on the training cases. The output is a program file."""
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
        if before.score and after.score:
            task = scenario.problem.task
            line += f", {scores_text(task, *after.score)}"
            line += f" (before: {scores_text(task, *before.score)})" * (before.score != after.score)
        elif before.validation_error is not None:
            line += f", validation error {figure(before.validation_error)} → {figure(after.validation_error)}"
        note(line)
        say(after.text + "\n" * (number < len(results)))


def explain(
    file: ProgramFile,
    source: ScenarioOption,
    seed: Seed = None,
    assignments: Assignments = None,
    plugins: Plugins = None,
    json: Json = False,
) -> None:
    """Show what each program in FILE computes: as Python source, or else as a listing without its idle code."""
    from ...scenarios.formats.program_files import read_programs

    scenario = scenario_from(source, seed, assignments)
    language = scenario.language
    explanations = [scenario.explain(program) for program in read_programs(file, language)]
    with compile_progress():
        if json:
            return say_json([it.document() for it in explanations])
        for number, it in enumerate(explanations, 1):
            facts = [f"Program {number}: size {language.size(it.program):,}, of which {len(it.idle):,} idle."]
            facts += [f"Checked on {it.checked:,} inputs." if it.source else f"No source: {it.reason}."]
            facts += filter(None, [it.warning])
            facts += [f"Formula: {it.formula_text}", f"LaTeX: {it.latex}"] if it.latex else []
            say(
                "\n" * (number > 1)
                + "".join(f"# {single_line(fact)}\n" for fact in facts)
                + (it.source or it.listing).rstrip()
            )
    return None
