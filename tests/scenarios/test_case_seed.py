"""`problem.case_seed`: a number fixes the cases, and "run" draws them from each run's seed."""

from pathlib import Path

import pandas as pd
import pytest

from lexiscope.scenarios import InputError, Run, load
from lexiscope.scenarios.loading import changed, same_problem
from lexiscope.scenarios.runs.replay import replay
from lexiscope.scenarios.studies.loading import load_study
from lexiscope.scenarios.studies.replicates import ReplicateJob, pack, run_job
from tests.scenarios.studies.helpers import run_here

SHORT = {"population": 12, "stop.generations": 2, "stop.on_solution": False, "simplification.final_steps": 20}
BY_RUN = SHORT | {"problem.case_seed": "run"}


@pytest.fixture(params=["suite", "plain", "file"])
def source(request):
    Path("cases.csv").write_text("x,y\n" + "".join(f"{x},{x * x}\n" for x in range(30)))
    return {"suite": "psb1-wallis-pi", "plain": "median-standard", "file": "cases.csv"}[request.param]


def cases(scenario):
    return scenario.problem.training.inputs.tolist(), scenario.problem.validation.inputs.tolist()


def fingerprint(scenario, **seed):
    return list(scenario.run(threads=1, **seed))[-1].fingerprint


def test_the_run_s_seed_or_a_number_draws_the_cases(source):
    def drawn(seed, case_seed):
        return cases(load(source, {"seed": seed, "problem.case_seed": case_seed}))

    assert drawn(5, "run") == drawn(6, 5) == drawn(7, 5)
    assert all(one != other for one, other in zip(drawn(5, "run"), drawn(5 + 2**40, "run"), strict=True))


def test_without_the_key_every_seed_has_the_same_cases():
    assert cases(load("median-standard", {"seed": 5})) == cases(load("median-standard"))


def test_a_seed_makes_the_same_run_however_it_is_given_and_without_the_file(source):
    scenario, wanted = load(source, BY_RUN), load(source, BY_RUN | {"seed": 5})
    packed = pack(load_study(source, BY_RUN).conditions[0].trial)
    Path("cases.csv").unlink()
    rival = changed(scenario, {"seed": 5})
    assert cases(rival) == cases(wanted) != cases(scenario)
    assert same_problem(scenario, rival)
    assert fingerprint(scenario, seed=5) == fingerprint(wanted) == run_job(ReplicateJob(packed, 5)).row["fingerprint"]


def test_a_table_in_memory_is_split_anew():
    scenario = load(pd.DataFrame({"x": range(30), "y": range(30)}), BY_RUN)
    assert cases(changed(scenario, {"seed": 5})) != cases(scenario)


def test_a_record_replays_and_a_fork_with_another_seed_keeps_its_cases(source):
    scenario = load(source, BY_RUN | {"seed": 5})
    Run(scenario, "first", 1).finish()
    first = Run.open("first", 1)
    assert replay(first) is None
    first.fork(first.frame_at(1), {"seed": 6}, "second").finish()
    second = Run.open("second", 1)
    assert replay(second) is None
    assert cases(second.scenario) == cases(second.maker_of(1)) == cases(scenario)
    assert second.scenario.settings.problem.case_seed == second.maker_of(1).settings.seed == 5


def test_a_change_of_settings_cannot_choose_other_cases():
    with pytest.raises(InputError, match=r"problem\.case_seed: a run under way"):
        changed(load("median-standard", BY_RUN), {"problem.case_seed": 9})


def test_a_study_s_folder_repeats_each_run_and_goes_on_without_the_file(source):
    run_here(source, "out", BY_RUN | {"replicates": 1})
    Path("cases.csv").unlink()
    rows = run_here("out", "out", {"replicates": 2}).rows
    again = [load(f"out@{number}") for number in (1, 2)]
    assert list(map(fingerprint, again)) == [row["fingerprint"] for row in rows]
    assert cases(again[0]) != cases(again[1])


def test_it_is_refused_where_nothing_is_drawn_or_split():
    frame = pd.DataFrame({"x": range(30), "y": range(30)})
    with pytest.raises(InputError, match=r"case_seed: this would have no effect, as problem\.validation is set"):
        load(frame, {"problem.validation": frame, "problem.case_seed": 3})
