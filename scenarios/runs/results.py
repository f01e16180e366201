"""The program that a recorded run ended with, or another for the same problem."""

from pathlib import Path

from ...engine.errors import InputError
from ...engine.kernels.arrays import Ints
from ..formats.files import within
from ..formats.program_files import read_programs
from ..loading import load
from ..records.places import is_run_folder
from ..scenario import Scenario
from .exports import chosen_program, to_export
from .timeline import Progress, read_record


def result_of(
    source: Path, simplified: bool, progress: Progress | None = None, size: int | None = None
) -> tuple[Scenario, Ints, bool]:
    """From a run's folder or STUDY@N: its scenario, its best program so far, and whether it has finished.

    With `size`, the program is the one of that size on the front.
    """
    run, frame = to_export(source, None, progress=progress)
    with within(source):
        return run.scenario, chosen_program(run, frame, simplified, size), frame.stopped is not None


def program_in(path: Path, source: Path) -> tuple[Scenario, Ints]:
    """The one program of a file, for the problem of a run or of any scenario."""
    scenario = read_record(source).scenario if is_run_folder(source) else load(str(source))
    program, *others = read_programs(path, scenario.language)
    if others:
        raise InputError(f"{path}: this file holds {len(others) + 1:,} programs; leave only one in it")
    return scenario, program
