"""A small error matrix to play with: what would selection do here? It needs no run."""

import asyncio
from threading import Lock
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.message import Message
from textual.widgets import Static
from textual.worker import get_current_worker

from ...engine.errors import InputError
from ...engine.kernels.arrays import Array
from ...engine.kernels.progress import watch_compiling
from ...engine.selection.probabilities.chances import Chances, chances
from ...engine.selection.sampling import Sampling
from ...scenarios.formats.matrices import EXAMPLE, Matrix, matrix_text
from ...scenarios.runs.summary import all_errors
from ..dialogs.lab import LAB_METHODS, GenerateDialog, OpenDialog, method_menu, rate_menu
from ..sessions.session import Session
from ..widgets.base.table import Table
from ..widgets.lab.chances import LAB_SCHEMES, ChancesTable
from ..widgets.lab.matrix_editor import MatrixEditor
from ..widgets.lab.survival import SurvivalCurves
from .base import BaseScreen

_EFFORTS = (0.03, 0.5)
"""A quick answer while the user types, and then a closer one."""
_FOR_THE_MATRIX = ("method", "rate", "generate", "open", "save", "from_run")


class LabScreen(BaseScreen):
    DEFAULT_CSS = """
    LabScreen #lab-title { height: 1; padding: 0 1; background: $panel; text-wrap: nowrap; text-overflow: ellipsis; }
    LabScreen #matrix, LabScreen SurvivalCurves { height: 1fr; }
    LabScreen.-narrow ChancesTable { width: 51; }
    LabScreen.-wide ChancesTable { width: 62%; }
    LabScreen.-short .-behind { display: none; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("v", "other_view", "matrix/curves", tooltip="Switch between the matrix and the survival curves"),
        Binding("m", "method", "method", tooltip="Choose the selection method"),
        Binding("r", "rate", "rate", tooltip="Choose the sampling rate"),
        Binding("g", "generate", "generate", tooltip="Generate a population with one specialist"),
        Binding("o", "open", "open", tooltip="Load an error matrix from a file"),
        Binding("e", "from_run", "from run", tooltip="Take the errors of the run's present generation"),
        Binding("s", "save", "save", tooltip="Save the matrix in a new file in the current folder"),
    ]

    class Computed(Message):
        def __init__(self, results: dict[str, Chances | str], note: str = "") -> None:
            super().__init__()
            self.results, self.note = results, note

    def __init__(self, session: Session | None, matrix: Matrix | None = None, curves: bool = False) -> None:
        super().__init__()
        self.session = session
        self._method, self._divisor = "lexicase", 2
        self._results: dict[str, Chances | str] = {}
        self._one_at_a_time = Lock()
        self._title = Static(id="lab-title")
        self._editor, self._chances, self._curves = MatrixEditor(matrix or EXAMPLE), ChancesTable(), SurvivalCurves()
        self._matrix = Horizontal(self._editor, self._chances, id="matrix")
        self._put_in_front(curves)
        self.AUTO_FOCUS = "SurvivalCurves" if curves else "MatrixEditor"  # type: ignore[misc]

    @property
    def curves(self) -> SurvivalCurves:
        return self._curves

    def header(self) -> ComposeResult:
        yield self._title

    def body(self) -> ComposeResult:
        yield self._matrix
        yield self._curves

    def _put_in_front(self, curves: bool) -> None:
        self._matrix.set_class(curves, "-behind")
        self._curves.set_class(not curves, "-behind")
        hint = (
            "what subsampling costs a specialist" if curves else "type over an error, and see what selection would do"
        )
        self._title.update(Content.assemble(("Lab", "bold"), f" · {hint}"))

    def on_descendant_focus(self) -> None:
        self._put_in_front(self.focused is self._curves)

    def on_matrix_editor_changed(self) -> None:
        self._refresh_chances()

    def on_table_moved(self, moved: Table.Moved) -> None:
        (self._chances if moved.table is self._editor else self._editor).follow(moved.table)

    def _refresh_chances(self) -> None:
        errors, self._results = self._editor.matrix.errors, {}
        self._programs = len(errors)  # the editor may gain a row before these results come
        sampled = Sampling("down-sampled", 1 / self._divisor).sample_size(errors.shape[1])
        self._chances.border_title = f"Chances · {self._method}"
        self._note = f"rate {1 / self._divisor:.0%}: {sampled:,} of {errors.shape[1]:,} cases"
        self.on_lab_screen_computed(self.Computed(self._results))
        self._chances.follow(self._editor)
        self._compute(errors, self._method, self._divisor, self._results)

    def on_lab_screen_computed(self, computed: Computed) -> None:
        if computed.results is self._results:
            self._chances.show(self._programs, computed.results)
            self._chances.border_subtitle = computed.note or self._note

    @work(thread=True, exclusive=True)
    def _compute(self, errors: Array, method: str, divisor: int, results: dict[str, Chances | str]) -> None:
        """Fills `results`. Work for an older matrix stops at the next scheme."""

        def note_compiling(kernel: str) -> None:
            self.post_message(self.Computed(results, "compiling for this machine, once…"))

        worker = get_current_worker()
        with self._one_at_a_time, watch_compiling(note_compiling):
            for effort in _EFFORTS:
                for scheme in LAB_SCHEMES:
                    if worker.is_cancelled:
                        return
                    known = results.get(scheme)
                    if known is None or (isinstance(known, Chances) and not known.exact):
                        try:
                            results[scheme] = chances(
                                errors, LAB_METHODS[method][0], Sampling(scheme, 1 / divisor), effort
                            )
                        except InputError:
                            results[scheme] = "too few"
                        self.post_message(self.Computed(results))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in _FOR_THE_MATRIX:
            return self.focused is not self._curves and (action != "from_run" or self.session is not None)
        return super().check_action(action, parameters)

    def action_other_view(self) -> None:
        curves = self.focused is not self._curves
        self.minimize()
        self._put_in_front(curves)
        (self._curves if curves else self._editor).focus()

    def _use(self, method: str, divisor: int) -> None:
        self._method, self._divisor = method, divisor
        self._refresh_chances()

    def action_method(self) -> None:
        method_menu().ask(self.app, lambda method: self._use(method, self._divisor))

    def action_rate(self) -> None:
        rate_menu().ask(self.app, lambda divisor: self._use(self._method, divisor))

    def action_generate(self) -> None:
        GenerateDialog().ask(self.app, self._editor.replace)

    def action_open(self) -> None:
        OpenDialog().ask(self.app, self._editor.replace)

    @work(exclusive=True, group="taking")
    async def action_from_run(self) -> None:
        if (session := self.session) and (frame := session.frame):
            try:
                errors = await asyncio.to_thread(all_errors, session.scenario, frame.generation, frame.errors)
            except InputError as error:
                return self.lexiscope.complain(error)
            self._editor.replace(Matrix.of(errors, frame.generation.width))

    def action_save(self) -> None:
        self.lexiscope.save_new("errors", ".csv", matrix_text(self._editor.matrix), "the matrix")
