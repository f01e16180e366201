import json
from concurrent.futures import Future
from functools import partial

import pytest

from lexiscope.scenarios import InputError, load, plugins
from lexiscope.scenarios.reports.report import make_report
from lexiscope.scenarios.studies.pools import local_pool
from lexiscope.scenarios.studies.study import Shard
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
    """Runs the small study into `out`, with a value for the plugin's constant. Its content hashes are then dropped."""
    path = write_study(tmp_path)

    def study(constant, overrides, text=PLUGIN, **options):
        (tmp_path / "k.py").write_text(text.format(constant))
        plugins.load_plugin(tmp_path / "k.py")
        progress = run_here(path, tmp_path / "out", overrides, **options)
        drop_content_hashes(tmp_path / "out")
        return progress

    return study


def drop_content_hashes(folder):
    manifest = json.loads((folder / "study.json").read_text())
    for condition in manifest["conditions"].values():
        for plugin in condition["plugins"].values():
            plugin.pop("content_hash", None)
    (folder / "study.json").write_text(json.dumps(manifest))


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


@pytest.mark.parametrize(
    "parts",
    [
        [{"shard": Shard(1, 2)}, {"shard": Shard(2, 2)}],
        [{"conditions": ["standard"]}, {"conditions": ["down-sampled"]}],
    ],
)
def test_parts_made_with_another_constant_are_not_merged(tmp_path, parts):
    path = write_study(tmp_path)
    for name, constant, part in (("first", 1, parts[0]), ("same", 1, parts[1]), ("other", 3, parts[1])):
        (tmp_path / "k.py").write_text(f"# {name}" + PLUGIN.format(constant))
        plugins.load_plugin(tmp_path / "k.py")
        run_here(path, tmp_path / name, OWN, **part)
    assert make_report([tmp_path / "first", tmp_path / "same"]).tables()["conditions"]["runs"].sum() == 4
    with pytest.raises(InputError, match="something that it uses, was changed"):
        make_report([tmp_path / "first", tmp_path / "other"])
    with pytest.raises(InputError, match="something that it uses, was changed"):
        run_here(path, tmp_path / "first", OWN)


def among_first(errors, count, rng, rows):
    return rng.integers(rows, size=count)


def test_conditions_may_vary_a_function_s_arguments(tmp_path):
    methods = [partial(among_first, rows=rows) for rows in (2, 3)]
    keys = {"replicates": 1, "vary": {"selection.method": methods}}
    rows = run_here(write_study(tmp_path), tmp_path / "out", keys, ["standard"]).rows
    assert len({row["method"] for row in rows}) == 2
    for number, most in ((1, 2), (2, 3)):
        assert next(load(f"{tmp_path}/out@{number}").run()).selections.max() == most - 1


def test_a_study_that_knows_a_partial_only_by_its_type_goes_on(tmp_path):
    path, out, method = write_study(tmp_path), tmp_path / "out", partial(among_first, rows=5)
    plugins.selection_method(method)
    run_here(path, out, {"selection.method": "partial", "replicates": 1})
    drop_content_hashes(out)
    plugins._registered.clear()
    rows = run_here(path, out, {"selection.method": method, "replicates": 2}).rows
    assert [row["method"] for row in rows] == ["partial"] * 4
    with pytest.raises(InputError, match="a plugin may have changed"):
        run_here(path, out, {"selection.method": partial(among_first, rows=6), "replicates": 3})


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
