import errno
import os
import runpy

import numpy as np
import pytest

from lexiscope.engine.jit import kernel


@pytest.fixture
def compile_first(tmp_path, monkeypatch):
    """Each call stands for a new process that imports one kernel."""
    monkeypatch.setattr("lexiscope.engine.kernel_cache.user_cache_path", lambda name: tmp_path / "cache")
    source = tmp_path / "module.py"
    source.write_text("def first(values):\n    return values[0]\n")
    return lambda: kernel(runpy.run_path(str(source), run_name="os")["first"])


def test_a_kernel_is_compiled_once(compile_first):
    assert compile_first()(np.array([7])) == 7
    again = compile_first()
    assert again(np.array([7])) == 7
    assert again.stats.cache_hits and not again.stats.cache_misses


def test_code_that_a_race_filed_under_other_types_is_not_run(compile_first, tmp_path):
    first = compile_first()
    first(np.array([7])), first(np.array([0.5]))
    for_integers, for_floats = sorted(tmp_path.rglob("*.nbc"))
    for_integers.write_bytes(for_floats.read_bytes())
    assert compile_first()(np.array([7])) == 7


def test_a_full_disk_does_not_stop_a_kernel(compile_first, monkeypatch):
    def full(*paths):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "replace", full)
    assert compile_first()(np.array([7])) == 7
