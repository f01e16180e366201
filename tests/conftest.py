import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

gc.set_threshold(100_000)  # Numba's objects make each collection slow

SHARED = Path(__file__).parents[2] / "shared"

# The first example compiles kernels, so there is no deadline.
settings.register_profile(
    "quick", deadline=None, max_examples=50, derandomize=True, suppress_health_check=list(HealthCheck)
)
settings.register_profile("thorough", deadline=None, max_examples=5000, suppress_health_check=list(HealthCheck))
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


def pytest_configure(config):
    """Before the whole suite, so that its workers do not each compile the same kernels."""
    if config.args_source == pytest.Config.ArgsSource.TESTPATHS and not hasattr(config, "workerinput"):
        from lexiscope.scenarios.loading import compile_everything

        compile_everything()


@pytest.fixture(scope="session")
def shared():
    """The reference data, which is not part of the project."""
    if not SHARED.is_dir():
        pytest.skip("the reference data in ../shared is absent")
    return SHARED


@pytest.fixture(scope="session", autouse=True)
def private_folders_for_shared_fixtures(tmp_path_factory):
    """A fixture that serves several tests is made before any test's own folders are."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEXISCOPE_HOME", str(tmp_path_factory.mktemp("home")))
        patch.chdir(tmp_path_factory.mktemp("current"))
        yield


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, tmp_path, monkeypatch):
    monkeypatch.setenv("LEXISCOPE_HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def no_plugins_left_over(monkeypatch):
    monkeypatch.setattr("lexiscope.scenarios.plugins._registered", {})


def pytest_runtest_setup(item):
    if item.get_closest_marker("posix") and os.name != "posix":
        pytest.skip("it needs signals, limits or links that Windows lacks")


@pytest.fixture
def own_cache(tmp_path):
    """Environment variables that give a new process an empty kernel cache."""
    return dict.fromkeys(["XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"], str(tmp_path / "cache"))
