"""How well the runs of a regression or a classification did: their best programs' scores, and rank tests."""

from collections.abc import Sequence

import numpy as np

from ..scores import SCORE_KEYS, SCORE_NAMES, score_text
from . import charts
from .groups import Panel, are_fitted
from .measures import BOXES, RANK_METHOD, RANK_TESTS, compare, describe
from .paper import PaperTable
from .parts import Listing, ReportSection

_LOWEST_DRAWN = -1


def fits(panels: Sequence[Panel]) -> ReportSection | None:
    summaries, tests, pictures, tables = [], [], [], []
    for task, (training, validation) in SCORE_KEYS.items():
        for measure, rows in ((validation, "held-out"), (training, "training")):
            scored = [panel for panel in panels if any(len(group.values(measure)) for group in panel)]
            if not scored:
                continue
            samples = {group: group.values(measure) for panel in scored for group in panel}
            compared, marks = compare(measure, scored, samples)
            summaries += describe(measure, samples)
            tests += compared
            # One wild prediction can make R² hugely negative, which would squeeze all the other runs into a line.
            drawn = {group: values.clip(min=_LOWEST_DRAWN) for group, values in samples.items()}
            caption = f"{BOXES} * differs from the control."
            if any((values < _LOWEST_DRAWN).any() for values in samples.values()):
                caption += f" Values below {_LOWEST_DRAWN} are drawn there."
            axis, name = f"{SCORE_NAMES[task]} on the {rows} rows", measure.replace("_", "-")
            pictures.append(charts.boxes(name, caption, axis, scored, drawn, marks, False, "not measured"))
            medians = {group: float(np.median(values)) for group, values in samples.items() if len(values)}
            # Scores that print alike count as equal, so that bold never sets apart what looks the same.
            texts = {group: score_text(task, median) for group, median in medians.items()}
            merits = {texts[group]: median for group, median in medians.items()}
            cells = {group: (merits[text], text) for group, text in texts.items()}
            fewest, most = (pick(len(samples[group]) for group in medians) for pick in (min, max))
            runs = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
            what = f"Median {axis} of the best programs of {runs} runs."
            tables.append(PaperTable.of(name, what, RANK_METHOD, scored, cells, marks))
    listings = [
        Listing.of("fit", "Each score, with a 95% interval for its median", summaries),
        Listing.of("fit-tests", "Tests against the control", tests),
    ]
    text = f"The scores of each run's best program. The validation rows were held out of its training. {RANK_TESTS}"
    return ReportSection("Fit", text, pictures, listings, tables) if summaries else None


def with_solutions(panels: Sequence[Panel]) -> list[Panel]:
    """Those in which it means something to count solutions: exact problems, and data that some run fitted exactly."""
    return [panel for panel in panels if any(group.solved or not are_fitted(group.runs) for group in panel)]
