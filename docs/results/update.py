"""Rewrites the tables of results.md and own-problems.md from the tables of runs beside this file.

python docs/results/update.py [STUDIES]

With STUDIES, a folder of study folders, it first takes their runs and figures.
"""

import re
import shutil
import sys
import tomllib
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from search import SETTINGS

from lexiscope.scenarios import load
from lexiscope.scenarios.reports.report import make_report
from lexiscope.scenarios.reports.statistics import fisher, holm

HERE = Path(__file__).parent
PAPERS = tomllib.loads((HERE / "papers.toml").read_text(encoding="utf-8"))
ZHAN, FERGUSON = PAPERS["simplification"], PAPERS["subsampling"]
EVALUATIONS, EFFORT, SPECIALISTS = (f"subsampling-{name}" for name in ("evaluations", "effort", "specialists"))
FIGURES = {
    "simplification": ["phases", "by-generation"],
    EVALUATIONS: ["success", "phenotypic-diversity", "mrca-changes", "mean-pairwise-distance"],
    EFFORT: ["effort"],
    SPECIALISTS: ["specialists-20-cases"],
}
ESTIMATES = "ancestor-estimates"
AS_SOURCE = ("psb1-smallest", "psb1-syllables", "psb1-vector-average", "psb2-fuel-cost")
DIVERSITY = ("phenotypic_diversity", "mrca_changes", "mean_pairwise_distance")
SCHEMES = ("down-sampled", "cohort", "reduced")


def take(studies: Path) -> None:
    if (studies / "problems").exists():
        shutil.copy(studies / "problems" / "runs.csv", HERE / "problems.csv")
    for study, names in (FIGURES | {ESTIMATES: [], "psb2": []}).items():
        table = studies / study / "runs.csv"
        if not table.exists() or (runs := pd.read_csv(table, dtype=str)).empty:
            continue
        repetitive = ["experiment", "condition"] if study == SPECIALISTS else []
        runs.drop(columns=repetitive).to_csv(HERE / f"{study}.csv", index=False, lineterminator="\n")
        (sections,) = make_report([studies / study]).chapters.values()
        for picture in (each for section in sections for each in section.pictures if each and each.name in names):
            name = f"{study.removeprefix('subsampling-')}-{picture.name.removeprefix('specialists-')}.svg"
            (HERE / name).write_text(picture.svg, encoding="utf-8")


@cache
def runs_of(study: str) -> pd.DataFrame:
    path = HERE / f"{study}.csv"
    return pd.read_csv(path) if path.exists() else pd.DataFrame(columns=["condition", "seconds"])


@cache
def report_of(study: str) -> dict[str, pd.DataFrame]:
    return make_report([HERE / f"{study}.csv"]).tables() if len(runs_of(study)) else {}


def condition(study: str, name: str) -> pd.DataFrame:
    return runs_of(study)[runs_of(study)["condition"] == name]


def whole_replicates(study: str) -> pd.DataFrame:
    """Solved runs end sooner, so only replicates that every condition has finished are counted."""
    runs = runs_of(study)
    return runs[runs.groupby("replicate")["condition"].transform("size") == runs["condition"].nunique()]


def beside(ours: float, theirs: float | None) -> str:
    figure = "–" if np.isnan(ours) else f"{ours:.3g}" if ours < 1000 else f"{ours:.0f}"
    return figure if theirs is None else f"{figure} ({theirs:g})"


def markdown(header: list[str], rows: list[list[object]]) -> str:
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in [header, ["---"] * len(header), *rows])


def coverage() -> str:
    rows = []
    for study in (*FIGURES, ESTIMATES):
        runs = runs_of(study)
        sizes = runs.groupby(
            ["population", "cases", "rate", "pass_rate"] if study == SPECIALISTS else "condition"
        ).size()
        each = " to ".join(map(str, sorted({sizes.min(), sizes.max()}))) if len(runs) else "not run"
        name = f"[`{study}`](results/{study}.csv)" if len(runs) else f"`{study}`"
        rows.append([name, len(sizes), each, f"{runs['seconds'].sum() / 60:.0f}"])
    return markdown(["Study", "Conditions", "Runs of each", "CPU minutes"], rows)


def success() -> str:
    pairs = [(name, condition("simplification", name), paper) for name, paper in ZHAN.items()]
    for problem, papers in FERGUSON.items():
        names = {f"{problem}/{name}": paper for name, paper in papers.items() if "solved" in paper}
        pairs += [(name, condition(EVALUATIONS, name), paper) for name, paper in names.items()]
    counts = {name: (runs["solved"].sum(), len(runs), paper["solved"], paper["runs"]) for name, runs, paper in pairs}
    p_values = [fisher(*four) for four in counts.values()]
    corrected = holm(p_values)
    rows = [
        [name, f"{a}/{b}", f"{c}/{d}", f"{p:.2g}", f"{p_holm:.2g}"]
        for (name, (a, b, c, d)), p, p_holm in zip(counts.items(), p_values, corrected, strict=True)
    ]
    differing = ", ".join(name for name, p in zip(counts, corrected, strict=True) if p < 0.01) or "none"
    table = markdown(["Condition", "Ours", "Published", "p", "After Holm"], rows)
    return f"{table}\n\nCounts that differ at p < 0.01 after the correction: **{differing}**."


def simplification() -> str:
    rows, phases = [], report_of("simplification")["phases"]
    for name, paper in ZHAN.items():
        runs = condition("simplification", name)
        means = [(runs["mean_size"], paper["mean_size"]), (runs["last_generation"], paper["mean_generations"])]
        shares = zip(phases[phases["condition"] == name]["share"] * 100, paper["phases"], strict=True)
        cells = [f"{ours.mean():.1f} ± {1.96 * ours.sem():.1f} ({theirs})" for ours, theirs in means]
        rows.append([name, len(runs), *cells, *(beside(*pair) for pair in shares)])
    return markdown(["", "Runs", "Last mean size", "Generations", "0–100", "101–300", "301–500", "501–1000"], rows)


def effort() -> str:
    medians = report_of(EFFORT)["effort"].set_index("condition")["median"] / 1e6
    names = ["standard", "truncated 10%", "down-sampled 10%", "cohort 10%"]
    rows = [
        [problem, *(beside(medians[f"{problem}/{name}"], papers[name]["millions"]) for name in names)]
        for problem, papers in FERGUSON.items()
    ]
    return markdown(["Problem", *names], rows)


def diversity() -> str:
    rows = []
    for problem, papers in FERGUSON.items():
        for name in ("standard", "down-sampled 10%", "cohort 10%"):
            runs = condition(EVALUATIONS, f"{problem}/{name}").query("solved")
            cells = [beside(runs[measure].median(), papers[name][measure]) for measure in DIVERSITY]
            rows.append([f"{problem}/{name}", len(runs), *cells])
    return markdown(
        ["Condition", "Solved runs", "Phenotypic diversity", "MRCA changes", "Mean pairwise distance"], rows
    )


def specialists() -> str:
    table = report_of(SPECIALISTS)["specialist-differences"].query("cases == 20 and rate == 0.1 and a != 'all'")
    ours = -table.set_index(["population", "pass_rate"])["median_a_minus_b"]
    rows = [
        [*key, f"{ours[key]:.4f}", f"{paper['difference']:.4f}"]
        for paper in PAPERS["specialists"]
        for key in [(paper["population"], paper["pass_rate"])]
    ]
    return markdown(["Population", "Pass rate", "Ours", "Published"], rows)


def estimates() -> str:
    runs = whole_replicates(ESTIMATES).assign(scheme=lambda runs: runs["condition"].str.partition("/")[2])
    schemes = [own for _, own in runs.groupby("scheme", sort=False)]
    counts = [(own["solved"].sum(), len(own)) for own in schemes]
    p_values = [fisher(*count, *counts[0]) for count in counts[1:]]
    tests = [("–", "–"), *((f"{p:.2g}", f"{p_holm:.2g}") for p, p_holm in zip(p_values, holm(p_values), strict=True))]
    rows = []
    for own, test in zip(schemes, tests, strict=True):
        parts = [*(part for _, part in own.groupby("problem", sort=False)), own]
        rows.append([own["scheme"].iloc[0], *(f"{part['solved'].sum()}/{len(part)}" for part in parts), *test])
    return markdown(["Scheme", *runs["problem"].unique(), "All", "p", "After Holm"], rows)


def grid_seconds(problem: str, schemes: tuple[str, ...], generations: float = np.inf) -> float:
    """250 standard runs and 50 at each rate, taking the cost as a power of the rate through 100% and 10%."""

    def mean(name: str) -> float:
        runs = condition(EVALUATIONS, f"{problem}/{name}")
        return (runs["seconds"] * ((generations + 1) / (runs["last_generation"] + 1)).clip(upper=1)).mean()

    powers = -np.log10([1, 0.5, 0.25, 0.1, 0.05])
    return mean("standard") * (250 + 50 * sum(((mean(f"{s} 10%") / mean("standard")) ** powers).sum() for s in schemes))


def hours() -> str:
    seconds = {
        ("simplification", 200): runs_of("simplification")["seconds"].sum(),
        (EVALUATIONS, 4000): sum(grid_seconds(problem, SCHEMES) for problem in FERGUSON),
        ("subsampling-generations", 3000): sum(grid_seconds(problem, SCHEMES[:2], 300) for problem in FERGUSON),
        (EFFORT, 800): runs_of(EFFORT)["seconds"].sum(),
        ("subsampling-diversity", 3000): sum(grid_seconds(problem, SCHEMES[:2]) for problem in FERGUSON),
        (SPECIALISTS, 12_000): runs_of(SPECIALISTS)["seconds"].sum(),
    }
    rows = [[f"`{study}`", f"{runs:,}", f"{total / 3600:.2g}"] for (study, runs), total in seconds.items()]
    return markdown(["Study", "Runs", "Core-hours"], rows)


def problems() -> str:
    runs = pd.read_csv(HERE / "problems.csv")
    solved = runs.groupby("condition")["solved"].sum()
    rows = [[f"`{name}`", solved[f"{name}/push"], solved[f"{name}/linear"]] for name in runs["problem"].unique()]
    return markdown(["Problem", "Push", "Linear"], rows)


def pilot() -> str:
    runs = pd.read_csv(HERE / "suites-pilot.csv").groupby("setting")
    totals = runs[["generalised_simplified", "seconds"]].sum().sort_values("generalised_simplified", ascending=False)
    rows = [[f"`{name}`", count, f"{seconds:.0f}"] for name, count, seconds in totals.itertuples()]
    return markdown(["Setting", "Problems solved, of 10", "CPU seconds"], rows)


def search() -> str:
    runs, rows = pd.read_csv(HERE / "suites-search.csv"), []
    for problem, own in runs.groupby("problem"):
        found = [
            f"seed {it.seed}, generation {it.last_generation}"
            for it in own.query("generalised_simplified").itertuples()
        ]
        rows.append([f"`{problem}`", len(own), own["solved"].sum(), f"{own['seconds'].sum():.0f}", *(found or ["–"])])
    successes = runs.query("generalised_simplified")["problem"].str[:4].value_counts()
    summary = (
        f"**{successes.sum()} of the {len(rows)} problems** have such a solution: {successes['psb1']} of PSB1 and "
        f"{successes['psb2']} of PSB2. The {len(runs)} runs took {runs['seconds'].sum() / 60:.0f} CPU minutes."
    )
    header = ["Problem", "Runs", "Fit the training cases", "CPU seconds", "A solution that generalises"]
    return f"{summary}\n\n{markdown(header, sorted(rows, key=lambda row: row[-1] == '–'))}"


def rates() -> str:
    runs = whole_replicates("psb2")
    parts = [(f"`{name}`", runs[runs["problem"] == name], paper, 100) for name, paper in PAPERS["psb2"].items()]
    parts.append(("All four", runs, sum(PAPERS["psb2"].values()), 100 * len(parts)))
    rows = []
    for name, own, paper, of in parts:
        ours, minutes = own["generalised_simplified"].sum(), own["seconds"].mean() / 60
        p_value = fisher(ours, len(own), paper, of)
        rows.append(
            [name, own["solved"].sum(), f"{ours}/{len(own)}", f"{paper}/{of}", f"{p_value:.2g}", f"{minutes:.1f}"]
        )
    return markdown(["Problem", "Fit the training cases", "Generalise", "Published", "p", "CPU minutes a run"], rows)


def sources() -> str:
    runs = pd.read_csv(HERE / "suites-search.csv").query("generalised_simplified and problem in @AS_SOURCE")
    parts = []
    for run in runs.itertuples():
        source = load(run.problem, SETTINGS[run.setting] | {"seed": run.seed}).explain(run.program).source
        parts.append(f"`{run.problem}`\n\n```text\n{run.program}\n```\n\n```python\n{source}```")
    return "\n\n".join(parts)


def main() -> None:
    for studies in sys.argv[1:]:
        take(Path(studies))
    tables = coverage, success, simplification, effort, diversity, specialists, estimates, hours
    rewrite(HERE.parent / "results.md", *tables, pilot, search, sources, rates)
    rewrite(HERE.parent / "own-problems.md", problems)


def rewrite(page: Path, *tables: Callable[[], str]) -> None:
    text = page.read_text(encoding="utf-8")
    for table in tables:
        before, _, after = re.split(f"(?s)(?<=<!-- {table.__name__} -->)(.*?)(?=<!-- end -->)", text)
        text = f"{before}\n{table()}\n{after}"
    page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
