"""Run steps on a dask.distributed cluster that shares our file system and software."""

import logging
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from lookwalk.errors import InputError, LookwalkError, listing
from lookwalk.runs.fingerprints import environment, software_differences
from lookwalk.runs.jobs import run_job
from lookwalk.runs.runner import progress
from lookwalk.runs.schedule import Record, Submit

CONNECT_TIMEOUT_S = 10
LOST = {"status": "failed", "error": "The scheduler was lost. The same command resumes the sweep."}


@contextmanager
def cluster_workers(address: str, out: Path) -> Iterator[Submit]:
    try:
        from distributed import Client
    except ImportError:
        raise LookwalkError(
            '--scheduler needs the cluster extra: pip install ".[cluster]".'
        ) from None
    # Its log of a lost connection is pages of tracebacks; what happened is in each record.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=CONNECT_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"--scheduler: no dask scheduler answers at {address} ({error})."
        ) from None
    out.mkdir(parents=True, exist_ok=True)
    with client, tempfile.TemporaryDirectory(prefix=".cluster-", dir=out) as marker:
        software = environment()
        answers = client.run(check_worker, marker, software, on_error="return")
        if faults := {worker: fault for worker, fault in answers.items() if fault}:
            lines = "\n".join(f"  {worker}: {fault}" for worker, fault in faults.items())
            raise InputError(f"--scheduler: these workers cannot run this sweep:\n{lines}")
        progress(
            f"The cluster has {len(answers)} workers" + ("" if answers else ": waiting for one")
        )
        executor = client.get_executor(pure=False)

        def submit(job: dict[str, Any]) -> Future[Record]:
            outer: Future[Record] = Future()
            try:
                inner = executor.submit(run_on_worker, job, marker, software)
                inner.add_done_callback(lambda done: outer.set_result(_record(done)))
            except Exception:  # dask has several ways to say that its scheduler is gone
                outer.set_result(LOST)
            return outer

        yield submit


def _record(future: Future[Record]) -> Record:
    if future.cancelled():
        return LOST
    error = future.exception()
    return (
        {"status": "failed", "error": f"{type(error).__name__}: {error}"}
        if error
        else future.result()
    )


def check_worker(marker: str, software: Record) -> str:
    """Why this worker would not give the results of the machine that asks; empty if it would."""
    if not Path(marker).is_dir():
        return f"it does not see {Path(marker).parent}, which must be on a shared file system"
    differences = software_differences(software, _own_software(), required_only=True)
    return f"its software differs in {listing(differences)}" if differences else ""


def run_on_worker(job: dict[str, Any], marker: str, software: Record) -> Record:
    # Checked again, because a worker can join after the sweep has started.
    if fault := check_worker(marker, software):
        return {"status": "failed", "error": f"A worker cannot run it: {fault}."}
    from distributed import get_worker

    worker, stop = get_worker(), threading.Event()
    task = worker.state.tasks[worker.get_current_task()]

    def stop_if_cancelled() -> None:
        # Dask cannot interrupt a running task, so after Ctrl-C it would hold the worker's thread.
        while task.state != "cancelled" and not stop.wait(0.2):
            pass
        stop.set()

    threading.Thread(target=stop_if_cancelled, daemon=True).start()
    try:
        return run_job(job, stop)
    finally:
        stop.set()


@cache
def _own_software() -> Record:
    return environment()
