"""A sweep's grid: its axes, its points, and the steps that points share."""

import itertools
import math
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lookwalk.errors import InputError, warn
from lookwalk.runs.configuration.run_config import RunConfig, RunRequest, configure_run
from lookwalk.runs.configuration.studies import RawValue
from lookwalk.runs.execution.scheduler import Task
from lookwalk.runs.fingerprints import hash_json

# Each point is minutes of work and tens of megabytes; more than this is a slip of the keyboard.
MAX_POINTS = 1000


@dataclass(frozen=True)
class GridPoint:
    """One combination of the swept values.

    Attributes
    ----------
    values
        The value of each swept parameter.
    config
        The run that those values make.
    folders
        The folder of each of its steps, within the sweep's folder.
    """

    values: dict[str, Any]
    config: RunConfig
    folders: dict[str, str]


def read_axes(request: RunRequest, options: Iterable[str]) -> dict[str, RawValue]:
    """Merge the study's grid, less what `-p` fixes, with the `--grid` options over it.

    Parameters
    ----------
    request
        The study and the overrides.
    options
        Texts of the form "NAME=V1,V2".

    Returns
    -------
    dict
        The list of values of each swept parameter.
    """
    from_options: dict[str, RawValue] = {}
    for option in options:
        name, _, text = map(str.strip, option.partition("="))
        if not name or not text:
            raise InputError(f"--grid takes NAME=V1,V2, not {option!r}.")
        if name in from_options or name in request.overrides:
            other = "--grid" if name in from_options else "-p"
            raise InputError(f"{name} is given twice, by --grid and by {other}.")
        values = [value.strip() for value in text.split(",")]
        if not all(values):
            raise InputError(f"--grid {option}: one of its values is empty.")
        from_options[name] = RawValue(values, "--grid", Path.cwd())
    from_study = {
        name: axis for name, axis in request.study.grid.items() if name not in request.overrides
    }
    axes = from_study | from_options
    if not axes:
        raise InputError("A sweep needs a grid: give --grid NAME=V1,V2, or a study file with one.")
    return axes


def expand_grid(request: RunRequest, axes: dict[str, RawValue]) -> list[GridPoint]:
    """Make every combination of the axes' values, and check all of its parameters.

    Parameters
    ----------
    request
        What the points have in common.
    axes
        The list of values of each swept parameter.

    Returns
    -------
    list of GridPoint
        The points, with the last axis varying fastest.
    """
    sizes = [len(axis.value) for axis in axes.values()]
    if not 0 < math.prod(sizes) <= MAX_POINTS:
        raise InputError(
            f"The grid has {' x '.join(map(str, sizes))} = {math.prod(sizes):,} points, and a "
            f"sweep takes from 1 to {MAX_POINTS:,}. Use fewer values, or fewer parameters at once."
        )
    points: dict[str, GridPoint] = {}
    doubts: dict[str, None] = {}  # each warning once, and not once a point
    for combination in itertools.product(*(axis.value for axis in axes.values())):
        swept = {
            name: replace(axes[name], value=value)
            for name, value in zip(axes, combination, strict=True)
        }
        with warnings.catch_warnings(record=True, action="always") as caught:
            point = _make_point(request, swept)
        doubts |= dict.fromkeys(str(warning.message) for warning in caught)
        key = hash_json(point.values)
        if key in points:
            raise InputError(f"The grid holds {describe_values(point.values)} twice.")
        points[key] = point
    for doubt in doubts:
        warn(doubt)
    return list(points.values())


def distinct_tasks(points: list[GridPoint]) -> dict[str, Task]:
    """List the work of a sweep, in which points share each step that their values do not affect.

    Parameters
    ----------
    points
        The grid.

    Returns
    -------
    dict
        The tasks, by their folder within the sweep's.
    """
    tasks = {}
    for point in points:
        for step, folder in point.folders.items():
            upstream = tuple(point.folders[name] for name in point.config.upstream(step))
            tasks[folder] = Task(point.config, step, upstream)
    return tasks


def as_table_cell(value: Any) -> Any:
    """Fit a parameter's value into one cell of a table.

    Parameters
    ----------
    value
        A scalar or a list.

    Returns
    -------
    object
        A scalar as it is, and a list as `-p` would take it.
    """
    return ",".join(map(str, value)) if isinstance(value, list) else value


def describe_values(values: dict[str, Any]) -> str:
    """Name a point of the grid.

    Parameters
    ----------
    values
        Its swept values.

    Returns
    -------
    str
        As in "seed=1 personas=adult,cane".
    """
    return " ".join(f"{name}={as_table_cell(value)}" for name, value in values.items())


def _make_point(request: RunRequest, swept: dict[str, RawValue]) -> GridPoint:
    """The point at which the swept parameters have these values."""
    config = configure_run(replace(request, overrides=request.overrides | swept))
    for name in swept:
        if name not in config.parameters:
            raise InputError(f"Sweeping {name} would change nothing: --only leaves out its step.")
    values = {name: config.parameters[name] for name in swept}
    folders = {step: _step_folder(config, step, values) for step in config.notebooks}
    return GridPoint(values, config, folders)


def _step_folder(config: RunConfig, step: str, values: dict[str, Any]) -> str:
    """Named by swept values alone, so that two sweeps of a grid compare folder by folder."""
    affecting = config.parameters_affecting(step)
    relevant = {name: value for name, value in values.items() if name in affecting}
    return f"steps/{step}-{hash_json(relevant)[:10]}"
