"""Find the doors to the outside, and a place to stand before each."""

import re

import numpy as np

from lookwalk.errors import InputError
from lookwalk.place.doors import Door
from lookwalk.place.floor import HIGHEST_STEP_M
from lookwalk.place.scene import Scene, describe_place
from lookwalk.place.spaces import free_radius
from lookwalk.rotations import Z

BESIDE_M, STRIDE_M, FURTHEST_M, ROOM_M = 0.7, 0.1, 25.0, 0.6


def find_entrances(scene: Scene) -> dict[str, np.ndarray]:
    """Each entrance and where to start from it: on level terrain, if the model has any there.

    A door is an entrance if a space lies on one side of it only. Those that lead to terrain are
    preferred, and else those at the lowest level, since the others open on balconies.
    """
    if stated := scene.entrances or [
        x for x in scene.waypoints if re.fullmatch(r"entrance_?\d*", x)
    ]:
        return {describe_place(place): scene.locate(place) for place in stated}
    found = {}
    for name, door in scene.doors.items():
        sides = [_is_inside(scene, door.centre + x * BESIDE_M * door.swing) for x in (1, -1)]
        if sides[0] != sides[1]:
            found[name] = _approach(scene, door, -door.swing if sides[0] else door.swing)
    if not found:
        raise InputError(
            f"{scene.name}: no door leads from a space to the outside. Give a start, or list "
            "entrances in the additions file."
        )
    if grounded := {name: point for name, (point, is_terrain) in found.items() if is_terrain}:
        return grounded
    # A cupboard that is no space of its own is no way out either.
    outer = {name: x for name, (x, _) in found.items() if _is_outer(scene, scene.doors[name])}
    outer = outer or {name: x for name, (x, _) in found.items()}
    lowest = min(point[2] for point in outer.values())
    return {name: point for name, point in outer.items() if point[2] < lowest + 1.5}


def _is_inside(scene: Scene, point: np.ndarray) -> bool:
    return any(space.holds(point[None])[0] for space in scene.spaces.values())


def _is_outer(scene: Scene, door: Door) -> bool:
    """Whether a level line leaves the model, on one side, without meeting a wall."""
    from lookwalk.place.probes import nearest_between

    for sign in (1, -1):
        line = door.centre + np.outer(np.arange(0.5, 6, STRIDE_M), sign * door.swing)
        if (
            nearest_between(scene.solid, line, line[:, 2] + 1.5, line[:, 2] + 1.6, 0.06)[1] < 0
        ).all():
            return True
    return False


def _approach(scene: Scene, door: Door, outward: np.ndarray) -> tuple[np.ndarray, bool]:
    """Walk straight out, over any porch, steps and slope, as far as the first level ground."""
    point, trail, faces = door.centre + 0.4 * outward, [], []
    for _ in range(round(FURTHEST_M / STRIDE_M)):
        point = point + STRIDE_M * outward
        (height,), (face,) = scene.ground((point + HIGHEST_STEP_M * Z)[None])
        point[2], drop = height, point[2] - height
        if drop > HIGHEST_STEP_M or free_radius(scene, point[None] + 0.5 * Z, 0.1)[0] < 0.1:
            break
        trail.append(point)
        faces.append(face)
    span = round(ROOM_M / STRIDE_M)
    if len(trail) <= span:
        inside = door.centre - BESIDE_M * outward
        return np.append(
            inside[:2], scene.ground((inside + 0.3 * Z)[None])[0].clip(inside[2] - 0.3)
        ), False
    points = np.array(trail)
    is_terrain = scene.is_kind(np.array(faces), "site")
    level = [
        at
        for at in range(span, len(points) - span)
        if np.ptp(points[at - span : at + span + 1, 2]) < 0.005
    ]
    if on_terrain := [at for at in level if is_terrain[at - span]]:
        return points[on_terrain[0]], True
    # With no terrain, the ground is the lowest level that the walk comes to.
    lowest = [at for at in level if points[at, 2] < points[level, 2].min() + 0.005]
    return points[lowest[0] if lowest else len(points) - 1 - span], bool(is_terrain.any())
