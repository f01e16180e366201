"""The survival of a lone specialist: Ferguson et al.'s Figs. 1.7 and 1.8."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ...engine.selection.probabilities.specialist import specialist_survival
from ..records.study_table import SURVIVAL
from . import drawing
from .parts import Listing, Picture, ReportSection
from .statistics import LEVEL, holm, kruskal, wilcoxon

_KEYS = ["population", "cases", "rate", "pass_rate"]
_MOST_PANELS, _MOST_PICTURES = 24, 6
_NAMES = {"all": "standard", "down-sampled": "down-sampled", "cohort": "cohort"}


def specialists(runs: pd.DataFrame) -> list[ReportSection]:
    split = {"split": name} if (name := runs["split"].iloc[0]) else {}
    parts = [(dict(zip(_KEYS, key, strict=True)) | split, rows) for key, rows in runs.groupby(_KEYS, sort=True)]
    survival = pd.DataFrame([key | row for key, rows in parts for row in _summaries(rows)])
    differences = pd.DataFrame([key | row for key, rows in parts for row in _differences(rows)])
    counts = sorted(survival["cases"].unique(), reverse=True)
    text = (
        "The specialist alone passes one case and fails the rest; each generalist passes each other case at the pass "
        "rate. Survival is the specialist's chance of being a parent at least once in a generation. The schemes are "
        "compared on the same populations, by a Kruskal–Wallis test and then Wilcoxon's signed-rank tests, with Holm's "
        "correction over the three pairs."
    )
    pictures = [_bars(survival[survival["cases"] == count], differences) for count in counts[:_MOST_PICTURES]]
    listings = [
        Listing("specialists", "Survival", survival),
        Listing("specialist-differences", "Paired differences, with 95% intervals", differences),
    ]
    worst = (
        "With a pass rate of 1, survival follows Eqs. 1.1 to 1.3 of Ferguson et al. "
        "Subsampling caps it at the sampling rate, unless a cohort has one member."
    )
    caption = "Computed from the equations, and not from the runs."
    equations = Picture("specialist-equations", caption, partial(_curves, survival))
    return [
        ReportSection("Specialist survival", text, pictures, listings),
        ReportSection("The worst case", worst, [equations]),
    ]


def _summaries(rows: pd.DataFrame) -> Iterator[dict[str, Any]]:
    for scheme, column in SURVIVAL.items():
        values = rows[column].to_numpy()
        spread = {"median": np.median(values), "min": values.min(), "max": values.max()}
        yield {"sampling": scheme, "populations": len(rows)} | spread


def _differences(rows: pd.DataFrame) -> Iterator[dict[str, Any]]:
    values = {scheme: rows[column].to_numpy() for scheme, column in SURVIVAL.items()}
    pairs, overall = list(combinations(SURVIVAL, 2)), kruskal(list(values.values()))
    results = [wilcoxon((values[a] - values[b]).round(12)) for a, b in pairs]
    for (a, b), (median, low, high, p), p_holm in zip(pairs, results, holm([each[3] for each in results]), strict=True):
        estimate = {"median_a_minus_b": median, "median_low": low, "median_high": high}
        yield {"a": a, "b": b} | estimate | {"p_kruskal": overall, "p": p, "p_holm": p_holm}


def _bars(survival: pd.DataFrame, differences: pd.DataFrame) -> Picture | None:
    cases = survival["cases"].iloc[0]
    rates, populations = sorted(survival["rate"].unique(), reverse=True), sorted(survival["population"].unique())
    pass_rates = sorted(survival["pass_rate"].unique())
    if len(rates) * len(populations) > _MOST_PANELS or len(pass_rates) > _MOST_PANELS:
        return None
    looks = drawing.looks(list(_NAMES.values()))
    significant = differences[
        (differences["a"] == "down-sampled") & (differences[["p_kruskal", "p_holm"]].max(axis=1) < LEVEL)
    ]
    marked = set(significant[_KEYS].itertuples(index=False, name=None))

    def draw(sheet: drawing.Sheet) -> Figure:
        figure, all_axes = sheet.grid(len(rates) * len(populations), 2.6, min(len(populations), 4), sharey=True)
        for axes, (rate, population) in zip(all_axes, product(rates, populations), strict=True):
            here = survival[(survival["rate"] == rate) & (survival["population"] == population)]
            for place, (scheme, name) in enumerate(_NAMES.items()):
                rows = here[here["sampling"] == scheme]
                middles = np.searchsorted(pass_rates, rows["pass_rate"]) + 0.28 * (place - 1)
                axes.bar(middles, rows["median"], 0.28, **looks[name].bar)
                axes.vlines(middles, rows["min"], rows["max"], "#222222", linewidth=0.7)
            for place, pass_rate in enumerate(pass_rates):
                if (population, cases, rate, pass_rate) in marked:
                    top = here[(here["pass_rate"] == pass_rate) & (here["sampling"] != "all")]["max"].max()
                    axes.text(place + 0.14, top, "*", ha="center")
            axes.axhline(rate, color="#444444", linestyle="--", linewidth=0.7)
            axes.set_xticks(range(len(pass_rates)), [f"{each:g}" for each in pass_rates], fontsize="small")
            axes.set(ylim=(0, 1.06), title=f"population {population:g}, rate {rate * 100:g}%")
        sheet.label(figure, "the generalists' pass rate", f"survival, with {cases:g} cases")
        drawing.legend(figure, looks, bars=True)
        return figure

    caption = (
        f"{cases:g} cases. Bars are medians over the populations, and lines span them all. "
        "The dashed line is the sampling rate. * cohort differs from down-sampled."
    )
    return Picture(f"specialists-{cases:g}-cases", caption, draw)


def _curves(survival: pd.DataFrame, sheet: drawing.Sheet) -> Figure:
    rates = sorted(survival["rate"][survival["rate"] > 0].unique(), reverse=True)[:2] or [1.0]
    counts = (20, 100, 250)
    looks = drawing.looks(list(_NAMES.values()))
    figure, all_axes = sheet.grid(len(rates) * len(counts), 2.3, len(counts), sharex=True, sharey=True)
    for axes, (rate, cases) in zip(all_axes, product(rates, counts), strict=True):
        populations = np.geomspace(min(2 / rate, 1000), 2000, 60)
        curves = pd.DataFrame([specialist_survival(population, cases, 1 / rate) for population in populations])
        for scheme, name in _NAMES.items():
            axes.plot(populations, curves[scheme], **looks[name].line, markevery=(4 * looks[name].place, 12))
        axes.set(xscale="log", ylim=(0, 1.03), title=f"{cases} cases, rate {rate * 100:g}%")
        axes.grid()
    drawing.plain_ticks(all_axes[0].xaxis, logarithmic=True)
    sheet.label(figure, "population", "survival")
    drawing.legend(figure, looks)
    return figure
