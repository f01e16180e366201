"""Regression and classification as scikit-learn estimators."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from ..engine.errors import InputError
from ..engine.evaluation import Evaluator
from ..engine.kernels.arrays import Array
from .arguments import as_overrides, flattened
from .cases.new_inputs import new_inputs
from .cases.roles import numbered_names
from .loading import load
from .predicting import outputs_for
from .runs.run import Run

try:
    from joblib import effective_n_jobs
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, check_random_state, validate_data
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "the estimators need scikit-learn; install Lexiscope with its extra `sklearn`", name=error.name
    ) from error
from .schema.common import NO_MEASURES

__all__ = ["Classifier", "Regressor"]


class _Estimator(BaseEstimator):
    _task: ClassVar[str]

    def __init__(
        self,
        *,
        random_state: int | np.random.RandomState | None = None,
        population: int | None = None,
        generations: int | None = None,
        language: str = "push",
        n_jobs: int | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        self.random_state = random_state
        self.population = population
        self.generations = generations
        self.language = language
        self.n_jobs = n_jobs
        self.settings = settings

    def _evolve(self, inputs: Array, answers: Array) -> Self:
        *names, output = numbered_names(inputs.shape[1], 1)
        cases = pd.DataFrame(inputs, columns=names).assign(**{output: answers})
        scenario = load(cases, self._overrides())
        summary = Run(scenario, threads=effective_n_jobs(self.n_jobs)).finish()
        self.program_: str = summary["best"]["program"]
        self.simplified_: str = summary["simplified"]["program"]
        self.front_: list[dict[str, Any]] = summary["front"]
        self.n_generations_: int = summary["generation"]
        # A program reads raw inputs, so running it takes only the problem's types, and none of its rows.
        problem, self._users = scenario.problem, scenario.language.users
        self._settings, self._problem = (
            scenario.settings,
            replace(problem, training=problem.training.take(np.arange(1))),
        )
        return self

    def _overrides(self) -> dict[str, Any]:
        state = self.random_state
        own = {
            "seed": state if isinstance(state, Integral) else check_random_state(state).randint(2**31 - 1),
            "population": self.population,
            "stop.generations": self.generations,
            "program.language": self.language,
            "problem.task": self._task,
            "problem.holdout": 0,
        }
        own, given = {key: it for key, it in own.items() if it is not None}, flattened(as_overrides(self.settings))
        for key in given:
            if key in own or (key.startswith("problem.") and key != "problem.tolerance"):
                raise InputError(f"settings: {key} follows from the estimator's other parameters and from its data")
        return NO_MEASURES | own | given  # measures would take time, and nobody sees them

    def _outputs(self, X: Any) -> list[Any]:
        check_is_fitted(self)
        inputs = new_inputs(self._problem, (), validate_data(self, X, reset=False, dtype=np.float64))
        language, _ = self._settings.build_language(self._problem, self._users)
        return outputs_for(Evaluator(self._problem, language), language.parse(self.program_), inputs.blocks)


class Regressor(RegressorMixin, _Estimator):
    """Evolves a program that gives a number, on all the rows that `fit` is given.

    `population` and `generations` are Lexiscope's defaults if None, `n_jobs` counts threads, and `settings` has any
    other dotted keys. After `fit`, `program_` is the text of the program that `predict` runs, `simplified_` its
    simplified form, and `front_` lists the programs that no other beat on both error and size.
    """

    _task = "regression"

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        return self._evolve(X, y.astype(np.float64))

    def predict(self, X: Any) -> Array:
        return np.array(self._outputs(X), np.float64)


class Classifier(ClassifierMixin, _Estimator):
    """Like `Regressor`, for classes. Its programs give a class as its place in `classes_`."""

    _task = "classification"

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        self.classes_, places = np.unique(y, return_inverse=True)
        return self._evolve(X, places)

    def predict(self, X: Any) -> Array:
        places = self._outputs(X)
        return np.asarray(self.classes_[places])
