"""Users' measures."""

import gzip

import numpy as np
import pandas as pd
import pytest

from lexiscope.scenarios import InputError, Run, load, measure, plugins
from lexiscope.scenarios.runs.replay import replay
from tests.scenarios.studies.helpers import rows_of, run_here, write_study

SMALL = {"population": 16, "stop.generations": 3, "measures.specialists": False, "simplification.final_steps": 0}


def longest(generation, times: int = 1):
    return generation.sizes.max() * times


def running(generation, context):
    context.state["seen"] = context.state.get("seen", 0) + len(generation.programs)
    late = {"late": -0.5} if generation.number == 2 else {}
    return {"seen": context.state["seen"], "nodes": len(context.tree.nodes), "never": np.nan} | late


def counting(errors, count, rng, context):
    context.state["calls"] = context.state.get("calls", 0) + 1
    return [context.state["calls"] % len(errors)] * count


def test_figures_are_columns_of_the_record_through_a_resume(tmp_path):
    keys = SMALL | {"measures.extra": [longest, running], "measures.times": 2, "measures.phylogeny": False}
    whole = Run(load("change-no-simp", keys), threads=1)
    whole.finish()
    Run(load("change-no-simp", keys | {"stop.generations": 1}), tmp_path, 1).finish()
    Run.open(tmp_path, 1, {"stop.generations": 3}).finish()
    table, plain = pd.read_csv(tmp_path / "generations.csv"), list(load("change-no-simp", SMALL).run(threads=1))
    assert table["fingerprint"].tolist() == [generation.fingerprint for generation in plain]
    assert table["longest"].tolist() == [2 * generation.sizes.max() for generation in plain]
    assert (table["seen"].tolist(), table["late"].fillna(0).tolist()) == ([16, 32, 48, 64], [0, 0, -0.5, 0])
    assert table["nodes"].tolist() == whole.series.column("nodes").tolist()
    assert "never" not in table and table["taxa"].isna().all()
    assert replay(Run.open(tmp_path, 1)) is None
    plugins._registered.clear()
    assert Run.open(tmp_path, 1).series.table()["seen"].tolist() == [16, 32, 48, 64]


def test_a_measure_reads_the_search_s_state_and_cannot_change_it():
    def meddling(generation, context):
        context.state["calls"] += 10
        return context.state["calls"]

    keys = SMALL | {"selection.method": counting}
    run = Run(load("change-no-simp", keys | {"measures.extra": meddling}), threads=1)
    *_, last = load("change-no-simp", keys).run(threads=1)
    assert run.finish()["fingerprint"] == last.fingerprint
    assert run.series.column("meddling").tolist() == [11, 12, 13, 14]


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda generation: "long", "must return a number or a dictionary"),
        (lambda generation: {"a": [1]}, "must return a number or a dictionary"),
        (lambda generation: {"=1+1": 1}, "a name is a letter"),
        (lambda generation: {"MeanSize": 1}, "there is one of that name already"),
        (lambda generation: {"solved": 1}, "there is one of that name already"),
        (lambda generation: generation.offspring.genomes.codes.sort(), r"line \d+: ValueError: .*read-only"),
    ],
)
def test_a_faulty_measure_is_named_with_its_line(function, message):
    with pytest.raises(InputError, match=rf"measures\.extra: .* in test_plugin_measures\.py.*{message}"):
        Run(load("change-no-simp", SMALL | {"measures.extra": [function]}), threads=1).advance()


def test_its_keys_are_checked():
    measure(longest)
    with pytest.raises(InputError, match=r"measures\.extra.*did you mean 'longest'"):
        load("change-no-simp", {"measures.extra": ["longset"]})
    with pytest.raises(InputError, match=r'measures\.times: .* measures\.extra does not name "longest"'):
        load("change-no-simp", {"measures.times": 2})


def test_a_study_has_the_last_values_and_every_generation_s(tmp_path):
    measure(running)
    keys = {"replicates": 1, "stop.generations": 3, "stop.on_solution": False, "measures.extra": ["running"]}
    run_here(write_study(tmp_path), tmp_path / "out", keys, ["standard"])
    assert not run_here(tmp_path / "out", tmp_path / "out", {"replicates": 2}).failures
    assert [(row["seen"], row["late"]) for row in rows_of(tmp_path / "out")] == [("80", "-0.5")] * 2
    with gzip.open(next((tmp_path / "out").rglob("1.csv.gz"))) as file:
        assert pd.read_csv(file)["seen"].tolist() == [20, 40, 60, 80]
    assert load(f"{tmp_path}/out@1").settings.measures.extra == ("running",)
