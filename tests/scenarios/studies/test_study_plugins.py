from concurrent.futures import Future

import pytest

from lexiscope.scenarios import InputError, load, plugins
from lexiscope.scenarios.studies.pools import local_pool
from tests.scenarios.studies.helpers import here, rows_of, run_here, write_study

PLUGIN = """
from lexiscope.scenarios import error_function, sampling_scheme

K = {}

@error_function
def powr(output, expected):
    return 1e9 if output is None else abs(output - expected) ** K

@sampling_scheme
def late(generation, cases, rate, rng):
    return range(cases) if generation < 12 else range(K, cases)
"""
OWN = {"problem.error": "powr", "replicates": 2}
EFFORT = {"effort.first_budget": 240, "stop.generations": 40}


@pytest.fixture
def study(tmp_path):
    """Runs the small study into `out`, with a value for the plugin's constant."""
    path = write_study(tmp_path)

    def study(constant, overrides, text=PLUGIN, **options):
        (tmp_path / "k.py").write_text(text.format(constant))
        plugins.load_plugin(tmp_path / "k.py")
        return run_here(path, tmp_path / "out", overrides, **options)

    return study


def files_of(folder):
    return {file: file.read_bytes() for file in folder.rglob("[!.]*") if file.is_file()}


@pytest.mark.parametrize("keys", [OWN, OWN | EFFORT], ids=["plain", "effort"])
def test_a_study_grows_only_with_the_same_function(study, tmp_path, keys):
    study(1, keys)
    before = files_of(tmp_path / "out")
    with pytest.raises(InputError, match="does not come out as recorded; a plugin may have changed"):
        study(3, keys | {"replicates": 3})
    assert files_of(tmp_path / "out") == before
    assert len(study(1, keys | {"replicates": 3}).rows) == 6


def test_a_change_that_only_long_runs_meet_is_noticed(study):
    keys = {"sampling.scheme": "late", "replicates": 5}
    assert {row["last_generation"] == 12 for row in study(1, keys, conditions=["standard"]).rows} == {True, False}
    with pytest.raises(InputError, match="a plugin may have changed"):
        study(3, keys | {"replicates": 6}, conditions=["standard"])


def test_a_new_condition_needs_the_same_function_too(study):
    study(1, OWN, conditions=["standard"])
    with pytest.raises(InputError, match="of standard does not come out as recorded"):
        study(3, OWN, conditions=["down-sampled"])
    assert len(study(1, OWN, conditions=["down-sampled"]).rows) == 4


def test_one_run_is_repeated_for_each_condition_that_grows_and_that_can_be_stopped(study):
    jobs = []
    for replicates in (2, 2, 3):
        study(1, OWN | {"replicates": replicates}, submit=lambda job: jobs.append(job) or here(job))
    assert len(jobs) == 6 + 2
    assert not study(1, OWN | {"replicates": 4}, submit=lambda job: Future(), go_on=lambda _: False).finished


def test_a_row_opens_only_with_the_same_function(study, tmp_path):
    study(1, OWN)
    *_, last = load(f"{tmp_path}/out@1").run()
    assert last.fingerprint == rows_of(tmp_path / "out")[0]["fingerprint"]
    assert load(f"{tmp_path}/out@1", {"population": 9}).settings.population == 9
    study(3, OWN)
    with pytest.raises(InputError, match="replicate 1 of standard does not come out as recorded"):
        load(f"{tmp_path}/out@1")


def test_a_function_that_failed_in_every_run_can_be_mended(study):
    assert len(study(1, OWN, PLUGIN.replace("** K", "** K / 0")).failures) == 4
    assert len(study(1, OWN).rows) == 4


def test_files_beside_a_plugin_reach_the_workers_and_no_other_plugin(study, tmp_path):
    text = "import helper\nfrom parts.power import raised\n" + PLUGIN.replace(
        "abs(output - expected) ** K", "raised(helper.gap(output, expected))"
    )
    for folder, power in ((tmp_path / "other", "1 / 0"), (tmp_path, "2")):
        (folder / "parts").mkdir(parents=True)
        (folder / "helper.py").write_text("def gap(a, b): return abs(a - b)")
        (folder / "parts/power.py").write_text(f"def raised(x): return x ** ({power})")
        (folder / "k.py").write_text(text.format(1))
        plugins.load_plugin(folder / "k.py")
    with local_pool(1) as submit:
        progress = study(1, OWN, text, submit=submit)
    assert (progress.failures, len(progress.rows)) == ([], 4)
