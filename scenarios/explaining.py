"""What a program computes: its source, its idle code, and whether it leans on the step limit."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from threading import Thread
from time import monotonic, thread_time
from typing import Any, NamedTuple

import numpy as np

from ..engine.evaluation import Evaluator
from ..engine.explanation.idle import idle_code, same_outputs
from ..engine.explanation.listings import readable
from ..engine.explanation.source.making import Source, source_of
from ..engine.kernels.arrays import Ints
from .schema.common import Settings

_SECONDS_FOR_IDLE = 0.4


@dataclass(frozen=True, eq=False)
class Explanation:
    """Each part is worked out when it is first asked for."""

    _evaluator: Evaluator = field(repr=False)
    _settings: Settings = field(repr=False)
    _names: list[str] = field(repr=False)
    program: Ints = field(repr=False)

    @cached_property
    def _source(self) -> Source:
        return source_of(self._evaluator, self.program, self._names)

    @property
    def source(self) -> str | None:
        """Python that defines `solve`."""
        return self._source.text

    @property
    def reason(self) -> str | None:
        """Why there is no source."""
        return self._source.reason

    @property
    def checked(self) -> int:
        """On how many inputs the source gave what the program gives."""
        return self._source.checked

    @cached_property
    def formula(self) -> Any:
        """A regression as a SymPy expression, or None."""
        problem = self._evaluator.problem
        if problem.task != "regression" or (tree := self._source.expression) is None:
            return None
        from ..engine.explanation.source.formulas import formula_of

        return formula_of(tree, [problem.inputs_of(case) for case in range(len(problem.cases))], self._names)

    @property
    def formula_text(self) -> str | None:
        if self.formula is None:
            return None
        from ..engine.explanation.source.formulas import text_of

        return text_of(self.formula)

    @property
    def latex(self) -> str | None:
        if self.formula is None:
            return None
        from ..engine.explanation.source.formulas import latex_of

        return latex_of(self.formula)

    @cached_property
    def idle(self) -> list[int]:
        """Counted from 0: lines, or Push's atoms and brackets."""
        start = cache(thread_time)  # at the first asking, when any kernels have been loaded
        idle = idle_code(self._evaluator, self.program, lambda: thread_time() - start() > _SECONDS_FOR_IDLE)
        positions: list[int] = np.flatnonzero(idle).tolist()
        return positions

    @cached_property
    def listing(self) -> str:
        """With idle code folded away."""
        language = self._evaluator.language
        return readable(language, language.text(self.program), self.idle)

    @cached_property
    def depends_on_step_limit(self) -> bool:
        """Whether some case's output changes if the limit is doubled."""
        evaluator, settings = self._evaluator, self._settings
        doubled = settings.program.model_copy(update={"step_limit": 2 * evaluator.language.step_limit})
        settings = settings.model_copy(update={"program": doubled})
        language = settings.build_language(evaluator.problem, evaluator.language.users)[0]
        program = language.parse(evaluator.language.text(self.program))
        return not same_outputs(evaluator, self.program, replace(evaluator, language=language), program)

    @property
    def warning(self) -> str | None:
        limit = self._evaluator.language.step_limit
        text = f"It depends on the step limit of {limit:,}: doubling that changes some outputs."
        return text if self.depends_on_step_limit else None

    def document(self) -> dict[str, Any]:
        fields = {key: getattr(self, key) for key in ("source", "reason", "idle", "checked", "depends_on_step_limit")}
        if self._evaluator.problem.task == "regression":
            fields |= {"formula": self.formula_text, "latex": self.latex}
        return fields


class Shown(NamedTuple):
    """What is said of a program that has been simplified."""

    is_simplified: bool
    source: str | None
    reason: str | None
    checked: int
    warning: str | None
    formula: str | None


def shown(original: Explanation, simplified: Explanation, with_formula: bool = False) -> Shown:
    """The original's source, as `predict` runs the original; failing that, the simplified form's."""
    it = original if original.source or np.array_equal(original.program, simplified.program) else simplified
    formula = it.formula_text if with_formula else None  # SymPy is slow to import
    return Shown(it is simplified, it.source, it.reason, it.checked, it.warning, formula)


def in_time[Result](job: Callable[[], Result], seconds: float, is_cancelled: Callable[[], object]) -> Result:
    """For work that nothing else needs. If it is late or cancelled, it is left behind with a TimeoutError."""
    future, end = Future[Result](), monotonic() + seconds

    def work() -> None:
        try:
            future.set_result(job())
        except Exception as error:
            future.set_exception(error)

    if not is_cancelled():
        Thread(target=work, name="lexiscope-explaining", daemon=True).start()
    while not (future.done() or is_cancelled() or monotonic() > end):
        wait([future], 0.05)
    return future.result(0)
