"""One run: its steps, its report and, if every step succeeds, `latest`."""

import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lookwalk._core.bundled import bundled
from lookwalk._io import write_json
from lookwalk.errors import InputError, LookwalkError, warn
from lookwalk.runs.folders import DONE, MANIFEST, mark_latest, start_run
from lookwalk.runs.plans import Plan, make_plan, read_request
from lookwalk.runs.report import write_report
from lookwalk.runs.schedule import Record, Task, local_workers, work_through
from lookwalk.runs.step import read_contents


def run(
    study: str | Path = "demo",
    *,
    only: str = "",
    parameters: Mapping[str, Any] | None = None,
    out: str | Path | None = None,
    jobs: int | None = None,
    force: bool = False,
) -> Path:
    """What `lookwalk run` does. Gives the run folder."""
    plan = plan_run(study, only, parameters or {}, out)
    if plan.study.grid:
        warn(f"The grid in {plan.study.source} is ignored here: lookwalk sweep runs it.")
    folder = run_plan(plan, jobs=jobs, force=force)
    mark_latest(folder)
    return folder


def plan_run(
    study: str | Path, only: str, parameters: Mapping[str, Any], out: str | Path | None
) -> Plan:
    return make_plan(read_request(study, only, parameters, out))


def run_plan(plan: Plan, *, jobs: int | None, force: bool, kind: str = "run") -> Path:
    with recorded_run(plan, kind) as (folder, manifest):
        progress(f"Running {describe(plan)}")
        _run_steps(plan, list(plan.notebooks), folder, manifest, jobs, force)
        write_report(folder, manifest)
    return folder


def describe(plan: Plan) -> str:
    home = next(iter(plan.notebooks.values())).path.parent
    steps = ", ".join(name[:2] for name in plan.notebooks)
    own = "" if home == bundled("notebooks") else f", with the notebooks in {home}"
    return f"{steps} of {plan.study.name}{own}"


def run_upstream(plan: Plan, step: str) -> Path:
    """A run folder with the upstream steps of a notebook that is being run by other means."""
    with recorded_run(plan, "notebook") as (folder, manifest):
        _run_steps(plan, plan.upstream(step), folder, manifest, None, False)
        (folder / step).mkdir()
    return folder


@contextmanager
def recorded_run(plan: Plan, kind: str) -> Iterator[tuple[Path, Record]]:
    """A new run folder, whose manifest ends up saying how the block ended."""
    started = time.monotonic()
    folder, manifest = start_run(plan, kind)
    status = "failed"
    try:
        yield folder, manifest
        is_whole = all(record["status"] in DONE for record in manifest["steps"].values())
        status = "finished" if is_whole else "failed"
    except KeyboardInterrupt:
        status = "interrupted"
        raise
    finally:
        manifest["steps"] = dict(sorted(manifest["steps"].items()))
        manifest |= {"status": status, "seconds": round(time.monotonic() - started, 2)}
        write_json(folder / MANIFEST, manifest)


def _run_steps(
    plan: Plan, steps: list[str], run: Path, manifest: Record, jobs: int | None, force: bool
) -> None:
    tasks = {step: Task(plan, step, tuple(plan.upstream(step))) for step in steps}
    with local_workers(jobs) as submit:
        for step, record in work_through(tasks, run, manifest, submit, force=force):
            progress(f"[{len(manifest['steps'])}/{len(tasks)}] {step}: {outcome(record)}")
            if record["status"] not in DONE:
                if record.get("bad_input"):
                    raise InputError(record["error"])
                raise LookwalkError(
                    f"{step} failed. {record['error']}\nIts notebook is in {run / step}"
                )
            for item in read_contents(run / step)["items"]:
                if item["kind"] == "warning":
                    progress(f"Warning: {item['name']}")


def outcome(record: Record) -> str:
    is_timed = record["status"] == "executed"
    return f"executed in {record['seconds']:.0f} s" if is_timed else record["status"]


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
