"""`eval`, `simplify` and `explain`: commands on a file of programs."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...engine.errors import InputError
from ...scenarios.inspection.numbers import figure
from ...scenarios.scores import recorded_text, scores_text
from ..text import case_answer, case_inputs, no_source, shown_output, single_line
from .options import Assignments, Json, Plugins, ScenarioOption, Seed, Size, scenario_from
from .output import compile_progress, counting, note, say, say_json

if TYPE_CHECKING:
    from ...engine.kernels.arrays import Ints
    from ...scenarios.scenario import Scenario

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
        results, problem = scenario.evaluate(programs), scenario.problem
        fits = _fits(scenario, programs)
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
        standing = recorded_text(problem.task, fit) if fit else passes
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
    file: Annotated[
        Path, typer.Argument(metavar="RUN|FILE", help="A run's folder, STUDY@N, or with --scenario a file of programs.")
    ],
    source: Annotated[
        str | None, typer.Option("--scenario", "-s", metavar="SCENARIO", help="The one that FILE's programs are for.")
    ] = None,
    size: Size = None,
    seed: Seed = None,
    assignments: Assignments = None,
    plugins: Plugins = None,
    json: Json = False,
) -> None:
    """Show what a run's best program, or each in FILE, computes: as a formula and Python source, or as a listing."""
    from ...scenarios.formats.program_files import read_programs
    from ...scenarios.runs.results import result_of

    with compile_progress():
        if source is not None:
            if size is not None or file.is_dir():
                raise InputError("give a run, with or without --size, or else a file of programs with --scenario")
            scenario = scenario_from(source, seed, assignments)
            programs = read_programs(file, scenario.language)
        elif file.is_file() or seed is not None or assignments:
            raise InputError("a file of programs needs --scenario SCENARIO, and --seed and --set go only with that")
        else:
            with counting("rebuilding generation") as progress:
                scenario, program, has_finished = result_of(file, False, progress, size)
            if not has_finished:
                note(f"{file} has not finished, so this is its result so far.")
            programs = [program]
        language, problem = scenario.language, scenario.problem
        explanations = [scenario.explain(program) for program in programs]
        fits = _fits(scenario, programs)
        if json:
            return say_json([it.document() | fit for it, fit in zip(explanations, fits, strict=True)])
        for number, (it, fit) in enumerate(zip(explanations, fits, strict=True), 1):
            facts = [f"Program {number}: size {language.size(it.program):,}, of which {len(it.idle):,} idle."]
            facts += [f"Scores: {recorded_text(problem.task, fit)}."] if fit else []
            facts += [f"Checked on {it.checked:,} inputs." if it.source else no_source(it.reason)]
            facts += filter(None, [it.warning])
            facts += [f"Formula: {it.formula_text}", f"LaTeX: {it.latex}"] if it.latex else []
            say(
                "\n" * (number > 1)
                + "".join(f"# {single_line(fact)}\n" for fact in facts)
                + (it.source or it.listing).rstrip()
            )
    return None


def _fits(scenario: Scenario, programs: Sequence[Ints]) -> list[dict[str, Any]]:
    """Each one's scores, if the problem is a regression or a classification."""
    from ...engine.assessment import assess
    from ...scenarios.runs.summary import scores

    problem = scenario.problem
    return [scores(assess(scenario.evaluator, it), problem.task) if problem.is_fitted else {} for it in programs]
