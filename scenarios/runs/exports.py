"""Parts of a run in the formats that other commands and tools read."""

from pathlib import Path

from ...engine.errors import InputError
from ...engine.kernels.arrays import Ints
from ..formats.matrices import Matrix, matrix_text
from ..formats.program_files import programs_text
from ..loading import load
from ..records.study_folder import study_row
from ..scores import scores_text
from .run import Frame, Run
from .summary import all_errors, assessed_front, best_program
from .timeline import Progress


def to_export(
    source: Path, generation: int | None, threads: int | None = None, progress: Progress | None = None
) -> tuple[Run, Frame]:
    """From a run's folder, or from STUDY@N. A study stores no populations, so its run is made again."""
    row = study_row(source)
    if row is None:
        run = Run.open(source, threads)
        return run, _recorded_frame(run, generation, progress)
    run, last = Run(load(*row.scenario()), threads=threads), row.values.get("last_generation", 0)
    wanted = last if generation is None else generation
    if not 0 <= wanted <= last:
        raise InputError(f"there is no generation {wanted:,}: this run has 0 to {last:,}")
    frame = latest = run.advance()
    while not run.finished:  # to the end, as only the last fingerprint is stored
        if progress:
            progress(latest.generation.number, last)
        latest = run.advance()
        frame = latest if latest.generation.number <= wanted else frame
    row.confirm(latest.generation.fingerprint)
    return run, frame


def _recorded_frame(run: Run, generation: int | None, progress: Progress | None) -> Frame:
    """One generation of a run that was opened from its folder; by default, the last that it can give."""
    record, rows = run.record, len(run.series)
    assert record is not None
    record.require_unaltered()
    if generation is None and record.manifest.get("generation", -1) >= rows:
        raise InputError(f"{record.folder}: generations.csv is damaged at generation {rows}; `resume` mends it")
    if not rows:
        raise InputError(f"{record.folder}: this run holds no generation yet; `resume` goes on with it")
    if generation is None:
        generation = run.latest.generation.number if run.latest and run.cannot_recompute else rows - 1
    return run.frame_at(generation, progress)


def exported_programs(run: Run, frame: Frame) -> str:
    programs = frame.generation.programs
    return programs_text((programs[index] for index in range(len(programs))), run.scenario.language)


def exported_front(run: Run, frame: Frame) -> str:
    """A program file, smallest first, with each one's size and scores in a comment."""
    task, front = run.scenario.problem.task, assessed_front(run.scenario, frame.generation)
    if not front:
        raise InputError("--front: only a regression or a classification has a front, and this run's task is exact")
    blocks = (f"# size {it.size}, {scores_text(task, *it.score)}\n{it.text}\n" for it in front if it.score)
    return "\n".join(blocks)


def front_program(run: Run, frame: Frame, size: int) -> Ints:
    programs = {it.size: it.program for it in assessed_front(run.scenario, frame.generation)}
    if not programs:
        raise InputError("--size: only a regression or a classification has a front, and this run's task is exact")
    if size not in programs:
        raise InputError(f"--size: the front has no program of size {size}; it has {', '.join(map(str, programs))}")
    return programs[size]


def chosen_program(run: Run, frame: Frame, simplified: bool, size: int | None) -> Ints:
    """The best so far, or the one of that size on the front."""
    if size is None and frame is run.latest:  # the record may hold it, which spares scoring and simplifying
        return run.scenario.language.parse(run.summary()["simplified" if simplified else "best"]["program"])
    program = best_program(run.scenario, frame) if size is None else front_program(run, frame, size)
    return run.scenario.simplify(program).simplified.program if simplified else program


def exported_source(run: Run, frame: Frame, simplified: bool, size: int | None = None) -> str:
    explanation = run.scenario.explain(chosen_program(run, frame, simplified, size))
    if explanation.source is None:
        advice = "" if simplified else "; with --simplified, its simplified form is tried"
        which = "the best program" if size is None else f"the program of size {size}"
        raise InputError(f"--source: {which} has no source: {explanation.reason}{advice}")
    return explanation.source.rstrip() + "\n"


def exported_errors(run: Run, frame: Frame) -> str:
    """Every program's errors on all the training cases, also where the search ran only a sample."""
    return matrix_text(Matrix.of(all_errors(run.scenario, frame.generation, frame.errors), frame.generation.width))
