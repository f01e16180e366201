"""A scenario's keys as the fields of a form, read from its models."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from ...scenarios.arguments import parse_value

_SECTIONS = ("", "sampling", "selection", "stop", "simplification", "variation", "measures", "program", "problem")
_LEFT_OUT_OF_TITLES = ("seed", "description", "stop.", "measures.")


@dataclass(frozen=True)
class FormField:
    key: str
    description: str
    value: Any
    choices: tuple[str, ...]
    """Empty where the value is typed."""

    @property
    def section(self) -> str:
        return self.key.rpartition(".")[0]

    @property
    def text(self) -> str:
        if self.value is None or isinstance(self.value, str):
            return self.value or ""
        return json.dumps(self.value, ensure_ascii=False)

    def parse(self, text: str) -> Any:
        """An empty field takes the key's default."""
        return text if isinstance(self.value, str) else parse_value(text) if text.strip() else None


def fields_of(settings: BaseModel) -> list[FormField]:
    """With the keys that are changed most often first."""
    return sorted(_walk(settings, ""), key=lambda field: _SECTIONS.index(field.section))


def _walk(model: BaseModel, prefix: str) -> Iterator[FormField]:
    values = model.model_dump(mode="json")
    for name, info in type(model).model_fields.items():
        if isinstance(section := getattr(model, name), BaseModel):
            yield from _walk(section, f"{name}.")
            continue
        lists = [rule.choices() for rule in info.metadata if hasattr(rule, "choices") and values[name] is not None]
        choices = ("true", "false") if isinstance(values[name], bool) else tuple(*lists)
        if choices and isinstance(values[name], str) and values[name] not in choices:
            choices = values[name], *choices  # a record's plugin, which is not loaded
        yield FormField(prefix + name, info.description or "", values[name], choices)


def titled(overrides: Mapping[str, Any], name: str) -> dict[str, Any]:
    """The old title would misname a changed scenario, so the changes become the title unless one is given."""
    changes = [
        f"{key.rpartition('.')[2]} {value}"
        for key, value in overrides.items()
        if not key.startswith(_LEFT_OUT_OF_TITLES)
    ]
    return ({"title": f"{', '.join(changes)} (from {name})"[:200]} if changes else {}) | dict(overrides)
