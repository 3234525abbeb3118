"""What a pair of eyes can make out: which targets are unblocked, and which signs legible."""

from collections.abc import Callable

import numpy as np

from lookwalk._core.rotations import dot, invert, norm, rotate, unit
from lookwalk.gaze import GazeFrame, yaw_and_pitch
from lookwalk.place import SHORT_M, UNOCCLUDED, legible_distance_m, occlusion_test
from lookwalk.tasks.perception.habits import Looking
from lookwalk.tasks.perception.interests import Interests
from lookwalk.tasks.planner import Plan

# How far a sign gets: each stage needs all those before it.
STAGES = ("too_far", "facing_away", "blocked", "out_of_view", "legible")
LEGIBLE = STAGES.index("legible")


def prepare_senses(
    plan: Plan, of: Interests, looking: Looking, walks: int, every_s: float
) -> Callable[[GazeFrame, int], tuple[np.ndarray, ...]]:
    """A function of a look and its frame, to be called every `every_s`.

    For each walk it gives the targets that are noticed, and the signs' stages, blockers and
    distances. A sign that has been read draws the eyes no more.
    """
    scene, doors_rad = plan.scene, np.radians(plan.motion["door_angle"].to_numpy())
    blocker, signs = occlusion_test(scene), slice(len(scene.signs))
    facing = np.reshape([x.facing for x in scene.signs.values()], (-1, 3))
    within_m = np.array([legible_distance_m(scene, x) for x in scene.signs.values()])
    half_view = (
        np.array([looking.head_fov_horizontal_deg, looking.head_fov_vertical_deg])[:, None, None]
        / 2
    )
    is_in_lift = plan.during("ride")
    read_s = np.zeros((walks, len(scene.signs)))

    def sense(look: GazeFrame, frame: int) -> tuple[np.ndarray, ...]:
        eyes = look.eye_position.mean(axis=1, keepdims=True)
        lines = of.places[frame] - eyes
        distance, way = norm(lines), unit(lines)
        in_the_way = blocker(eyes, eyes + lines - SHORT_M * way, doors_rad[frame])
        bearings = yaw_and_pitch(rotate(invert(look.rotation[:, -1:]), way[:, signs]))
        failures = [
            (norm(lines[:, signs, :2]) > within_m) | is_in_lift[frame],
            -dot(way[:, signs], facing) < np.cos(np.radians(looking.sign_slant_deg)),
            in_the_way[:, signs] != UNOCCLUDED,
            (np.abs(bearings) > half_view).any(axis=0),
        ]
        stage = np.select(failures, range(LEGIBLE), LEGIBLE).astype(np.int8)
        noticed = (in_the_way == UNOCCLUDED) & (of.priority[frame] > 0) & np.isfinite(distance)
        noticed &= looking.attending and not is_in_lift[frame]
        read_s[look.target[:, None] == np.arange(len(scene.signs))] += every_s
        noticed[:, signs] &= (stage == LEGIBLE) & (read_s < looking.sign_look_s)
        return noticed, stage, in_the_way[:, signs], distance[:, signs]

    return sense
