"""Work through steps in the order of their needs, reusing those that have not changed."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lookwalk._io import write_json
from lookwalk.datasets import data_folder
from lookwalk.errors import require_range
from lookwalk.runs.fingerprints import digest
from lookwalk.runs.folders import DONE, MANIFEST, earlier_steps, reuse
from lookwalk.runs.jobs import run_job
from lookwalk.runs.plans import Plan

Record = dict[str, Any]
Submit = Callable[[dict[str, Any]], Future[Record]]
BINDER_MEMORY = 4 * 2**30


@dataclass(frozen=True)
class Task:
    """One execution of a step. `upstream` holds the folders of the tasks that it builds on."""

    plan: Plan
    step: str
    upstream: tuple[str, ...]


def default_jobs() -> int:
    """One a core, up to four; but one where JupyterHub or Binder announces little memory."""
    limit = os.environ.get("MEM_LIMIT", "")
    if "BINDER_LAUNCH_HOST" in os.environ or (limit.isdecimal() and int(limit) < BINDER_MEMORY):
        return 1
    return min(os.cpu_count() or 1, 4)


@contextmanager
def local_workers(jobs: int | None) -> Iterator[Submit]:
    """Threads that each watch one worker process. Leaving the block ends those still running."""
    jobs = default_jobs() if jobs is None else jobs
    require_range("--jobs", jobs, 1)
    stop = threading.Event()
    pool = ThreadPoolExecutor(jobs)
    try:
        yield lambda job: pool.submit(run_job, job, stop)
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def work_through(
    tasks: dict[str, Task], run: Path, manifest: Record, submit: Submit, *, force: bool
) -> Iterator[tuple[str, Record]]:
    """Give each task's folder and record as it ends. A failure blocks only what builds on it."""
    earlier = {} if force else earlier_steps(run.parent)
    records, waiting = manifest["steps"], dict(tasks)
    running: dict[Future[Record], tuple[str, Record]] = {}

    def ended(folder: str, record: Record) -> tuple[str, Record]:
        records[folder] = record
        if record["status"] == "executed":  # only new work needs to survive a kill
            write_json(run / MANIFEST, manifest)
        return folder, record

    while waiting or running:
        for folder, task in list(waiting.items()):
            if not all(name in records for name in task.upstream):
                continue
            del waiting[folder]
            upstream = [records[name] for name in task.upstream]
            if any(record["status"] not in DONE for record in upstream):
                yield ended(folder, {"step": task.step, "status": "blocked"})
                continue
            started, about = time.monotonic(), _about(task, manifest, upstream)
            if reused := reuse(earlier.get(about["key"], []), run / folder):
                yield ended(
                    folder, reused | about | {"seconds": round(time.monotonic() - started, 2)}
                )
            else:
                running[submit(_job(task, run, folder))] = folder, about
        # With a timeout, because on Windows an endless wait does not notice Ctrl-C.
        for future in wait(running, 0.5, FIRST_COMPLETED).done:
            folder, about = running.pop(future)
            yield ended(folder, about | _record(future))


def _record(future: Future[Record]) -> Record:
    try:
        return future.result()
    except Exception as error:  # a full disk costs this step, and not the rest
        return {"status": "failed", "error": f"{type(error).__name__}: {error}"}


def _about(task: Task, manifest: Record, upstream: list[Record]) -> Record:
    """A step's identity. Its key covers all that it depends on, apart from the files it reads."""
    notebook, parameters = task.plan.notebooks[task.step], task.plan.parameters_of([task.step])
    software = [manifest[name] for name in ("code", "python", "packages")]
    foundations = [[each["key"], each["inputs"], data_results(each)] for each in upstream]
    return {
        "step": task.step,
        "title": notebook.title,
        "key": digest([notebook.digest, software, parameters, foundations]),
        "notebook": str(notebook.path),
        "notebook_sha256": notebook.digest,
        "parameters": parameters,
        "upstream": list(task.upstream),
    }


def data_results(record: Record) -> dict[str, str]:
    """A step's results without its executed notebook, which holds clock times."""
    own = {f"{record['step']}.ipynb", f"{record['step']}.html"}
    return {name: content for name, content in record["results"].items() if name not in own}


def _job(task: Task, run: Path, folder: str) -> Record:
    plan, notebook = task.plan, task.plan.notebooks[task.step]
    own = plan.parameters_of([task.step])
    return {
        "notebook": str(notebook.path),
        "content": notebook.content,
        "data_folder": str(data_folder()),
        "folder": str(run / folder),
        "upstream": [str(run / name) for name in task.upstream],
        "injected": {"study": plan.study.source, "out": str(plan.out), **own},
        "parameters": plan.parameters_reaching(task.step),
        "paths": [
            value for name, value in own.items() if value and notebook.declared[name].type == "Path"
        ],
    }
