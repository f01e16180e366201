"""What the debugger shows of each language's machine."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from textual.widget import Widget

from ....engine.kernels.arrays import Ints
from ..base.sheet import Sheet


class Moment(NamedTuple):
    steps: int
    position: int | None
    """The code that runs next, if there is one."""
    ended: bool
    """Whether the program has come to its end, which it may not do within the step limit."""


class MachineView(ABC):
    next: Sheet
    """Explains the next step."""

    @abstractmethod
    def panels(self) -> Widget: ...

    @abstractmethod
    def moment(self, program: Ints, inputs: Sequence[int], steps: int) -> Moment:
        """Where a run stands after some steps. Any thread may ask."""

    @abstractmethod
    def show(self, program: Ints, inputs: Sequence[int], steps: int) -> None: ...


def ending(ended: bool) -> str:
    return "The program has ended." if ended else "The step limit is used up, so the run stops here."
