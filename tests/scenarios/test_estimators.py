import importlib
import pickle
import sys
from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from lexiscope.scenarios import InputError
from lexiscope.scenarios.estimators import Classifier, Regressor

QUICK = {"simplification.final_steps": 5}
SMALL = {"population": 40, "generations": 3, "random_state": 0, "settings": QUICK}
X = np.random.default_rng(0).uniform(-2, 2, (60, 2))
Y = 3 * X[:, 0] - X[:, 1] + np.random.default_rng(1).normal(0, 0.1, 60)
LANGUAGES = ["push", "linear"]


def test_a_regressor_fits_all_the_rows_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = pd.DataFrame(X, columns=["id", "target"])  # names mean nothing here
    model = Regressor(**SMALL).fit(frame, Y)
    assert model.score(frame, Y) > 0.99
    assert model.front_[-1]["validation_error"] is None
    assert model.front_[0]["size"] < model.front_[-1]["size"]
    assert list(model.feature_names_in_) == ["id", "target"]
    assert "in1" in model.simplified_
    assert not list(tmp_path.iterdir())


def test_the_seed_fixes_the_fit_and_threads_do_not():
    changes = ({}, {"n_jobs": 2}, {"random_state": 1})
    first, same, other = (Regressor(**SMALL | it).fit(X, Y).front_ for it in changes)
    assert first == same != other


@pytest.mark.parametrize("classes", [["NA", "a", "A."], [-1, 10**15, 7], [True, False]])
def test_any_classes_come_back(classes):
    answers = np.array(classes)[((X[:, 0] + 2) / 4 * len(classes)).astype(int)]
    outputs = Classifier(**SMALL).fit(X, answers).predict(X)
    assert outputs.dtype == answers.dtype
    assert (outputs == answers).mean() > 0.9


def test_a_pickle_holds_no_training_set():
    inputs = np.tile(X, (20, 1))
    model = Regressor(**SMALL).fit(inputs, np.tile(Y, 20))
    assert len(stored := pickle.dumps(model)) < inputs.nbytes / 2
    assert (pickle.loads(stored).predict(X) == model.predict(X)).all()


def test_in_a_pipeline_with_cross_validation():
    assert cross_val_score(make_pipeline(StandardScaler(), Classifier(**SMALL)), X, Y > 0, cv=2).min() > 0.8


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "scale", [pytest.param(1e-300, marks=pytest.mark.slow), 1, pytest.param(1e300, marks=pytest.mark.slow)]
)
def test_finite_inputs_give_finite_outputs(language, scale):
    extremes = np.array(list(product([sys.float_info.max, 1e300, 1, 1e-300, 0, -1e300], repeat=2)))
    model = Regressor(**SMALL, language=language).fit(X * scale, Y * scale)
    assert np.isfinite(model.predict(extremes)).all()
    assert np.corrcoef(model.predict(X * scale) / scale, Y)[0, 1] > 0.9
    classifier = Classifier(**SMALL, language=language).fit(X * scale, np.digitize(Y, [-2, 2]))
    assert {*classifier.predict(extremes)} <= {0, 1, 2}


def test_settings_reach_the_run_unless_a_parameter_has_them():
    assert Regressor(population=10, settings={"stop.generations": 2}).fit(X, Y).n_generations_ == 2
    for key in ("seed", "problem.holdout", "speed"):
        with pytest.raises(InputError, match=key):
            Regressor(random_state=0, settings={key: 1}).fit(X, Y)


def test_without_scikit_learn_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.base", None)
    monkeypatch.delitem(sys.modules, "lexiscope.scenarios.estimators")
    with pytest.raises(ModuleNotFoundError, match="extra `sklearn`"):
        importlib.import_module("lexiscope.scenarios.estimators")


@pytest.mark.parametrize("kind", [Regressor, Classifier])
def test_the_checks_of_the_interface_pass(kind):
    check_estimator(kind(population=10, generations=0, settings=QUICK), legacy=False)


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("kind", [Regressor, Classifier])
def test_all_the_checks_pass(kind, language, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # without it, one check is skipped
    check_estimator(kind(population=100, generations=10, language=language))
