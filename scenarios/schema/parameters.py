"""Tables that take, as further keys, the parameters of the functions that they choose."""

import math
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from ...engine.errors import InputError, excerpt, unknown
from ...engine.functions import Function, Parameter, Within, declared_parameters
from .. import plugins
from .base import Number, Section, Share, Whole, one_of

_WEIGHT_NOTES = (*get_args(Share)[1:], "The weight of this operator.")
_TYPE_WORDS = {int: "an integer", float: "a number", bool: "true or false", str: "text"}


class Extensible(Section):
    """It holds a parameter only while a function in use reads it, so loading a plugin changes no other scenario."""

    model_config = ConfigDict(extra="allow")
    kind: ClassVar[plugins.PluginKind]
    lends_defaults: ClassVar[bool] = False
    """Whether the table's own keys serve only the chosen function, whose defaults may then replace theirs."""

    @classmethod
    def offered(cls) -> dict[str, list[tuple[str, Parameter]]]:
        """For each further key, the functions that would read it, by name."""
        readers: dict[str, list[tuple[str, Parameter]]] = {}
        for name, function in plugins.functions(cls.kind).items():
            for parameter in _keys_of(cls.kind, function):
                readers.setdefault(parameter.name, []).append((name, parameter))
        return readers

    @classmethod
    def known_keys(cls) -> list[str]:
        return list(dict.fromkeys([*cls.model_fields, *cls.offered()]))

    @classmethod
    def _checked(cls, table: Mapping[str, Any]) -> dict[str, Any]:
        functions, known = plugins.functions(cls.kind), cls.known_keys()
        names = plugins.chosen(cls.kind, table)
        used = [functions[name] for name in names if name in functions]
        checked = {key: value for key, value in table.items() if key in cls.model_fields}
        if not {*names} <= {*functions, *plugins.built_in(cls.kind)}:
            return checked  # its field will complain of the name, which explains the keys too
        if taken := [function for function in used if cls.kind == "operator" and function.name in cls.model_fields]:
            raise taken[0].fault("has the name of another key; rename it")
        if stray := [str(key) for key in table if key not in known]:
            hint = plugins.hint(cls.kind) if cls.kind == "operator" else ""
            raise InputError(_untyped(stray[0], used) or unknown("key", stray[0], known) + hint)
        readers: dict[str, tuple[Function, Parameter]] = {}
        for function in used:
            for parameter in _keys_of(cls.kind, function):
                key, default = parameter.name, _stated_default(parameter)
                if clash := cls._clash(function, parameter) or _rivalry(parameter, readers.get(key), key in table):
                    raise function.fault(f"has a parameter {key!r}, but {clash}")
                readers[key] = function, parameter
                if key in table and key not in cls.model_fields:
                    checked[key] = _valid(parameter, table[key])
                elif key in table:
                    _valid(parameter, getattr(_field_model(cls, key).model_validate({key: table[key]}), key))
                elif default is not None and (cls.lends_defaults or key not in cls.model_fields):
                    checked[key] = default
        return checked

    @classmethod
    def _clash(cls, function: Function, parameter: Parameter) -> str | None:
        """A parameter shares one of the table's own keys if their values and their defaults agree."""
        key = parameter.name
        if cls.kind == "operator" and key in plugins.names(cls.kind):
            return "an operator has that name; rename it" if parameter in function.parameters else None
        if key not in cls.model_fields or parameter.kind is Any:
            return None
        field, values = cls.model_fields[key], parameter.choices or [parameter.default]
        try:
            takes_them = all(_field_model(cls, key).model_validate({key: it}) for it in values if it is not None)
        except ValidationError:
            takes_them = False
        if plugins.is_reserved(cls.kind, key) or not (takes_them and _holds(field.annotation, parameter.kind)):
            return "a key of that name means something else; rename it"
        if cls.lends_defaults or field.default in (None, parameter.default):
            return None
        return f"a key of that name is {excerpt(field.default)} by default; give it that default, or rename it"

    def functions(self) -> list[Function]:
        """Those that it chooses, with their parameters' values."""
        functions, values = plugins.functions(self.kind), dict(self)
        return [functions[name].bound(values) for name in plugins.chosen(self.kind, values) if name in functions]

    def function(self) -> Function | None:
        return next(iter(self.functions()), None)

    def defaulted(self) -> list[str]:
        """The parameters that are at their defaults, which another function should not inherit."""
        defaults = {key: field.default for key, field in type(self).model_fields.items() if key in self.offered()}
        defaults |= {it.name: it.default for function in self.functions() for it in function.parameters}
        return [key for key, value in self if key in defaults and value == defaults[key]]


def _keys_of(kind: plugins.PluginKind, function: Function) -> tuple[Parameter, ...]:
    """An operator's name is a key too."""
    weight = Parameter(function.name, float, 0.0, notes=_WEIGHT_NOTES)
    return (weight, *function.parameters) if kind == "operator" else function.parameters


def _stated_default(parameter: Parameter) -> Any:
    """A record cannot hold an infinite one, so that stays unset."""
    default = parameter.default
    return None if isinstance(default, float) and not math.isfinite(default) else default


def _holds(annotation: Any, kind: type) -> bool:
    return annotation is kind or (
        get_origin(annotation) is not tuple and any(_holds(it, kind) for it in get_args(annotation))
    )


def _rivalry(parameter: Parameter, earlier: tuple[Function, Parameter] | None, is_set: bool) -> str | None:
    if earlier is None:
        return None
    function, other = earlier
    if Any not in (other.kind, parameter.kind) and other.kind is not parameter.kind:
        return f"that of {excerpt(function.name)} is {_TYPE_WORDS[other.kind]}; rename one"
    if other.default != parameter.default and not is_set:
        return f"that of {excerpt(function.name)} has another default; set the key for both, or rename one"
    return None


def _untyped(key: str, used: list[Function]) -> str | None:
    for function in used:
        if key != "context" and key in [it.name for it in declared_parameters(function.call)]:
            advice = "give it a type (int, float, bool, str or Literal) and a default of that type"
            return f"{key!r} is no key; in {excerpt(function.name)}, {advice}"
    return None


@cache
def _field_model(section: type[BaseModel], key: str) -> type[BaseModel]:
    field: Any = {key: (section.model_fields[key].annotation, section.model_fields[key])}
    return create_model("Key", **field)


def _valid(parameter: Parameter, value: Any) -> Any:
    """Pydantic's complaint, which names the key, joins those of the table."""
    return _model_of(parameter).model_validate({parameter.name: value}).model_dump()["value"]


@cache
def _model_of(parameter: Parameter) -> type[BaseModel]:
    kind = {int: Whole, float: Number}.get(parameter.kind, parameter.kind)
    if parameter.choices and parameter.kind is str:
        kind = Annotated[str, one_of("value", lambda: parameter.choices)]
    elif parameter.choices:
        kind = Literal[parameter.choices]
    for note in parameter.notes:
        kind = Annotated[kind, Field(ge=note.least, le=note.most) if isinstance(note, Within) else note]
    return create_model("Key", __config__=ConfigDict(allow_inf_nan=False), value=(kind, Field(alias=parameter.name)))
