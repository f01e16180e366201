"""How fast a run, or a race, may go."""

_STEPS = (1, 2, 5, 10, 20, 50, 100, None)
_FASTEST_WATCHABLE = 5


class Pace:
    def __init__(self) -> None:
        self.per_second: int | None = None
        """Generations a second; None for full speed."""

    def change(self, steps: int) -> None:
        self.per_second = _STEPS[max(0, min(_STEPS.index(self.per_second) + steps, len(_STEPS) - 1))]

    @property
    def interval(self) -> float:
        """The least seconds from one generation to the next."""
        return 1 / rate if (rate := self.per_second) else 0

    @property
    def watchable(self) -> bool:
        """Whether it is slow enough for every generation to be measured and shown."""
        return self.interval >= 1 / _FASTEST_WATCHABLE

    @property
    def suffix(self) -> str:
        """What follows a state such as "running"."""
        return f" {self.per_second}/s" if self.per_second else ""
