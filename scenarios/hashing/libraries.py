"""Tells installed code, which a hash only names, from the user's own."""

import sys
import sysconfig
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType

_HERE = Path(__file__).resolve().parents[2]
_HOMES = (Path(sysconfig.get_path("stdlib")).resolve(), _HERE / "engine", _HERE / "scenarios")


def is_installed(thing: FunctionType | ModuleType | type) -> bool:
    if isinstance(thing, FunctionType):
        return _is_installed_file(thing.__globals__.get("__file__") or thing.__code__.co_filename)
    module = thing if isinstance(thing, ModuleType) else sys.modules.get(thing.__module__)
    if module is None:  # a plugin's modules are forgotten once it has loaded
        return False
    if file := vars(module).get("__file__"):
        return _is_installed_file(file)
    return module.__name__ != "__main__" and sys.modules.get(module.__name__) is module and _has_no_own_folder(module)


def _has_no_own_folder(module: ModuleType) -> bool:
    return all(map(_is_installed_file, vars(module).get("__path__", ())))


@cache
def _is_installed_file(name: str) -> bool:
    path = Path(name).resolve()
    return not {"site-packages", "dist-packages"}.isdisjoint(path.parts) or any(map(path.is_relative_to, _HOMES))
