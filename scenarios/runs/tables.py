"""Parts of a run as tidy DataFrames: a row for each observation, and a column for each variable."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from ...engine.columns import column_name
from ...engine.evaluation import totals
from ...engine.kernels.arrays import Array, Floats
from ...engine.measures.monitor import Frame
from ...engine.population import Population
from ..scenario import Scenario
from .ancestry import Ancestor
from .summary import all_errors


def programs_table(scenario: Scenario, frame: Frame) -> pd.DataFrame:
    generation, brood = frame.generation, frame.generation.brood
    first, second = (pd.Series(column, dtype="Int64").mask(column < 0) for column in brood.parents.T)
    return pd.DataFrame(
        {
            "generation": generation.number,
            "id": np.arange(len(generation.programs)),
            "operator": pd.Series(brood.origins).map(brood.operator_names),
            "parent": first,
            "second_parent": second,
            "children": generation.children,
        }
        | _described(scenario, generation.programs, all_errors(scenario, generation, frame.errors))
    )


def lineage_table(scenario: Scenario, line: Sequence[Ancestor]) -> pd.DataFrame:
    programs = Population.of([it.program for it in line])
    who = pd.DataFrame(
        [(it.generation, it.index, it.operator) for it in line], columns=["generation", "id", "operator"]
    )
    return who.assign(
        **_described(scenario, programs, scenario.evaluator.errors(programs, scenario.problem.training_cases))
    )


def _described(scenario: Scenario, programs: Population, errors: Floats) -> dict[str, Array]:
    return {
        "size": scenario.language.sizes(programs),
        "total_error": totals(errors),
        "cases_passed": scenario.problem.passes(errors).sum(axis=1),
        "program": np.array([scenario.language.text(programs[row]) for row in range(len(programs))], object),
    }


def errors_table(scenario: Scenario, frames: Iterable[Frame]) -> pd.DataFrame:
    problem, parts = scenario.problem, []
    columns = np.arange(len(problem.training) * problem.width)
    cases, names = columns // problem.width, [column_name(column, problem.width) for column in columns.tolist()]
    for frame in frames:
        generation = frame.generation
        errors = all_errors(scenario, generation, frame.errors)
        figures = {
            "sampled": np.isin(cases, np.concatenate([group.cases for group in generation.groups])),
            "best_error": errors.min(axis=0),
            "median_error": np.median(errors, axis=0),
            "mean_error": errors.mean(axis=0),
            "pass_share": (errors <= problem.tolerance).mean(axis=0),
        }
        parts.append(pd.DataFrame({"generation": generation.number, "case": cases, "column": names} | figures))
    return pd.concat(parts, ignore_index=True)
