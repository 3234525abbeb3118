"""Execute one step in a process of its own, and record what it read and wrote."""

import os
import shutil
import subprocess
import sys
import threading
import time
import uuid
from pathlib import Path
from typing import Any

from lookwalk._core.bundled import PACKAGE
from lookwalk._io import read_json, write_json
from lookwalk.runs.fingerprints import hash_files, hash_path
from lookwalk.runs.reads import signature

JOB_VARIABLE = "LOOKWALK_JOB"
JOB, READS, OUTCOME = ".job.json", ".reads.json", ".outcome.json"
CHANGED = "changed while the step ran"
# nbformat's validator builds a URL grammar on import, for over a second, unless it is absent.
# The worker is short-lived and mostly imports, so collecting garbage often only slows it.
START_WORKER = (
    "import gc, sys; sys.modules['rfc3987_syntax'] = None; gc.set_threshold(100_000); "
    "from lookwalk.runs.worker import main; main()"
)
THREAD_VARIABLES = ("OMP", "OPENBLAS", "MKL", "NUMEXPR", "NUMBA")


def run_job(job: dict[str, Any], stop: threading.Event | None = None) -> dict[str, Any]:
    """The step's record: `status`, `seconds`, and either `error` or `inputs` and `results`."""
    target, started = Path(job["folder"]), time.monotonic()
    # A cluster runs a job again if it loses the worker, so each attempt has a folder of its own.
    folder = target.with_name(f".{target.name}.{uuid.uuid4().hex[:6]}")
    folder.mkdir(parents=True)
    write_json(folder / JOB, job | {"folder": str(folder)})
    code = _run_worker(folder, job, stop or threading.Event())
    lost = {"status": "failed", "error": f"Its process ended early, with status {code}."}
    record: dict[str, Any] = read_json(folder / OUTCOME) if (folder / OUTCOME).exists() else lost
    reads = read_json(folder / READS) if (folder / READS).exists() else {}
    for name in (JOB, READS, OUTCOME):
        (folder / name).unlink(missing_ok=True)
    if record["status"] == "executed":
        record["inputs"] = {name: _hash_input(Path(name), reads[name]) for name in sorted(reads)}
        record["results"] = hash_files(folder)
    shutil.rmtree(target, ignore_errors=True)
    folder.rename(target)
    for abandoned in target.parent.glob(f".{target.name}.*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    return record | {"seconds": round(time.monotonic() - started, 2)}


def _run_worker(folder: Path, job: dict[str, Any], stop: threading.Event) -> int:
    environment = os.environ | {f"{name}_NUM_THREADS": "1" for name in THREAD_VARIABLES}
    environment |= {JOB_VARIABLE: str(folder / JOB), "LOOKWALK_DATA": job["data_folder"]}
    # Beside the notebook, as in JupyterLab; but never inside an installed package.
    home = Path(job["notebook"]).parent
    directory = home if home.is_dir() and not home.is_relative_to(PACKAGE) else folder
    # The worker ends when its standard input closes, so it cannot outlive us even if we are killed.
    with subprocess.Popen(
        [sys.executable, "-P", "-c", START_WORKER],
        cwd=directory,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        start_new_session=True,
    ) as worker:
        while worker.poll() is None and not stop.wait(0.05):
            pass
    return worker.returncode


def _hash_input(path: Path, when_read: list[int] | None) -> str:
    content = hash_path(path)
    return content if signature(path) == when_read else CHANGED
