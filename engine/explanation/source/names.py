"""Turns column names into identifiers that can mean nothing else in the source."""

import keyword
import re
import unicodedata
from collections.abc import Iterable
from itertools import chain, count


class Names:
    def __init__(self, reserved: Iterable[str]) -> None:
        self._taken = {*reserved, *keyword.kwlist}

    def new(self, wish: str) -> str:
        # Python reads identifiers in this normal form, so two spellings could otherwise be one name.
        letters = (it if f"_{it}".isidentifier() else "_" for it in unicodedata.normalize("NFKC", wish))
        stem = re.sub("_+", "_", "".join(letters)).strip("_")[:40] or "x"
        stem = stem if stem.isidentifier() else f"x_{stem}"
        return self._first(chain([stem], (f"{stem}_{number}" for number in count(2))))

    def numbered(self) -> str:
        return self._first(f"v{number}" for number in count(1))

    def _first(self, names: Iterable[str]) -> str:
        name = next(it for it in names if it not in self._taken)
        self._taken.add(name)
        return name
