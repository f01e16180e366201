"""The sections that a report has for each experiment."""

from ...engine.errors import InputError
from . import drawing
from .groups import experiments
from .histories import histories
from .measures import diversity, effort, endings
from .parts import ReportSection
from .reference import against
from .run_tables import is_specialist_study
from .sources import Dataset
from .success import generalisation, phases, success


def chapters_of(source: Dataset, control: str | None, other: Dataset | None) -> dict[str, list[ReportSection]]:
    with drawing.styled():
        if is_specialist_study(source.runs):
            from .specialists import specialists

            if other or control:
                raise InputError("--against and --control are for studies of runs, and this is a specialist study")
            return {str(split): specialists(runs) for split, runs in source.runs.groupby("split", sort=False)}
        theirs = {} if other is None or is_specialist_study(other.runs) else experiments(other.runs)
        chapters, matched = {}, False
        for experiment, panels in experiments(source.runs, control).items():
            compared = against(panels, theirs, other.title, source.cheapest) if other else None
            matched |= compared is not None
            counts = generalisation(panels), success(panels), compared, phases(panels)
            measures = effort(panels, source.cheapest), diversity(panels), endings(panels), histories(panels)
            chapters[experiment] = list(filter(None, (*counts, *measures)))
    if other and not matched:
        raise InputError(f"--against {other.title}: none of its experiments, problems and conditions matches ours")
    return chapters
