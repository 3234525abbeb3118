"""Whether there is room for a wheeled aid to make the turns of a route."""

import numpy as np

from lookwalk._core.rotations import dot, norm, unit
from lookwalk._core.signals import interpolate, true_runs
from lookwalk.place import Scene, free_radius, widest_circle
from lookwalk.tasks.people import Person

# A turn is measured between two chords, which start this far from it since routes cut corners.
CHORD_M, CORNER_M, SPACING_M = 0.7, 0.3, 0.1
FREE_DEG = 30.0  # a smaller turn takes no extra room
LOOK_AROUND_M = 0.75


def tight_turns(
    scene: Scene, person: Person, points: np.ndarray
) -> list[tuple[float, float, str, np.ndarray]]:
    """For each turn that lacks room: the circle needed, the one there is, its limit, and where.

    The circle grows evenly from the aid's width to `turning_m`, which is for turning about.
    """
    if not person.turning_m or len(points) < 2:
        return []
    found = []
    # A lift breaks a route into legs.
    for leg in np.split(points, np.flatnonzero(norm(np.diff(points, axis=0)) > 1) + 1):
        distance = np.append(0, norm(np.diff(leg[:, :2], axis=0)).cumsum())
        along = np.arange(CHORD_M, distance[-1] - CHORD_M, SPACING_M)
        if not along.size:
            continue
        here, turns = interpolate(along, distance, leg), _turns(leg, distance, along, CORNER_M)
        sharpness = turns + _turns(leg, distance, along, 0)
        needed = np.interp(
            turns, [FREE_DEG, 180], [2 * person.clearance().radius_m, person.turning_m]
        )
        for start, stop in true_runs(turns > FREE_DEG):
            at = start + sharpness[start:stop].argmax()
            if 2 * free_radius(scene, here[[at]], 1.0)[0] < needed[at]:
                room_m, name = widest_circle(scene, here[at], LOOK_AROUND_M)
                if 0 < room_m < needed[at] - 0.005:
                    found.append((float(needed[at]), room_m, name, here[at]))
    return found


def _turns(leg: np.ndarray, distance: np.ndarray, along: np.ndarray, gap_m: float) -> np.ndarray:
    first, second, third, fourth = (
        interpolate(along + x, distance, leg[:, :2])
        for x in (-gap_m - CHORD_M, -gap_m, gap_m, gap_m + CHORD_M)
    )
    cosine = dot(unit(second - first), unit(fourth - third))
    return np.degrees(np.arccos(np.clip(cosine, -1, 1))).round(3)
