"""What a pair of eyes can make out: which targets are unblocked, and which signs legible."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lookwalk.errors import require_range
from lookwalk.gaze.simulation import yaw_and_pitch
from lookwalk.gaze.stepping import Look
from lookwalk.place.sight import CLEAR, blocker_test, legible_within_m
from lookwalk.rotations import dot, invert, norm, rotate, unit
from lookwalk.tasks.interests import Interests
from lookwalk.tasks.planning import Plan

# A line of sight stops this short of its target, which may be set a little into its wall.
SHORT_M = 0.1
SENSING_S, READ_S = 0.1, 1.5
# How far a sign gets: each stage needs all those before it.
STAGES = ("too_far", "facing_away", "blocked", "out_of_view", "legible")
LEGIBLE = STAGES.index("legible")


@dataclass(frozen=True, kw_only=True)
class Looking:
    """A sign is noticed once it is in the head's view, and no more aslant than `sign_slant_deg`."""

    turn_lead_s: float = 0.5  # 0.2-1 s in Grasso 1996 and 1998
    view_width_deg: float = 90.0
    view_height_deg: float = 60.0
    sign_slant_deg: float = 60.0
    attending: bool = True

    def __post_init__(self) -> None:
        require_range("turn_lead_s", self.turn_lead_s, 0, 2)
        require_range("view_width_deg", self.view_width_deg, 1, 220)
        require_range("view_height_deg", self.view_height_deg, 1, 180)
        require_range("sign_slant_deg", self.sign_slant_deg, 1, 90)


def prepare_senses(
    plan: Plan, of: Interests, looking: Looking, walks: int
) -> Callable[[Look, int], tuple[np.ndarray, ...]]:
    """A function of a look and its frame, to be called every SENSING_S.

    For each walk it gives the targets that are noticed, and the signs' stages, blockers and
    distances. A sign that has been read draws the eyes no more.
    """
    scene, doors_rad = plan.scene, np.radians(plan.motion["door_angle"].to_numpy())
    blocker, signs = blocker_test(scene), slice(len(scene.signs))
    facing = np.reshape([x.facing for x in scene.signs.values()], (-1, 3))
    within_m = np.array([legible_within_m(scene, x) for x in scene.signs.values()])
    half_view = np.array([looking.view_width_deg, looking.view_height_deg])[:, None, None] / 2
    read_s = np.zeros((walks, len(scene.signs)))

    def sense(look: Look, frame: int) -> tuple[np.ndarray, ...]:
        eyes = look.eye_position.mean(axis=1, keepdims=True)
        lines = of.places[frame] - eyes
        distance, way = norm(lines), unit(lines)
        in_the_way = blocker(eyes, eyes + lines - SHORT_M * way, doors_rad[frame])
        bearings = yaw_and_pitch(rotate(invert(look.rotation[:, -1:]), way[:, signs]))
        failures = [
            norm(lines[:, signs, :2]) > within_m,
            -dot(way[:, signs], facing) < np.cos(np.radians(looking.sign_slant_deg)),
            in_the_way[:, signs] != CLEAR,
            (np.abs(bearings) > half_view).any(axis=0),
        ]
        stage = np.select(failures, range(LEGIBLE), LEGIBLE).astype(np.int8)
        noticed = (in_the_way == CLEAR) & (of.priority[frame] > 0) & looking.attending
        read_s[look.target[:, None] == np.arange(len(scene.signs))] += SENSING_S
        noticed[:, signs] &= (stage == LEGIBLE) & (read_s < READ_S)
        return noticed, stage, in_the_way[:, signs], distance[:, signs]

    return sense
