import errno
import os
import runpy

import numpy as np
import pytest

from lexiscope.engine.kernels.jit import kernel


@pytest.fixture
def compile_first(tmp_path, monkeypatch):
    """Each call stands for a new process that imports one kernel."""
    monkeypatch.setattr("lexiscope.engine.kernels.cache.user_cache_path", lambda name: tmp_path / "cache")
    source = tmp_path / "module.py"
    source.write_text("def first(values):\n    return values[0]\n")
    return lambda: kernel(runpy.run_path(str(source), run_name="os")["first"])


def test_a_kernel_is_compiled_once(compile_first):
    assert compile_first()(np.array([7])) == 7
    again = compile_first()
    assert again(np.array([7])) == 7
    assert again.stats.cache_hits and not again.stats.cache_misses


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
