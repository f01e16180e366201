"""Case files as regressions and classifications."""

import numpy as np
import pandas as pd
import pytest

from lexiscope.scenarios import InputError, load
from lexiscope.scenarios.loading import notes_on
from lexiscope.scenarios.records.writer import self_contained

TOWNS = "x,town,y\n0.5,a,1.5\n1.5,b,2\n2.5, a,3\n3.5,b,4\n"
IDS = "x,who,y\n0.5,ann,1.5\n1.5,bob,2\n2.5,cy,3\n"


@pytest.fixture
def loaded(tmp_path):
    def loaded(text, name="cases.csv", **keys):
        (tmp_path / name).write_text(text)
        return load(tmp_path / name, {"problem": keys})

    return loaded


def table(rows, header="x,y"):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


def rows_of(cases):
    return list(zip(cases.inputs.tolist(), cases.answers, strict=True))


@pytest.mark.parametrize(
    ("text", "stated", "expected"),
    [
        ("x,y\n1,2\n2,4\n", None, "exact integer integer"),
        ("x,y\n1.0,2.0\n2.0,4.0\n", None, "exact integer integer"),
        ("x,y\n1,2\n2,4\n", "regression", "regression float float"),
        ("x,y\n1,2\n2,4\n", "classification", "classification float label"),
        ("x,y\n1,2.5\n2,4\n", None, "regression float float"),
        ("x,y\n1,2.5\n2,4\n", "exact", "exact integer float"),
        (table((n + 0.5, n) for n in range(10)), None, "classification float label"),
        (table((n + 0.5, n) for n in range(11)), None, "regression float float"),
        ("x,n,b,y\n0.5,1,true,yes\n1.5,2,false,no\n", None, "classification float float boolean label"),
        ("x,y\n0.5,true\n1.5,false\n", None, "classification float boolean"),
        (TOWNS, None, "regression float string float"),
        (IDS, "exact", "exact float string float"),
        ("w,y\nab,0.5\ncd,1.5\n", None, "exact string float"),
        ("x,v,y\n0.5,[1 2],1.5\n", None, "exact float vector_integer float"),
        ("x,out1,out2\n0.5,1.5,2.5\n", None, "exact float float float"),
    ],
)
def test_the_columns_settle_the_task_unless_it_is_stated(loaded, text, stated, expected):
    scenario = loaded(text, task=stated)
    problem = scenario.problem
    assert " ".join([problem.task, *problem.input_types, *problem.kinds]) == expected
    assert scenario.reading.document()["task"] == problem.task
    is_named = f"The task is taken to be {problem.task}; problem.task sets another." in notes_on(scenario)
    assert is_named == (problem.is_fitted and not stated)


@pytest.mark.parametrize(
    ("text", "keys", "message"),
    [
        (IDS, {}, "column 'who' holds ids or free text.*problem.input_columns"),
        (TOWNS + "4.5,NA,5\n5.5,a,5\n", {}, "line 6, column 'town': 'NA' stands for a missing value"),
        (TOWNS + "4.5,,5\n5.5,a,5\n", {}, "line 6, column 'town': the cell is empty"),
        (TOWNS + "4.5,A,5\n5.5,a,5\n", {}, "line 6, column 'town': 'A' may stand for 'a'"),
        (TOWNS + "?,a,5\n", {}, r"line 6, column 'x': '\?' stands for a missing value"),
        (TOWNS + "4.5,a,\n", {}, "line 6, column 'y': the cell is empty"),
        (TOWNS + "oops,a,5\n", {}, "line 6, column 'x': 'oops' is not a number"),
        (TOWNS + "1e999,a,5\n", {}, "line 6, column 'x': '1e999' is too large"),
        ("x,y\n0.5,1\n1,2\n2,many\n", {"task": "classification"}, "line 4, column 'y': 'many' is not a number"),
        (table((n, n) for n in range(101)), {"task": "classification"}, "over the limit of 100 labels"),
        ("x,y\n0.5,yes\n1,no\n", {"task": "regression"}, "problem.task: regression does not suit the label output"),
        ("v,y\n[1 2],1\n", {"task": "regression"}, "problem.task: .* vector_integer input in column 'v'"),
        ("x,out1,out2\n1,2,3\n", {"task": "regression"}, "problem.task: a regression has one output"),
        (TOWNS, {"error": "match"}, "problem.error: a regression is always scored by difference"),
        ("x,y\n0.5,1\n", {"missing_error": 3}, "problem.missing_error: this would have no effect"),
    ],
)
def test_what_cannot_be_fitted_is_refused_with_its_cause(loaded, text, keys, message):
    with pytest.raises(InputError, match=message):
        loaded(text, **keys)


@pytest.mark.parametrize(
    "override", [{"program.terms": 3}, {"simplification.tolerance": 0.1}, {"problem.task": "regression"}]
)
def test_an_exact_problem_refuses_the_keys_of_a_fit(override):
    with pytest.raises(InputError, match=f"{next(iter(override))}: .*exact"):
        load("parity", override)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("x,y\n1,2\n1,3\n", 'set problem.task = "regression" or "classification".'),
        ("x,y\n1,yes\n1,no\n", 'set problem.task = "classification".'),
        (
            table((n + 0.0, n * 2.0) for n in range(30)),
            'measurements; to come as near as possible, set problem.task = "regression".',
        ),
        (table((n, n * 2) for n in range(30)), ""),
    ],
)
def test_a_fit_is_suggested_where_an_exact_answer_is_unlikely(loaded, text, advice):
    assert [note.endswith(advice) for note in notes_on(loaded(text)) if "task" in note] == [True] * bool(advice)
    assert not [note for note in notes_on(loaded(text, task="exact")) if "task" in note]


def test_classes_that_are_numbers_keep_their_text_and_numeric_order(loaded):
    problem = loaded("x,y\n0.5,10\n1,2\n2,-1\n3,2.0\n", holdout=0).problem
    assert (problem.labels, problem.training.answers) == (("-1", "2", "10"), ["10", "2", "-1", "2"])


@pytest.mark.parametrize("scale", [1e-30, 1.0, 1e40])
def test_errors_follow_the_scale_of_the_training_rows_alone(scale):
    frame = pd.DataFrame({"x": np.array([0.5, 1.5]) * scale, "y": np.array([1.5, 5.5]) * scale})
    scenario = load(frame, {"problem.validation": frame * 1000})
    assert rows_of(scenario.problem.training) == [([x], y) for x, y in frame.to_numpy().tolist()]
    assert scenario.problem.tolerance / scale == pytest.approx(2e-8, abs=0, rel=1e-6)
    assert scenario.problem.error[0].missing / scale == pytest.approx(5.5e6)


@pytest.mark.parametrize("seed", range(5))
def test_the_split_keeps_repeats_together_and_trains_on_every_class(loaded, seed):
    rows = [(n % 50 + 0.5, n % 2) for n in range(2000)] + [(99.5, 7), (98.5, 8), (97.5, 9)]
    problem = loaded(table(rows), case_seed=seed, holdout=0.4).problem
    trained, held_out = (set(cases.inputs[:, 0]) for cases in (problem.training, problem.validation))
    assert set(problem.training.answers) == {"0", "1", "7", "8", "9"}
    assert len(problem.training) == 1000
    assert len(problem.validation) == 40 * len(held_out) == 800
    assert len(trained - held_out) == len(trained) == 33


@pytest.mark.parametrize(
    ("text", "task"),
    [
        (TOWNS + "1e-30,a,1e40\n0.30000000000000004,b,-7e300\n", None),
        ("x,y\n1,10\n2,2\n3,10\n4,2\n5,2\n", "classification"),
        ("x,y\n1,10\n2,2\n3,10\n4,2\n5,2\n", "regression"),
        ("x,y\n0.5,true\n1,false\n", None),
        ("x,y\n0.5,1.5\n1,2\n", "exact"),
    ],
)
def test_a_stored_copy_is_the_same_problem(loaded, tmp_path, text, task):
    scenario = loaded(text, task=task)
    document, copies = self_contained(scenario, lambda key, _: str(tmp_path / f"run-{key}.jsonl"))
    for path, lines in copies.items():
        (tmp_path / path).write_text(lines)
    if task == "exact":
        del document["problem"]["task"]  # as in a record from before there were tasks
    first, again = scenario.problem, (stored := load(document)).problem
    for name in ("task", "labels", "error", "tolerance", "input_types", "kind"):
        assert getattr(again, name) == getattr(first, name)
    assert repr(rows_of(again.training) + rows_of(again.validation)) == repr(rows_of(first.cases))
    assert not [note for note in notes_on(stored) if "no effect" in note]


def test_a_point_is_decimal_among_tabs_only_if_no_cell_contradicts_it(loaded):
    text = "x\ty\n1.234\t0.5\n2.5\t1.5\n"
    assert loaded(text, "cases.tsv", holdout=0).problem.training.inputs[0, 0] == 1.234
    for other in ("0,5", "1.234.567"):
        with pytest.raises(InputError, match="thousands or decimals"):
            loaded(f"{text}{other}\t1\n", "cases.tsv")


def test_the_files_of_pmlb_load_as_downloaded(shared):
    scenarios = {path.name.split(".")[0]: load(path) for path in (shared / "published" / "pmlb").glob("*.gz")}
    others = {name: it.problem.task for name, it in scenarios.items() if it.problem.task != "regression"}
    exact = ["1027_ESL", "230_machine_cpu", "car_evaluation", "mux6"]
    assert len(scenarios) == 12
    assert others == dict.fromkeys(exact, "exact") | dict.fromkeys(["iris", "wine_recognition"], "classification")
    assert all("set problem.task" in notes_on(scenarios[name])[-1] for name in exact[:3])
