"""From a place, as someone names it, to a point of the floor with room to stand."""

import numpy as np

from lookwalk._core.rotations import Z, norm
from lookwalk.errors import InputError
from lookwalk.place.navigation.floor import CELL_M, TOLERANCE_M, highest_step
from lookwalk.place.navigation.obstacles import Cause, blocked_by, too_high
from lookwalk.place.navigation.walkable import WalkableSurface
from lookwalk.place.scene import Place, describe_place

SNAP_M, SNAP_HEIGHT_M = 0.5, 0.6
# Whoever is no further than this into a space has not entered it.
THRESHOLD_M = 0.25


def standing_point(surface: WalkableSurface, place: Place) -> tuple[np.ndarray, int]:
    """The place itself, on its floor, or else the nearest with room; and the grid's point there."""
    point, node = goal_point(surface, place)
    if surface.margin_m[node] < -TOLERANCE_M:
        need = surface.clearance
        step_m = highest_step(surface.floor, point, need.radius_m + CELL_M)
        if need.wheeled and step_m > need.climb_m + TOLERANCE_M:
            name = surface.name_ground(point + 0.02 * Z)
            raise blocked_by(name, Cause.STEP, point, too_high(name, step_m, need.climb_m), step_m)
        margins, _, faces = surface.bands(surface.points[[node]], surface.faces[[node]])
        beside = surface.element(faces[margins.argmin(), 0]) or "the edge of the floor"
        reason = f"there is no room to stand at {describe_place(place)}, because of {beside}"
        raise blocked_by(surface.element(faces[margins.argmin(), 0]), Cause.WIDTH, point, reason)
    return point, node


def goal_point(surface: WalkableSurface, place: Place) -> tuple[np.ndarray, int]:
    """The same, but a place with no room is given too, so that the barrier can be named."""
    point = surface.scene.locate(place)
    if not (near := nodes_in(surface, place)).size:
        near = surface.floor.near(point, SNAP_M + CELL_M)
        apart, drop = norm(surface.points[near, :2] - point[:2]), point[2] - surface.points[near, 2]
        levels = np.unique(surface.points[near[apart < CELL_M], 2].round(2))
        if not (near := near[(apart < SNAP_M) & (np.abs(drop) < SNAP_HEIGHT_M)]).size:
            below = f" At that spot there is floor at z = {', '.join(map(str, levels))}."
            raise InputError(
                f"There is no floor at {describe_place(place)}.{below * bool(levels.size)}"
            )
        near = _on_the_same_floor(surface, near, point)
    node = _nearest(surface, near, point)
    exact, faces = drape(surface, np.append(point[:2], surface.points[node, 2])[None])
    is_there = norm(surface.points[node, :2] - point[:2]) < CELL_M
    has_room = is_there and surface.bands(exact, faces)[0].min() >= -TOLERANCE_M
    return exact[0] if has_room else surface.points[node], node


def nearest_reached_node(
    surface: WalkableSurface, place: Place, walk: np.ndarray, node: int
) -> int:
    """If the place is a space, the reached point that is nearest to this one. Else this one."""
    inside = nodes_in(surface, place)
    reached = inside[np.isfinite(walk[inside])]
    return _nearest(surface, reached, surface.points[node]) if reached.size else node


def _on_the_same_floor(
    surface: WalkableSurface, nodes: np.ndarray, point: np.ndarray
) -> np.ndarray:
    """Room is not sought beyond a step that this body cannot take."""
    points, need = surface.floor.points[nodes], surface.clearance
    offsets = points - points[norm(points - point).round(6).argmin()]
    slope = np.tan(np.radians(need.slope_deg))
    return nodes[np.abs(offsets[:, 2]) <= need.climb_m + TOLERANCE_M + slope * norm(offsets[:, :2])]


def _nearest(surface: WalkableSurface, nodes: np.ndarray, point: np.ndarray) -> int:
    offsets = surface.points[nodes] - point
    cost = norm(offsets[:, :2]) + np.abs(offsets[:, 2])
    return int(nodes[(cost + 1e3 * (surface.margin_m[nodes] < -TOLERANCE_M)).round(6).argmin()])


def nodes_in(surface: WalkableSurface, place: Place) -> np.ndarray:
    scene = surface.scene
    if not (isinstance(place, str) and (name := scene.space_named(place))):
        return np.array([], int)
    if (key := f"in {name}") not in surface.floor.memo:
        space, floor = scene.spaces[name], surface.floor
        low, high = np.reshape(space.outline.bounds, (2, 2))
        near = floor.near((low + high) / 2, float(norm(high - low)) / 2)
        near = near[~scene.is_furniture(floor.faces[near])]
        inside = near[space.holds(floor.points[near], THRESHOLD_M)]
        level = inside[~scene.is_kind(floor.faces[inside], "stair")]
        floor.memo[key] = level if level.size else inside
    return surface.floor.memo[key]


def drape(surface: WalkableSurface, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Put points on the floor that is within a step of them, where there is one."""
    reach = surface.clearance.climb_m + CELL_M
    heights, faces = surface.ground(points + reach * Z)
    is_near = heights > points[:, 2] - reach
    return np.column_stack([points[:, :2], np.where(is_near, heights, points[:, 2])]), faces
