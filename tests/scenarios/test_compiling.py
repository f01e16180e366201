import subprocess
import sys

import pytest

# A process of its own, as other tests have loaded kernels into this one.
LOADED_LATE = """
import sys
from lexiscope.engine.kernels.cache import KernelCache
from lexiscope.scenarios import load
from lexiscope.scenarios.compiling import units_of

scenario = load(sys.argv[1], {"population": 20, "stop.generations": 1, "program.language": sys.argv[2]})
for unit in units_of(scenario):
    unit.work(scenario)
load_overload = KernelCache.load_overload
KernelCache.load_overload = lambda cache, *arguments: print(cache.path(()).name) or load_overload(cache, *arguments)
for generation in scenario.run(threads=1):
    cases = scenario.problem.training_cases[:20]
    scenario.evaluator.behaviours(generation.programs, cases, cases)
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "scenario", ["psb1-number-io push", "psb1-wallis-pi push", "psb2-cut-vector push", "pagie push", "pagie linear"]
)
def test_the_units_of_a_typed_or_fitted_scenario_hold_all_its_kernels(scenario):
    done = subprocess.run(
        [sys.executable, "-c", LOADED_LATE, *scenario.split()], capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == []
