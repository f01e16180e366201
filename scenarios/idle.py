"""Keys that have no effect, given the other settings. A setting does what it says, or is refused."""

import json
import logging
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

from pydantic import BaseModel

from ..engine.errors import InputError
from ..engine.problems.problem import Metric, Problem
from ..engine.push import plushy  # noqa: F401 - it registers its operators
from ..engine.registry import parameters_of
from ..engine.selection.methods import METHODS
from ..engine.selection.sampling import SCHEMES
from ..engine.variation.operators import OPERATORS
from . import plugins
from .arguments import assigned, flattened
from .scenario import Scenario
from .schema.base import validate
from .schema.common import FITTED_TRAINING_SIZE
from .schema.linear import LinearVariation
from .schema.parameters import Extensible
from .schema.push import GENOMES


def _readers(table: str, choice: str, parameters: Mapping[str, Sequence[str]]) -> dict[str, tuple[str, list[Any]]]:
    """For each key of a table, the choices that read it."""
    return {
        f"{table}.{key}": (f"{table}.{choice}", [name for name, keys in parameters.items() if key in keys])
        for key in chain(*parameters.values())
    }


def _weights(genome: str) -> dict[str, tuple[str, Any]]:
    """For each rate of a genome's operators, the weight that turns it off. Two genomes may share a rate."""
    operators = OPERATORS[genome].items()
    return {f"variation.{key}": (f"variation.{name}", 0) for name, make in operators for key in parameters_of(make)}


_NEEDS_ONE_OF: dict[str, tuple[str, list[Any]]] = {
    **_readers("sampling", "scheme", {name: [*{*entry.parameters} - {"rate"}] for name, entry in SCHEMES.items()}),
    **_readers("selection", "method", {name: entry.parameters for name, entry in METHODS.items()}),
    "program.initial_genes": ("program.genome", ["plushy"]),
    "program.max_genes": ("program.genome", ["plushy"]),
    "measures.compared_rate": ("sampling.scheme", ["all"]),
}
_TURNED_OFF_BY: dict[str, tuple[str, Any]] = {
    "sampling.rate": ("sampling.scheme", "all"),
    "sampling.estimate": ("sampling.scheme", "all"),
    "sampling.depth": ("sampling.scheme", "all"),
    "simplification.steps": ("simplification.rate", 0),
    **_weights("tree"),
    **_weights("plushy"),
    "problem.training_size": ("problem.holdout", 0),
    "measures.rare_share": ("measures.specialists", False),
    "measures.compared_rate": ("measures.specialists", False),
    "measures.diversity_every": ("measures.diversity", False),
}
_IDLE_UNDER = {"exact": ("program.terms", "simplification.tolerance"), "classification": ("problem.missing_error",)}


class Cause(NamedTuple):
    """The setting that leaves a key without effect."""

    key: str
    state: str

    def __str__(self) -> str:
        return f"{self.key} {self.state}"


def why_idle(key: str, model: BaseModel, problem: Problem | None = None) -> Cause | None:
    return _why_idle(key, model, flattened(model.model_dump(mode="json", exclude_none=True)), problem)


def keys_that_apply(keys: Collection[str], scenario: Scenario, changes: Mapping[str, Any]) -> set[str]:
    """Those that are worth offering once `changes` are made. A change that is not valid yet is passed over."""
    with plugins.overlaid(scenario.functions):
        model = scenario.settings
        stated = assigned(scenario.document(), dict.fromkeys(model.defaulted()))
        # One weight may fall to 0 only once another has risen, so all are tried together too.
        for some in (*({key: value} for key, value in changes.items()), changes):
            with suppress(InputError):
                model = validate(type(model), changed := assigned(stated, some))
                stated = changed
        settings = flattened(model.model_dump(mode="json", exclude_none=True))
        live = {key for key in keys if not _why_idle(key, model, {key: "as if set"} | settings, scenario.problem)}
        needless = {"measures.extra"} if not plugins.names("measure") else set()
    others = [name for genome, names in GENOMES.items() if genome != settings.get("program.genome") for name in names]
    needless |= {f"variation.{name}" for name in others if "program.genome" in settings}
    if settings.keys().isdisjoint(["problem.training", "problem.validation"]):
        needless |= {"problem.types", "problem.output", "problem.column_names", "problem.task"}
    if changes.get("program.language", language := scenario.language.name) != language:
        return {key for key in live if key == "program.language" or not key.startswith(("program.", "variation."))}
    return live - {key for key in needless if not settings.get(key)}


def _why_idle(key: str, model: BaseModel, settings: Mapping[str, Any], problem: Problem | None) -> Cause | None:
    table, _, own = key.partition(".")
    section = getattr(model, table, None)
    if isinstance(section, Extensible) and (readers := section.offered().get(own)):
        is_read = any(own in function.keys for function in section.functions())
        if is_read or own not in type(section).model_fields:
            return _why_unread(key, section, readers[0][0], is_read, settings)
    if key not in settings:
        return None
    other, wanted = _NEEDS_ONE_OF.get(key, ("", [None]))
    if settings.get(other) in wanted:
        other, unwanted = (_TURNED_OFF_BY | _weights(settings.get("program.genome", "linear"))).get(key, ("", ...))
        other = other if settings.get(other) == unwanted else ""
    if other:
        return Cause(other, f"is {json.dumps(settings[other])}")
    if key == "sampling.depth" and settings.get("sampling.estimate") != "ancestor":
        scheme = SCHEMES.get(settings["sampling.scheme"])
        return None if scheme and scheme.needs_estimates else Cause("sampling.estimate", 'is not "ancestor"')
    if key.startswith("variation.") and settings.get("simplification.rate") == 1:
        return Cause("simplification.rate", "is 1")
    if isinstance(section, LinearVariation):
        if own == "mutation" and not section.functions():
            return Cause("variation", "has no other operator")
        if own != "mutation" and section.mutation == 0:
            return Cause("variation.mutation", "is 0")
    if key in ("problem.holdout", "problem.training_size") and (settings[key] or "problem.name" in settings):
        return next(
            (Cause(other, "is set") for other in ("problem.name", "problem.validation") if other in settings), None
        )
    if key == "problem.case_seed" and "problem.name" not in settings:
        if "problem.validation" in settings:
            return Cause("problem.validation", "is set")
        if not settings["problem.holdout"]:
            return Cause("problem.holdout", "is 0")
    if problem is None:
        return None
    if key.endswith("put_columns") and settings.keys().isdisjoint(["problem.training", "problem.validation"]):
        return Cause("problem.training", "names no file")
    if key == "problem.labels" and "label" not in problem.kinds:
        return Cause("problem.output", 'is not "label"')
    if key == "problem.missing_error" and problem.error != Metric.DIFFERENCE and not isinstance(problem.error, tuple):
        return Cause("problem.error", 'is not "difference"')
    if key in _IDLE_UNDER.get(problem.task, ()):
        return Cause("problem.task", f'is "{problem.task}"')
    if key == "stop.solution" and not len(problem.validation):
        return Cause("problem.validation", "gives no cases")
    return None


def _why_unread(key: str, section: Extensible, reader: str, is_read: bool, settings: Mapping[str, Any]) -> Cause | None:
    """For a function's parameter. `reader` is one of the functions that have it."""
    own = key.partition(".")[2]
    if section.kind == "operator" and settings["simplification.rate"] == 1:
        return Cause("simplification.rate", "is 1")
    if is_read or (section.kind, own) == ("operator", reader):
        return None
    if section.kind == "operator":
        return Cause(f"variation.{reader}", "is 0")
    choice = plugins.KINDS[section.kind].key
    return Cause(choice, f"is {json.dumps(settings[choice])}" if choice in settings else f'does not name "{reader}"')


def _set_keys(document: Mapping[str, Any]) -> list[str]:
    return [key for key, value in flattened(document).items() if value is not None]


def check_effect(key: str, cause: Cause, given: Collection[str]) -> None:
    """Whoever turns a key off in the same breath, as a loop over schemes does, is only told. Others are refused."""
    is_met_anyway = key == "stop.solution"
    if not is_met_anyway and (cause.key not in given or cause.state == "is set"):
        raise InputError(f"{key}: this would have no effect, as {cause}; change that too, or leave this key out")
    logging.getLogger(__name__).warning(f"{key} has no effect, as {cause}.")


def refuse_idle(scenarios: Sequence[Scenario], overrides: Mapping[str, Any]) -> None:
    """Each override must have an effect on at least one of the scenarios."""
    for key in (given := _set_keys(overrides)):
        causes = []
        for scenario in scenarios:
            with plugins.overlaid(scenario.functions):
                causes.append(why_idle(key, scenario.settings, scenario.problem))
        if causes[0] and all(causes):
            check_effect(key, causes[0], given)


def refuse_idle_in_file(scenario: Scenario, document: Mapping[str, Any], overrides: Mapping[str, Any]) -> None:
    """A file is not at fault for what an override has turned off. One from `show` or a record lists every key."""
    given = _set_keys(document)
    held = _set_keys(scenario.document())
    is_complete = len(given) > 0.7 * len(held)
    for key in [key for key in given if not (is_complete and key in held)]:
        cause = why_idle(key, scenario.settings, scenario.problem)
        if cause and flattened(overrides).keys().isdisjoint([key, cause.key]):
            check_effect(key, cause, given)


def idle_notes(scenario: Scenario) -> Iterator[str]:
    """Names the keys without effect that are not at their defaults."""
    usual = {"problem.training_size": FITTED_TRAINING_SIZE} if scenario.problem.is_fitted else {}
    for key, value in flattened(scenario.settings.model_dump(exclude_defaults=True)).items():
        if usual.get(key, ...) == value:
            continue
        if key in _NEEDS_ONE_OF | _TURNED_OFF_BY and (cause := why_idle(key, scenario.settings)):
            yield f"{key} has no effect, as {cause}."
