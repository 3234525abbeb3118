"""Smooth routes over a walkable surface."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lookwalk.curves import interpolate
from lookwalk.errors import InputError
from lookwalk.place.barriers import explain_barrier
from lookwalk.place.graph import passable, search, trace
from lookwalk.place.scene import Place, describe_place
from lookwalk.place.walkable import CELL_M, COMFORT_M, TOLERANCE_M, Walkable
from lookwalk.rotations import Z, dot, norm, unit
from lookwalk.settling import beyond, settle

SPACING_M = 0.05
SNAP_M, SNAP_HEIGHT_M = 0.5, 0.6
GRAZE_M = 0.01
# Points move across the route, since along it they would leave their treads.
SLIDING = 2.0


@dataclass(frozen=True, eq=False)
class Route:
    """Points on the floor at even, level steps, and each door with the distance at which it is."""

    points: np.ndarray
    distance_m: np.ndarray
    doors: tuple[tuple[str, float], ...]


def find_route(surface: Walkable, start: Place, goal: Place) -> Route:
    """The easiest way, clear of walls and drops. If there is none, the error says what bars it."""
    ends = [standing_point(surface, place) for place in (start, goal)]
    nodes = [node for _, node in ends]
    path = trace(search(surface, passable(surface), nodes[0])[1], *nodes)
    if not path.size:
        names = " to ".join(map(describe_place, (start, goal)))
        raise InputError(f"There is no route from {names}: {explain_barrier(surface, *nodes)}.")
    rough = np.vstack([ends[0][0], surface.points[path[1:-1]], ends[1][0]])
    points = _resample(surface, _smooth(surface, rough))
    distance_m = _distances(points)
    crossings = [
        (name, float(distance_m[at]))
        for name, door in surface.scene.doors.items()
        for at in np.flatnonzero(door.crossed(points[:-1], points[1:]))
    ]
    return Route(points, distance_m, tuple(sorted(crossings, key=lambda each: each[1])))


def standing_point(surface: Walkable, place: Place) -> tuple[np.ndarray, int]:
    """The place itself, on its floor, or else the nearest with room; and the grid's point there."""
    point = surface.scene.locate(place)
    apart, drop = norm(surface.points[:, :2] - point[:2]), point[2] - surface.points[:, 2]
    near = np.flatnonzero((apart < SNAP_M) & (np.abs(drop) < SNAP_HEIGHT_M))
    if not near.size:
        levels = np.unique(surface.points[apart < CELL_M, 2].round(2))
        below = (
            f"At that spot there is floor at z = {', '.join(map(str, levels))}."
            if levels.size
            else ""
        )
        raise InputError(f"There is no floor at {describe_place(place)}. {below}".strip())
    cost = apart[near] + np.abs(drop[near]) + 10 * (surface.margin_m[near] < -TOLERANCE_M)
    node = int(near[cost.argmin()])
    if surface.margin_m[node] < -TOLERANCE_M:
        margins, _, faces = surface.bands(surface.points[[node]], surface.faces[[node]])
        beside = surface.element(faces[margins.argmin(), 0]) or "the edge of the floor"
        raise InputError(
            f"There is no room to stand at {describe_place(place)}, because of {beside}."
        )
    exact, faces = _drape(surface, np.append(point[:2], surface.points[node, 2])[None])
    has_room = apart[node] < CELL_M and surface.bands(exact, faces)[0].min() >= -TOLERANCE_M
    return exact[0] if has_room else surface.points[node], node


def _distances(points: np.ndarray) -> np.ndarray:
    return np.append(0, norm(np.diff(points[:, :2], axis=0)).cumsum())


def _drape(surface: Walkable, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Put points on the floor that is within a step of them, where there is one."""
    reach = surface.clearance.climb_m + CELL_M
    heights, faces = surface.ground(points + reach * Z)
    is_near = heights > points[:, 2] - reach
    return np.column_stack([points[:, :2], np.where(is_near, heights, points[:, 2])]), faces


def _resample(surface: Walkable, points: np.ndarray) -> np.ndarray:
    known = _distances(points)
    even = np.linspace(0, known[-1], int(np.ceil(known[-1] / SPACING_M - 1e-9)) + 1)
    return _drape(surface, interpolate(even, known, points))[0]


def _smooth(surface: Walkable, rough: np.ndarray) -> np.ndarray:
    """An elastic rod, pulled taut and pushed off obstacles. A limper one is tried if it grazes."""
    for stiffness in (1.0, 0.3, 0.1):
        points = rough
        for _ in range(5):
            points = _relax(surface, _resample(surface, points), stiffness)
        points, faces = _drape(surface, _resample(surface, points))
        ledges = [abs(b - a) for a, b in pairwise(points[:, 2])]
        is_clear = surface.bands(points, faces)[0].min() > -GRAZE_M
        if is_clear and max(ledges, default=0) <= surface.clearance.climb_m + SPACING_M:
            return points
    return rough


def _relax(surface: Walkable, points: np.ndarray, stiffness: float) -> np.ndarray:
    from scipy.ndimage import maximum_filter1d

    if len(points) < 4:
        return points
    faces = _drape(surface, points)[1]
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
        moved = level + origin - points[:, :2]
        margins = surface.bands(np.column_stack([level + origin, points[:, 2]]), faces)[0].T
        cramped = [comfort * (COMFORT_M - margins), 8 * beyond(0.01 - margins, 0.004)]
        return np.hstack([held * moved, SLIDING * dot(moved, along)[:, None], *cramped]).T

    level = settle(residuals, points[:, :2] - origin, {1: 1.5 * stiffness, 2: 14 * stiffness}, 8)
    return np.column_stack([level + origin, points[:, 2]])
