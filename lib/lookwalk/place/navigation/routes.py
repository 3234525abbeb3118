"""Smooth routes over a walkable surface."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lookwalk._core.least_squares import banded_gauss_newton, smooth_hinge
from lookwalk._core.rotations import dot, norm, unit
from lookwalk._core.signals import interpolate
from lookwalk.place.doors import doors_crossed
from lookwalk.place.navigation.barriers import find_barriers
from lookwalk.place.navigation.floor import step_height
from lookwalk.place.navigation.graph import lift_between, search_for, trace_path
from lookwalk.place.navigation.standing import (
    drape,
    goal_point,
    nearest_reached_node,
    standing_point,
)
from lookwalk.place.navigation.walkable import COMFORT_M, WalkableSurface
from lookwalk.place.scene import Place, describe_place

SPACING_M = 0.05
GRAZE_M = 0.01
# Points move across the route, since along it they would leave their treads.
SLIDING = 2.0


@dataclass(frozen=True, eq=False)
class Route:
    """Points on the floor at even, level steps, and each door with the distance at which it is.

    If a `lift` comes next, the route ends at its stop, and goes on from `arrival`.
    """

    points: np.ndarray
    distance_m: np.ndarray
    doors: tuple[tuple[str, float], ...]
    lift: str = ""
    arrival: np.ndarray | None = None


def find_route(surface: WalkableSurface, start: Place, goal: Place) -> Route:
    """The easiest way, clear of walls and drops. If there is none, the error says what bars it."""
    (first, node), (last, wanted) = standing_point(surface, start), goal_point(surface, goal)
    # A planner asks twice: to face the way, and to walk it.
    if (
        key := f"route {first.round(6).tolist()} {describe_place(goal)} {last.tolist()}"
    ) not in surface.memo:
        names = " to ".join(map(describe_place, (start, goal)))
        surface.memo[key] = _route(surface, (first, node), (last, wanted), goal, names)
    return surface.memo[key]


def _route(
    surface: WalkableSurface,
    start: tuple[np.ndarray, int],
    end: tuple[np.ndarray, int],
    goal: Place,
    names: str,
) -> Route:
    (first, node), (last, wanted) = start, end
    walk, before = search_for(surface, node, wanted)
    if not np.isfinite(walk[wanted]):
        wanted = nearest_reached_node(surface, goal, walk, wanted)
        last = surface.points[wanted]
    if not (path := trace_path(before, wanted, walk)).size:
        raise find_barriers(surface, (node,), goal, names)
    lift, arrival = "", None
    if rides := [
        (at, x) for at, pair in enumerate(pairwise(path)) if (x := lift_between(surface, *pair))
    ]:
        at, lift = rides[0]
        path, last, arrival = path[: at + 1], surface.points[path[at]], surface.points[path[at + 1]]
    points = _resample(
        surface, _smooth(surface, np.vstack([first, surface.points[path[1:-1]], last]))
    )
    distance_m = _distances(points)
    doors = tuple(
        (name, float(distance_m[at])) for at, name in doors_crossed(surface.scene.doors, points)
    )
    return Route(points, distance_m, doors, lift, arrival)


def _distances(points: np.ndarray) -> np.ndarray:
    return np.append(0, norm(np.diff(points[:, :2], axis=0)).cumsum())


def _resample(surface: WalkableSurface, points: np.ndarray) -> np.ndarray:
    known = _distances(points)
    even = np.linspace(0, known[-1], int(np.ceil(known[-1] / SPACING_M - 1e-9)) + 1)
    return drape(surface, interpolate(even, known, points))[0]


def _smooth(surface: WalkableSurface, rough: np.ndarray) -> np.ndarray:
    """An elastic rod, pulled taut and pushed off obstacles. A limper one is tried if it grazes."""
    for stiffness in (1.0, 0.3, 0.1):
        points = rough
        for _ in range(5):
            points = _relax(surface, _resample(surface, points), stiffness)
        points, faces = drape(surface, _resample(surface, points))
        normals, need = surface.normals[faces], surface.clearance
        ledges = np.abs(step_height(np.diff(points, axis=0), normals[:-1], normals[1:]))
        is_clear = surface.bands(points, faces)[0].min() > -GRAZE_M
        if is_clear and ledges.max(initial=0) <= need.climb_m + (
            GRAZE_M if need.wheeled else SPACING_M
        ):
            return points
    return rough


def _relax(surface: WalkableSurface, points: np.ndarray, stiffness: float) -> np.ndarray:
    from scipy.ndimage import maximum_filter1d

    if len(points) < 4:
        return points
    faces = drape(surface, points)[1]
    origin, along = points[0, :2], unit(np.gradient(points[:, :2], axis=0))
    # Each round may move a point only a little, so that it cannot leap through a wall.
    held = np.full((len(points), 1), 0.03)
    held[[0, -1]] = 1e3

    # On stairs people keep to the middle, where winders are wide enough, however much longer it is.
    is_climbing = np.abs(np.diff(points[:, 2], prepend=points[0, 2])) > SPACING_M
    comfort = 0.25 + 0.9 * maximum_filter1d(is_climbing.astype(float), 9)[:, None]
    # A riser straight ahead is no reason to swerve.
    comfort = comfort * (1 - dot(surface.bands(points, faces)[1], along).T ** 2)

    def residuals(level: np.ndarray) -> np.ndarray:
        level = level @ axes
        moved = level + origin - points[:, :2]
        margins = surface.bands(np.column_stack([level + origin, points[:, 2]]), faces)[0].T
        cramped = [comfort * (COMFORT_M - margins), 8 * smooth_hinge(0.01 - margins, 0.004)]
        return np.hstack([held * moved, SLIDING * dot(moved, along)[:, None], *cramped]).T

    # In the building's own axes, so that turning a model changes no route.
    axes, bending = surface.scene.axes[:2, :2], {1: 1.5 * stiffness, 2: 14 * stiffness}
    level = banded_gauss_newton(residuals, (points[:, :2] - origin) @ axes.T, bending, 8) @ axes
    return np.column_stack([level + origin, points[:, 2]])
