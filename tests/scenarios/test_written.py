"""Programs that people put into a run: in a fork, or by `program.initial`."""

import pickle
import subprocess
import sys

import numpy as np
import pytest

from lexiscope.engine.errors import InputError
from lexiscope.engine.generation import Origin
from lexiscope.engine.population import Population
from lexiscope.engine.written import checked_genome
from lexiscope.scenarios.inspection.editing import stays_plain
from lexiscope.scenarios.inspection.family_tree import Family
from lexiscope.scenarios.inspection.population import size_changes
from lexiscope.scenarios.inspection.programs import Lineage, inspect
from lexiscope.scenarios.loading import load
from lexiscope.scenarios.runs.replay import replay
from lexiscope.scenarios.runs.run import Run
from lexiscope.scenarios.runs.taxa import exported_phylogeny
from tests.scenarios.studies.helpers import SMALL as SMALL_STUDY
from tests.scenarios.studies.helpers import rows_of, run_here, write_study

SMALL = {"population": 30, "stop.generations": 6, "stop.on_solution": False}
SPACES = "psb1-replace-space-with-newline"
SOLUTION = (
    r'(in1 " " "\n" string_replace print_string in1 " " "" string_replace string_length [7 8] 0.12345678901234567)'
)


def started(name, generations=3, out=None, **overrides):
    run = Run(load(name, SMALL | overrides), out, threads=1)
    for _ in range(generations):
        run.advance()
    return run


def expressed(scenario, text):
    genome = checked_genome(scenario.evaluator, scenario.language.parse(text))
    assert scenario.language.are_genomes(Population.of([genome]))
    return scenario.language.text(scenario.evaluator.express(Population.of([genome])).codes)


@pytest.fixture(scope="module")
def plushy():
    return load("median-standard", {"program.language": "push", "program.max_size": 20, "program.max_genes": 12})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("in1", "(in1)"),
        ("(true exec_if in1 (in2 1) 2 integer_add)", "(true exec_if (in1) (in2 1) 2 integer_add)"),
        ("((in1 (in2)) integer_add)", "(in1 in2 integer_add)"),
        ("((in1 exec_dup) integer_inc)", "(in1 exec_dup (integer_inc))"),
        ("(true exec_if in1)", "(true in1)"),
        ("(in1 integer_abs)", "(in1 integer_abs)"),
    ],
)
def test_lists_become_blocks(plushy, text, expected):
    assert expressed(plushy, text) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(in1 exec_dup exec_dup integer_inc)", "other outputs on"),
        ("((1 2) exec_stackdepth (3 boolean_frominteger))", "other outputs on"),
        ("(" + "1 " * 20 + ")", "21 points, and program.max_size is 20"),
        ("(" + "1 " * 13 + ")", "13 genes, and program.max_genes is 12"),
    ],
)
def test_a_program_without_a_genome_is_refused(plushy, text, cause):
    with pytest.raises(InputError, match=cause):
        expressed(plushy, text)


def test_evolved_programs_come_back_as_they_were():
    run = started(SPACES)
    language, programs = run.scenario.language, run.latest.generation.programs
    genomes = Population.of([language.genome_of(programs[row]) for row in range(len(programs))])
    assert np.array_equal(language.express(genomes).codes, programs.codes)


@pytest.fixture
def scaled(tmp_path):
    """Years and thousands, which a fit centres and scales."""

    def write(task):
        rng, path = np.random.default_rng(1), tmp_path / "cases.csv"
        year, mass = 2000 + 10 * rng.random(60), 9000 * rng.random(60)
        value = (year - 2000) * mass
        answers = {"float": value, "boolean": value > 2e4, "label": np.array([*"abc"])[np.digitize(value, [1e4, 3e4])]}
        rows = zip(year, mass, answers[task], strict=True)
        path.write_text("year,mass,y\n" + "".join(f"{a:.2f},{b:.1f},{c}\n" for a, b, c in rows))
        return str(path)

    return write


@pytest.mark.parametrize("language", ["push", "linear"])
@pytest.mark.parametrize("kind", ["float", "boolean", "label"])
def test_a_fitted_program_is_not_scaled_twice(scaled, kind, language):
    task = "regression" if kind == "float" else "classification"
    run = started(scaled(kind), **{"program.language": language, "problem.task": task})
    scenario = run.scenario
    text = scenario.language.text(run.latest.generation.front.best)
    again = run.fork(run.latest, {}, programs=[text]).advance().generation.programs[0]
    before, after = (scenario.evaluate([program]) for program in (text, again))
    assert after.total_errors[0] == pytest.approx(before.total_errors[0], rel=0.01)
    assert after.sizes[0] <= before.sizes[0]


def test_a_formula_in_raw_inputs_keeps_its_sense(scaled):
    scenario, text = load(scaled("float")), "(in1 2000.0 float_sub in2 float_mult)"
    own, again = scenario.evaluate([text, expressed(scenario, text)]).total_errors
    assert again <= 1.1 * own < 1000


def test_a_plain_run_takes_a_program_of_other_types(tmp_path):
    run, text = started("change-simp-1", 1), '("abc" string_length in1 integer_min)'
    fork = run.fork(run.latest, {}, tmp_path, [text])
    assert fork.advance().generation.errors[0].tolist() == run.scenario.evaluate("(3 in1 integer_min)").errors[0]
    assert (stays_plain(run.scenario), stays_plain(fork.scenario)) == (True, False)
    fork.finish()
    assert replay(Run.open(tmp_path)) is None


def test_a_written_program_founds_a_family():
    run = started(SPACES)
    before = run.latest.generation.offspring.genomes.hashes.copy()
    fork = run.fork(run.latest, {}, programs=[SOLUTION])
    assert sum(size_changes(fork.scenario.language, fork.latest.generation).values()) == 29
    frame = fork.advance()
    generation, tree = frame.generation, frame.tree
    assert np.array_equal(run.latest.generation.offspring.genomes.hashes, before)
    assert np.array_equal(generation.brood.genomes.hashes[1:], before[1:])
    assert (generation.brood.origins == Origin.WRITTEN).tolist() == [True] + [False] * 29
    assert (generation.solution.generation, generation.solution.index) == (3, 0)
    assert (tree.parents[tree.programs[0]], tree.members.sum()) == (-1, 60)
    assert [branch.start for branch in Family.of(frame, 30).branches if 0 in branch.programs] == [3]
    assert f"\n{tree.ids[tree.programs[0]]},[NONE],3," in exported_phylogeny(fork, frame)
    fork.finish()
    lineage = Lineage(fork, inspect(fork.scenario, fork.latest.generation, 0))
    lineage.search()
    assert lineage.complete
    assert [member.ancestor.generation for member in lineage.members] == [6, 5, 4, 3]
    assert lineage.members[-1].ancestor.origin == Origin.WRITTEN


def forked_twice(folder):
    """A record that is left at generation 4, and the fingerprint that it should end with."""
    run = started(SPACES)
    run.scenario.evaluate('("a literal that no genome holds")')
    first = run.fork(run.latest, {}, programs=[SOLUTION])
    arguments = first.advance(), {"selection.method": "tournament"}
    with first.fork(*arguments, folder, ['("another" print_string)']) as second:
        second.examine(second.latest)
        second.advance()
    return first.fork(*arguments, programs=['("another" print_string)']).finish()["fingerprint"]


def test_literals_survive_in_the_record(tmp_path):
    fingerprint, run = forked_twice(tmp_path), Run.open(tmp_path)
    texts = [run.scenario.language.text(run.frame_at(number).generation.programs[0]) for number in (3, 4)]
    assert texts == [SOLUTION.replace("0.12345678901234567", repr(0.12345678901234567)), '("another" print_string)']
    assert run.finish()["fingerprint"] == fingerprint
    assert replay(Run.open(tmp_path)) is None


@pytest.mark.slow
def test_a_fork_resumes_in_a_fresh_process(tmp_path):
    fingerprint = forked_twice(tmp_path)
    code = (
        "import sys; from lexiscope.scenarios.runs.run import Run; print(Run.open(sys.argv[1]).finish()['fingerprint'])"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True).strip() == fingerprint


@pytest.mark.parametrize(
    ("programs", "overrides", "cause"),
    [
        (["in1", "(in1\nnonsense)"], {}, "program 2: line 2: unknown"),
        (["in1"] * 31, {}, "31 programs do not fit in a population of 30"),
        ([3], {}, "programs: should be a list of texts"),
        (["in1"], {"stop.generations": 0}, "stop.generations ends the run here"),
    ],
)
def test_a_bad_fork_leaves_no_record(tmp_path, programs, overrides, cause):
    run = started("change-simp-1", 1)
    with pytest.raises(InputError, match=cause):
        run.fork(run.latest, overrides, tmp_path / "fork", programs)
    assert not (tmp_path / "fork").exists()


@pytest.fixture
def seeded(tmp_path):
    (tmp_path / "mine.txt").write_text(f"# two programs\n(in1 print_string)\n\n{SOLUTION}\n")
    (tmp_path / "seeded.toml").write_text(
        f'population = 30\nproblem.name = "{load(SPACES).settings.problem.name}"\nprogram.initial = "mine.txt"\n'
    )
    return tmp_path / "seeded.toml"


def test_initial_programs_are_stored_with_the_record(seeded, tmp_path):
    scenario = load(seeded)
    (tmp_path / "mine.txt").unlink()
    run = Run(pickle.loads(pickle.dumps(scenario)), tmp_path / "run")
    assert run.finish()["solved"]
    first, plain = run.latest.generation, next(load(seeded, {"program.initial": None}).run())
    assert (first.number, first.solution.index) == (0, 1)
    assert first.brood.origins.tolist() == [Origin.WRITTEN] * 2 + [Origin.RANDOM] * 28
    assert np.array_equal(first.programs.hashes[2:], plain.programs.hashes[2:])
    assert replay(Run.open(tmp_path / "run")) is None
    with (tmp_path / "run" / "run-initial.txt").open("a") as file:
        file.write("\n(in1)\n")
    assert Run.open(tmp_path / "run").record.altered


def test_a_study_keeps_its_initial_programs(tmp_path):
    (tmp_path / "mine.txt").write_text("(in1 4 integer_mult)")
    path = write_study(tmp_path, SMALL_STUDY.replace("max_size = 20,", 'max_size = 20, initial = "mine.txt",'))
    run_here(path, tmp_path / "out")
    assert {row["last_generation"] for row in rows_of(tmp_path / "out")} == {"0"}
    (tmp_path / "mine.txt").unlink()
    stored = load(next((tmp_path / "out").glob("*/standard-*/scenario.toml")))
    assert stored.language.text(next(stored.run()).solution.program) == "(in1 4 integer_mult)"


@pytest.mark.parametrize(
    ("text", "cause"),
    [("(in1)\n\n(in9)", "line 3: there is no 'in9'"), ("# none", "no program"), ("in1\n\n" * 31, "31")],
)
def test_a_bad_initial_file_is_named(seeded, tmp_path, text, cause):
    (tmp_path / "mine.txt").write_text(text)
    with pytest.raises(InputError, match=f"program.initial: .*mine.txt: .*{cause}"):
        load(seeded)
