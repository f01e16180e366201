"""What may pool runs that differ, or part runs that are alike: columns that a report does not use, and slips."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

import pandas as pd

from ...engine.errors import InputError, excerpt, unknown
from ..records.study_table import FLAGS
from ..schema.common import Settings
from .run_tables import FURTHER, NAMING, NUMBERS, TEXTS, condition_columns, plain, spellings

_FEW_VALUES, _MANY_RUNS, _MOST_STRAYS = 12, 5, 0.2
_VALUES_SHOWN = 4
_CLUTTER = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\u200b-\u200f\ufeff]|[.\s]+$")
"""Colour codes, invisible characters and a last full stop."""


def further_columns(runs: pd.DataFrame) -> list[str]:
    return [name for name in runs.columns if name.startswith(FURTHER)]


def column_named(runs: pd.DataFrame, name: str) -> str:
    """The column that `--by` means."""
    every = [*further_columns(runs), *TEXTS, *NUMBERS, *FLAGS]
    columns = [column for column in every if (runs[column].notna() & runs[column].ne("")).any()]
    found = [column for column in columns if heading(column) == name]
    found += [column for column in columns if plain(heading(column)) == plain(name)]
    found += [column for column in columns if plain(name) in spellings(column)]
    if not found:
        raise InputError(f"--by: {unknown('column', name, map(heading, columns))}")
    return found[0]


def heading(column: str) -> str:
    return column.removeprefix(FURTHER)


def split(runs: pd.DataFrame, columns: Sequence[str]) -> pd.DataFrame:
    """With the column `split`, which names each run's values in these columns as a study names varied keys."""

    def words(values: Sequence[str | float]) -> str:
        texts = [value if isinstance(value, str) else "" if pd.isna(value) else f"{value:.15g}" for value in values]
        return " ".join(f"{heading(column)}={text}" for column, text in zip(columns, texts, strict=True) if text)

    return runs.assign(split=list(map(words, runs[list(columns)].to_numpy(object).tolist())))


def unused(runs: pd.DataFrame, by: Sequence[str]) -> list[str]:
    """Without a study's programs, or its varied keys, which its conditions' names already give."""
    columns = [column for column in further_columns(runs) if column not in by]
    keys = [column for column in columns if plain(heading(column).partition(".")[0]) in Settings.model_fields]
    if runs["fingerprint"].eq("").all():
        return columns
    own = [f"{FURTHER}program", *(column for column in keys if _counts(runs, column).empty)]
    return [column for column in columns if column not in own]


def numbers(cells: pd.Series[str]) -> pd.Series[float]:
    return pd.to_numeric(cells, errors="coerce").astype(float)


def are_numbers(cells: pd.Series[str]) -> bool:
    return bool((numbers(cells).notna() | cells.eq("")).all())


def _counts(runs: pd.DataFrame, column: str) -> pd.Series[int]:
    """The runs of each value in each condition that has several values."""
    conditions = runs.groupby([*condition_columns(runs), "split"], dropna=False, sort=False).ngroup()
    counts = runs.groupby([conditions, column], sort=False).size()
    return counts[counts.groupby(level=0).transform("size") > 1]


def looks_like_setting(runs: pd.DataFrame, column: str) -> bool:
    """Whether a condition has few values, each on several runs. A measure's or an id's values seldom repeat."""
    counts = _counts(runs, column)
    repeated = counts[counts > 1]
    values = repeated.groupby(level=0).size().max()
    few = values <= _FEW_VALUES or repeated.median() >= _MANY_RUNS
    return bool(values > 1 and few and repeated.sum() >= (1 - _MOST_STRAYS) * counts.sum())


def pooling(runs: pd.DataFrame, column: str) -> str:
    values = [excerpt(value, 20) for value in _counts(runs, column).index.unique(1)]
    shown = ", ".join(values[:_VALUES_SHOWN] + ["…"] * (len(values) > _VALUES_SHOWN))
    return f"`{heading(column)}` looks like a setting ({shown}), but runs that differ in it are pooled."


def slips(runs: pd.DataFrame) -> Iterator[str]:
    """Warnings of what would set runs apart that belong together."""
    for column in NAMING:
        firsts: dict[str, str] = {}
        for name in runs[column].unique():
            first = firsts.setdefault(_CLUTTER.sub("", unicodedata.normalize("NFKC", name).casefold()), name)
            if first != name:
                both = f"{excerpt(first)} and {excerpt(name)}"
                yield f"in `{column}`, {both} look like one name, but are kept apart. To join them, spell them alike."
    sampled = runs[runs["sampling"] != "all"]
    gaps = sampled["rate"].isna().groupby([sampled[column] for column in NAMING]).nunique()
    if count := (gaps > 1).sum():
        yield f"in {count:,} condition(s) only some runs have a `rate`, and the rest are kept apart from them."
