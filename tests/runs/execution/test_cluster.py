import json
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest

from lookwalk import InputError
from lookwalk.runs.execution import cluster
from lookwalk.runs.fingerprints import installed_software
from support import (
    WAIT_S,
    lookwalk,
    run_folder,
    wait_until,
)
from sweeping import GRID, PRODUCTS, held_kernel, held_sweep, products, squares


@pytest.fixture
def dask_cluster(project):
    """A real scheduler and two workers of one thread, on loopback."""
    pytest.importorskip("distributed", reason="needs the cluster extra")
    about = project / "scheduler.json"
    common = ["--host", "127.0.0.1", "--scheduler-file", str(about), "--no-dashboard"]
    common += ["--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(program, *options):
            command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *common, *options]
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0")
        workers = [start("worker", "--no-nanny", "--nthreads", "1") for _ in range(2)]
        wait_until(lambda: about.exists() and about.read_text().endswith("}"))
        yield json.loads(about.read_text())["address"], workers, scheduler


@pytest.mark.full
def test_a_cluster_gives_the_same_results(project, dask_cluster):
    remote = run_folder(lookwalk("sweep", *GRID, "--scheduler", dask_cluster[0]))
    local = run_folder(lookwalk("sweep", *GRID, "--force"))
    assert products(remote) == PRODUCTS
    assert lookwalk("compare", remote, local).stdout == "The runs do not differ.\n"


@pytest.mark.full
def test_a_worker_killed_midway_loses_nothing(project, dask_cluster):
    address, workers, _ = dask_cluster
    _, process = held_sweep(project, "--scheduler", address)
    kernel = held_kernel(project)
    ancestors = {parent.pid for parent in psutil.Process(kernel).parents()}
    (busy,) = [worker for worker in workers if worker.pid in ancestors]
    busy.kill()
    wait_until(lambda: held_kernel(project) != kernel)
    (project / "hold").unlink()
    output, errors = process.communicate(timeout=WAIT_S)
    assert process.returncode == 0, errors
    sweep = project / output.strip()
    assert squares(sweep) == [[1, 1], [2, 4], [3, 9]]
    assert len(list((sweep / "steps").iterdir())) == 3


@pytest.mark.full
@pytest.mark.parametrize("lost", ["client", "scheduler"])
def test_a_sweep_that_loses_its_cluster_stops_its_steps(project, dask_cluster, lost):
    address, _, scheduler = dask_cluster
    _, process = held_sweep(project, "--scheduler", address)
    kernel = held_kernel(project)
    process.send_signal(signal.SIGINT) if lost == "client" else scheduler.kill()
    errors = process.communicate(timeout=WAIT_S)[1]
    assert (process.returncode, "Traceback" in errors) == (1, False), errors
    assert ("The same command resumes" in errors) == (lost == "scheduler")
    if lost == "client":
        wait_until(lambda: not psutil.pid_exists(kernel))


def test_a_worker_must_share_the_files_and_the_software(tmp_path):
    ours = installed_software()

    def fault(marker=tmp_path, **packages):
        return cluster.check_worker(str(marker), ours | {"packages": ours["packages"] | packages})

    assert fault() == fault(unrelated="1") == ""
    assert "numpy: 0.1" in fault(numpy="0.1")
    assert "shared file system" in fault(tmp_path / "elsewhere")


def test_a_scheduler_that_does_not_answer(project, monkeypatch):
    pytest.importorskip("distributed", reason="needs the cluster extra")
    monkeypatch.setattr(cluster, "CONNECT_TIMEOUT_S", 1)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with (
            pytest.raises(InputError, match="no dask scheduler answers"),
            cluster.cluster_workers(address, project),
        ):
            pass
