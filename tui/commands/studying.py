"""`study` and `report`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...engine.errors import InputError
from ...scenarios.arguments import shell_word
from ...scenarios.formats.held import stale_note
from ..text import single_line
from .interruption import deferred_signals
from .options import Assignments, Json, Plugins, overrides_from
from .output import compile_progress, complain, counting, note, progress, say, say_json, writing_to

if TYPE_CHECKING:
    from ...scenarios.studies.runner import StudyProgress as Progress
    from ...scenarios.studies.study import Study

_FAILURES_SHOWN = 20


def study(
    source: Annotated[str, typer.Argument(metavar="STUDY", help="A built-in name, a TOML file or a study's folder.")],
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
    plugins: Plugins = None,
    json: Json = False,
) -> None:
    """Run a study: conditions times replicates. Run it again to resume or extend it."""
    from ...scenarios.scenario import all_cores
    from ...scenarios.studies.loading import default_folder, is_stored_study, load_study
    from ...scenarios.studies.pools import dask_pool, local_pool
    from ...scenarios.studies.runner import run_study
    from ...scenarios.studies.study import Shard

    if jobs and scheduler is not None:
        raise InputError("give --jobs or --scheduler, not both: a cluster has its own workers")
    part = Shard() if shard is None else Shard.parse(shard)
    given = {key: value for key, value in (("replicates", replicates), ("case_folder", cases)) if value is not None}
    design = load_study(source, overrides_from(seed, assignments) | given, problems or (), conditions or ())
    for line in design.notes():
        note(single_line(line))
    if scheduler is None:
        with compile_progress():
            design.compile(jobs or all_cores())
    own = "" if shard is None or is_stored_study(source) else f"shard-{part.number}-of-{part.of}"
    out = out or default_folder(source, design) / own
    pool = local_pool(jobs or all_cores()) if scheduler is None else dask_pool(scheduler)
    with pool as submit, deferred_signals() as interruption, progress() as update:

        def go_on(state: Progress) -> bool:
            update(state.done / max(state.total, 1), state.in_words(design.unit))
            return not interruption.status

        with writing_to(out, "give the same command again"):
            state = run_study(design, out, submit, part, go_on)
    _conclude(design, state, out, json)
    raise typer.Exit(interruption.status or int(bool(state.failures)))


def _conclude(design: Study, state: Progress, out: Path, json: bool) -> None:
    from ...scenarios.studies.counts import counts_of

    failures = sorted(state.failures)
    for failure in failures[:_FAILURES_SHOWN]:
        complain(f"{failure.condition}, replicate {failure.replicate} (seed {failure.seed}) failed: {failure.cause}")
    if failures:
        note(f"{len(failures):,} replicate(s) failed; the same command tries them again.")
    if not state.finished:
        note(f"Interrupted; the finished runs are in {out}, and the same command goes on from there.")
    for path in state.stale:
        note(stale_note(path, "give the same command again"))
    counts = counts_of(state.rows)
    if json:
        return say_json(
            {
                "study": design.name,
                "seed": design.seed,
                "out": str(out),
                "finished": state.finished,
                "runs": len(state.rows),
                "conditions": [{"condition": name} | count.document() for name, count in counts.items()],
                "failed": [failure._asdict() for failure in failures],
            }
        )
    for name, count in counts.items() if design.kind == "evolution" else ():
        say(f"{name:{max(map(len, counts))}}  {count.in_words(out, name)}")
    return say(f"{len(state.rows):,} run(s) in {out}; for tests and figures: lexiscope report {shell_word(out)}")


def report(
    sources: Annotated[
        list[Path], typer.Argument(metavar="SOURCE...", help="A study folder, its shards, or tables of runs.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="By default, SOURCE/report; for a table, reports/NAME.")
    ] = None,
    control: Annotated[
        str | None, typer.Option(metavar="NAME", help="The condition to test against. By default, standard lexicase.")
    ] = None,
    against: Annotated[
        Path | None, typer.Option(metavar="SOURCE", help="Other runs, such as a paper's, to compare with.")
    ] = None,
    by: Annotated[
        list[str] | None,
        typer.Option("--by", metavar="COLUMN", help="Split each condition by this column's values. Repeatable."),
    ] = None,
    labels: Annotated[
        list[str] | None,
        typer.Option("--label", metavar="OLD=NEW", help="Rename a condition in figures and paper tables. Repeatable."),
    ] = None,
    no_figures: Annotated[bool, typer.Option("--no-figures", help="Write only the tables, which is faster.")] = False,
    json: Json = False,
) -> None:
    """Make tables, tests and figures from a study folder or a table of runs."""
    from ...scenarios.formats.files import stem_of
    from ...scenarios.reports.report import make_report
    from ...scenarios.reports.summary import summary_document, summary_text

    made, first = make_report(sources, control, against, by or (), labels or ()), sources[0]
    out = out or (first / "report" if first.is_dir() else Path("reports", stem_of(first)))
    with writing_to(out), counting("drawing figure") as drawing:
        page = made.write(out, not no_figures, drawing)
    if json:
        return say_json({"out": str(out), "report": str(page)} | summary_document(made))
    return say(f"{summary_text(made)}\n\nThe report is {page}, with its tables and figures beside it.")
