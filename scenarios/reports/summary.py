"""A report in brief, as plain text or for JSON."""

import json
from collections.abc import Iterator
from typing import Any

import pandas as pd

from .further import heading
from .parts import readable
from .report import Report

_WORDS = ("problem", "condition")


def summary_document(report: Report) -> dict[str, Any]:
    """Every table but the long ones by generation and by evaluations, as a list of rows."""
    tables = {
        name.replace("-", "_"): json.loads(table.to_json(orient="records", double_precision=15))
        for name, table in report.tables().items()
        if name not in ("by-generation", "cumulative-success")
    }
    source = report.source
    words = {"verdict": report.verdict, "warnings": report.warnings, "notes": source.notes}
    columns = {"by": list(map(heading, source.by)), "unused_columns": list(map(heading, source.unused))}
    return {"title": source.title, "runs": len(source.runs)} | words | columns | tables


def summary_text(report: Report) -> str:
    source = report.source
    blocks = ["\n".join([f"{source.title}: {len(source.runs):,} runs", *report.headlines, *source.notes])]
    for experiment, sections in report.chapters.items():
        tables = {each.name: each.rows for section in sections for each in section.listings if len(each.rows)}
        prefix = f"{experiment}: " if len(report.chapters) > 1 else ""
        blocks += (f"{prefix}{title}\n{_aligned(readable(table))}" for title, table in _brief(tables))
    return "\n\n".join(blocks)


def _brief(tables: dict[str, pd.DataFrame]) -> Iterator[tuple[str, pd.DataFrame]]:
    if "specialists" in tables:
        medians = tables["specialists"].groupby(["population", "cases", "rate", "sampling"])["median"].median()
        yield "Median survival, over the pass rates", medians.unstack().reset_index()
        return
    if "fit" in tables:
        scores = tables["fit"][[*_WORDS, "measure", "runs", "median", "median_low", "median_high"]]
        yield "Scores of the best programs", _with_p(scores, tables.get("fit-tests"), "measure")
    if held_out := "generalisation" in tables:
        columns = [*_WORDS, "generalised", "generalised_simplified", "runs", "share_low", "share_high"]
        passed = tables["generalisation"].filter(columns)
        yield "Runs whose solution generalises", _with_p(passed, tables.get("generalisation-tests"))
    if "conditions" in tables:
        counts = tables["conditions"][[*_WORDS, "solved", "runs", "share_low", "share_high"]]
        yield "Success on the training cases" if held_out else "Success", _with_p(counts, tables.get("success"))
    if "effort" in tables:
        costs = tables["effort"][[*_WORDS, "median"]]
        yield "Evaluations that the cheapest runs needed", _with_p(costs, tables.get("effort-tests"))
    if "own-measures" in tables:
        own = tables["own-measures"][[*_WORDS, "measure", "runs", "median"]]
        yield "Your own measures", _with_p(own, tables.get("own-measures-tests"), "measure")
    if "against-success" in tables:
        yield "Success against the reference", tables["against-success"].drop(columns="p")


def _with_p(table: pd.DataFrame, tests: pd.DataFrame | None, *further_keys: str) -> pd.DataFrame:
    keys = [*_WORDS, *further_keys]
    return table if tests is None else table.merge(tests[[*keys, "p_holm"]], "left", keys)


def _aligned(cells: pd.DataFrame) -> str:
    columns = []
    for name in map(str, cells.columns):
        width = max(map(len, [name, *cells[name]]))
        columns.append([cell.ljust(width) if name in _WORDS else cell.rjust(width) for cell in [name, *cells[name]]])
    return "\n".join("  " + "  ".join(row).rstrip() for row in zip(*columns, strict=True))
