"""From a name, a file or a table, and overrides, to a checked scenario."""

from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..engine.errors import InputError, excerpt, unknown
from ..engine.kernels.arrays import Array
from ..engine.kernels.cache import folder as cache_folder
from ..engine.kernels.cache import is_writable as cache_is_writable
from ..engine.problems.problem import Problem
from ..engine.push.plushy import Plushy
from . import library, plugins
from .arguments import as_overrides, assigned, flattened, layered, tidy_name
from .cases.building import build_problem
from .cases.origin import CaseOrigin, case_seed
from .cases.sources import SETS, anchored, for_training, is_case_file, is_stored, names_copies, with_partner
from .compiling import compile_units, other_units, units_of
from .formats.files import read_toml, within
from .formats.objects import is_in_memory
from .idle import idle_notes, refuse_idle, refuse_idle_in_file
from .kinds import is_study
from .library.suites import benchmarks
from .records.manifest import read_manifest
from .records.study_folder import study_row
from .scenario import Scenario, all_cores
from .schema.base import refuse_unknown_keys, validate
from .schema.common import (
    FITTED_TRAINING_SIZE,
    MAX_GENERATIONS,
    MAX_POPULATION,
    ProblemSection,
    SelectSettings,
    Settings,
)
from .schema.linear import LinearSettings
from .schema.push import PushSettings
from .written import Written

if TYPE_CHECKING:
    import pandas as pd

type Loadable = str | Path | Mapping[str, Any] | pd.DataFrame | Array
LANGUAGES: dict[str, type[Settings]] = {"push": PushSettings, "linear": LinearSettings}
_LIVE_MEASURES = {"every": 20, "diversity_every": 100}
_STUDY = "this is a study, not a scenario; `lexiscope study` runs one"
_OWN_SAMPLE, _FITTED_SAMPLE = 20, 40
"""Cases a generation, by default, for a user's own problem."""


def load(source: Loadable, overrides: Mapping[str, Any] | None = None, live: bool = False) -> Scenario:
    """A scenario from a built-in name, a TOML file, a case file, a DataFrame or array of cases, or a dictionary.

    `overrides` has dotted keys. `live` makes the default schedule of measures the app's denser one.
    Raises `InputError`, with the file and the key, for anything that cannot run, and for a key that has no effect.
    """
    scenario = load_among_others(source, overrides, live)
    refuse_idle([scenario], as_overrides(overrides))
    return scenario


def load_among_others(source: Loadable, overrides: Mapping[str, Any] | None = None, live: bool = False) -> Scenario:
    """Like `load`, where several scenarios share the overrides, so that some may have no effect on this one."""
    overrides = as_overrides(overrides)
    if isinstance(source, Mapping):
        return resolve(assigned({}, source), overrides, "scenario", Path(), live)
    if not isinstance(source, str | Path):
        return resolve({"problem": {"training": source}}, overrides, "cases", Path(), live)
    if row := study_row(source, overrides):
        source, own = row.scenario()
        if row.has_plugins:  # a source hash misses what a function refers to
            row.confirm(deque(load(source, own).run(), maxlen=1)[0].fingerprint)
        overrides = own | dict(overrides)
    if str(source).casefold() in library.names("studies") and not Path(source).exists():
        raise InputError(f"{source}: {_STUDY}")
    if isinstance(source, str) and (name := source.casefold()) in library.names("scenarios"):
        with within(source):
            return resolve(library.document("scenarios", name), overrides, name, Path(), live)
    path = library.locate("scenarios", source)
    if path.is_dir():
        if "program.instructions" not in overrides:
            with within(source):
                _require_instructions(path)
        path, name = path / "scenario.toml", path.resolve().name
    elif is_case_file(path):
        name, files = with_partner(path)
        return resolve(
            {"problem": {"training": for_training(files, path, overrides)}}, overrides, name, path.parent, live
        )
    else:
        name = path.stem
    document = read_toml(path)
    with within(source):
        if is_study(document):
            raise InputError(_STUDY)
        return resolve(document, overrides, name, path.parent, live)


def _require_instructions(folder: Path) -> None:
    """A run's folder can stand for its scenario. Its plugins' instructions would then look like slips of the pen."""
    recorded = {}
    with suppress(InputError):  # only its scenario is needed
        recorded = read_manifest(folder)["plugins"]
    for key, plugin in recorded.items():
        if key.startswith("program.instructions.") and plugin["name"] not in plugins.names("instruction"):
            raise InputError(f"its instruction {excerpt(plugin['name'])} is not loaded; pass it with --plugin FILE.py")


def resolve(
    document: Mapping[str, Any], overrides: Mapping[str, Any], name: str, folder: Path, live: bool = False
) -> Scenario:
    """Layer the language's defaults, the problem's, the document and the overrides, and check the result."""
    document = anchored(document, folder)
    given = anchored(assigned(document, overrides), Path())
    for table in ("problem", "program", "variation", "stop", "sampling", "measures"):
        if not isinstance(given.get(table, {}), Mapping):
            raise InputError(f"{table}: should be a table of keys, such as [{table}], not {excerpt(given[table])}")
    refuse_unknown_keys(Settings, given)
    frames = {key: value for key, value in given.get("problem", {}).items() if key in SETS and is_in_memory(value)}
    given = assigned(given, {f"problem.{key}": "(a DataFrame)" for key in frames} | plugins.named(given))

    preset = _presets().get(validate(ProblemSection, given.get("problem", {}), "problem").name or "own", {})
    language = _language_of(layered(preset.get("all", {}), given))
    if language != _language_of(layered(preset.get("all", {}), document), language):
        # The file's keys for its own language would only be refused by the other.
        asked, document = assigned({}, overrides), assigned(document, {"program": None, "variation": None})
        given |= {table: asked.get(table, {}) for table in ("program", "variation")}
    if "evaluations" in given.get("stop", {}):
        given = layered({"stop": {"generations": MAX_GENERATIONS}}, given)
    given = layered(preset.get("all", {}), preset.get(language, {}), given, {"program": {"language": language}})

    section = validate(ProblemSection, given.get("problem", {}), "problem")
    if section.task is None and section.name is None and names_copies(section.training or ()):
        section = section.model_copy(update={"task": "exact"})  # a record states any other task
    problem, reading = build_problem(section, frames, _population(given), case_seed(section, _seed(given)))
    origin = CaseOrigin.of(section, frames) if section.case_seed == "run" else None
    model = LANGUAGES[language]
    written = layered(*(it["variation"] for it in (document, overrides) if isinstance(it.get("variation"), Mapping)))
    defaults = layered(_defaults(given, section, problem, live), model.defaults(problem, given, written))
    if is_stored(given.get("problem", {})):  # a record's own settings say so if its integers were wide
        defaults = assigned(defaults, {"program.wide_integers": None})
    settings = validate(model, layered({"title": name[:200]}, defaults, given))
    scenario = Scenario(name, settings, problem, reading, origin, Written.named_in(settings))
    refuse_idle_in_file(scenario, document, overrides)
    return scenario


def changed(scenario: Scenario, overrides: Mapping[str, Any], keep_cases: bool = False) -> Scenario:
    """The scenario with other settings for the same problem and the same kind of programs.

    Where the cases follow the run's seed, another seed draws others, unless a fork asks to `keep_cases`.
    """
    with plugins.overlaid(scenario.functions):  # its own, though their names may since have been given to others
        stated = assigned(scenario.document(), dict.fromkeys(scenario.settings.defaulted()))
        document = assigned(stated, as_overrides(overrides))
        settings = validate(type(scenario.settings), assigned(document, plugins.named(document)))
        before, after = flattened(scenario.document()), flattened(settings.model_dump(mode="json", exclude_none=True))
        if case_seed(settings.problem, settings.seed) == scenario.case_seed:  # a number may stand for "run"
            before["problem.case_seed"] = after.get("problem.case_seed")
        elif keep_cases:
            settings = settings.model_copy(update={"problem": _fixed_problem(scenario)})
        for key in sorted(before | after):
            if key.startswith(("problem.", "program.")) and before.get(key) != after.get(key):
                raise InputError(f"{key}: a run under way keeps its problem and its language")
        return scenario.with_settings(settings)


def _fixed_problem(scenario: Scenario) -> ProblemSection:
    return scenario.settings.problem.model_copy(update={"case_seed": scenario.case_seed})


def notes_on(scenario: Scenario) -> list[str]:
    """What a person should know as a run starts: how its cases were read, and which settings it does not use."""
    notes = [*(scenario.reading.notes() if scenario.reading else ()), *idle_notes(scenario)]
    # This is not refused, as stored runs that have it must still replay.
    if isinstance(scenario.language, Plushy) and scenario.language.close_share >= 1:
        notes.append("Every random gene is `close`, as the instructions open so many blocks. Add some that open none.")
    return notes


def _defaults(given: Mapping[str, Any], section: ProblemSection, problem: Problem, live: bool) -> dict[str, Any]:
    """The defaults that depend on other keys, or on the cases."""
    defaults: dict[str, Any] = {"measures": dict(_LIVE_MEASURES) if live else {}}
    if "every" in given.get("measures", {}):
        defaults["measures"]["diversity_every"] = given["measures"]["every"]
    sample = _FITTED_SAMPLE if problem.is_fitted else _OWN_SAMPLE
    if (section.name is None or problem.is_fitted) and len(problem.training) > 2 * sample:
        defaults["sampling"] = {"scheme": "down-sampled", "rate": round(sample / len(problem.training), 6)}
    if problem.is_fitted:
        own = {"task": problem.task} | ({} if section.name else {"training_size": FITTED_TRAINING_SIZE})
        defaults = layered(defaults, _presets()[problem.task]["all"], {"problem": own})
    return defaults


def _seed(given: Mapping[str, Any]) -> int:
    return validate(SelectSettings, {key: given[key] for key in given.keys() & {"seed"}}).seed


def _population(given: Mapping[str, Any]) -> int:
    """It bounds how many cases are worth reading. A bad value bounds nothing, and is refused later."""
    population = given.get("population", Settings.model_fields["population"].default)
    return population if isinstance(population, int) and 0 < population <= MAX_POPULATION else 1


def _language_of(document: Mapping[str, Any], default: str = "push") -> str:
    program = document.get("program")
    language = str(tidy_name(program.get("language", default) if isinstance(program, Mapping) else default))
    if language not in LANGUAGES:
        raise InputError(f"program.language: {unknown('language', language, LANGUAGES)}")
    return language


@cache
def _presets() -> dict[str, Any]:
    presets = read_toml(library.FOLDER / "problems.toml")
    for name, benchmark in benchmarks().items():
        shared = dict(benchmark.settings)
        presets[name] = {"push": {table: shared.pop(table) for table in ("program", "variation")}, "all": shared}
    return presets


def same_problem(one: Scenario, other: Scenario) -> bool:
    """Runs can be compared only if they have the same cases, or each draws its own in the same way."""
    return one.settings.problem == other.settings.problem or _fixed_problem(one) == _fixed_problem(other)


def comparable_scenarios(scenario: Scenario) -> list[library.Entry]:
    """The other built-in scenarios for a scenario's problem."""
    problem = scenario.settings.problem
    return [
        entry
        for entry in library.entries("scenarios")
        if entry.name != scenario.name and problem.training is None and problem.validation is None
        if library.document("scenarios", entry.name)["problem"].get("name") == problem.name
    ]


def comparable(name: str, scenario: Scenario, overrides: Mapping[str, Any]) -> Scenario:
    """A built-in scenario with the seed and the problem of the one that it will race."""
    return load_among_others(
        name, {**overrides, "seed": scenario.settings.seed, "problem": scenario.document()["problem"]}, live=True
    )


def compile_everything(processes: int | None = None) -> None:
    """All the kernels that runs, the app and the commands can need."""
    if not cache_is_writable():
        raise InputError(f"{cache_folder()}: the cache of kernels cannot be written")
    variants: list[tuple[str, dict[str, Any]]] = [
        ("median-standard", {}),
        ("psb1-syllables", {}),
        ("change-simp-1", {"variation.mutation": 1, "selection.method": "epsilon"}),
        ("median-standard", {"program.language": "push", "selection.method": "tournament"}),
        ("koza-quartic", {}),
        ("koza-quartic", {"program.language": "linear"}),
    ]
    scenarios = [load(*variant) for variant in variants]
    # The slowest of each scenario come first.
    units = [unit for alike in zip_longest(*map(units_of, scenarios)) for unit in alike if unit]
    compile_units(units + other_units(scenarios[0]), processes or all_cores())
