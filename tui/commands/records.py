"""`replay` and `export`: commands that read a run's folder."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ...engine.errors import InputError
from .options import Json, Plugins, RunArgument, Size, Threads
from .output import compile_progress, complain, counting, note, say, say_json, write_all

_REPEATING = "A plugin repeats only if it draws from `rng`, not np.random or random, and remembers in `context.state`."


def replay(folder: RunArgument, threads: Threads = None, plugins: Plugins = None, json: Json = False) -> None:
    """Recompute a recorded run and check it. Exits with 1, naming the generation, if it differs."""
    from ...scenarios.runs.replay import replay
    from ...scenarios.runs.run import Run

    with compile_progress():
        run = Run.open(folder, threads)
        with counting("replaying generation") as progress:
            difference = replay(run, progress)
        if json:
            say_json(run.summary() | {"matches": not difference, "difference": difference and asdict(difference)})
    if difference:
        complain(f"{folder}: generation {difference.generation} differs: {difference.cause}")
        if run.scenario.plugins:
            note(f"{_REPEATING} This run used {', '.join(it['name'] for it in run.scenario.plugins.values())}.")
        raise typer.Exit(1)
    if not json:
        last = len(run.series) - 1
        say(f"Generations {run.first_generation} to {last} match. Fingerprint {run.series.fingerprints[last]}")


def export(
    source: Annotated[Path, typer.Argument(metavar="RUN", help="A run's folder, or STUDY@N for a run of a study.")],
    generation: Annotated[int | None, typer.Option(metavar="G", help="By default, the last.")] = None,
    programs: Annotated[Path | None, typer.Option(metavar="FILE", help="Every program, as `eval` reads them.")] = None,
    errors: Annotated[Path | None, typer.Option(metavar="FILE", help="The error matrix, as `select` reads it.")] = None,
    phylogeny: Annotated[Path | None, typer.Option(metavar="FILE", help="The tree, in the ALife standard.")] = None,
    front: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The programs on a fitted run's front of error against size.")
    ] = None,
    python: Annotated[
        Path | None, typer.Option("--source", metavar="FILE", help="The best program, as a Python function.")
    ] = None,
    simplified: Annotated[bool, typer.Option("--simplified", help="For --source, take its simplified form.")] = False,
    size: Size = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace files that hold something else.")] = False,
    threads: Threads = None,
    plugins: Plugins = None,
    json: Json = False,
) -> None:
    """Write parts of one generation of a recorded run."""
    from ...scenarios.records import study_folder as study
    from ...scenarios.records.manifest import RECORD_FILES
    from ...scenarios.records.places import is_run_folder, is_study_folder
    from ...scenarios.runs import exports, taxa

    wanted = {"programs": programs, "errors": errors, "phylogeny": phylogeny, "front": front, "source": python}
    files = {part: path for part, path in wanted.items() if path}
    if not files or len({path.resolve() for path in files.values()}) < len(files):
        raise InputError(
            "say what to write, each to a file of its own: --programs, --errors, --phylogeny, --front or --source FILE"
        )
    if simplified and not python:
        raise InputError("--simplified goes only with --source FILE")
    if size is not None and not python:
        raise InputError("--size goes only with --source FILE")
    for path in files.values():
        name = path.name.casefold()  # as Windows and macOS compare them
        if name in RECORD_FILES and is_run_folder(path.parent):
            raise InputError(f"{path}: this file is part of a run's record; choose another name")
        if name in (study.MANIFEST, study.JOURNAL, study.TABLE) and is_study_folder(path.parent):
            raise InputError(f"{path}: this file is part of a study; choose another name")
    with compile_progress(), counting("rebuilding generation") as progress:
        run, frame = exports.to_export(source, generation, threads, progress)
        texts = {}
        for part, path in files.items():
            if part == "phylogeny":
                texts[path] = taxa.exported_phylogeny(run, frame, progress)
            elif part == "source":
                texts[path] = exports.exported_source(run, frame, simplified, size)
            elif part == "front":
                texts[path] = exports.exported_front(run, frame)
            else:
                texts[path] = (exports.exported_programs if part == "programs" else exports.exported_errors)(run, frame)
    generation = frame.generation.number
    write_all(texts, overwrite)
    if phylogeny and run.cannot_recompute:
        note(f"{run.cannot_recompute}. So the tree is as stored: `depth` shows where it skips dead taxa.")
    if json:
        return say_json({"generation": generation} | {part: str(path) for part, path in files.items()})
    return note(f"Wrote generation {generation} to {', '.join(map(str, files.values()))}")
