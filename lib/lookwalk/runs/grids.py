"""A sweep's grid: its axes, its points, and the steps that points share."""

import itertools
import math
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lookwalk.errors import InputError, InputWarning
from lookwalk.runs.fingerprints import digest
from lookwalk.runs.plans import Plan, Request, make_plan
from lookwalk.runs.schedule import Task
from lookwalk.runs.studies import Given

# Each point is minutes of work and tens of megabytes; more than this is a slip of the keyboard.
MAX_POINTS = 1000


@dataclass(frozen=True)
class Point:
    values: dict[str, Any]
    plan: Plan
    folders: dict[str, str]  # of each step, within the sweep's folder


def read_axes(request: Request, options: Iterable[str]) -> dict[str, Given]:
    """The study's grid, less what -p fixes, with each `NAME=V1,V2` of `options` over it."""
    axes: dict[str, Given] = {}
    for option in options:
        name, _, text = (part.strip() for part in option.partition("="))
        if not name or not text:
            raise InputError(f"--grid takes NAME=V1,V2, not {option!r}.")
        if name in axes or name in request.overrides:
            raise InputError(
                f"{name} is given twice, by --grid and by {'--grid' if name in axes else '-p'}."
            )
        values = [value.strip() for value in text.split(",")]
        if not all(values):
            raise InputError(f"--grid {option}: one of its values is empty.")
        axes[name] = Given(values, "--grid", Path.cwd())
    kept = {
        name: axis for name, axis in request.study.grid.items() if name not in request.overrides
    }
    if not kept | axes:
        raise InputError("A sweep needs a grid: give --grid NAME=V1,V2, or a study file with one.")
    return kept | axes


def expand(request: Request, axes: dict[str, Given]) -> list[Point]:
    """Every combination, with all of its parameters checked."""
    sizes = [len(axis.value) for axis in axes.values()]
    if not 0 < math.prod(sizes) <= MAX_POINTS:
        raise InputError(
            f"The grid has {' x '.join(map(str, sizes))} = {math.prod(sizes):,} points, and a "
            f"sweep takes from 1 to {MAX_POINTS:,}. Use fewer values, or fewer parameters at once."
        )
    make_plan(request)  # for its warnings, which would otherwise come once a point
    points: dict[str, Point] = {}
    for combination in itertools.product(*(axis.value for axis in axes.values())):
        chosen = {
            name: replace(axis, value=value)
            for (name, axis), value in zip(axes.items(), combination, strict=True)
        }
        with warnings.catch_warnings(action="ignore", category=InputWarning):
            plan = make_plan(request._replace(overrides=request.overrides | chosen))
        if idle := [name for name in axes if name not in plan.parameters]:
            raise InputError(
                f"Sweeping {idle[0]} would change nothing: --only leaves out its step."
            )
        values = {name: plan.parameters[name] for name in axes}
        if digest(values) in points:
            raise InputError(f"The grid holds {describe_values(values)} twice.")
        points[digest(values)] = Point(
            values, plan, {step: _folder(plan, step, values) for step in plan.notebooks}
        )
    return list(points.values())


def tasks_of(points: list[Point]) -> dict[str, Task]:
    """Points that agree on all the parameters that reach a step share one task for it."""
    return {
        folder: Task(
            point.plan, step, tuple(point.folders[name] for name in point.plan.upstream(step))
        )
        for point in points
        for step, folder in point.folders.items()
    }


def as_cell(value: Any) -> Any:
    """A value for one cell of a table: a list as -p would take it."""
    return ",".join(map(str, value)) if isinstance(value, list) else value


def describe_values(values: dict[str, Any]) -> str:
    return " ".join(f"{name}={as_cell(value)}" for name, value in values.items())


def _folder(plan: Plan, step: str, values: dict[str, Any]) -> str:
    """By swept values alone, so that two sweeps of one grid can be compared folder by folder."""
    reaching = {name: values[name] for name in values.keys() & plan.parameters_reaching(step)}
    return f"steps/{step}-{digest(reaching)[:10]}"
