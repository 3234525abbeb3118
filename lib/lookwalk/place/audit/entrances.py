"""Find the doors to the outside, and a place to start from before each."""

import re
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from lookwalk._core.rotations import Z, norm
from lookwalk.errors import InputError
from lookwalk.place.doors import Door
from lookwalk.place.memo import memoized
from lookwalk.place.navigation.clearance import COMFORT_MARGIN_M
from lookwalk.place.navigation.floor_nodes import CELL_M, TOLERANCE_M
from lookwalk.place.navigation.passability import LEAST_SLOPE_DEG, slopes_deg
from lookwalk.place.navigation.path_search import shortest_paths
from lookwalk.place.navigation.stairs_and_ramps import SURVEYOR
from lookwalk.place.navigation.walkable import WalkableSurface, walkable_surface
from lookwalk.place.place_names import describe_place
from lookwalk.place.scene import Scene

ENTRANCE_WAYPOINT = re.compile(r"entrance_?\d*")
# A door's two sides are tested this far from its sill.
BESIDE_DOOR_M = 0.7
# Further above the ground than this, a door opens on a balcony.
HIGHEST_DOOR_M = 1.5
# The way out starts this far before the door, and is followed up to this cost.
DOORSTEP_M = 3 * CELL_M
LONGEST_APPROACH_M = 40.0
# A start should have ground within this radius all round. The other two are multiples of it.
STANDING_RADIUS_M = 0.6
BEFORE_DOOR_M = 3 * STANDING_RADIUS_M
LONGEST_DETOUR_M = 5 * STANDING_RADIUS_M
# With no terrain, the lowest ground outside is level to within this, and has this area.
SAME_LEVEL_M = 0.005
LEAST_GROUND_M2 = 1
# Just inside a door, the floor is this near to the sill's level.
NEAR_SILL_M = 0.3
# A door is in the outer wall if a thin, level beam from it meets nothing along these distances.
BEAM_DISTANCES_M = np.arange(0.5, 6, CELL_M)
BEAM_BOTTOM_M = 1.5
BEAM_TOP_M = 1.6
BEAM_RADIUS_M = 0.06


class _Access(IntEnum):
    """How a door is joined to the terrain, from the best to the worst."""

    WALKABLE = 0
    DROP = 1  # terrain lies before it, but too far down to step onto
    NO_TERRAIN = 2


class _Approach(NamedTuple):
    """Where to start before a door, and how that spot is joined to it."""

    start: np.ndarray
    access: _Access


class _Exit(NamedTuple):
    """A door with a space behind it, the direction out of that space, and if another is there."""

    door: str
    outward: np.ndarray
    leads_to_space: bool


def find_entrances(scene: Scene) -> dict[str, np.ndarray]:
    """Find each entrance, and where to start from it.

    The entrances that a side file states come first, and then waypoints called `entrance`,
    `entrance_2` and so on. Otherwise a door is an entrance if a space lies on one side of it only.
    Those that lead to terrain are preferred, and else those at the lowest level, since the others
    open on balconies.

    Parameters
    ----------
    scene
        The scene.

    Returns
    -------
    dict
        By the name of the door or the place, a point in metres of shape (3,). It is on level
        terrain if the model has any there, else on the lowest ground outside, else just inside.

    Raises
    ------
    InputError
        If none is stated, and no door leads from a space to the outside.

    Examples
    --------
    >>> from lookwalk import place
    >>> list(place.find_entrances(place.load_scene("house")))
    ['entrance']
    """
    stated = scene.entrances or list(filter(ENTRANCE_WAYPOINT.fullmatch, scene.waypoints))
    if stated:
        return {describe_place(place): scene.locate(place) for place in stated}
    return dict(_detect_entrances(scene))


# Not by geometry alone: a lift can join a door to the terrain.
@memoized()
def _detect_entrances(scene: Scene) -> dict[str, np.ndarray]:
    """The outer doors with the best access, and the start before each."""
    approaches = _outer_approaches(scene)
    if not approaches:
        raise InputError(
            f"{scene.name}: no door leads from a space to the outside. Give a start, or list "
            "entrances in the additions file."
        )
    best_access = min(approach.access for approach in approaches.values())
    starts = {door: start for door, (start, access) in approaches.items() if access == best_access}
    if best_access != _Access.NO_TERRAIN:
        return starts
    # A cupboard that is no space of its own is no way out either.
    outer = [door for door in starts if _is_in_outer_wall(scene, scene.doors[door])] or list(starts)
    lowest_m = min(starts[door][2] for door in outer)
    return {door: starts[door] for door in outer if starts[door][2] < lowest_m + HIGHEST_DOOR_M}


def _outer_approaches(scene: Scene) -> dict[str, _Approach]:
    """The approach to each door that leads out of the spaces, or else to terrain through one."""
    surface = replace(walkable_surface(scene, SURVEYOR), closed=dict.fromkeys(scene.doors, "shut"))
    exits = _exits(scene)
    approaches = {
        door: _approach(surface, scene.doors[door], outward)
        for door, outward, leads_to_space in exits
        if not leads_to_space
    }
    if approaches:
        return approaches
    # A porch may be a space too.
    for door, outward, _ in exits:
        approach = _approach(surface, scene.doors[door], outward)
        if approach.access == _Access.WALKABLE:
            approaches[door] = approach
    return approaches


def _exits(scene: Scene) -> list[_Exit]:
    """Each way through a door that starts in a space."""
    sills = np.reshape([door.centre for door in scene.doors.values()], (-1, 3))
    swings = np.reshape([door.swing for door in scene.doors.values()], (-1, 3))
    has_space_on_pull_side = _is_in_any_space(scene, sills + BESIDE_DOOR_M * swings)
    has_space_on_push_side = _is_in_any_space(scene, sills - BESIDE_DOOR_M * swings)
    exits = []
    for row, door in enumerate(scene.doors):
        if has_space_on_push_side[row]:
            exits.append(_Exit(door, swings[row], has_space_on_pull_side[row]))
        if has_space_on_pull_side[row]:
            exits.append(_Exit(door, -swings[row], has_space_on_push_side[row]))
    return exits


def _is_in_any_space(scene: Scene, points: np.ndarray) -> np.ndarray:
    """Which points of a floor are indoors."""
    is_inside = np.zeros(len(points), bool)
    for space in scene.spaces.values():
        is_inside |= space.holds(points)
    return is_inside


def _is_in_outer_wall(scene: Scene, door: Door) -> bool:
    """Whether a level line leaves the model, on one side, without meeting a wall."""
    from lookwalk.place.mesh_queries import nearest_between

    for direction in (door.swing, -door.swing):
        beam = door.centre + np.outer(BEAM_DISTANCES_M, direction)
        low_m, high_m = beam[:, 2] + BEAM_BOTTOM_M, beam[:, 2] + BEAM_TOP_M
        _, faces = nearest_between(scene.solid, beam, low_m, high_m, BEAM_RADIUS_M)
        if (faces < 0).all():
            return True
    return False


def _approach(surface: WalkableSurface, door: Door, outward: np.ndarray) -> _Approach:
    """Go out, over any porch, steps and slope, to the terrain or else to the lowest ground."""
    scene, grid = surface.scene, surface.grid
    before_door = grid.near(door.centre, door.width_m / 2 + BEFORE_DOOR_M)
    is_outward = (grid.points[before_door] - door.centre) @ outward > CELL_M
    before_door = before_door[is_outward & (surface.margin_m[before_door] >= -TOLERANCE_M)]
    offsets = grid.points[before_door] - door.centre

    is_doorstep = norm(offsets - DOORSTEP_M * outward) < SURVEYOR.climb_m + CELL_M / 2
    cost_m = np.full(len(grid.points), np.inf)
    if is_doorstep.any():
        doorstep = list(before_door[is_doorstep])
        cost_m = shortest_paths(surface, doorstep, limit=LONGEST_APPROACH_M).cost_m
    reached = np.flatnonzero(np.isfinite(cost_m))
    outdoors = reached[~_is_in_any_space(scene, grid.points[reached])]

    terrain = outdoors[scene.is_kind(grid.faces[outdoors], "site")]
    if terrain.size:
        return _Approach(_best_start(surface, terrain, cost_m[terrain]), _Access.WALKABLE)
    is_terrain = scene.is_kind(grid.faces[before_door], "site")
    is_below = is_terrain & (np.abs(offsets[:, 2]) < HIGHEST_DOOR_M)
    if is_below.any():
        start = _best_start(surface, before_door[is_below], norm(offsets[is_below]))
        return _Approach(start, _Access.DROP)
    if outdoors.size:
        heights_m = grid.points[outdoors, 2]
        lowest = outdoors[heights_m < heights_m.min() + SAME_LEVEL_M]
        # A ledge under the door is no ground, but the last of some steps is.
        if len(lowest) * CELL_M**2 > LEAST_GROUND_M2 or heights_m.min() < door.centre[2] - CELL_M:
            return _Approach(_best_start(surface, lowest, cost_m[lowest]), _Access.NO_TERRAIN)
    return _Approach(_just_inside(scene, door, outward), _Access.NO_TERRAIN)


def _just_inside(scene: Scene, door: Door, outward: np.ndarray) -> np.ndarray:
    """The point of the floor behind a door."""
    inside = door.centre - BESIDE_DOOR_M * outward
    floor_m = scene.ground((inside + NEAR_SILL_M * Z)[None]).height_m
    return np.append(inside[:2], floor_m.clip(inside[2] - NEAR_SILL_M))


def _best_start(surface: WalkableSurface, nodes: np.ndarray, distance_m: np.ndarray) -> np.ndarray:
    """The nearest of these nodes that is well inside them: on open, level ground if any is."""
    from scipy.spatial import KDTree

    points = surface.grid.points[nodes]
    is_open = surface.margin_m[nodes] >= COMFORT_MARGIN_M - TOLERANCE_M
    is_open_and_level = is_open & (slopes_deg(surface, nodes) <= LEAST_SLOPE_DEG)
    preferences = (is_open_and_level, is_open, np.ones(len(nodes), bool))
    is_suitable = next(mask for mask in preferences if mask.any())

    is_near = distance_m < distance_m[is_suitable].min() + LONGEST_DETOUR_M
    candidates = np.flatnonzero(is_suitable & is_near)
    neighbour_counts = KDTree(points[is_suitable]).query_ball_point(
        points[candidates], STANDING_RADIUS_M + CELL_M / 3, return_length=True
    )
    roomiest_then_nearest = np.lexsort((distance_m[candidates].round(4), -neighbour_counts))
    return points[candidates[roomiest_then_nearest[0]]]
