"""`run` and `resume`: a scenario to its end, without the app."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...scenarios.arguments import shell_word
from ...scenarios.inspection.numbers import figure
from ...scenarios.scores import SCORE_NAMES, score_text
from ..text import single_line
from .interruption import Interruption, deferred_signals
from .options import (
    Assignments,
    Json,
    Plugins,
    RunArgument,
    ScenarioArgument,
    Seed,
    Threads,
    overrides_from,
    scenario_from,
)
from .output import compile_progress, note, progress, writing_to
from .result import say_result

if TYPE_CHECKING:
    from ...scenarios.runs.run import Frame, Run


def run(
    source: ScenarioArgument,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="By default, a new folder under runs/.")] = None,
    threads: Threads = None,
    seed: Seed = None,
    assignments: Assignments = None,
    plugins: Plugins = None,
    json: Json = False,
) -> None:
    """Run a scenario without the app, and record the run."""
    from ...scenarios.loading import notes_on
    from ...scenarios.records.places import RUNS, new_folder
    from ...scenarios.runs.run import Run

    scenario = scenario_from(source, seed, assignments)
    for line in notes_on(scenario):
        note(single_line(line))
    with compile_progress(), deferred_signals() as interruption:
        run = Run(scenario, threads=threads)
        with writing_to(out or RUNS):
            run.record_in(lambda: out or new_folder(RUNS, f"{scenario.name}-seed-{scenario.settings.seed}"))
        _finish(run, interruption, json)


def resume(
    folder: RunArgument,
    threads: Threads = None,
    assignments: Assignments = None,
    plugins: Plugins = None,
    json: Json = False,
) -> None:
    """Go on with an interrupted run. To extend a finished one, add --set stop.generations=N."""
    from ...scenarios.runs.run import Run

    with compile_progress(), deferred_signals() as interruption:
        run = Run.open(folder, threads, overrides_from(None, assignments))
        if run.latest and run.latest.stopped:
            key = "on_solution=false" if run.latest.stopped == "solution" else f"{run.latest.stopped}=N"
            note(f"This run has finished; --set stop.{key} takes it further.")
        _finish(run, interruption, json)


def _finish(run: Run, interruption: Interruption, json: bool) -> None:
    """Take a run to its end, or as far as a signal lets it go, and print the result."""
    assert run.out is not None
    stop, resuming = run.scenario.settings.stop, f"lexiscope resume {shell_word(run.out)}"
    interruption.advice = f"to go on: {resuming}"
    with writing_to(run.out, resuming), run:
        with progress() as update:
            shown = 0.0
            while not run.finished and not interruption.status:
                frame = run.advance()
                if time.monotonic() - shown > 0.1:
                    shown, spent = time.monotonic(), frame.generation.evaluations.charged
                    done = frame.generation.number / max(stop.generations, 1)
                    status = _status(frame, run.scenario.problem.task)
                    update(max(done, spent / stop.evaluations if stop.evaluations else 0), status)
        if run.latest is None:
            note(f"Interrupted; {interruption.advice}")
            raise typer.Exit(interruption.status)
        run.close()  # it saves before it simplifies, which a signal may not wait for
        summary = run.summary()
    if interruption.status:
        note(f"Interrupted after generation {summary['generation']}; {interruption.advice}")
    cases = {"cases": reading.document()} if (reading := run.scenario.reading) and not run.record else {}
    say_result(summary | cases, run.scenario, interruption, json)
    raise typer.Exit(interruption.status)


def _status(frame: Frame, task: str) -> str:
    figures = frame.figures
    if task != "exact":
        best = f"best training {SCORE_NAMES[task]} {score_text(task, figures['best_score'])}"
    elif frame.generation.errors is not None:
        best = f"best error {figure(figures['best_error'])}"
    else:
        best = f"best on the sample {figure(figures['sample_best_error'])}"
    return f"generation {frame.generation.number}, {best}, mean size {figures['mean_size']:.0f}"
