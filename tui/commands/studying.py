"""`study` and `report`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...engine.errors import InputError
from .interruption import deferred_signals
from .options import Assignments, Json, overrides_from
from .output import complain, note, progress, say, say_json

if TYPE_CHECKING:
    from ...scenarios.studies.runner import Progress

_FAILURES_SHOWN = 20


def study(
    source: Annotated[str, typer.Argument(metavar="STUDY", help="A built-in name or a TOML file.")],
    replicates: Annotated[int | None, typer.Option(metavar="N", help="Runs of every condition.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="By default, studies/STUDY.")] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=1024, metavar="N", help="Worker processes. By default, one a core.")
    ] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
    shard: Annotated[str | None, typer.Option(metavar="I/N", help="Run only part I of N, for job arrays.")] = None,
    problems: Annotated[
        list[str] | None, typer.Option("--problem", metavar="NAME", help="Run only this problem. Repeatable.")
    ] = None,
    conditions: Annotated[
        list[str] | None,
        typer.Option("--condition", metavar="NAME", help="Run only these conditions; * is a wildcard. Repeatable."),
    ] = None,
    cases: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Holds PROBLEM-training.csv and PROBLEM-validation.csv.")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Replaces the study's seed.")] = None,
    assignments: Assignments = None,
    json: Json = False,
) -> None:
    """Run a study: conditions times replicates. Run it again to resume or extend it."""
    from ...scenarios.scenario import all_cores
    from ...scenarios.studies.loading import load_study
    from ...scenarios.studies.pools import dask_pool, local_pool
    from ...scenarios.studies.rounds import Shard
    from ...scenarios.studies.runner import run_study

    if jobs and scheduler is not None:
        raise InputError("give --jobs or --scheduler, not both: a cluster has its own workers")
    part = Shard() if shard is None else Shard.parse(shard)
    given = {key: value for key, value in (("replicates", replicates), ("case_folder", cases)) if value is not None}
    design = load_study(source, overrides_from(seed, assignments) | given, problems or (), conditions or ())
    out = out or Path("studies", design.name, "" if shard is None else f"shard-{part.number}-of-{part.of}")
    unit = "solutions" if design.effort else "runs"
    pool = local_pool(jobs or all_cores()) if scheduler is None else dask_pool(scheduler)
    with pool as submit, deferred_signals() as interruption, progress(1) as update:

        def go_on(state: "Progress") -> bool:
            update(state.done / max(state.total, 1), _status(state, unit))
            return not interruption.status

        state = run_study(design, out, submit, part, go_on)
    for failure in state.failures[:_FAILURES_SHOWN]:
        complain(f"{failure.condition}, replicate {failure.replicate} (seed {failure.seed}) failed: {failure.cause}")
    say(f"{state.done}")
    raise typer.Exit(interruption.status or int(bool(state.failures)))


def _status(state: "Progress", unit: str) -> str:
    status = f"{state.done:,} of {state.total:,} {unit}"
    if state.failures:
        status += f", {len(state.failures):,} failed"
    return status if state.seconds_left is None else f"{status}, about {_duration(state.seconds_left)} left"


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
