"""`run`: a scenario from start to end, without the app."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..plain import compact, figure
from .interruption import deferred_signals
from .options import Assignments, Json, ScenarioArgument, Seed, Threads, scenario_from
from .output import compile_progress, note, progress, say, say_json

if TYPE_CHECKING:
    from ...scenarios.run import Frame, Run


def run(
    source: ScenarioArgument,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="By default, a new folder under runs/.")] = None,
    threads: Threads = None,
    seed: Seed = None,
    assignments: Assignments = None,
    json: Json = False,
) -> None:
    """Run a scenario without the app, and record the run."""
    from ...scenarios.records.places import new_folder
    from ...scenarios.run import Run

    scenario = scenario_from(source, seed, assignments)
    out = out or new_folder(Path("runs"), f"{scenario.name}-seed-{scenario.settings.seed}")
    with compile_progress():
        finish(Run(scenario, out, threads), json)


def finish(run: "Run", json: bool) -> None:
    """Take a run to its end, or as far as a signal lets it go, and print the result."""
    from ...engine.jit import watch_compiling

    stop = run.scenario.settings.stop
    with deferred_signals() as interruption, run:
        with watch_compiling(lambda name: interruption.exit_if_signalled()), progress(1) as update:
            shown = 0.0
            while not run.finished and not interruption.status:
                frame = run.advance()
                if time.monotonic() - shown > 0.1:
                    shown, spent = time.monotonic(), frame.generation.evaluations.charged
                    done = frame.generation.number / max(stop.generations, 1)
                    update(max(done, spent / stop.evaluations if stop.evaluations else 0), _status(frame))
        if run.latest is None:
            interruption.exit_if_signalled()
        summary = run.summary()
    if interruption.status:
        note(f"Interrupted after generation {summary['generation']}; the run so far is in {run.out}")
    report(summary, run.scenario.language.size_unit, json)
    raise typer.Exit(interruption.status)


def _status(frame: "Frame") -> str:
    figures = frame.figures
    best = (
        f"best error {figure(figures['best_error'])}"
        if frame.generation.errors is not None
        else f"best on the sample {figure(figures['sample_best_error'])}"
    )
    return f"generation {frame.generation.number}, {best}, mean size {figures['mean_size']:.0f}"


def report(summary: dict[str, Any], unit: str, json: bool) -> None:
    if json:
        return say_json(summary)
    counts = summary["evaluations"]
    outcome = f"Solved in generation {summary['solved_at']}" if summary["solved"] else "Not solved"
    say(
        f"{outcome}; {summary['generation'] + 1:,} generations and "
        f"{compact(counts['search'] + counts['simplification'])} evaluations with seed {summary['seed']}."
    )
    for title, program in (("Best program", summary["best"]), ("Simplified", summary["simplified"])):
        facts = f"{program['size']} {unit}, total error {figure(program['total_error'])}"
        if program["validation_error"] is not None:
            facts += f", validation error {figure(program['validation_error'])}"
        say(f"\n{title} ({facts}):\n{program['program']}")
    return say(f"\nFingerprint {summary['fingerprint']}, recorded in {summary['out']}")
