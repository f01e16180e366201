"""The files of PSB1 and PSB2, alone and with their problem."""

import gzip
import json

import pandas as pd
import pytest

from lexiscope.engine.problems import RECIPES
from lexiscope.scenarios import InputError, Run, load
from lexiscope.scenarios.loading import notes_on


def listed(cases):
    return list(zip(cases.inputs.tolist(), cases.answers, strict=True))


def written(path, text):
    path.write_bytes(gzip.compress(text.encode()) if path.suffix == ".gz" else text.encode())
    return path


def with_problem(name, *paths):
    return load({"problem": {"name": name, "training": list(paths)}})


def test_psb1_writes_a_newline_as_backslash_n_and_psb2_does_not(tmp_path):
    text = 'input1,output1,output2\r\n,,0\r\n ,"\\n",0\n7 \\,"7\\n\\",2\r\n'
    cases = [([""], ("", 0)), ([" "], ("\n", 0)), (["7 \\"], ("7\n\\", 2))]
    assert listed(load(written(tmp_path / "replace-space-with-newline-edge.csv.gz", text)).problem.cases) == cases
    named = with_problem("psb1-replace-space-with-newline", renamed := written(tmp_path / "mine.csv", text))
    assert (listed(named.problem.training), named.problem.kinds) == (cases, ("printed", "integer"))
    assert load(renamed).problem.cases.answers[1] == ("\\n", 0) and "two characters" in notes_on(load(renamed))[-1]
    path = written(tmp_path / "middle-character-edge.csv", 'input1,output1\n"\\n","\\n"\n"05","05"\n')
    for scenario in (load(path), with_problem("psb2-middle-character", path)):
        assert listed(scenario.problem.training) == [(["\\n"], "\\n"), (["05"], "05")]
    path = written(tmp_path / "a.json", json.dumps({"input1": "\\n", "output1": "\\n", "output2": 2}))
    assert with_problem("psb1-replace-space-with-newline", path).problem.training.answers == [("\\n", 2)]


def test_the_types_come_from_the_problem_that_a_file_is_named_after(tmp_path):
    text = 'input1,output1\n"99",9\n"12",0\n'
    assert listed(load(written(tmp_path / "paired-digits-edge.csv", text)).problem.cases) == [(["99"], 9), (["12"], 0)]
    other = written(tmp_path / "paired-digits-edge.csv", text.replace("input1", "n"))
    assert load(other).problem.input_types == ("integer",)


def test_a_printed_number_is_its_text(tmp_path):
    for name, text in (
        ("a.csv", "input1,input2,input3,output1\n1,-2,-3,-2\n"),
        ("a.json", '{"input1":1,"input2":-2,"input3":-3,"output1":-2}'),
    ):
        assert with_problem("psb1-median", written(tmp_path / name, text)).problem.training.answers == ["-2"]


def test_a_printed_float_has_the_digits_that_push_prints(tmp_path):
    frame = pd.DataFrame({"input1": [0.123456789012, 1.00005], "input2": [2, -1], "output1": [2.123456789012, 5e-5]})
    lines = "\n".join(map(json.dumps, frame.to_dict("records")))
    for name, text in (("a.csv", frame.to_csv(index=False)), ("a.json", lines)):
        scenario = with_problem("psb1-number-io", written(tmp_path / name, text))
        assert scenario.problem.training.answers == ["2.123456789", "5.0E-5"]
    assert scenario.evaluate("(in1 in2 float_frominteger float_add print_float)", frame).total_errors == [0]


def test_a_problem_keeps_its_own_types_and_columns(tmp_path):
    path = written(tmp_path / "a.csv", "input1,output1\n[12],2\n")
    assert (
        load("psb2-fuel-cost", {"problem.training": path, "problem.types.input1": "vector_integer"}).reading.rows == 1
    )
    for keys in ({"problem.training": path}, {}):
        with pytest.raises(InputError, match="input1 of psb2-fuel-cost is vector_integer"):
            load("psb2-fuel-cost", keys | {"problem.types.input1": "string"})
    with pytest.raises(InputError, match=r"have 1 output.*has 2"):
        with_problem("psb2-cut-vector", path)


def test_a_problem_draws_its_usual_numbers_of_cases_from_its_two_files(tmp_path):
    edge = written(tmp_path / "fuel-cost-edge.csv", "input1,output1\n[6],0\n")
    pool = "".join(f"[{n}],{n // 3 - 2}\n" for n in range(7, 30_000))
    random = written(tmp_path / "fuel-cost-random.csv", "input1,output1\n" + pool)
    scenario = load(edge, {"problem.name": "psb2-fuel-cost", "population": 1000, "stop.generations": 0})
    problem = scenario.problem
    assert (len(problem.training), len(problem.validation), problem.inputs_of(0)) == (200, 2000, [[6]])
    assert not {*map(str, problem.training.inputs)} & {*map(str, problem.validation.inputs)}
    Run(scenario, tmp_path / "run").close()
    assert listed(load(tmp_path / "run").problem.cases) == listed(problem.cases)
    problem = load("psb2-fuel-cost", {"problem.training": edge, "problem.validation": random}).problem
    assert (len(problem.training), len(problem.validation)) == (1, 2000)


def test_a_built_in_problem_answers_typed_inputs():
    scenario = load("psb2-fuel-cost")
    for inputs in ([([12, 30],)], pd.DataFrame({"input1": [[12, 30]]})):
        assert scenario.evaluate(["3"], inputs=inputs).errors == [[7]]
    with pytest.raises(InputError, match=r"no right answer for the inputs \[\[\]\]"):
        load("psb1-vector-average").evaluate("1.0", [([],)])


@pytest.mark.slow
def test_the_published_files_agree_with_our_answers_and_with_each_other(shared):
    paths = [*(shared / "published" / "psb-typed").iterdir(), shared / "published" / "psb" / "pig-latin-edge.csv.gz"]
    for path in sorted(paths):
        stem = path.name.rpartition("-")[0]
        name = next(name for name in (f"psb1-{stem}", f"psb2-{stem}") if name in RECIPES)
        if stem == "number-io":
            with pytest.raises(InputError, match="no cases"):
                load(path)
            continue
        problem = with_problem(name, path).problem
        for inputs, answer in (cases := listed(problem.training)):
            expected = problem.answer(*inputs)
            assert answer == (pytest.approx(expected, abs=1e-6) if problem.kind == "float" else expected), path
        alone = load({"problem": {"training": path.with_name(path.name.replace(".json", ".csv")), "holdout": 0}})
        assert listed(alone.problem.training) == cases, path
