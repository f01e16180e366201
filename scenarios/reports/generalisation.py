"""Whether solutions pass the validation cases, which a report says before anything else."""

from collections.abc import Sequence

from . import charts
from .groups import ConditionRuns, Panel
from .parts import Listing, ReportSection
from .statistics import LEVEL
from .success import CAPTION, METHOD, against_control, has_common_budget, share_of
from .validation import Validation, validation_of


def generalisation(panels: Sequence[Panel]) -> ReportSection | None:
    """Only where validation was held out, as otherwise it would repeat the section on success."""
    found = validation_of(panels)
    if not found.held_out:
        return None
    counts = {group: Validation.of(group.runs).passed for panel in panels for group in panel if _is_checked(group)}
    compared = [[group for group in panel if group in counts] for panel in panels if panel[0] in counts]
    common = has_common_budget(panels)
    results = against_control(compared if common else [], counts.__getitem__)
    tests = [
        group.key
        | {"control": control.condition, "generalised": counts[group], "runs": len(group.runs)}
        | {"control_generalised": counts[control], "control_runs": len(control.runs), "p": p, "p_holm": p_holm}
        for group, control, p, p_holm in results
    ]
    marks = {group: "*" for group, _, _, p_holm in results if p_holm < LEVEL}
    overview = [
        group.key
        | {"generalised": counts.get(group), "solved": group.solved, "runs": len(group.runs)}
        | share_of(counts.get(group), len(group.runs))
        for panel in panels
        for group in panel
    ]
    text = "A run counts here if its solution also passes the validation cases, which were held out. "
    text += METHOD if common else "The conditions had different budgets, so their counts are not tested."
    if len(counts) < len(overview):
        text += " A condition has no count unless all its solutions were checked on validation cases."
    axis = "runs whose solution generalises to held-out validation cases"
    caption = f"{found.verdict} Pale bars are the runs that solved the training cases. {CAPTION}"
    return ReportSection(
        "Generalisation",
        text,
        [charts.success_bars("generalisation", caption, axis, panels, counts, marks)],
        [
            Listing.of("generalisation", "Runs whose solution generalises", overview),
            Listing.of("generalisation-tests", "Tests against the control", tests),
        ],
    )


def _is_checked(group: ConditionRuns) -> bool:
    return not Validation.of(group.runs).unchecked
