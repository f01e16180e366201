"""A checkpoint is one whole generation with its offspring and family tree: a ZIP of `.npy` arrays and `facts.json`."""

import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from ...engine.errors import InputError
from ...engine.fitting.front import Front
from ...engine.generation import Evaluations, Generation, Group, History, Offspring, Solution, State
from ...engine.kernels.arrays import Array
from ...engine.language import Language
from ...engine.measures.monitor import Frame
from ...engine.measures.phylogeny import Tree
from ...engine.population import Population
from ...engine.push.plushy import Plushy
from ...engine.taxa import Taxa
from ..formats.files import replacing
from ..scenario import Scenario

_MOST_BYTES = 1_500_000_000
_SAMPLED_BYTES = 100_000


def contents(frame: Frame) -> tuple[dict[str, Array], dict[str, Any]]:
    """A checkpoint's arrays and facts."""
    generation, groups, tree = frame.generation, frame.generation.groups, frame.tree
    arrays = {
        "group_shapes": np.array([[len(group.programs), len(group.cases), len(group.selected)] for group in groups]),
        "errors": np.concatenate([group.errors.ravel() for group in groups]),
    }
    for name in ("programs", "cases", "selected"):
        arrays[f"group_{name}"] = np.concatenate([getattr(group, name) for group in groups])
    for name, brood in (("brood", generation.brood), ("offspring", generation.offspring)):
        arrays |= {f"{name}_codes": brood.genomes.codes, f"{name}_offsets": brood.genomes.offsets}
        arrays |= {f"{name}_origins": brood.origins, f"{name}_parents": brood.parents, f"{name}_events": brood.events}
    facts: dict[str, Any] = {"generation": generation.number, "fingerprint": generation.fingerprint}
    for name, brood in (("brood", generation.brood), ("offspring", generation.offspring)):
        facts |= {f"{name}_operators": list(brood.own_operators)} if brood.own_operators else {}
    if frame.state:
        _put(arrays, facts, "measures/", _state_contents(frame.state))
    facts["evaluations"] = frame.evaluations._asdict()
    if solution := generation.solution:
        arrays["solution"], facts["solution"] = solution.program, [solution.generation, solution.index]
    if generation.next.probe is not None:
        arrays["probe"] = generation.next.probe
    if generation.is_estimated:
        arrays["ran"] = np.concatenate([group.cases_run for group in groups])
    if taxa := generation.next.taxa:
        arrays |= {f"taxa_{name}": array for name, array in taxa._asdict().items()}
    if front := generation.front:
        arrays |= {"front_codes": front.programs.codes, "front_offsets": front.programs.offsets}
        arrays |= {"front_errors": front.errors, "front_generations": front.generations}
    if tree:
        _put(arrays, facts, "", _tree_contents(tree))
    if (before := generation.history) and (after := generation.next.history):
        # Measures make the generation's selections again, for which they need all that it began with.
        if before.previous:
            _put(arrays, facts, "previous/", contents(Frame(before.previous)))
        _put(arrays, facts, "starting/", _tree_contents(cast(Tree, before.tree)))
        _put(arrays, facts, "starting/", _state_contents(before.state))
        _put(arrays, facts, "", _state_contents(after.state))
    return arrays, facts


Contents = tuple[dict[str, Array], dict[str, Any]]


def _put(arrays: dict[str, Array], facts: dict[str, Any], prefix: str, part: Contents) -> None:
    arrays |= {prefix + name: array for name, array in part[0].items()}
    facts |= {prefix + name: fact for name, fact in part[1].items()}


def _part(arrays: dict[str, Array], facts: dict[str, Any], prefix: str) -> Contents:
    own = [{name.removeprefix(prefix): it[name] for name in it if name.startswith(prefix)} for it in (arrays, facts)]
    return own[0], own[1]


def _tree_contents(tree: Tree) -> Contents:
    arrays = {"tree_nodes": tree.nodes, "tree_programs": tree.programs, "tree_offspring": tree.offspring}
    return arrays, {"tree": [tree.taxa_founded, tree.changes, tree.mrca_id]}


def _state_contents(state: Mapping[str, Any]) -> Contents:
    """Users' keys stay out of the names of files. A number comes back with the type that it had."""
    forms = [
        "array" if isinstance(it, np.ndarray) else "scalar" if isinstance(it, np.generic) else "number"
        for it in state.values()
    ]
    arrays = {f"state_{place}": np.asarray(value) for place, value in enumerate(state.values())}
    return arrays, {"state": [list(pair) for pair in zip(state, forms, strict=True)]}


def _state(arrays: dict[str, Array], facts: dict[str, Any]) -> dict[str, Any]:
    state = {}
    for place, (name, form) in enumerate(facts["state"]):
        _require((array := arrays[f"state_{place}"]).dtype.kind in "biufc")
        state[str(name)] = array if form == "array" else array[()] if form == "scalar" else array.item()
    return state


def first_difference(one: Frame, other: Frame) -> str | None:
    """The name of an array or a fact in which their checkpoints would differ."""
    (arrays, facts), (other_arrays, other_facts) = contents(one), contents(other)
    unequal = [
        name
        for name in arrays | other_arrays
        if not np.array_equal(arrays.get(name, ()), other_arrays.get(name, ()), equal_nan=True)
    ]
    unequal += [name for name in facts | other_facts if facts.get(name) != other_facts.get(name)]
    return unequal[0].replace("_", " ") if unequal else None


def write_checkpoint(path: Path, frame: Frame) -> None:
    arrays, facts = contents(frame)
    with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("facts.json", json.dumps(facts))
        for name, array in arrays.items():
            member = f"{name}.npy" if _is_worth_packing(array) else zipfile.ZipInfo(f"{name}.npy")
            with archive.open(member, "w") as entry:
                np.lib.format.write_array(entry, array, allow_pickle=False)


def _is_worth_packing(array: Array) -> bool:
    """Deflate is slowest where it gains least, as on long programs whose relatives lie beyond its window."""
    if array.nbytes < 10 * _SAMPLED_BYTES:
        return True
    sample = array.ravel()[: _SAMPLED_BYTES // array.itemsize].tobytes()
    return len(zlib.compress(sample, 1)) < len(sample) / 2


def read_checkpoint(path: Path, scenario: Scenario) -> Frame:
    try:
        with zipfile.ZipFile(path) as archive:
            _require(sum(entry.file_size for entry in archive.infolist()) <= _MOST_BYTES)
            facts = json.loads(archive.read("facts.json"))
            arrays = {
                name.removesuffix(".npy"): np.lib.format.read_array(archive.open(name), allow_pickle=False)
                for name in archive.namelist()
                if name.endswith(".npy")
            }
        return _frame(arrays, facts, scenario)
    except Exception:  # zipfile and NumPy have no common class for a bad file, and raise a dozen
        raise InputError(f"{path}: this checkpoint is damaged") from None


def _require(condition: object) -> None:
    """Kernels check no bounds, so nothing from a file reaches one unchecked."""
    if not condition:
        raise ValueError


def _whole(value: Any, least: int = 0) -> int:
    _require(isinstance(value, int) and least <= value < 2**62)
    return int(value)


def _indices(array: Array, shape: tuple[int, ...], stop: int | None = None, least: int = 0) -> Array:
    _require(array.dtype.kind == "i" and array.shape == shape)
    _require(stop is None or not array.size or (array.min() >= least and array.max() < stop))
    return np.ascontiguousarray(array, np.int64)


def _population(arrays: dict[str, Array], name: str, count: int) -> Population:
    codes = arrays[f"{name}_codes"]
    found = Population(_indices(codes, (len(codes),)), _indices(arrays[f"{name}_offsets"], (count + 1,)))
    _require(count and found.offsets[0] == 0 and found.offsets[-1] == len(codes) and found.lengths.min() >= 0)
    return found


def _program(codes: Array, language: Language) -> Array:
    """Whatever the parser gives is safe to run."""
    return language.parse(language.text(_indices(codes, (len(codes),))))


def _brood(
    arrays: dict[str, Array],
    facts: dict[str, Any],
    name: str,
    scenario: Scenario,
    parents: int | None,
    events: int | None,
) -> Offspring:
    language, count = scenario.language, len(arrays[f"{name}_origins"])
    genomes, most_genes = _population(arrays, name, count), language.max_genes if isinstance(language, Plushy) else 0
    _require(language.are_genomes(genomes))
    _require(language.sizes(genomes).max() <= max(scenario.settings.program.max_size, most_genes))
    brood = Offspring(
        genomes,
        _indices(arrays[f"{name}_origins"], (count,), 128).astype(np.int8),
        _indices(arrays[f"{name}_parents"], (count, 2), parents, -1),
        _indices(arrays[f"{name}_events"], (count, 2), events, -1),
        tuple(map(str, facts.get(f"{name}_operators", ()))),
    )
    _require(all(name.replace("-", "_").isidentifier() for name in brood.own_operators))  # screens show them
    _require(np.isin(brood.origins, list(brood.operator_names)).all())
    return brood


def _groups(arrays: dict[str, Array], population: int, cases: int, width: int) -> tuple[Group, ...]:
    shapes = arrays["group_shapes"]
    shapes = _indices(shapes, (len(shapes), 3), 2**31)
    _require(arrays["errors"].dtype.kind == "f" and arrays["errors"].min() >= 0 and shapes[:, :2].min() > 0)
    _require(np.array_equal(np.sort(arrays["group_programs"]), np.arange(population)))
    sizes = [*shapes.T, shapes[:, 0] * shapes[:, 1] * width]
    names = ("group_programs", "group_cases", "group_selected", "errors")
    parts = [np.split(arrays[name], size.cumsum()[:-1]) for name, size in zip(names, sizes, strict=True)]
    groups = tuple(
        Group(
            _indices(members, (rows,), population),
            _indices(sampled, (count,), cases),
            np.ascontiguousarray(errors.reshape(rows, count * width), np.float64),
            _indices(selected, (events,), rows),
        )
        for (rows, count, events), members, sampled, selected, errors in zip(shapes, *parts, strict=True)
    )
    if "ran" not in arrays:
        return groups
    ran = np.ascontiguousarray(arrays["ran"], np.bool_)
    _require(ran.shape == (population, cases) and ran.any(axis=1).all() and (shapes[:, 1] == cases).all())
    owns = np.split(ran, shapes[:-1, 0].cumsum())
    return tuple(replace(group, ran=own) for group, own in zip(groups, owns, strict=True))


def _taxa(arrays: dict[str, Array], offspring: int, cases: int, width: int) -> Taxa:
    count, errors = len(arrays["taxa_parents"]), arrays["taxa_errors"]
    _require(errors.dtype.kind == "f" and errors.shape[1:] == (width,) and (errors >= 0).all())
    taxa = Taxa(
        _indices(arrays["taxa_living"], (offspring,), count),
        _indices(arrays["taxa_parents"], (count,), count, -1),
        _indices(arrays["taxa_starts"], (count + 1,), len(errors) + 1),
        _indices(arrays["taxa_cases"], (len(errors),), cases),
        np.ascontiguousarray(errors, np.float64),
    )
    _require((taxa.parents < np.arange(count)).all() and (np.diff(taxa.starts) >= 0).all())
    return taxa


def _tree(arrays: dict[str, Array], facts: list[int], population: int, offspring: int) -> Tree:
    count, (founded, changes, mrca) = len(arrays["tree_nodes"]), facts
    programs = _indices(arrays["tree_programs"], (population,), count)
    children = _indices(arrays["tree_offspring"], (offspring,), count)
    tree = Tree(
        _indices(arrays["tree_nodes"], (count, 6)),
        programs,
        children,
        _whole(founded),
        _whole(changes),
        _whole(mrca, -1),
    )
    _require((tree.parents >= -1).all() and (tree.parents < np.arange(count)).all())
    return tree


def _front(arrays: dict[str, Array], language: Language, number: int) -> Front:
    errors = arrays["front_errors"]
    _require(errors.dtype.kind == "f" and errors.ndim == 1 and errors.min() >= 0)
    stored = _population(arrays, "front", len(errors))
    programs = Population.of([_program(stored[place], language) for place in range(len(stored))])
    sizes = language.sizes(programs)
    _require((sizes[1:] > sizes[:-1]).all() and (errors[1:] < errors[:-1]).all())
    generations = _indices(arrays["front_generations"], errors.shape, number + 1)
    return Front(programs, sizes, errors.astype(np.float64), generations)


def _history(arrays: dict[str, Array], facts: dict[str, Any], scenario: Scenario, generation: Generation) -> History:
    earlier, (own, its_facts) = _part(arrays, facts, "previous/"), _part(arrays, facts, "starting/")
    previous = _frame(*earlier, scenario).generation if earlier[1] else None
    tree = _tree(own, its_facts["tree"], len(own["tree_programs"]), len(generation.programs))
    return History(previous, tree, _state(own, its_facts))


def _frame(arrays: dict[str, Array], facts: dict[str, Any], scenario: Scenario) -> Frame:
    language, cases, number = scenario.language, len(scenario.problem.training), _whole(facts["generation"])
    brood = _brood(arrays, facts, "brood", scenario, None, None)
    groups = _groups(arrays, len(brood.genomes), cases, scenario.problem.width)
    offspring = _brood(arrays, facts, "offspring", scenario, len(brood.genomes), len(arrays["group_selected"]))
    solution = probe = tree = None
    if "solution" in facts:
        found, index = map(_whole, facts["solution"])
        _require(index < (len(brood.genomes) if found == number else 2**31))
        solution = Solution(found, index, _program(arrays["solution"], language))
    if "probe" in arrays:
        probe = np.ascontiguousarray(arrays["probe"].reshape(-1, cases), np.bool_)
    if "tree" in facts:
        tree = _tree(arrays, facts["tree"], len(brood.genomes), len(offspring.genomes))
    evaluations = Evaluations(*(_whole(facts["evaluations"][name]) for name in Evaluations._fields))
    front = _front(arrays, language, number) if scenario.problem.is_fitted else None
    state = State(
        number + 1, offspring, evaluations._replace(measurement=0), str(facts["fingerprint"]), solution, probe, front
    )
    if "taxa_living" in arrays:
        state = replace(state, taxa=_taxa(arrays, len(offspring.genomes), cases, scenario.problem.width))
    programs = scenario.evaluator.express(brood.genomes)
    generation = Generation(number, brood, programs, language.sizes(programs), groups, cases, state)
    if "state" in facts:
        generation = generation.with_history(_history(arrays, facts, scenario, generation), _state(arrays, facts))
    kept = _state(*_part(arrays, facts, "measures/")) if "measures/state" in facts else {}
    return Frame(generation, tree=tree, errors=generation.errors, measurement=evaluations.measurement, state=kept)
