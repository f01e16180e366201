"""Named things of one kind, such as selection methods. Scenarios, forms and the loop all look names up here."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from .errors import InputError, unknown


class Registry[Entry](dict[str, Entry]):
    def __init__(self, kind: str, entries: Mapping[str, Entry] | None = None) -> None:
        super().__init__(entries or {})
        self.kind = kind

    def __missing__(self, name: str) -> Entry:
        raise InputError(unknown(self.kind, name, self))

    def register(self, name: str) -> Callable[[Entry], Entry]:
        def enter(entry: Entry) -> Entry:
            self[name] = entry
            return entry

        return enter


def parameters_of(function: Callable[..., Any]) -> list[str]:
    """Its keyword-only parameters, each of which is filled from the scenario key of that name."""
    return [it.name for it in inspect.signature(function).parameters.values() if it.kind is it.KEYWORD_ONLY]
