import errno
import os
import runpy
import subprocess
import sys

import numpy as np
import pytest

from lexiscope.engine.kernels import cache
from lexiscope.engine.kernels.jit import kernel


@pytest.fixture
def compile_first(tmp_path, monkeypatch):
    """Each call stands for a new process that imports one kernel."""
    monkeypatch.setattr("lexiscope.engine.kernels.cache.user_cache_path", lambda name: tmp_path / "cache")
    source = tmp_path / "module.py"
    source.write_text("def first(values):\n    return values[0]\n")
    return lambda module="os": kernel(runpy.run_path(str(source), run_name=module)["first"])


def test_a_kernel_is_compiled_once(compile_first):
    assert compile_first()(np.array([7])) == 7
    again = compile_first()
    assert again(np.array([7])) == 7
    assert again.stats.cache_hits and not again.stats.cache_misses


def test_a_module_that_has_moved_compiles_again(compile_first):
    compile_first()(np.array([7]))
    moved = compile_first("re")
    assert moved(np.array([7])) == 7 and not moved.stats.cache_hits


def test_each_signature_gets_its_own_code(compile_first):
    first = compile_first()
    first(np.array([7])), first(np.array([0.5]))
    again = compile_first()
    assert (again(np.array([0.5])), again(np.array([7]))) == (0.5, 7) and not again.stats.cache_misses


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-200], lambda data: data[:99] + data[120:]])
def test_a_damaged_file_is_compiled_again_and_mended(compile_first, tmp_path, damage):
    compile_first()(np.array([7]))
    (file,) = (tmp_path / "cache").iterdir()
    file.write_bytes(damage(file.read_bytes()))
    for hits in (0, 1):
        first = compile_first()
        assert first(np.array([7])) == 7 and len(first.stats.cache_hits) == hits


def test_a_full_disk_does_not_stop_a_kernel(compile_first, monkeypatch):
    def full(*paths):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "replace", full)
    assert compile_first()(np.array([7])) == 7


def test_a_change_to_an_imported_helper_compiles_again_but_another_place_does_not(tmp_path, own_cache):
    def answer(place, step):
        package = tmp_path / place / "package"
        package.mkdir(parents=True, exist_ok=True)
        jit = "from lexiscope.engine.kernels.jit import inline, kernel\n"
        (package / "helper.py").write_text(f"{jit}@inline\ndef stepped(n):\n    return n + {step}\n")
        (package / "user.py").write_text(
            f"{jit}from .helper import stepped\n@kernel\ndef f(n):\n    return stepped(n)\n"
        )
        script = "from package.user import f; print(f(1), len(f.stats.cache_hits))"
        environment = os.environ | own_cache | {"PYTHONDONTWRITEBYTECODE": "1"}
        return subprocess.check_output([sys.executable, "-c", script], cwd=package.parent, env=environment, text=True)

    assert [answer("one", 1), answer("two", 1), answer("one", 5)] == ["2 0\n", "2 1\n", "6 0\n"]


def test_what_has_long_been_unused_goes_when_something_new_is_saved(compile_first, tmp_path):
    compile_first()(np.array([7]))
    (used,) = (tmp_path / "cache").iterdir()
    (unused := tmp_path / "cache" / "machine-0123").mkdir()
    cache.note_unit("some unit")
    for path in (used, unused):
        os.utime(path, (0, 0))
    first = compile_first()
    first(np.array([7])), first(np.array([0.5]))
    assert (used.exists(), unused.exists(), cache.has_unit("some unit")) == (True, False, False)
