"""Run a grid of parameters, and gather its results."""

from pathlib import Path
from typing import Any

from lookwalk.errors import warn
from lookwalk.runs.cluster import cluster_workers
from lookwalk.runs.folders import DONE
from lookwalk.runs.gathering import DrawSweep, gather
from lookwalk.runs.grids import Point, describe_values, expand, tasks_of
from lookwalk.runs.plans import Request
from lookwalk.runs.runner import describe, outcome, progress, recorded_run
from lookwalk.runs.schedule import Record, local_workers, work_through
from lookwalk.runs.studies import Given


def sweep(
    request: Request,
    axes: dict[str, Given],
    draw: DrawSweep,
    *,
    jobs: int | None = None,
    force: bool = False,
    scheduler: str = "",
) -> tuple[Path, list[dict[str, Any]]]:
    """The sweep's folder, and its points that failed. `draw` makes a figure of a tidy table."""
    points = expand(request, axes)
    tasks, plan = tasks_of(points), points[0].plan
    if scheduler and jobs:
        warn(
            "--jobs has no effect with --scheduler: the cluster runs a step on each of its threads."
        )
    workers = cluster_workers(scheduler, plan.out) if scheduler else local_workers(jobs)
    with workers as submit, recorded_run(plan, "sweep") as (folder, manifest):
        manifest["parameters"] = {
            name: x for name, x in plan.parameters.items() if name not in axes
        }
        manifest["seed"] = manifest["parameters"].get("seed")
        manifest["grid"] = {
            name: _distinct([point.values[name] for point in points]) for name in axes
        }
        progress(f"Sweeping {describe(plan)}: {len(points)} points in {len(tasks)} steps")
        for name, record in work_through(tasks, folder, manifest, submit, force=force):
            task = tasks[name]
            reaching = task.plan.parameters_reaching(task.step)
            which = describe_values({key: reaching[key] for key in axes if key in reaching})
            count = f"[{len(manifest['steps'])}/{len(tasks)}]"
            progress(f"{count} {task.step} {which or 'for all points'}: {outcome(record)}")
        manifest["points"] = [_summary(point, manifest["steps"]) for point in points]
        gather(folder, manifest, draw)
    return folder, [point for point in manifest["points"] if point["status"] != "finished"]


def _distinct(values: list[Any]) -> list[Any]:
    return [value for index, value in enumerate(values) if value not in values[:index]]


def _summary(point: Point, records: dict[str, Record]) -> dict[str, Any]:
    summary = {"values": point.values, "steps": point.folders, "status": "finished"}
    for step, folder in point.folders.items():
        if (record := records[folder])["status"] not in DONE:
            error = f"{step}: {record['error']}"
            return summary | {
                "status": "failed",
                "error": error,
                "bad_input": record.get("bad_input", False),
            }
    return summary
