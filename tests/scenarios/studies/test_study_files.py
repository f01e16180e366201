import re
from pathlib import Path

import pytest

from lexiscope.scenarios import InputError, library
from lexiscope.scenarios.schema.study import Effort, StudyFile
from lexiscope.scenarios.studies.loading import load_study
from lexiscope.scenarios.studies.study import Shard, replicate_seed
from tests.scenarios.studies.helpers import SMALL, write_study


def settings_of(study):
    return {condition.name: condition.trial.scenario.settings for condition in study.conditions}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "runs"),
    [
        pytest.param("psb1", 2900, marks=pytest.mark.slow),
        pytest.param("psb2", 2500, marks=pytest.mark.slow),
        ("simplification", 200),
        pytest.param("ancestor-estimates", 80, marks=pytest.mark.slow),
        ("subsampling-evaluations", 4000),
        pytest.param("subsampling-generations", 3000, marks=pytest.mark.slow),
        ("subsampling-effort", 800),
        pytest.param("subsampling-diversity", 3000, marks=pytest.mark.slow),
        pytest.param("subsampling-specialists", 12_000, marks=pytest.mark.slow),
    ],
)
def test_built_in_studies_have_the_papers_sizes(name, runs):
    assert name in [entry.name for entry in library.entries("studies")]
    assert sum(condition.replicates for condition in load_study(name).conditions) == runs


@pytest.mark.parametrize(("name", "ends"), [("evaluations", [300, 600, 1200, 3000, 6000]), ("generations", [300] * 5)])
def test_only_equal_evaluations_lengthens_subsampled_runs(name, ends):
    study = load_study(f"subsampling-{name}", problems=["Grade"], conditions=["cohort"])
    assert [settings.stop.generations for settings in settings_of(study).values()] == ends


def test_picking_keeps_names_and_positions():
    study = load_study("subsampling-evaluations", {"replicates": 7}, ["median"], ["standard", "*-10%"])
    assert [(each.name, each.position, each.replicates) for each in study.conditions] == [
        ("median/standard", 16, 7),
        ("median/down-sampled 10%", 20, 7),
        ("median/cohort 10%", 25, 7),
        ("median/reduced 10%", 30, 7),
    ]


def test_axes_are_crossed_and_an_override_replaces_one(tmp_path):
    text = 'scenario = "change-simp-1"\n[vary]\npopulation = [10, 20]\nselection.method = ["lexicase", "batch"]'
    path = write_study(tmp_path, text)
    assert list(settings_of(load_study(path)))[:2] == ["population=10 lexicase", "population=10 batch"]
    changed = settings_of(load_study(path, {"population": 30, "stop.generations": 4}))
    assert {name: (each.population, each.stop.generations) for name, each in changed.items()} == {
        "population=30 lexicase": (30, 4),
        "population=30 batch": (30, 4),
    }


def test_a_scenario_is_a_study_of_one_condition(tmp_path):
    (tmp_path / "mine.toml").write_text('population = 9\n[problem]\nname = "median"')
    assert settings_of(load_study(tmp_path / "mine.toml"))["mine"].population == 9
    assert list(settings_of(load_study("median-cohort"))) == ["median-cohort"]


def test_a_folder_of_cases_serves_each_problem(tmp_path):
    (tmp_path / "median-training.csv").write_text("input1,input2,input3,output1\n1,2,3,2\n9,7,8,8\n")
    (tmp_path / "median-validation.csv").write_text("input1,input2,input3,output1\n4,5,6,5\n")
    study = load_study("subsampling-effort", {"case_folder": tmp_path}, ["median"], ["standard"])
    assert list(study.conditions[0].trial.scenario.problem.cases.answers) == [2, 8, 5]
    with pytest.raises(InputError, match=r"grade-training\.csv"):
        load_study("subsampling-effort", {"case_folder": tmp_path}, ["grade"])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("replicates = 3", "replicate = 3", "did you mean 'replicates'"),
        ("replicates = 3", "replicates = 0", "replicates: should be greater"),
        ("population = 20", "populaton = 20", "condition standard: .*did you mean 'population'"),
        ("population = 20", "seed = 20", "study's own `seed`"),
        ("stop.generations = 12", "stop.evaluations = 5", "too few for one generation"),
        ('["25%"]', '["25%", "25%"]', "2 are named 'down-sampled 25%'"),
        ('["25%"]', "[]", "vary.sampling.rate"),
        ('["25%"]', "[25]", "did you mean 0.25"),
        ('["25%"]', str(list(range(3000))), "over the limit"),
        ('name = "standard"', 'scenario = "median-standrd"', "did you mean 'median-standard'"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_files_name_the_place_and_the_cause(tmp_path, old, new, message):
    with pytest.raises(InputError, match=f"small.toml: .*{message}"):
        load_study(write_study(tmp_path, SMALL.replace(old, new)))


def test_a_pick_that_matches_nothing_is_refused():
    with pytest.raises(InputError, match="did you mean 'SIMP-1'"):
        load_study("simplification", conditions=["simp1"])
    with pytest.raises(InputError, match="did you mean 'median'"):
        load_study("subsampling-effort", problems=["medain"])


def test_seeds_are_pinned_and_all_different():
    assert replicate_seed(1, "NO-SIMP", 1) == 7655013371
    seeds = {replicate_seed(seed, name, number) for seed in (1, 2) for name in "ab" for number in range(1, 251)}
    assert len(seeds) == 1000


@pytest.mark.parametrize("name", ["subsampling-generations", "subsampling-effort"])
@pytest.mark.parametrize("first", [0, 1])
def test_shards_cover_every_replicate_once(name, first):
    study = load_study(name, {"replicates": 8}, ["median"], ["standard", "*-10%"])
    shards = [Shard.parse(f"{number}/3") for number in range(first, first + 3)]
    for condition in study.conditions:
        parts = [shard.replicates(study, condition) for shard in shards]
        assert sorted(number for part in parts for number in part) == list(range(1, 9))
        assert sorted(map(len, parts)) == ([0, 0, 8] if study.effort else [2, 3, 3])


def test_the_manual_has_a_working_example_and_every_key(tmp_path):
    manual = (Path(__file__).parents[3] / "docs/studies.md").read_text(encoding="utf-8")
    example = manual.partition("```toml")[2].partition("```")[0]
    names = list(settings_of(load_study(write_study(tmp_path, example))))
    assert (len(names), names[3]) == (6, "down-sampled population=200 10%")
    assert all(re.search(rf"`\[*{key}\]*`", manual) for key in [*StudyFile.model_fields, *Effort.model_fields])


@pytest.mark.parametrize(
    ("scenario", "axis", "reason"),
    [
        ("median-standard", "sampling.rate = [0.1, 0.5]", 'sampling.scheme is "all"'),
        ("median-cohort", "sampling.probe_every = [1, 2]", 'sampling.scheme is "cohort"'),
        ("median-standard", "selection.size = [2, 4]", 'selection.method is "lexicase"'),
        ("change-no-simp", "simplification.steps = [1, 2]", "simplification.rate is 0"),
        ("change-no-simp", "variation.umad_rate = [0.1, 0.2]", "variation.umad is 0"),
        ("median-standard", "problem.holdout = [0.1, 0.2]", "problem.name is set"),
        ("median-standard", "problem.missing_error = [1, 2]", "problem.error is not"),
    ],
)
def test_a_varied_key_with_no_effect_is_refused(tmp_path, scenario, axis, reason):
    with pytest.raises(InputError, match=f"vary: {axis.split()[0]} changes none .*{reason}"):
        load_study(write_study(tmp_path, f'scenario = "{scenario}"\n[vary]\n{axis}'))
    with pytest.raises(InputError, match=f"{axis.split()[0]}: this would have no effect, as {reason}"):
        load_study(write_study(tmp_path, f'scenario = "{scenario}"\n[set]\n{axis.split(",")[0].replace("[", "")}'))


def test_a_varied_key_needs_an_effect_in_only_one_of_its_conditions(tmp_path):
    path = write_study(tmp_path, SMALL.replace("vary.sampling.rate", "[vary]\nsampling.rate"))
    assert len(load_study(path).conditions) == 2
    assert len(load_study(path, conditions=["standard"]).conditions) == 1
    own_list = SMALL.replace('name = "standard"', 'name = "standard"\nvary.sampling.rate = [0.1, 0.5]')
    with pytest.raises(InputError, match="changes none of its conditions: in 'standard"):
        load_study(write_study(tmp_path, own_list))
