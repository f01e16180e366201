"""Plain Python functions as entries of a registry, built in or a user's. Their signatures say what they need."""

import inspect
import math
import traceback
import typing
from annotationlib import Format, ForwardRef
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from numbers import Integral, Real
from pathlib import Path
from types import CodeType, NoneType
from typing import Annotated, Any, Literal, NamedTuple, Protocol, Self, SupportsFloat, cast, get_args, get_origin

lazy import numpy as np

from .errors import InputError, excerpt

_VALUES: dict[Any, type] = {int: Integral, float: Real, bool: bool, str: str}


class Within(NamedTuple):
    """A number's bounds, as in `Annotated[float, Within(0, 1), "What it means."]`."""

    least: float | None = None
    most: float | None = None


@dataclass(frozen=True)
class Parameter:
    """A further parameter with a type and a default. It is filled from the scenario key of its name."""

    name: str
    kind: Any
    default: Any
    choices: tuple[Any, ...] = ()
    notes: tuple[Any, ...] = field(default=(), hash=False)
    """What `Annotated` adds to its type."""

    @property
    def description(self) -> str:
        return next((note for note in self.notes if isinstance(note, str)), "")


class Checked(Protocol):
    """A context, as far as calling a function needs to know it."""

    def complaint(self) -> str | None: ...


class CaseContext:
    """An error function's. An error is stored and used again, so it may depend on the case but not on the run."""

    def __init__(self, case: int) -> None:
        self.cases = np.array([case])

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"an error function's context has only `cases`: an error may not depend on {name!r}")

    def complaint(self) -> None:
        return None


def _plain(call: Callable[..., Any]) -> Any:
    """The `def` behind any decorators, partial or object."""
    while isinstance(call := inspect.unwrap(call), partial):
        call = call.func
    return call if hasattr(call, "__code__") else type(call).__call__


def _parameter(declared: inspect.Parameter, names: dict[str, Any]) -> Parameter | None:
    kind, default, notes = declared.annotation, declared.default, ()
    while True:
        if isinstance(kind, str | ForwardRef):
            try:
                kind = typing.evaluate_forward_ref(ForwardRef(kind) if isinstance(kind, str) else kind, globals=names)
            except Exception:  # it names something that only a type checker sees
                return None
        elif isinstance(kind, typing.TypeAliasType):
            kind = kind.__value__
        elif get_origin(kind) is Annotated:
            kind, notes = kind.__origin__, notes + kind.__metadata__
        elif (
            get_origin(kind) is typing.Union and len(others := [it for it in get_args(kind) if it is not NoneType]) == 1
        ):
            kind = others[0]
        else:
            break
    if choices := get_args(kind) if get_origin(kind) is Literal else ():
        kind = type(choices[0]) if len(set(map(type, choices))) == 1 else None
    if not (isinstance(kind, type) and kind in _VALUES):
        return None
    if default is not None and not (default in choices if choices else isinstance(default, _VALUES[kind])):
        return None
    return Parameter(declared.name, kind, None if default is None else kind(default), choices, notes)


def declared_parameters(call: Callable[..., Any]) -> list[inspect.Parameter]:
    try:
        return list(inspect.signature(call, annotation_format=Format.FORWARDREF).parameters.values())
    except TypeError, ValueError:  # compiled code may have no signature
        return []


@dataclass(frozen=True, eq=False)
class Function:
    """Calling it fills in its parameters and its `context`, and turns what it raises into a message with its line."""

    call: Callable[..., Any]
    key: str
    """The scenario key that chooses it."""
    name: str
    parameters: tuple[Parameter, ...] = ()
    has_context: bool = False
    arguments: Mapping[str, Any] = field(default_factory=dict)
    """The parameters that are not at their defaults."""

    @classmethod
    def of(cls, call: Callable[..., Any], key: str, given: int, name: str | None = None) -> Self:
        """`given` counts the arguments that every function of its kind gets."""
        declared, names = declared_parameters(call), getattr(_plain(call), "__globals__", {})
        further = [
            it
            for place, it in enumerate(declared)
            if it.kind is it.KEYWORD_ONLY or (it.kind is it.POSITIONAL_OR_KEYWORD and place >= given)
        ]
        typed = (_parameter(it, names) for it in further if it.name != "context" and it.default is not it.empty)
        has_context = any(it.name == "context" for it in further)
        return cls(call, key, name or call.__name__, tuple(filter(None, typed)), has_context)

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(parameter.name for parameter in self.parameters)

    def bound(self, values: Mapping[str, Any]) -> Self:
        """With those of the values that it has parameters for."""
        changed = [it.name for it in self.parameters if values.get(it.name) not in (None, it.default)]
        return replace(self, arguments={name: values[name] for name in changed})

    def __call__(self, *given: Any, context: Checked | None = None) -> Any:
        try:
            result = self.call(*given, **self.arguments, **({"context": context} if self.has_context else {}))
        except Exception as error:
            cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
            line = self._line(error) or (self._code and self._code.co_firstlineno)
            place = f" in {self._file} failed: line {line}" if self._code else " failed"
            raise InputError(f"{self.key}: {excerpt(self.name)}{place}: {cause}") from error
        if self.has_context and context and (complaint := context.complaint()):
            raise self.fault(complaint)
        return result

    def fault(self, complaint: str) -> InputError:
        """For what it returned or left behind."""
        place = f" in {self._file}, line {self._code.co_firstlineno}," if self._code else ""
        return InputError(f"{self.key}: {excerpt(self.name)}{place} {complaint}")

    @property
    def _code(self) -> CodeType | None:
        return getattr(_plain(self.call), "__code__", None)

    @property
    def _file(self) -> str:
        return Path(self._code.co_filename).name if self._code else ""

    def _line(self, error: Exception) -> int | None:
        """The last that ran in its own file."""
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if self._code and frame.f_code.co_filename == self._code.co_filename]
        return lines[-1] if lines else None


def as_float(number: SupportsFloat) -> float:
    """A user's integer can be too large for a float."""
    try:
        return float(number)
    except OverflowError:
        return math.inf if cast(int, number) > 0 else -math.inf
