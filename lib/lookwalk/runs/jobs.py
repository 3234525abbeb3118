"""Execute one step in a process of its own, and record what it read and wrote."""

import os
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any

from lookwalk.formats import read_json, write_json
from lookwalk.runs.fingerprints import hash_files, hash_path
from lookwalk.runs.reads import signature

JOB_VARIABLE = "LOOKWALK_JOB"
JOB, READS, OUTCOME = ".job.json", ".reads.json", ".outcome.json"
CHANGED = "changed while the step ran"
# nbformat's validator builds a URL grammar on import, for over a second, unless it is absent.
START_WORKER = (
    "import sys; sys.modules['rfc3987_syntax'] = None; "
    "from lookwalk.runs.worker import main; main()"
)
THREAD_VARIABLES = ("OMP", "OPENBLAS", "MKL", "NUMEXPR", "NUMBA")


def run_job(job: dict[str, Any], stop: threading.Event | None = None) -> dict[str, Any]:
    """The step's record: `status`, `seconds`, and either `error` or `inputs` and `results`."""
    folder, started = Path(job["folder"]), time.monotonic()
    folder.mkdir(parents=True)
    write_json(folder / JOB, job)
    code = _run_worker(folder / JOB, Path(job["notebook"]).parent, stop or threading.Event())
    lost = {"status": "failed", "error": f"its process ended early, with status {code}"}
    record: dict[str, Any] = read_json(folder / OUTCOME) if (folder / OUTCOME).exists() else lost
    reads = read_json(folder / READS) if (folder / READS).exists() else {}
    for name in (JOB, READS, OUTCOME):
        (folder / name).unlink(missing_ok=True)
    if record["status"] == "executed":
        record["inputs"] = {name: _hash_input(Path(name), reads[name]) for name in sorted(reads)}
        record["results"] = hash_files(folder)
    return record | {"seconds": round(time.monotonic() - started, 2)}


def _run_worker(job_file: Path, directory: Path, stop: threading.Event) -> int:
    environment = os.environ | {f"{name}_NUM_THREADS": "1" for name in THREAD_VARIABLES}
    environment[JOB_VARIABLE] = str(job_file)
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
