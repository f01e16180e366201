"""A run's DataFrames."""

import numpy as np
import pytest

from lexiscope.scenarios import InputError, Run, load


def test_the_tables_agree_with_the_programs_run_afresh(recorded):
    folder, frames = recorded("median-down-sampled")
    run, generation = Run.open(folder, threads=1), frames[7].generation
    programs = run.programs_table(7)
    results = run.scenario.evaluate(list(programs["program"]))
    errors = np.array(results.errors)
    assert (list(programs["size"]), list(programs["total_error"])) == (results.sizes, results.total_errors)
    assert list(programs["cases_passed"]) == list((errors == 0).sum(axis=1))
    assert list(programs["children"]) == list(generation.children)
    assert run.programs_table(0)[["parent", "second_parent"]].isna().all(axis=None)

    every = run.errors_table()
    own = every[every["generation"] == 7]
    assert len(every) == 13 * errors.shape[1] and own.reset_index(drop=True).equals(run.errors_table(7))
    assert list(own["best_error"]) == list(errors.min(axis=0))
    assert list(own["pass_share"]) == list((errors == 0).mean(axis=0))
    assert set(own["case"][own["sampled"]]) == set(generation.groups[0].cases)

    lineage = run.lineage_table()
    assert list(lineage["generation"]) == list(range(13))
    assert lineage["total_error"].iloc[-1] == run.summary()["best"]["total_error"]
    member = programs.loc[lineage["id"][7]]
    assert list(member[lineage.columns]) == list(lineage.loc[7]) and member["parent"] == lineage["id"][6]


def test_what_is_not_there_is_refused():
    run = Run(load("median-cohort", {"population": 20}), threads=1)
    with pytest.raises(InputError, match="no generation yet"):
        run.errors_table()
    run.advance()
    with pytest.raises(InputError, match="no program 20"):
        run.lineage_table(id=20)
    with pytest.raises(InputError, match="no generation 3"):
        run.programs_table(3)
    with pytest.raises(InputError, match="at least one"):
        run.errors_table([])
