"""Lines of sight through a scene and its doors, and how far away a sign can be read."""

from collections.abc import Callable
from itertools import compress

import numpy as np

from lookwalk._core.rotations import Z, norm
from lookwalk.place.scene import Scene, Sign

UNOCCLUDED = -1
# A line of sight stops this short of its target, which may be set a little into its wall.
SHORT_M = 0.1
IN_FRONT_M = 0.4
TALK_M, TALK_HEIGHT_M = 2.5, 1.5
# ADA 2010, table 703.5.5: up to this height above the floor, these letters serve this distance.
SIGN_HEIGHTS_M, LETTERS_M, DISTANCES_M = (1.78, 3.05), (0.016, 0.051, 0.075), (1.83, 4.57, 6.4)
FURTHER_PER_LETTER = 0.305 / 0.0032
Blocker = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


def sign_height_m(scene: Scene, sign: Sign) -> float:
    """Over the floor in front of it, or NaN if there is none."""
    floor_m = scene.ground(sign.point[None] + IN_FRONT_M * sign.facing)[0][0]
    return float(sign.point[2] - floor_m) if np.isfinite(floor_m) else np.nan


def doubt_about(scene: Scene, sign: Sign) -> str:
    if np.isnan(sign_height_m(scene, sign)):
        return "has no floor in front of it. Is at_m in metres, and facing_deg towards its readers?"
    start, end = (sign.point + x * sign.facing for x in (SHORT_M, IN_FRONT_M))
    if (found := occlusion_test(scene)(start, end, np.zeros(len(scene.doors)))) != UNOCCLUDED:
        return f"is inside or faces {[*scene.elements, *scene.doors][found]}."
    return ""


def legible_distance_m(scene: Scene, sign: Sign) -> float:
    """The level distance that the ADA allows. Smaller letters than it knows keep their angle."""
    row = np.searchsorted(SIGN_HEIGHTS_M, np.nan_to_num(sign_height_m(scene, sign)))
    if (spare_m := sign.letter_height_m - LETTERS_M[row]) < 0:
        return DISTANCES_M[row] * sign.letter_height_m / LETTERS_M[row]
    return DISTANCES_M[row] + FURTHER_PER_LETTER * spare_m


def occlusion_test(scene: Scene) -> Blocker:
    """A function of lines' starts and ends, and of the doors' angles in radians.

    It gives what blocks each line, as an index into the elements and then the doors, or CLEAR.
    """
    from lookwalk.place.rays import first_hits

    doors = list(scene.doors.values())
    hinge, shut, opened, up = (
        np.reshape([part(x) for x in doors], (-1, 3))
        for part in (
            lambda x: x.hinge,
            lambda x: x.latch - x.hinge,
            lambda x: x.width_m * x.swing,
            lambda x: x.height_m * Z,
        )
    )
    leaf_owners = len(scene.elements) + np.tile(np.arange(len(doors)), 2)
    owners = np.concatenate([scene.owners, leaf_owners, [UNOCCLUDED]])

    def blocker(starts: np.ndarray, ends: np.ndarray, doors_rad: np.ndarray) -> np.ndarray:
        edge = hinge + np.cos(doors_rad)[:, None] * shut + np.sin(doors_rad)[:, None] * opened
        leaves = np.vstack([np.stack([hinge, edge + up, x], axis=1) for x in (edge, hinge + up)])
        lines = np.stack(np.broadcast_arrays(starts, ends), axis=-2)
        return owners[first_hits(scene.solid, leaves, lines.reshape(-1, 2, 3))].reshape(
            lines.shape[:-2]
        )

    return blocker


def conversation_partners(scene: Scene, place: np.ndarray) -> list[str]:
    """Who joins a talk at this point of the floor: those near, and not behind a wall or door."""
    lines = np.reshape([each.point - place for each in scene.people.values()], (-1, 3))
    start = place + TALK_HEIGHT_M * Z
    is_clear = occlusion_test(scene)(start, start + lines, np.zeros(len(scene.doors))) == UNOCCLUDED
    return list(compress(scene.people, is_clear & (norm(lines) < TALK_M)))
