"""Real processes: local workers, signals, and a Dask cluster on the loopback interface."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest

from lexiscope.scenarios import plugins
from lexiscope.scenarios.studies.pools import dask_pool, local_pool
from tests.scenarios.studies.helpers import rows_of, run_here, write_study

LEXISCOPE = [sys.executable, "-c", "from lexiscope.tui.commands import main; main()"]
PLUGIN = """
import os, socket, time
import psutil
from lexiscope.scenarios.plugins import selection_method

def pick(errors, count, rng):
    return errors.sum(axis=1).argsort(kind="stable")[rng.integers(4, size=count)]

@selection_method
def dies_once(errors, count, rng):
    print("noise")
    try:
        os.close(os.open({marker!r}, os.O_CREAT | os.O_EXCL))
    except FileExistsError:
        return pick(errors, count, rng)
    psutil.Process().kill()

@selection_method
def always_dies(errors, count, rng):
    os._exit(9)

@selection_method
def hangs(errors, count, rng):
    with socket.create_connection(("127.0.0.1", {port})):
        time.sleep(600)
"""


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(120)
        yield server


@pytest.fixture
def path(tmp_path, listener, monkeypatch):
    monkeypatch.setattr(plugins, "_registered", {})
    (tmp_path / "mine.py").write_text(PLUGIN.format(marker=str(tmp_path / "died"), port=listener.getsockname()[1]))
    plugins.load_plugin(tmp_path / "mine.py")
    return write_study(tmp_path)


def assert_a_death_changes_nothing(path, pool):
    folder, overrides = path.parent, {"selection.method": "dies_once", "replicates": 4}
    (folder / "died").touch()
    run_here(path, folder / "alone", overrides)
    (folder / "died").unlink()
    with pool as submit:
        assert not run_here(path, folder / "pooled", overrides, submit=submit).failures
    assert (folder / "died").exists()
    assert len(rows_of(folder / "pooled")) == 8
    assert rows_of(folder / "pooled") == rows_of(folder / "alone")


def test_two_workers_give_the_same_rows_though_one_is_killed(path):
    assert_a_death_changes_nothing(path, local_pool(2))


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_rows_though_a_worker_is_killed(path, tmp_path):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with distributed.LocalCluster(n_workers=0, silence_logs=50, **local) as cluster, ExitStack() as workers:
        command = [sys.executable, "-m", "dask", "worker", cluster.scheduler_address, "--host", "127.0.0.1"]
        command += ["--nthreads", "1", "--no-nanny", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        for _ in range(2):
            worker = workers.enter_context(subprocess.Popen([*command, "--local-directory", tmp_path]))
            workers.callback(worker.kill)
        assert_a_death_changes_nothing(path, dask_pool(cluster.scheduler_address))


@pytest.mark.slow
def test_a_replicate_that_always_kills_its_worker_fails_alone(path, tmp_path):
    path.write_text(path.read_text().replace('name = "standard"', 'name = "bad"\nset.selection.method = "always_dies"'))
    with local_pool(1) as submit:
        progress = run_here(path, tmp_path / "out", {"replicates": 1}, submit=submit)
    assert [failure.cause for failure in progress.failures] == ["its worker process died 3 times, last with status 9"]
    assert [row["condition"] for row in rows_of(tmp_path / "out")] == ["down-sampled 25%"]


@pytest.mark.slow
@pytest.mark.posix
@pytest.mark.parametrize(("sent", "status"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGKILL", -9)])
def test_a_signal_keeps_the_finished_runs_and_leaves_no_worker(path, tmp_path, listener, sent, status):
    number = signal.Signals[sent]
    path.write_text(path.read_text() + 'set.selection.method = "hangs"\n')
    out = tmp_path / "out"
    run_here(path, out, {"replicates": 1}, ["standard"])
    command = [*LEXISCOPE, "study", path, "--plugin", tmp_path / "mine.py", "--jobs", "1", "--out", out, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, process_group=0) as study:
        with closing(listener.accept()[0]) as worker:
            (os.killpg if number == signal.SIGINT else os.kill)(study.pid, number)  # Ctrl-C reaches the group
            worker.settimeout(60)
            assert worker.recv(1) == b""  # the connection closes when the worker is gone
        printed, complaints = study.communicate()
    assert study.returncode == status
    assert b"Traceback" not in complaints
    assert number == signal.SIGKILL or json.loads(printed)["finished"] is False
    progress = run_here(path, out, conditions=["standard"])
    assert (progress.found, progress.done) == (1, 3)
