"""Gaits of a body that takes no step: stoop, zero, reset and ride."""

from dataclasses import replace

import numpy as np
import xarray as xr

from lookwalk._core import rotations
from lookwalk._core.rotations import Y, Z, from_axis_angle, multiply, rotate
from lookwalk._core.signals import minimum_jerk
from lookwalk.body import SEGMENTS, SIDES, sole_geometry
from lookwalk.tasks.gait import StandingPlace
from lookwalk.tasks.limb_ik import bones, place_foot, span
from lookwalk.tasks.movements.sitting import seated
from lookwalk.tasks.pose import FINGERS, LEGS, TRUNK, Gait, Posture, upright

# At the deepest stoop: the knees' bend, the legs' lean back, the pelvis's tilt and the spine's.
KNEES, BACKWARDS, TILT, CURL = np.radians([110, 20, 44, 40])
SEATED_LEAN = np.radians(55)
RESET_S = 0.6
BOARDING_S, LIFT_M_S = 4.0, 1.0


def stooped(skeleton: xr.Dataset, stance: StandingPlace, depth: np.ndarray) -> Posture:
    """From upright at a depth of 0, which on the level is the neutral pose, to a crouch at 1."""
    if not stance.feet:
        return seated(stance.point, stance.heading_rad + 0 * depth, 0 * depth, SEATED_LEAN * depth)
    feet = [stance.feet[side] for side in SIDES]
    ankles = np.array(
        [foot.point - sole_geometry(skeleton)[0][0, 2] * foot.normal for foot in feet]
    )
    # The back bends first, and the knees follow.
    knees = KNEES * depth**1.5
    length = span(bones(skeleton, "left_thigh", "left_shank"), knees) - np.ptp(ankles[:, 2]) / 2
    facing = from_axis_angle(Z, stance.heading_rad)
    legs = rotate(
        multiply(facing, from_axis_angle(Y, -BACKWARDS * np.sin(depth * np.pi / 2))),
        length[:, None] * Z,
    )
    turns = {"pelvis": multiply(facing, from_axis_angle(Y, TILT * depth))}
    turns |= dict.fromkeys(TRUNK[1:4], from_axis_angle(Y, CURL * depth / 3))
    turns |= dict.fromkeys(TRUNK[4:], from_axis_angle(Y, -CURL * depth / 2))
    posture = upright(np.arange(len(depth)), ankles.mean(axis=0) + legs).turned(turns)
    for foot, ankle in zip(feet, ankles, strict=True):
        posture = place_foot(skeleton, posture, foot.side, ankle, foot.rotation)
    return posture


def stoop(
    skeleton: xr.Dataset, stance: StandingPlace, start: float, end: float, duration_s: float
) -> Gait:
    def move(posture: Posture) -> Posture:
        return stooped(
            skeleton, stance, start + (end - start) * minimum_jerk(posture.time_s / duration_s)
        )

    return Gait("stoop", (*TRUNK, *LEGS), duration_s, move)


def blend(start: Posture, end: Posture, share: np.ndarray) -> Posture:
    """Between two postures, each of one frame or of as many as `share` has."""
    part = share[:, None]
    turn = rotations.to_rotvec(multiply(end.rotation, rotations.invert(start.rotation)))
    # The shorter way to or from overhead may lead behind the back, where no arm can go.
    angle = rotations.norm(turn)
    halfway = rotate(multiply(rotations.from_rotvec(turn / 2), start.rotation), -Z)
    is_behind = np.char.endswith(SEGMENTS, "upper_arm") & (angle > 2.5) & (halfway[..., 0] < -0.5)
    turn *= np.where(is_behind, 1 - 2 * np.pi / np.maximum(angle, 1), 1)[..., None]
    return replace(
        start,
        root=start.root + part * (end.root - start.root),
        rotation=multiply(rotations.from_rotvec(turn * part[..., None]), start.rotation),
        grip=start.grip + part * (end.grip - start.grip),
    )


def zero(segments: tuple[str, ...], duration_s: float = 0.9) -> Gait:
    """Return some segments, such as an arm's, to neutral."""

    def move(posture: Posture) -> Posture:
        neutral = upright(posture.time_s, posture.root)
        return blend(posture, neutral, minimum_jerk(posture.time_s / duration_s))

    return Gait("zero", segments, duration_s, move)


def reset(skeleton: xr.Dataset, stance: StandingPlace) -> Gait:
    """Return the whole body to neutral, apart from legs that must allow for a slope."""

    def move(posture: Posture) -> Posture:
        neutral = stooped(skeleton, stance, np.zeros(1))
        return blend(posture, neutral, minimum_jerk(posture.time_s / RESET_S))

    return Gait("reset", (*SEGMENTS, *FINGERS), RESET_S, move)


def ride(skeleton: xr.Dataset, start: StandingPlace, end: StandingPlace) -> Gait:
    """From one stop of a lift to another. The car is not modelled, so nothing bears the body."""
    seconds = round(BOARDING_S + float(rotations.norm(end.point - start.point)) / LIFT_M_S, 1)

    def move(posture: Posture) -> Posture:
        return blend(
            posture, stooped(skeleton, end, np.zeros(1)), minimum_jerk(posture.time_s / seconds)
        )

    return Gait("ride", SEGMENTS, seconds, move, tuple((0, seconds, x) for x in end.feet.values()))
