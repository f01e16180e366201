"""What was taken from a user's cases, and what was left. Every run says so, since a wrong guess would still run."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ...engine.problems.problem import PLAIN_INPUTS, PLAIN_OUTPUTS, Task


@dataclass(frozen=True)
class Source:
    name: str
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    ignored: tuple[str, ...]


@dataclass(frozen=True)
class Reading:
    sources: tuple[Source, ...]
    types: tuple[str, ...]
    """Of the inputs, and then of the outputs."""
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
    doubts: tuple[str, ...] = ()
    """Notes on what the writer of the cases may have meant otherwise."""
    task: Task = "exact"
    advice: tuple[str, ...] = ()
    """Notes on the task, where none was stated."""

    @property
    def unused(self) -> int:
        return self.rows - self.training - self.validation

    def document(self) -> dict[str, Any]:
        """The `cases` field of `run --json`."""
        first, ignored = self.sources[0], (name for source in self.sources for name in source.ignored)
        names = {"inputs": first.inputs, "outputs": first.outputs, "ignored": dict.fromkeys(ignored)}
        counts = ("rows", "training", "validation", "unused", "repeats", "conflicts")
        lists = {key: list(value) for key, value in (names | {"labels": self.labels}).items()}
        types = dict(zip((*first.inputs, *first.outputs), self.types, strict=True))
        return lists | {"types": types, "task": self.task} | {key: getattr(self, key) for key in counts}

    def notes(self) -> Iterator[str]:
        files: dict[str, list[str]] = {}
        count = len(self.sources[0].inputs)
        is_plain = len(self.types) == count + 1 and set(self.types[:-1]) <= set(PLAIN_INPUTS)
        is_plain = is_plain and self.types[-1] in PLAIN_OUTPUTS
        for source in self.sources:
            names = [*source.inputs, *source.outputs]
            if not is_plain:
                names = [f"{name} ({kind})" for name, kind in zip(names, self.types, strict=True)]
            parts = f"{_counted('input', names[:count])}; {_counted('output', names[count:])}"
            files.setdefault(parts + f"; ignored {', '.join(source.ignored)}" * bool(source.ignored), []).append(
                source.name
            )
        yield from (f"{', '.join(names)}: {columns}." for columns, names in files.items())
        labels = f" ({', '.join(map(repr, self.labels))})" if self.labels else ""
        output = f"{self.types[-1].capitalize()} output{labels}. " if is_plain else labels and f"Labels{labels}. "
        parts_left = {"repeats": self.repeats, "beyond what a run uses": self.unused - self.repeats}
        left = "".join(f", {count:,} left out as {what}" for what, count in parts_left.items() if count)
        yield (
            f"{output}Of {self.rows:,} rows, {self.training:,} are for training, "
            f"{self.validation:,} for validation{left}."
        )
        yield from self.doubts
        if self.conflicts and self.task == "exact":
            yield (
                f"Equal inputs have different answers, so no program can pass every row: {self.conflicts:,} time(s), "
                f"first on {self.conflict}."
            )
        yield from self.advice
        if self.seen:
            yield f"{self.seen:,} validation row(s) have inputs that are also trained on, and so test nothing new."


def _counted(role: str, names: list[str]) -> str:
    return f"{role}{'s' * (len(names) > 1)} {', '.join(names)}"
