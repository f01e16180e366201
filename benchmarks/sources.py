"""Linear solutions as source: python -m benchmarks.sources FOLDER. Solutions are evolved into the folder, once."""

import sys
import time
from pathlib import Path
from statistics import median

from lexiscope.engine.explanation.source.checking import agreements
from lexiscope.engine.explanation.source.fresh import fresh_inputs
from lexiscope.engine.explanation.source.making import source_of
from lexiscope.scenarios import load

from .timing import table

PROBLEMS, SEEDS, INPUTS = ("smallest", "median", "grade", "for-loop-index"), range(9101, 9111), 10_000


def solutions(scenario, problem, folder):
    """A run that finds none leaves an empty file."""
    for seed in SEEDS:
        if not (path := folder / f"{problem}-{seed}.txt").exists():
            for generation in scenario.run(seed):
                found = generation.solution
            path.write_text(scenario.language.text(found.program) if found else "")
        if text := path.read_text():
            yield scenario.language.parse(text)


def row(problem, folder):
    scenario = load(f"{problem}-down-sampled")
    evaluator, inputs = scenario.evaluator, fresh_inputs(scenario.problem, INPUTS, 99)
    seconds, lines, raising = [], [], []
    for program in solutions(scenario, problem, folder):
        evaluator.outputs(program, scenario.problem.training_cases)  # loads the kernels
        start = time.process_time()
        source = source_of(evaluator, program, scenario.column_names[:-1])
        seconds.append(time.process_time() - start)
        if source.text:
            lines.append(source.text.count("\n"))
            raising.append(agreements(source.text, evaluator, program, inputs).count(False) / INPUTS)
    figures = (f"{median(lines):g}", f"{max(seconds):.1f} s", f"{max(raising):.2%}") if lines else ("", "", "")
    return problem, f"{len(lines)} of {len(seconds)}", *figures


if __name__ == "__main__":
    (folder := Path(sys.argv[1])).mkdir(exist_ok=True)
    headings = "Problem", "Solutions with source", "Median lines", "Longest time", "Most raising"
    table(headings, (row(problem, folder) for problem in PROBLEMS))
