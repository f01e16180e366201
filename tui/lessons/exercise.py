"""The editor as a lesson's step, which hears whether the program passes."""

from collections.abc import Callable

from ...scenarios.inspection.editing import Draft
from ..screens.editor import EditorScreen
from ..sessions.session import Session


class ExerciseScreen(EditorScreen):
    DEFAULT_CSS = """
    ExerciseScreen.-short.-narrow #writing { height: 6; }
    ExerciseScreen.-tall.-narrow #writing { height: 10; }
    """
    shows_lesson = True

    def __init__(self, session: Session, text: str, position: int, report: Callable[[bool], object]) -> None:
        """`position` is the step's. `report` is told, after each trial, whether every case passed."""
        super().__init__(session, Draft(text))
        self.position, self._report = position, report

    @property
    def text(self) -> str:
        return self._text.text

    def on_mount(self) -> None:
        """Typing starts inside the last bracket."""
        if self.text.endswith(")"):
            row, column = self._text.document.end
            self._text.move_cursor((row, column - 1))

    def _show_results(self) -> None:
        super()._show_results()
        self._report(self.trial is not None and not self._is_mistaken and bool(self.trial.passes.all()))
