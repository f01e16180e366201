"""Parameters, state, operators, measures and instructions all reach real workers."""

import pytest

from lexiscope.scenarios import plugins
from lexiscope.scenarios.reports.report import make_report
from lexiscope.scenarios.studies.pools import dask_pool, local_pool
from tests.scenarios.studies.helpers import rows_of, run_here, write_study

PLUGIN = """
from typing import Annotated, Literal
from lexiscope.scenarios import instruction, measure, selection_method, variation_operator

@selection_method
def turning(errors, count, rng, context, top: Annotated[int, "Rows."] = 4, end: Literal["best", "worst"] = "best"):
    context.state["turn"] = context.state.get("turn", 0) + context.tree.taxa_founded
    return errors.sum(axis=1).argsort(kind="stable")[(rng.integers(top, size=count) + context.state["turn"]) % 7]

@variation_operator
def splice(mother, father, rng, context, added: int = 1):
    return mother[: len(mother) // 2] + context.random_genes(added) + father[len(father) // 2 :]

@measure
def turn(generation, context):
    return context.state["turn"]

@instruction
def half(n: int) -> int:
    return n // 2
"""
KEYS = {
    **{"replicates": 2, "stop.generations": 4, "stop.on_solution": False, "vary": {"selection.top": [2, 5]}},
    **{"selection.method": "turning", "variation.splice": 0.5, "variation.added": 2, "measures.extra": ["turn"]},
    "program.instructions": ["integer", "inputs", "half"],
}


@pytest.mark.slow
def test_processes_and_a_dask_cluster_give_the_same_rows(tmp_path):
    distributed = pytest.importorskip("distributed")
    (tmp_path / "own.py").write_text(PLUGIN)
    plugins.load_plugin(tmp_path / "own.py")
    (tmp_path / "own.py").unlink()

    def rows(name, **options):
        assert not run_here(write_study(tmp_path), tmp_path / name, KEYS, ["standard"], **options).failures
        return rows_of(tmp_path / name)

    expected = rows("here")
    assert len(expected) == 4 and all(int(row["turn"]) for row in expected)
    assert not make_report([tmp_path / "here"]).warnings
    with local_pool(1) as submit:
        assert rows("processes", submit=submit) == expected
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with (
        distributed.LocalCluster(n_workers=1, threads_per_worker=1, silence_logs=50, **local) as cluster,
        dask_pool(cluster.scheduler_address) as submit,
    ):
        assert rows("dask", submit=submit) == expected
