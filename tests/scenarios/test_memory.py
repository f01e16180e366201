import gc
import tracemalloc

import pytest

from lexiscope.scenarios import Run, load
from lexiscope.scenarios.records.series import Series


def held():
    gc.collect()
    return tracemalloc.get_traced_memory()[0]


@pytest.mark.slow
@pytest.mark.parametrize("generations", [1000, pytest.param(30_000, marks=pytest.mark.slow)])
def test_a_run_keeps_only_its_figures_and_the_living_tree(tmp_path, generations):
    keys = {"population": 30, "stop.generations": generations, "stop.on_solution": False, "measures.phylogeny": True}
    # Kernels and modules load on first use, some of them late in a run.
    Run(load("median-down-sampled", keys | {"stop.generations": 1000}), tmp_path / "warm-up", threads=1).finish()
    with Run(load("median-down-sampled", keys), tmp_path / "run", threads=1) as run:
        tracemalloc.start()
        try:
            run.advance()
            first = held()
            while not run.finished:
                run.advance()
            last = held()
            vars(run.series).update(vars(Series()))
            figures = last - held()
        finally:
            tracemalloc.stop()
        assert run.latest.tree.taxa_founded > 5 * generations and len(run.latest.tree.nodes) < 200
    assert last - figures - first < 400_000
    assert figures < 1000 * generations
