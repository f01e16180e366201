"""A user's function on integers, floats and booleans, as an instruction of either language."""

import inspect
import re
import threading
import traceback
import typing
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import FunctionType, NoneType
from typing import Any

from .errors import InputError, excerpt
from .functions import Function
from .problems.values import LARGEST_INTEGER

_KINDS: dict[str, type] = {"i": int, "f": float, "b": bool}
_LETTERS = {kind: letter for letter, kind in _KINDS.items()}
_SIGNATURE = re.compile("[ifb]{0,3}>[ifb]")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")

DEFINED: dict[str, UserInstruction] = {}
"""For programs that run without a scenario."""
_made: dict[object, dict[object, Any]] = {}
"""By a function's hash, since a study's worker gets another copy of it with each replicate."""
_lock = threading.RLock()


def not_chosen(word: str) -> str | None:
    return f"{excerpt(word)} is a plugin's instruction; add it to program.instructions" if word in DEFINED else None


def signature_of(entry: Function) -> str:
    """From its annotations, as the table of Push writes it: `ii>b` compares two integers."""
    function = getattr(entry.call, "py_func", entry.call)
    if not isinstance(function, FunctionType):
        raise entry.fault("should be a plain function, made with def")
    try:
        hints = typing.get_type_hints(function)
    except Exception as error:
        raise entry.fault(f"has an annotation that cannot be read: {error}") from None
    parameters = inspect.signature(function, follow_wrapped=False).parameters.values()
    if len(parameters) > 3 or any(it.kind > it.POSITIONAL_OR_KEYWORD for it in parameters):
        raise entry.fault("should take up to three arguments, each by its position")

    def letter(name: str, what: str) -> str:
        if name not in hints:
            raise entry.fault(f"needs an annotation for {what}: int, float or bool")
        kind = hints[name]
        if name == "return" and typing.get_origin(kind) is typing.Union:
            kind = typing.Union[tuple(it for it in typing.get_args(kind) if it is not NoneType)]  # noqa: UP007
        if kind not in _KINDS.values():
            raise entry.fault(f"has the type {inspect.formatannotation(kind)} for {what}; use int, float or bool")
        return _LETTERS[kind]

    return "".join(letter(it.name, repr(it.name)) for it in parameters) + ">" + letter("return", "its result")


@dataclass(frozen=True, eq=False)
class UserInstruction:
    entry: Function
    signature: str
    content_hash: str | None = None
    missing: str | None = None
    """For one that a record names and that is not loaded: what to say, should anything try to run a program."""
    _own: dict[object, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not (_SIGNATURE.fullmatch(self.signature) and self.name.isidentifier() and self.name.isascii()):
            raise InputError(f"{self.entry.key}: the name or the signature of {excerpt(self.name)} is not valid")

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def takes(self) -> str:
        return self.signature.partition(">")[0]

    @property
    def summary(self) -> str:
        docstring = None if self.missing else inspect.getdoc(self.entry.call)
        return (docstring or "a plugin's instruction").splitlines()[0]

    def _once(self, key: object, make: Callable[[], Any]) -> Any:
        with _lock:
            made = self._own
            if self.content_hash:  # a message names the function, its file and its line
                code = self.entry.call.__code__
                place = self.name, code.co_filename, code.co_firstlineno
                made = _made.setdefault((self.content_hash, self.signature, *place), {})
            if key not in made:
                made[key] = make()
            return made[key]

    def compiled(self) -> Any:
        if self.missing:
            raise InputError(self.missing)
        return self._once("function", self._compile)

    def address(self, tame: Callable[[Any], Any] | None = None) -> int:
        """Of its loop over the lanes: for Push, which gives its bound on floats, or else for linear GP."""
        from .kernels.user_loops import loop_of

        make = partial(loop_of, self.compiled(), self.signature, LARGEST_INTEGER, tame, self._failed)
        return int(self._once(tame, make).compiled.address)

    def _compile(self) -> Any:
        from .kernels.user_functions import TYPES, draws_random_numbers, guarded, result_letter

        gives = self.signature[-1]
        try:
            compiled = guarded(self.entry.call, LARGEST_INTEGER)
            with warnings.catch_warnings(action="ignore"):
                compiled.compile(tuple(TYPES[letter] for letter in self.takes))
        except Exception as error:
            raise self._refusal(error) from None
        if (found := result_letter(compiled)) is None or found not in "bif"[: "bif".index(gives) + 1]:
            returned = _KINDS[found].__name__ if found else compiled.nopython_signatures[0].return_type
            raise self.entry.fault(f"returns {returned}, though its annotation says {_KINDS[gives].__name__}")
        if draws_random_numbers(compiled):
            raise self.entry.fault("draws random numbers, but a result may depend only on the arguments")
        return compiled

    def _refusal(self, error: Exception) -> InputError:
        """Numba's own message can fill a screen."""
        text, code = _COLOUR.sub("", str(error)), self.entry.call.__code__
        causes = (line for line in text.splitlines() if line.strip() and not line.startswith("Failed in "))
        cause = next(causes, type(error).__name__)
        cause += f" {next(causes, '')}" if cause.endswith(":") else ""
        found = re.search(rf'{re.escape(Path(code.co_filename).name)}(?:", line | \()([0-9]+)', text)
        return self._at(int(found[1]) if found else None, "cannot be compiled", " ".join(cause.split())[:200])

    def _failed(self, *numbers: float) -> None:
        """A loop calls this, on the thread whose kernel is about to raise."""
        from .kernels.calls import failure

        failure.message = partial(self._failure, numbers)

    def _failure(self, numbers: tuple[float, ...]) -> str:
        """Compiled code gives a line only for some exceptions. Python then finds it."""
        arguments = [_KINDS[letter](number) for letter, number in zip(self.takes, numbers, strict=False)]
        cause, line, function = "it raised an exception", None, self.entry.call
        for call in self.compiled(), getattr(function, "py_func", function):
            try:
                call(*arguments)
            except Exception as error:
                frames = traceback.extract_tb(error.__traceback__)
                cause = f"{type(error).__name__}: {error}"
                if lines := [it.lineno for it in frames if it.filename == function.__code__.co_filename]:
                    line = lines[-1]
                    break
        return str(self._at(line, f"failed on ({', '.join(map(repr, arguments))})", cause))

    def _at(self, line: int | None, what: str, cause: str) -> InputError:
        code = self.entry.call.__code__
        place = f"{excerpt(self.name)} in {Path(code.co_filename).name}"
        return InputError(f"{self.entry.key}: {place} {what}: line {line or code.co_firstlineno}: {cause}")
