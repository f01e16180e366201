"""The survival of a lone specialist, after Ferguson et al. (2020), Eqs. 1.1 to 1.3."""

import numpy as np

from ..arrays import Ints


def specialist_survival(population: float, cases: float, divisor: float) -> dict[str, float]:
    """One specialist passes only one case, and everybody else passes all the others. The rate is 1 ÷ divisor."""
    missed = max(1 - divisor / cases, 0.0)
    return {
        "all": 1 - (1 - 1 / cases) ** population,
        "down-sampled": (1 - missed**population) / divisor,
        "cohort": 1.0 if population <= divisor else (1 - missed ** (population / divisor)) / divisor,
    }


def specialist_matrix(population: int, cases: int, pass_rate: float, rng: np.random.Generator) -> Ints:
    """The paper's test population. Program 0 alone passes case 0, and the rest pass other cases at `pass_rate`."""
    errors = (rng.random((population, cases)) >= pass_rate).astype(np.int64)
    errors[0], errors[:, 0] = 1, 1
    errors[0, 0] = 0
    return errors
