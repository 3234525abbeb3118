"""Lines that draw a planned body, its aid and the doors, for still and moving pictures."""

from typing import TYPE_CHECKING

import numpy as np

from lookwalk._core.rotations import X, Y, Z, from_axis_angle, norm, rotate, unit
from lookwalk.body import SEGMENT_INDEX, SIDES, segment_poses, sole_geometry
from lookwalk.tasks import CANE_HEIGHTS, HALF_TRACK_M, SEAT_HEIGHT_M, WHEEL_RADIUS_M

if TYPE_CHECKING:
    from lookwalk.tasks import Plan

FINGER_M, HEAD_HEIGHTS, FRAME_LENGTH_M = 0.045, 0.055, 0.4
NEAR_M = 1.5


def outline(plan: "Plan", frames: np.ndarray) -> dict[str, np.ndarray]:
    """For left, right, trunk and things: a line by frame, point and space, broken by NaN."""
    motion, tips = plan.motion.isel(time=frames), plan.skeleton["tip"].to_numpy()
    position, rotation = segment_poses(motion)
    gap = np.full((len(frames), 3), np.nan)

    def on(segment: str, local: np.ndarray = 0 * X) -> np.ndarray:
        return position[:, SEGMENT_INDEX[segment]] + rotate(
            rotation[:, SEGMENT_INDEX[segment]], local
        )

    lines, (heel, ball, tip) = {}, sole_geometry(plan.skeleton)[0]
    joint = plan.skeleton["offset"].to_numpy()[SEGMENT_INDEX["left_toes"]]
    for side in SIDES:
        hip, knee, ankle, shoulder, elbow, wrist = (
            on(f"{side}_{x}") for x in ("thigh", "shank", "foot", "upper_arm", "forearm", "hand")
        )
        foot = [
            on(f"{side}_foot", heel),
            *(on(f"{side}_toes", x - joint) for x in (ball, tip, joint)),
        ]
        curl = np.radians(motion["finger_flexion"].sel(side=side).to_numpy())
        bones = [
            tips[SEGMENT_INDEX[f"{side}_hand"]],
            *(rotate(from_axis_angle(Y, n * curl), -FINGER_M * Z) for n in (1, 2)),
        ]
        fingers = [on(f"{side}_hand", x) for x in np.cumsum(np.broadcast_arrays(*bones), axis=0)]
        arm = [on(f"{side}_clavicle"), shoulder, elbow, wrist, *fingers]
        lines[side] = [on("pelvis"), hip, knee, ankle, *foot, ankle, gap, *arm]
    radius, turns = HEAD_HEIGHTS * plan.person.height_m, np.linspace(0, 2 * np.pi, 13)
    middle = tips[SEGMENT_INDEX["head"]] - radius * Z
    rings = [
        [on("head", middle + radius * (np.sin(a) * x - np.cos(a) * Z)) for a in turns]
        for x in (X, 0.8 * Y)
    ]
    spine = [on(x) for x in ("pelvis", "spine", "chest", "upper_chest", "neck", "head")]
    lines["trunk"] = [*spine, *rings[0], *rings[1], gap, on("left_clavicle"), on("right_clavicle")]
    lines["things"] = [gap, *_doors(plan, motion["door_angle"].to_numpy(), gap)]
    if plan.person.aid:
        lines["things"] += list(aid_outline(plan, frames).swapaxes(0, 1))
    return {name: np.stack(np.broadcast_arrays(*points), axis=1) for name, points in lines.items()}


def aid_outline(plan: "Plan", frames: np.ndarray) -> np.ndarray:
    """One line by frame, point and space, broken by NaN."""
    position, rotation = segment_poses(plan.motion.isel(time=frames))
    gap, hands = (
        np.full((len(frames), 3), np.nan),
        [SEGMENT_INDEX[f"{side}_hand"] for side in SIDES],
    )
    tips = plan.skeleton["tip"].to_numpy()
    held = [position[:, x] + rotate(rotation[:, x], tips[x]) for x in hands]
    if plan.person.aid == "walker":
        points = _walker(plan, plan.during("walker")[frames], held, gap)
    elif plan.person.aid == "cane":
        hand = held[SIDES.index(plan.person.strong_side)]
        points = [hand, hand - CANE_HEIGHTS * plan.person.height_m * Z]
    else:
        points = _wheelchair(position[:, 0], rotate(rotation[:, 0], Y), gap)
    return np.stack(points, axis=1)


def _doors(plan: "Plan", angles_deg: np.ndarray, gap: np.ndarray) -> list[np.ndarray]:
    points, been = [], trodden(plan)
    for door, angle in zip(plan.scene.doors.values(), np.radians(angles_deg).T, strict=True):
        if norm(been - door.centre).min() > NEAR_M:
            continue
        edge, up = door.hinge + door.width_m * door.axes(angle)[0], door.height_m * Z
        points += [door.hinge, edge, edge + up, door.hinge + up, door.hinge, gap]
        points += [door.handle(angle, -1), door.handle(angle, 1), gap]
    return points


def _walker(
    plan: "Plan", is_held: np.ndarray, hands: list[np.ndarray], gap: np.ndarray
) -> list[np.ndarray]:
    """The frame is drawn under the hands while they hold it."""
    left, right = (np.where(is_held[:, None], each, np.nan) for each in hands)
    ahead, down = FRAME_LENGTH_M * unit(np.cross(left - right, Z)), -0.48 * plan.person.height_m * Z
    sides = [[x + down, x, x + ahead / 2, x + ahead + down, gap] for x in (left, right)]
    return [*sides[0], *sides[1], left + ahead / 2, right + ahead / 2]


def _wheelchair(hips: np.ndarray, left: np.ndarray, gap: np.ndarray) -> list[np.ndarray]:
    ahead, turns, points = np.cross(left, Z), np.linspace(0, 2 * np.pi, 17), []
    for side in (HALF_TRACK_M * left, -HALF_TRACK_M * left):
        hub, seat = (
            hips + side + (WHEEL_RADIUS_M - SEAT_HEIGHT_M) * Z,
            hips + 0.75 * side - 0.07 * Z,
        )
        points += [hub + WHEEL_RADIUS_M * (np.sin(x) * ahead + np.cos(x) * Z) for x in turns]
        back, front = seat - 0.12 * ahead, seat + 0.36 * ahead
        points += [gap, back + 0.4 * Z, back, front, front + (0.07 - SEAT_HEIGHT_M) * Z, gap]
    return points


def trodden(plan: "Plan") -> np.ndarray:
    """Points of the floor wherever the person has been."""
    first = plan.motion["position"].to_numpy()[0, [0]] - SEAT_HEIGHT_M * Z
    steps = plan.footsteps[["x_m", "y_m", "z_m"]].to_numpy(float)
    return steps if len(steps) else np.vstack([first, *(x.points for x in plan.routes)])
