"""From a name or a file, and overrides, to a checked scenario."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from ..engine.errors import InputError, excerpt, unknown
from . import library
from .files import read_toml, within
from .overrides import assigned, layered
from .problems import build_problem
from .scenario import Scenario
from .schema.base import refuse_unknown_keys, tidy_name, validate
from .schema.common import MAX_GENERATIONS, ProblemSection, Settings
from .schema.linear import LinearSettings
from .schema.push import PushSettings

LANGUAGES: dict[str, type[Settings]] = {"push": PushSettings, "linear": LinearSettings}


def load(source: str | Path | Mapping[str, Any], overrides: Mapping[str, Any] | None = None) -> Scenario:
    """A scenario from a built-in name, a TOML file or a dictionary. `overrides` has dotted keys.

    Raises `InputError`, with the file and the key, for anything that cannot run.
    """
    if isinstance(source, Mapping):
        return resolve(assigned({}, source), overrides or {}, "scenario", Path())
    path = library.locate("scenarios", source)
    if path.is_dir():
        path, name = path / "scenario.toml", path.resolve().name
    else:
        name = path.stem
    document = read_toml(path)
    with within(source):
        return resolve(document, overrides or {}, name, path.parent)


def resolve(document: Mapping[str, Any], overrides: Mapping[str, Any], name: str, folder: Path) -> Scenario:
    """Layer the language's defaults, the problem's, the document and the overrides, and check the result."""
    given = assigned(document, overrides)
    for table in ("problem", "program", "variation", "stop"):
        if not isinstance(given.get(table, {}), Mapping):
            raise InputError(f"{table}: should be a table of keys, such as [{table}], not {excerpt(given[table])}")
    refuse_unknown_keys(Settings, given)

    preset = _presets().get(validate(ProblemSection, given.get("problem", {}), "problem").name or "", {})
    language = _language_of(layered(preset.get("all", {}), given))
    if language != _language_of(layered(preset.get("all", {}), document), language):
        # The file's keys for its own language would only be refused by the other.
        given = assigned(layered(document, {"program": None, "variation": None}), overrides)
    if "evaluations" in given.get("stop", {}):
        given = layered({"stop": {"generations": MAX_GENERATIONS}}, given)
    given = layered(preset.get("all", {}), preset.get(language, {}), given, {"program": {"language": language}})

    problem = build_problem(validate(ProblemSection, given.get("problem", {}), "problem"), folder)
    model = LANGUAGES[language]
    return Scenario(name, validate(model, layered({"title": name}, model.defaults(problem, given), given)), problem)


def _language_of(document: Mapping[str, Any], default: str = "push") -> str:
    program = document.get("program")
    language = str(tidy_name(program.get("language", default) if isinstance(program, Mapping) else default))
    if language not in LANGUAGES:
        raise InputError(f"program.language: {unknown('language', language, LANGUAGES)}")
    return language


@cache
def _presets() -> dict[str, Any]:
    return read_toml(library.FOLDER / "problems.toml")
