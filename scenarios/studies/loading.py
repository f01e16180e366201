"""From a name or a file, and overrides, to a checked study."""

from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from ...engine.errors import InputError, excerpt, unknown
from .. import library
from ..arguments import as_overrides, as_path, assigned, flattened, tidy_name
from ..cases.sources import SETS, anchored, is_case_file
from ..formats.files import read_toml, stem_of, within
from ..idle import Cause, check_effect, why_idle
from ..kinds import is_study
from ..loading import changed, load, load_among_others
from ..recorded_plugins import present_names
from ..records.places import STUDIES, is_study_folder
from ..records.study_folder import read_manifest, read_rows, settings_path
from ..records.study_table import COLUMNS
from ..schema.base import validate
from ..schema.common import MAX_GENERATIONS, Settings
from ..schema.study import StudyFile
from .grid import Cell, expand, picked
from .replicates import EvolutionTrial, SpecialistTrial, Trial, problem_name
from .study import Condition, Study


def load_study(
    source: str | Path,
    overrides: Mapping[str, Any] | None = None,
    problems: Sequence[str] = (),
    conditions: Sequence[str] = (),
) -> Study:
    """A study from a built-in name, a TOML file or its own folder. A scenario is a study of one condition.

    `overrides` has dotted keys: the study's own, such as `replicates`, or keys for every condition's scenario.
    `problems` and `conditions` pick a part of the grid, which changes no seed.
    """
    problems, conditions = ([picks] if isinstance(picks, str) else picks for picks in (problems, conditions))
    overrides = flattened(as_overrides(overrides))
    if is_stored_study(source := source if isinstance(source, str) else as_path("study", source)):
        return _stored_study(Path(source), overrides, [*problems, *conditions])
    name, folder, document = _read(source)
    own = {key: value for key, value in overrides.items() if key.partition(".")[0] in StudyFile.model_fields}
    passed_on = {key: value for key, value in overrides.items() if key not in own}
    if isinstance(own.get("case_folder"), str | Path):
        own["case_folder"] = str(Path(own["case_folder"]).absolute())
    if "problems" in document and "problem.name" in passed_on:
        own["problems"] = passed_on.pop("problem.name")

    with within(source):
        file = validate(StudyFile, assigned(document, own))
        cells = expand(file, passed_on)
        wanted = [tidy_name(problem) for problem in problems]
        built, known, trials = [], set(), {}
        for cell in picked(cells, conditions):
            with within(f"condition {cell.name}"):
                trial = (
                    None if wanted and cell.problem not in (None, *wanted) else _trial(file, cell, passed_on, folder)
                )
            problem = cell.problem or (problem_name(trial.scenario) if isinstance(trial, EvolutionTrial) else "")
            known.add(problem)
            if trial and (not wanted or tidy_name(problem) in wanted):
                replicates = file.replicates if "replicates" in own else cell.entry.replicates or file.replicates
                built.append(Condition(cell.name, cells.index(cell), replicates, cell.varied, trial))
                trials[cell] = trial
        for problem in wanted:
            if problem not in map(tidy_name, known):
                raise InputError(unknown("problem", problem, sorted(known)))
        _refuse_idle_keys(cells, trials, file.set, passed_on, lambda cell: _trial(file, cell, passed_on, folder))
    experiment = file.experiment or name
    return Study(
        name, file.title or name, file.description, experiment, file.kind, file.seed, file.effort, tuple(built)
    )


def is_stored_study(source: str | Path) -> bool:
    is_built_in = str(source).casefold() in (*library.names("studies"), *library.names("scenarios"))
    return not is_built_in and is_study_folder(source)


def default_folder(source: str | Path, study: Study) -> Path:
    """Where its runs go when nobody says."""
    return Path(source) if is_stored_study(source) else STUDIES / study.name


def _refuse_idle_keys(
    cells: Sequence[Cell],
    picks: Mapping[Cell, Trial],
    shared: Collection[str],
    overridden: Collection[str],
    trial_of: Callable[[Cell], Trial],
) -> None:
    """A key that is set or varied must matter in some condition that it applies to, picked or not."""

    def cause(cell: Cell, key: str) -> Cause | None:
        try:
            trial = picks.get(cell) or trial_of(cell)
        except InputError:  # it was not picked, and may lack its cases or its plugin
            return None
        return (
            why_idle(key, trial.scenario.settings, trial.scenario.problem)
            if isinstance(trial, EvolutionTrial)
            else None
        )

    users: dict[tuple[str, int | None], list[Cell]] = {}
    for cell in sorted(cells, key=lambda cell: cell not in picks):
        for key in dict.fromkeys([*cell.varied, *cell.entry.set, *shared, *overridden]):
            is_own = key in cell.entry.vary or key in cell.entry.set
            users.setdefault((key, id(cell.entry) if is_own else None), []).append(cell)
    for (key, _), (first, *others) in users.items():
        if first in picks and (reason := cause(first, key)) and all(cause(cell, key) for cell in others):
            if key in first.varied:
                raise InputError(f"vary: {key} changes none of its conditions: in {excerpt(first.name)}, {reason}")
            if key in overridden or reason.key not in overridden:
                check_effect(key, reason, overridden if key in overridden else [*first.entry.set, *shared])


def _read(source: str | Path) -> tuple[str, Path, dict[str, Any]]:
    if isinstance(source, str) and source.casefold() in library.names("scenarios"):
        return source.casefold(), Path(), {"scenario": source.casefold()}
    path = library.locate("studies", source)
    if path.is_dir():
        raise InputError(f"{path}: this folder holds no study; to start one there, name it and give --out {path}")
    document = {} if is_case_file(path) else read_toml(path)
    if is_case_file(path) or ("problem" in document and not is_study(document)):
        document = {"scenario": path.name}
    return stem_of(path) or "study", path.parent, document


def _trial(file: StudyFile, cell: Cell, overrides: Mapping[str, Any], folder: Path) -> Trial:
    keys = file.set | cell.entry.set | cell.varied | ({"problem.name": cell.problem} if cell.problem else {})
    if "seed" in keys:
        raise InputError("seed: replicates get their seeds from the study's own `seed`, at the top of the file")
    keys = flattened(anchored(assigned({}, keys), folder))
    keys |= {key: value for key, value in overrides.items() if key not in cell.varied}
    if file.kind == "specialists":
        if file.effort:
            raise InputError("effort: a specialist study has no evaluations to count")
        return validate(SpecialistTrial, keys)

    base = cell.entry.scenario or file.scenario
    source: Mapping[str, Any] | str | Path = {} if base is None else library.scenario_beside(folder, base)
    scenario = load_among_others(source, keys)
    if file.case_folder is not None:
        stem = folder / file.case_folder / problem_name(scenario)
        scenario = load_among_others(source, keys | {f"problem.{key}": f"{stem}-{key}.csv" for key in SETS})
    settings = scenario.settings
    if file.equal_evaluations and settings.sampling.scheme != "all":
        generations = min(round(settings.stop.generations / scenario.sampling.rate), MAX_GENERATIONS)
        scenario = changed(scenario, {"stop.generations": generations})
    cost = settings.population * scenario.sampling.sample_size(len(scenario.problem.training))
    budgets = {
        "stop.evaluations": settings.stop.evaluations,
        "effort.first_budget": file.effort and file.effort.first_budget,
    }
    for key, budget in budgets.items():
        if budget and budget < cost:
            raise InputError(f"{key}: {budget:,} is too few for one generation, which takes {cost:,}")
    return EvolutionTrial(scenario, problem_name(scenario))


def _is_key(column: str) -> bool:
    """Other further columns are those of users' measures."""
    return column.partition(".")[0] in Settings.model_fields


def _stored_study(folder: Path, overrides: Mapping[str, Any], picks: Sequence[str]) -> Study:
    """From its own folder, with the stored settings and cases. Only the number of replicates may change."""
    if picks or overrides.keys() - {"replicates"}:
        raise InputError(f"{folder}: from its folder, a study takes only --replicates; for more, name its file")
    wanted = validate(StudyFile, overrides).replicates if overrides else None
    manifest = read_manifest(folder)
    rows = {name: row for (name, _), row in read_rows(folder, manifest).items()}
    conditions = []
    for name, stored in manifest.conditions.items():
        row, path = rows.get(name, {}), settings_path(folder, name, manifest.kind)
        with within(folder):
            trial: Trial = (
                EvolutionTrial(load(path, present_names(stored.plugins)), stored.problem or row.get("problem"))
                if manifest.kind == "evolution"
                else validate(SpecialistTrial, read_toml(path))
            )
        varied = {key: value for key, value in row.items() if key not in COLUMNS[manifest.kind] and _is_key(key)}
        conditions.append(Condition(name, stored.position, wanted or stored.replicates, stored.varied or varied, trial))
    shared = {key: getattr(manifest, key) for key in ("title", "description", "experiment", "kind", "seed", "effort")}
    return Study(folder.resolve().name, conditions=tuple(conditions), **shared)
