"""Warnings of what may be slips in a table, which would set runs apart that belong together."""

import re
import unicodedata
from collections.abc import Iterator

import pandas as pd

from ...engine.errors import excerpt
from .run_tables import NAMING

_CLUTTER = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\u200b-\u200f\ufeff]|[.\s]+$")
"""Colour codes, invisible characters and a last full stop."""


def slips(runs: pd.DataFrame) -> Iterator[str]:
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
