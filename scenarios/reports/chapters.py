"""The sections that a report has for each experiment."""

from ...engine.errors import InputError
from . import drawing
from .effort import effort
from .groups import experiments
from .histories import histories
from .measures import diversity, endings
from .parts import Section
from .reference import against
from .sources import Source
from .success import phases, success


def chapters_of(source: Source, control: str | None, other: Source | None) -> dict[str, list[Section]]:
    with drawing.styled():
        if _is_specialist_study(source):
            from .specialists import specialists

            if other or control:
                raise InputError("--against and --control are for studies of runs, and this is a specialist study")
            return {"": specialists(source.runs)}
        theirs = {} if other is None or _is_specialist_study(other) else experiments(other.runs)
        chapters, matched = {}, False
        for experiment, panels in experiments(source.runs, control).items():
            compared = against(panels, theirs, other.title, source.cheapest) if other else None
            matched |= compared is not None
            sections = success(panels), compared, phases(panels), effort(panels, source.cheapest), diversity(panels)
            chapters[experiment] = list(filter(None, (*sections, endings(panels), histories(panels))))
    if other and not matched:
        raise InputError(f"--against {other.title}: none of its experiments, problems and conditions matches ours")
    return chapters


def _is_specialist_study(source: Source) -> bool:
    return bool(source.runs["solved"].isna().all())
