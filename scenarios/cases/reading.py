"""What was taken from a user's cases, and what was left. Every run says so, since a wrong guess would still run."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Source:
    name: str
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    ignored: tuple[str, ...]


@dataclass(frozen=True)
class Reading:
    sources: tuple[Source, ...]
    kind: str
    labels: tuple[str, ...]
    rows: int
    training: int
    validation: int
    repeats: int = 0
    """Rows that were left out because an earlier one has the same inputs and answer."""
    conflicts: int = 0
    """Inputs that have more than one answer."""
    conflict: str = ""
    """Where the first of them stands."""
    seen: int = 0
    """Validation rows whose inputs are also trained on."""

    @property
    def unused(self) -> int:
        return self.rows - self.training - self.validation

    def document(self) -> dict[str, Any]:
        """The `cases` field of `run --json`."""
        first, ignored = self.sources[0], (name for source in self.sources for name in source.ignored)
        names = {"inputs": first.inputs, "outputs": first.outputs, "ignored": dict.fromkeys(ignored)}
        counts = ("rows", "training", "validation", "unused", "repeats", "conflicts")
        lists = {key: list(value) for key, value in (names | {"labels": self.labels}).items()}
        return lists | {key: getattr(self, key) for key in counts}

    def notes(self) -> Iterator[str]:
        files: dict[str, list[str]] = {}
        for source in self.sources:
            parts = f"input{'s' * (len(source.inputs) > 1)} {', '.join(source.inputs)}; output {source.outputs[0]}"
            files.setdefault(parts + f"; ignored {', '.join(source.ignored)}" * bool(source.ignored), []).append(
                source.name
            )
        yield from (f"{', '.join(names)}: {columns}." for columns, names in files.items())
        labels = f" ({', '.join(map(repr, self.labels))})" if self.labels else ""
        parts_left = {"repeats": self.repeats, "beyond what a run uses": self.unused - self.repeats}
        left = "".join(f", {count:,} left out as {what}" for what, count in parts_left.items() if count)
        yield (
            f"{self.kind.capitalize()} output{labels}. Of {self.rows:,} rows, {self.training:,} are for training, "
            f"{self.validation:,} for validation{left}."
        )
        if self.conflicts:
            yield (
                f"Equal inputs have different answers, so no program can pass every row: {self.conflicts:,} time(s), "
                f"first on {self.conflict}."
            )
        if self.seen:
            yield f"{self.seen:,} validation row(s) have inputs that are also trained on, and so test nothing new."
