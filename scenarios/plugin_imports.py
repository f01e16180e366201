"""Lets a plugin import the files beside it."""

import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def importing_from(folder: Path) -> Iterator[None]:
    """Installed modules come first. Those from the folder are forgotten afterwards.

    cloudpickle sends a forgotten module whole, so workers need no file, and another plugin may use its name.
    """
    before = set(sys.modules)
    sys.path.append(str(folder))
    importlib.invalidate_caches()
    try:
        yield
    finally:
        new = {name: name.partition(".")[0] for name in sys.modules.copy().keys() - before}
        own = {top for top in new.values() if top not in before and _lives_in(folder, top)}
        for name, top in new.items():
            if top in own:
                del sys.modules[name]
        sys.path.remove(str(folder))


def _lives_in(folder: Path, name: str) -> bool:
    spec = getattr(sys.modules.get(name), "__spec__", None)
    places = (spec.submodule_search_locations or [spec.origin]) if spec else []
    return any(place and Path(place).parent == folder for place in places)
