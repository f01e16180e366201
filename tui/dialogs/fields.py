"""The fields of the settings form, read from a scenario's models, and what it calls them."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from ...scenarios.arguments import parse_value
from ..text import typed_path

if TYPE_CHECKING:
    from ...engine.functions import Parameter

_MOST_CHOICES_IF_UNSET = 8
_PATHS = ("program.initial", "problem.training", "problem.validation")

TABLES = {
    "": "",
    "sampling": "Sampling",
    "selection": "Selection",
    "stop": "Stopping",
    "simplification": "Simplifying",
    "variation": "Variation",
    "measures": "Measures",
    "program": "Programs",
    "problem": "Problem",
}
"""Those that are changed most often first."""

_KEYS = {
    "seed": "random seed",
    "population": "programs in a generation",
    "sampling.rate": "share of the cases",
    "sampling.probe_share": "share of programs probed",
    "sampling.probe_every": "generations between probes",
    "sampling.estimate": "estimate the other errors",
    "sampling.depth": "ancestors to look back at",
    "selection.depth": "share of the cases used",
    "selection.variant": "kind of epsilon",
    "selection.size": "batch or tournament size",
    "stop.generations": "last generation",
    "stop.evaluations": "budget of evaluations",
    "stop.on_solution": "stop at a solution",
    "stop.total_error": "error that a solution may have",
    "stop.solution": "cases that it must pass",
    "simplification.rate": "share of the children",
    "simplification.steps": "steps for each child",
    "simplification.final_steps": "steps for the result",
    "simplification.tolerance": "growth allowed in its error",
    "variation.ultra": "weight of ULTRA",
    "variation.umad": "weight of UMAD",
    **{f"variation.{it}": f"weight of {it}" for it in ("mutation", "crossover", "alternation", "reproduction")},
    "variation.umad_rate": "chance of adding a gene",
    "variation.alternation_rate": "chance of switching parent",
    "variation.alignment_deviation": "drift at a switch",
    "variation.mutation_rate": "chance of replacing a token",
    "variation.padding": "pad parents to equal",
    "variation.module_deletion": "chance of deleting a module",
    "variation.module_duplication": "chance of copying a module",
    "variation.slip": "chance of a slip",
    "variation.deletion": "chance of deleting a line",
    "variation.insertion": "chance of inserting a line",
    "variation.substitution": "chance of a new instruction",
    "variation.bit_flip": "chance of flipping a tag's bit",
    "measures.every": "generations between measures",
    "measures.diversity_every": "the same for behaviours",
    "measures.specialists": "measure specialists",
    "measures.diversity": "measure behaviours",
    "measures.phylogeny": "keep the family tree",
    "measures.rare_share": "share that makes a case rare",
    "measures.compared_rate": "sampling rate to compare with",
    "measures.extra": "plugins' measures",
    "program.max_size": "largest size",
    "program.step_limit": "most steps on a case",
    "program.preloaded": "inputs loaded at the start",
    "program.terms": "most terms in a fit",
    "program.initial": "file of first programs",
    "program.initial_genes": "most genes in generation 0",
    "program.max_genes": "most genes in a child",
    "program.types": "stacks to use",
    "program.input_share": "inputs' share of random code",
    "program.constant_share": "constants' share of it",
    "program.loads": "names of the loads",
    "problem.name": "built-in problem",
    "problem.training": "files of training cases",
    "problem.validation": "files of validation cases",
    "problem.types": "types of the columns",
    "problem.holdout": "share of the rows held out",
    "problem.training_size": "most cases to train on",
    "problem.output": "type of the output",
    "problem.error": "error function",
    "problem.missing_error": "error for no output",
    "problem.tolerance": "largest error that passes",
    "problem.case_seed": "seed of the cases",
}


def in_words(key: str) -> str:
    """Any other key, such as a plugin's, goes by its own name."""
    return _KEYS.get(key) or key.rpartition(".")[2].replace("_", " ")


@dataclass(frozen=True)
class FormField:
    key: str
    description: str
    value: Any
    choices: tuple[str, ...]
    """Empty where the value is typed."""

    @property
    def section(self) -> str:
        return self.key.rpartition(".")[0]

    @property
    def text(self) -> str:
        if self.value is None or isinstance(self.value, str):
            return self.value or ""
        return json.dumps(self.value, ensure_ascii=False)

    def parse(self, text: str) -> Any:
        """An empty field takes the key's default."""
        if not text.strip():
            return None
        if self.key in _PATHS and not text.lstrip().startswith("["):  # TOML would take a backslash for an escape
            return str(typed_path(text))
        return text if isinstance(self.value, str) else parse_value(text)


def fields_of(settings: BaseModel) -> list[FormField]:
    """With the keys that are changed most often first."""
    return sorted(_walk(settings, ""), key=lambda field: [*TABLES].index(field.section))


def _walk(model: BaseModel, prefix: str) -> Iterator[FormField]:
    from ...scenarios.loading import LANGUAGES
    from ...scenarios.schema.parameters import Extensible

    values = model.model_dump(mode="json")
    for name, info in type(model).model_fields.items():
        if isinstance(section := getattr(model, name), BaseModel):
            yield from _walk(section, f"{name}.")
            continue
        lists = [rule.choices() for rule in info.metadata if hasattr(rule, "choices")]
        choices = ("true", "false") if isinstance(values[name], bool) else tuple(*lists)
        if prefix + name == "program.language":
            choices = tuple(LANGUAGES)
        elif choices and values[name] is None:
            choices = ("", *choices) if len(choices) <= _MOST_CHOICES_IF_UNSET else ()
        if choices and isinstance(values[name], str) and values[name] not in choices:
            choices = values[name], *choices  # a record's plugin, which is not loaded
        yield FormField(prefix + name, info.description or "", values[name], choices)
    offered = model.offered() if isinstance(model, Extensible) else {}
    for name in dict.fromkeys([*offered, *values]):
        if name not in type(model).model_fields:
            yield _parameter_field(prefix + name, values.get(name), offered.get(name, []))


def _parameter_field(key: str, value: Any, readers: list[tuple[str, Parameter]]) -> FormField:
    """Those of functions that are not chosen are there too, so that one visit can choose a function and set it."""
    parameters = [parameter for _, parameter in readers]
    lists = [(True, False) if it.kind is bool else it.choices for it in parameters]
    choices = dict.fromkeys(choice for each in lists for choice in each) if all(lists) else {}
    if value is None and parameters and (choices or len({it.default for it in parameters}) == 1):
        value = parameters[0].default
    words = [f"{name}: {it.description or f'{it.default} by default.'}" for name, it in readers]
    texts = tuple(it if isinstance(it, str) else json.dumps(it) for it in choices) if value in choices else ()
    return FormField(key, " ".join(words), value, texts)
