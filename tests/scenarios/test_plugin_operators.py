"""Users' variation operators."""

import numpy as np
import pytest

from lexiscope.engine.generation import Origin
from lexiscope.scenarios import InputError, Run, load, plugins, variation_operator
from lexiscope.scenarios.inspection.population import matching
from lexiscope.scenarios.runs.ancestry import ancestors
from lexiscope.scenarios.runs.replay import replay

SMALL = {"population": 16, "stop.generations": 2, "stop.on_solution": False, "simplification.final_steps": 0}
GENOMES = {
    "plushy": ("median-standard", {"program.language": "push", "program.genome": "plushy"}, "umad"),
    "tree": ("change-no-simp", {"program.max_size": 40}, "ultra"),
    "linear": ("median-standard", {}, "mutation"),
}


def only(genome, function, **keys):
    variation_operator(function, "mine")
    name, own, usual = GENOMES[genome]
    return load(name, SMALL | own | {f"variation.{usual}": 0, "variation.mine": 1} | keys)


def first(scenario):
    return next(scenario.run(threads=1))


def families(generation):
    """Each child's codes, and its parents'."""
    offspring, genomes = generation.offspring, generation.brood.genomes
    return [
        (offspring.genomes[child].tolist(), *(genomes[parent].tolist() for parent in row if parent >= 0))
        for child, row in enumerate(offspring.parents)
    ]


@pytest.mark.parametrize("genome", GENOMES)
def test_genes_come_back_as_they_went_and_a_second_genome_is_a_second_parent(genome):
    assert all(child == parent for child, parent in families(first(only(genome, lambda genes, rng: genes))))
    anybody = {"selection.method": "tournament", "selection.size": 1}
    made = families(first(only(genome, lambda mother, father, rng: father, **anybody)))
    assert all(child == father or 1 in (len(mother), len(father)) for child, mother, father in made)
    assert any(mother != father for _, mother, father in made)


@pytest.mark.parametrize("genome", GENOMES)
def test_an_oversize_child_gives_way_to_its_parent(genome):
    generation = first(only(genome, lambda genes, rng, context: context.random_genes(1) * 600))
    assert set(generation.offspring.origins) == {Origin.OVERSIZE}
    assert all(child == parent for child, parent in families(generation))


def stir(genome, rng, context, added: int = 1):
    context.state["children"] = context.state.get("children", 0) + 1
    return rng.permutation(genome[context.state["children"] % 3 :] + context.random_genes(added))


@pytest.mark.parametrize("genome", GENOMES)
def test_a_run_resumes_and_replays_and_names_the_operator(tmp_path, genome):
    scenario = only(genome, stir, **{"variation.added": 2, "measures.specialists": False})
    *_, last = only(genome, stir, **{"variation.added": 2, "stop.generations": 3}).run(threads=2)
    Run(scenario, tmp_path, 1).finish()
    run = Run.open(tmp_path, 1, {"stop.generations": 3})
    assert run.finish()["fingerprint"] == last.fingerprint
    assert replay(Run.open(tmp_path, 1)) is None
    assert {it.operator for it in ancestors(run.timeline, run.latest, 0)} <= {"mine", "oversize", "random"}
    plugins._registered.clear()
    run = Run.open(tmp_path, 1)
    assert "operator 'mine' is not loaded" in run.cannot_recompute
    own = run.latest.generation.brood.origins != Origin.OVERSIZE
    assert own.any() and matching(run.latest, run.scenario.language, "mine").tolist() == own.tolist()


def test_a_fork_with_other_operators_keeps_the_names_of_those_before():
    variation_operator(lambda genes, rng: genes[::-1], "backwards")
    run = Run(only("tree", lambda genes, rng: genes), threads=1)
    fork = run.fork(run.advance(), {"variation.mine": 0, "variation.backwards": "50%"})
    generation = fork.advance().generation
    assert (generation.brood.operator_of(0), generation.offspring.operator_of(0)) == ("mine", "backwards")


def test_brackets_are_mended_and_floats_rounded():
    scenario = only("tree", lambda genes, rng: [")", "1", "(", "0.123456789012345", "("])
    assert scenario.language.text(first(scenario).offspring.genomes[0]) == "(1 (0.12345678901 ()))"


def test_a_weight_is_one_among_the_others_and_a_file_gives_the_whole_mix():
    variation_operator(stir)
    assert load("change-no-simp", {"variation.stir": 0.25}).variation.shares == [0.8, 0.2]
    assert load("median-standard", {"variation.stir": 0.25}).variation.shares == [0.8, 0.2]
    scenario = load({"problem": {"name": "gcd"}, "variation": {"stir": 0.5}})
    assert [it.function.name for it in scenario.variation.operators] == ["stir"]
    assert "stir" not in load("change-no-simp").toml()
    for keys, message in [
        ({"variation.added": 2}, r"variation\.added: .* as variation\.stir is 0"),
        ({"variation.stri": 1}, "did you mean 'stir'"),
        ({"variation.stir": 20}, r"variation\.stir: a share is from 0 to 1"),
        ({"variation.mutation": 0.5}, "has no other operator"),
    ]:
        with pytest.raises(InputError, match=message):
            load("median-standard", keys)
    with pytest.raises(InputError, match="built in"):
        variation_operator(stir, "umad")


@pytest.mark.parametrize(
    ("genome", "function", "message"),
    [
        ("plushy", lambda genes, rng: None, "must return one list of genes"),
        ("plushy", lambda genes, rng: [1], "each a text, and gave 1"),
        ("plushy", lambda genes, rng: ["integer_ad"], "gave the gene 'integer_ad': .*integer_add"),
        ("plushy", lambda genes, rng: ["("], "has no brackets"),
        ("plushy", lambda genes, rng: ["in9"], "no such input"),
        ("plushy", lambda genes, rng: ['"new"'], r"must be one of program\.constants"),
        ("tree", lambda genes, rng: ["(1 2)"], "more than one gene"),
        ("linear", lambda genes, rng: np.array(["Nonsense"]), "gave the gene 'Nonsense'"),
        ("linear", lambda genes: genes, r"must take \(genome, rng\)"),
        ("linear", lambda genes, rng: genes[999], r"failed: line \d+: IndexError"),
    ],
)
def test_a_faulty_operator_is_named_with_its_line(genome, function, message):
    with pytest.raises(InputError, match=rf"variation: 'mine' in test_plugin_operators\.py.*{message}"):
        first(only(genome, function))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "keys"), [("koza-quartic", {}), ("koza-quartic", {"program.language": "linear"}), ("psb1-syllables", {})]
)
def test_fitted_and_typed_runs_replay_with_an_operator(tmp_path, name, keys):
    variation_operator(stir)
    Run(load(name, SMALL | keys | {"variation.stir": 1}), tmp_path, 1).finish()
    run = Run.open(tmp_path, 1)
    assert "stir" in map(run.latest.generation.brood.operator_of, range(16))
    assert replay(run) is None
