"""Users' own measures in a study: their last values, their means over a run, and their curves."""

from collections.abc import Sequence

import pandas as pd

from . import further
from .groups import Panel
from .histories import by_generation, read_series
from .measures import RANK_TESTS, compare, describe
from .parts import Listing, ReportSection


def own_measures(panels: Sequence[Panel], columns: Sequence[str]) -> ReportSection | None:
    if not columns:
        return None
    names, groups = list(map(further.heading, columns)), [group for panel in panels for group in panel]
    means = {
        group: pd.DataFrame(
            [read_series(it, names).mean() for it in group.runs["series"] if it.exists()], columns=names
        )
        for group in groups
    }
    summaries, tests = [], []
    for column, name in zip(columns, names, strict=True):
        last = {group: further.numbers(group.runs[column]) for group in groups}
        for measure, values in {name: last, f"{name} (run mean)": {it: means[it][name] for it in groups}}.items():
            samples = {group: own.dropna().to_numpy(float) for group, own in values.items()}
            summaries += describe(measure, samples)
            tests += compare(measure, panels, samples, means=True)[0]
    text = (
        "Each run gives a measure's last value, and its mean over the generations in which it was taken. "
        f"{RANK_TESTS} Welch's t-test compares the means. A curve is the mean over the runs still going."
    )
    pictures, curves = by_generation("own-measures", panels, {name: name for name in names})
    listings = [
        Listing.of("own-measures", "Each measure, with a 95% interval for its median", summaries),
        Listing.of("own-measures-tests", "Tests", tests),
    ]
    return ReportSection("Your own measures", text, pictures, listings + curves) if summaries else None
