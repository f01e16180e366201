"""Field types that forgive how people type, and validation errors in plain words."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from ...engine.errors import InputError, excerpt, unknown
from ..arguments import tidy_name


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, table: Any) -> Any:
        return cls._checked(table) if isinstance(table, Mapping) else table

    @classmethod
    def _checked(cls, table: Mapping[str, Any]) -> Mapping[str, Any]:
        refuse_unknown_keys(cls, table)
        return table

    @classmethod
    def known_keys(cls) -> list[str]:
        return list(cls.model_fields)


def refuse_unknown_keys(model: type[Section], table: Mapping[str, Any]) -> None:
    for key in table:
        if key not in model.model_fields:
            raise InputError(unknown("key", str(key), dotted_keys(model)))


def dotted_keys(model: type[Section]) -> list[str]:
    keys = model.known_keys()
    for name, field in model.model_fields.items():
        if isinstance(field.annotation, type) and issubclass(field.annotation, Section):
            keys += [f"{name}.{key}" for key in dotted_keys(field.annotation)]
    return keys


def _not_a_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"should be a number, not {str(value).lower()}")
    return value


def _percentage(value: Any) -> Any:
    if isinstance(value, str) and value.strip().endswith("%"):
        try:
            return float(f"{value.strip()[:-1].strip()}e-2")
        except ValueError:
            raise ValueError(f"{excerpt(value)} is not a percentage") from None
    return _not_a_boolean(value)


def _at_most_all(share: float) -> float:
    if share > 1:
        hint = f'; did you mean {share / 100:g}, or "{share:g}%"?' if share <= 100 else ""
        raise ValueError(f"a share is from 0 to 1, not {share:g}{hint}")
    return share


@dataclass(frozen=True)
class OneOf(BeforeValidator):
    """Keeps its list where a form can find it, in a field's metadata."""

    choices: Callable[[], Iterable[str]] = tuple


def one_of(kind: str, choices: Callable[[], Iterable[str]], hint: Callable[[], str] = str) -> OneOf:
    """A name from a list that may grow, in any letter case. `hint` follows the complaint about any other."""

    def check(name: Any) -> Any:
        spellings = {tidy_name(choice): choice for choice in choices()}
        if isinstance(name, str) and tidy_name(name) not in spellings:
            raise ValueError(unknown(kind, name, spellings.values()) + hint())
        return spellings[tidy_name(name)] if isinstance(name, str) else name

    return OneOf(check, choices=choices)


Whole = Annotated[int, BeforeValidator(_not_a_boolean)]
Number = Annotated[float, BeforeValidator(_not_a_boolean)]
Share = Annotated[float, Field(ge=0), BeforeValidator(_percentage), AfterValidator(_at_most_all)]
Listed = BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value])


def validate[Model: BaseModel](model: type[Model], document: Any, *place: str) -> Model:
    """The model, or an error that names the first bad key."""
    try:
        return model.model_validate(document)
    except ValidationError as errors:
        error = errors.errors()[0]
    key = ".".join([*place, *(str(part + 1) if isinstance(part, int) else part for part in error["loc"])])
    if error["type"] == "value_error":
        cause = str(error["ctx"]["error"])
    elif error["type"] == "missing":
        cause = "this key is needed"
    else:
        expected = "should be a table of keys" if error["type"] == "model_type" else error["msg"].removeprefix("Input ")
        cause = f"{expected.split(', unable')[0].split(', got')[0]}, not {excerpt(error['input'])}"
    raise InputError(f"{key}: {cause}" if key else cause)
