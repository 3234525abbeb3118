"""Find the doors to the outside, and a place to stand before each."""

import re
from dataclasses import replace

import numpy as np

from lookwalk._core.rotations import Z, norm
from lookwalk.errors import InputError
from lookwalk.place.doors import Door
from lookwalk.place.navigation import graph
from lookwalk.place.navigation.flights import SURVEYOR
from lookwalk.place.navigation.floor import CELL_M, TOLERANCE_M
from lookwalk.place.navigation.walkable import COMFORT_M, WalkableSurface, walkable_surface
from lookwalk.place.scene import Scene, describe_place

BESIDE_M, FURTHEST_M, ROOM_M, SAME_LEVEL_M = 0.7, 40.0, 0.6, 0.005
# Further above the ground than this, a door opens on a balcony.
HIGHEST_DOOR_M = 1.5
WALKED, DROPPED, NO_TERRAIN = range(3)


def find_entrances(scene: Scene) -> dict[str, np.ndarray]:
    """Each entrance and where to start from it: on level terrain, if the model has any there.

    A door is an entrance if a space lies on one side of it only. Those that lead to terrain are
    preferred, and else those at the lowest level, since the others open on balconies.
    """
    if stated := scene.entrances or [
        x for x in scene.waypoints if re.fullmatch(r"entrance_?\d*", x)
    ]:
        return {describe_place(place): scene.locate(place) for place in stated}
    known = scene.memo.results_of(find_entrances)
    if not known:
        known[()] = _best_entrances(scene)
    return dict(known[()])


def _best_entrances(scene: Scene) -> dict[str, np.ndarray]:
    surface = replace(walkable_surface(scene, SURVEYOR), closed=dict.fromkeys(scene.doors, "shut"))
    sides = [(x, sign * door.swing) for x, door in scene.doors.items() for sign in (1, -1)]
    is_inside = _is_inside(
        scene, np.reshape([scene.doors[x].centre + BESIDE_M * way for x, way in sides], (-1, 3))
    )
    found = {
        name: _approach(surface, scene.doors[name], way)
        for at, (name, way) in enumerate(sides)
        if is_inside[at ^ 1] and not is_inside[at]
    }
    if not found:  # a porch may be a space too
        tried = (
            (name, _approach(surface, scene.doors[name], way))
            for at, (name, way) in enumerate(sides)
            if is_inside[at ^ 1]
        )
        found = {name: each for name, each in tried if each[1] == WALKED}
    if not found:
        raise InputError(
            f"{scene.name}: no door leads from a space to the outside. Give a start, or list "
            "entrances in the additions file."
        )
    if (best := min(how for _, how in found.values())) != NO_TERRAIN:
        return {name: point for name, (point, how) in found.items() if how == best}
    # A cupboard that is no space of its own is no way out either.
    outer = {name: x for name, (x, _) in found.items() if _is_outer(scene, scene.doors[name])}
    outer = outer or {name: x for name, (x, _) in found.items()}
    lowest = min(point[2] for point in outer.values())
    return {name: point for name, point in outer.items() if point[2] < lowest + HIGHEST_DOOR_M}


def _is_inside(scene: Scene, points: np.ndarray) -> np.ndarray:
    inside = np.zeros(len(points), bool)
    for space in scene.spaces.values():
        inside |= space.holds(points)
    return inside


def _is_outer(scene: Scene, door: Door) -> bool:
    """Whether a level line leaves the model, on one side, without meeting a wall."""
    from lookwalk.place.probes import nearest_between

    for sign in (1, -1):
        line = door.centre + np.outer(np.arange(0.5, 6, CELL_M), sign * door.swing)
        if (
            nearest_between(scene.solid, line, line[:, 2] + 1.5, line[:, 2] + 1.6, 0.06)[1] < 0
        ).all():
            return True
    return False


def _approach(surface: WalkableSurface, door: Door, outward: np.ndarray) -> tuple[np.ndarray, int]:
    """Go out, over any porch, steps and slope, to the terrain or else to the lowest ground."""
    scene, floor = surface.scene, surface.floor
    near = floor.near(door.centre, door.width_m / 2 + 3 * ROOM_M)
    offsets = floor.points[near] - door.centre
    is_before = (offsets @ outward > CELL_M) & (surface.margin_m[near] >= -TOLERANCE_M)
    near, offsets = near[is_before], offsets[is_before]
    is_doorstep = norm(offsets - 3 * CELL_M * outward) < SURVEYOR.climb_m + CELL_M / 2
    walk = np.full(len(floor.points), np.inf)
    if is_doorstep.any():
        walk = graph.shortest_paths(surface, list(near[is_doorstep]), limit=FURTHEST_M)[0]
    outside = np.flatnonzero(np.isfinite(walk))
    outside = outside[~_is_inside(scene, floor.points[outside])]
    if (terrain := outside[scene.is_kind(floor.faces[outside], "site")]).size:
        return _handiest(surface, terrain, walk[terrain]), WALKED
    is_below = scene.is_kind(floor.faces[near], "site") & (np.abs(offsets[:, 2]) < HIGHEST_DOOR_M)
    if is_below.any():
        return _handiest(surface, near[is_below], norm(offsets[is_below])), DROPPED
    if outside.size:
        heights = floor.points[outside, 2]
        lowest = outside[heights < heights.min() + SAME_LEVEL_M]
        # A ledge under the door is no ground, but the last of some steps is.
        if len(lowest) * CELL_M**2 > 1 or heights.min() < door.centre[2] - CELL_M:
            return _handiest(surface, lowest, walk[lowest]), NO_TERRAIN
    inside = door.centre - BESIDE_M * outward
    height = scene.ground((inside + 0.3 * Z)[None])[0].clip(inside[2] - 0.3)
    return np.append(inside[:2], height), NO_TERRAIN


def _handiest(surface: WalkableSurface, nodes: np.ndarray, distance_m: np.ndarray) -> np.ndarray:
    """The nearest of these points that is well inside them, and on the level if any is."""
    from scipy.spatial import KDTree

    points, radius_m = surface.floor.points[nodes], ROOM_M + CELL_M / 3
    is_open = surface.margin_m[nodes] >= COMFORT_M - TOLERANCE_M
    is_level = is_open & (graph.slopes_deg(surface, nodes) <= graph.SLOPE_DEG)
    fit = next(x for x in (is_level, is_open, np.ones(len(nodes), bool)) if x.any())
    tried = np.flatnonzero(fit & (distance_m < distance_m[fit].min() + 5 * ROOM_M))
    around = KDTree(points[fit]).query_ball_point(points[tried], radius_m, return_length=True)
    return points[tried[np.lexsort((distance_m[tried].round(4), -around))[0]]]
