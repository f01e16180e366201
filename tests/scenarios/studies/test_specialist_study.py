import numpy as np
import pytest

from lexiscope.engine.selection.probabilities.chances import chances
from lexiscope.engine.selection.probabilities.specialist import exact_survival, specialist_matrix, specialist_survival
from lexiscope.engine.selection.sampling import Sampling
from lexiscope.scenarios import InputError
from lexiscope.scenarios.records.study_folder import study_row
from lexiscope.scenarios.studies.loading import load_study
from tests.scenarios.studies.helpers import rows_of, run_here

SCHEMES = ("all", "down-sampled", "cohort")


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize(
    "shape", [(6, 6, 0.3, 0.5), (7, 5, 0.2, 0.34), (8, 8, 0.6, 0.25), (4, 4, 0, 0.5), (1, 1, 1, 1)]
)
def test_the_count_of_contested_cases_gives_what_enumeration_does(scheme, shape):
    population, cases, pass_rate, rate = shape
    errors, sampling = specialist_matrix(population, cases, pass_rate, np.random.default_rng(1)), Sampling(scheme, rate)
    enumerated = chances(errors, sampling=sampling)
    assert enumerated.exact
    assert exact_survival(errors, sampling) == pytest.approx(enumerated.survival[0], abs=1e-12)


@pytest.mark.parametrize(("population", "divisor"), [(10, 10), (20, 10), (100, 2)])
def test_the_worst_case_follows_the_equations(population, divisor):
    errors = specialist_matrix(population, 20, 1, np.random.default_rng(0))
    survival = {scheme: exact_survival(errors, Sampling(scheme, 1 / divisor)) for scheme in SCHEMES}
    assert survival == pytest.approx(specialist_survival(population, 20, divisor))


def test_a_row_opens_as_its_matrix(tmp_path):
    overrides = {"replicates": 2, "population": 10, "cases": 10, "rate": 0.5, "pass_rate": 0.2}
    run_here("subsampling-specialists", tmp_path, overrides)
    rows, found = rows_of(tmp_path), study_row(f"{tmp_path}@2")
    assert found.is_matrix
    assert rows[0]["survival_cohort"] != rows[1]["survival_cohort"]
    expected = exact_survival(found.matrix().errors, Sampling("cohort", 0.5))
    assert float(rows[1]["survival_cohort"]) == pytest.approx(expected)


def test_more_cohorts_than_programs_are_refused():
    with pytest.raises(InputError, match="10 cohorts"):
        load_study("subsampling-specialists", {"population": 5})
